from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from omicsub import InputError, read_clinical
from omicsub.clinical.survival import find_survival
from omicsub.clinical.variables import by_patient, tidy_column
from omicsub.evidence.subjects import Subjects
from omicsub.io.write import write_csv


@pytest.mark.parametrize(
    "content",
    [
        "sample,time,event\n007,730.5,1\nNA,1461,0\n1e5,,\n",
        "Follow-up\n\nAge;Patient ID;Time;Status\n1;007;730,5;Dead\n2;NA;1461;alive\n3;1e5;n/a;unknown\n"
        "x;Total;2191,5;\n",
        "#Patient\tStatus\tMonths\n#1\t1\t1\nPATIENT_ID\tOS_STATUS\tOS_MONTHS\n"
        "007\t1:DECEASED\t24\nNA\t0:LIVING\t48\n1e5\t\t[Not Available]\n",
        "sample\tOS\tOS.time\n007\t1\t730.5\nNA\t0\t1461\n1e5\t\t\n",
        "sample,time,event\n,days,-\n007,730.5,1\nNA,1461,0\n1e5,,\n",
        "id,OS,status\n007,730.5,2\nNA,1461,1\n1e5,NA,NA\n",
        "case_id\tcase_submitter_id\tvital_status\tdays_to_death\tdays_to_last_follow_up\n"
        "u1\t007\tDead\t730.5\t100\nu2\tNA\tAlive\t'--\t1461\nu3\t1e5\tNot Reported\t'--\t'--\n",
    ],
    ids=["clean", "typed", "cBioPortal", "Xena", "units", "R's coding", "GDC"],
)
def test_survival_is_found_in_each_sources_table(content, write):
    clinical = read_clinical(write(content))
    assert clinical.index.tolist() == ["007", "NA", "1e5"]
    np.testing.assert_array_equal(clinical[["time", "event"]], [[730.5, 1], [1461, 0], [np.nan, np.nan]])


@pytest.mark.parametrize("word", ["邦咳帛寇", "Вуну", "꽝쏩쟘 좔쟤", "Müller", "38 ℃ ✅"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_unicode_is_never_taken_for_a_windows_code_page(word, encoding, write):
    rows = "".join(f"TCGA-OR-A5J{n},1355,1,male,{word * 2 if n < 4 else 'stage ii'},no,COC3\n" for n in range(10))
    clinical = read_clinical(write(f"sample,time,event,sex,stage,radiation,subtype\n{rows}".encode(encoding)))
    assert clinical["stage"].iloc[0] == word * 2


def test_the_dead_without_a_date_of_death_have_no_time():
    gdc = pd.DataFrame({"vital_status": ["Dead"], "days_to_death": [np.nan], "days_to_last_follow_up": [90]})
    assert np.isnan(find_survival(gdc).time.item())


def test_text_columns_keep_their_meaning(write):
    clinical = read_clinical(write('sample,therapy,code,note\na,none,01,"two\nlines"\nb,None.,02,[Unknown]\n'))
    assert clinical["code"].tolist() == ["01", "02"]
    assert clinical["note"].fillna("?").tolist() == ["two\nlines", "?"]
    assert tidy_column(clinical["therapy"]).tolist() == ["None.", "None."]


def test_ragged_tables_and_unknown_columns_are_named(write):
    with pytest.raises(InputError, match=r"line 3 \('b'\) has 2 cells"):
        read_clinical(write("sample,time,event\na,1,1\nb,2\nc,3,0\n"))
    with pytest.raises(InputError, match="no column 'who'"):
        read_clinical(write("sample,time\na,1\n"), sample="who")


def test_formulas_stay_text_and_still_join_back(tmp_path):
    names = ["=1+1", "+a", "-b", "@c", "'=d", "'plain"]
    write_csv(pd.DataFrame({"=x": -1.5, "kind": names}, pd.Index(names, name="sample")), tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text().splitlines()[:3] == [
        "sample,'=x,kind",
        "'=1+1,-1.5,'=1+1",
        "'+a,-1.5,'+a",
    ]
    back = read_clinical(tmp_path / "out.csv")
    assert back.index.tolist() == back["kind"].tolist() == names


def test_firehoses_table_has_patients_in_columns(write):
    clinical = read_clinical(
        write(
            "Hybridization REF\ttcga-or-a5j1\ttcga-or-a5j2\nComposite Element REF\tvalue\tvalue\n"
            "vital_status\t0\t1\ndays_to_death\tNA\t400\ndays_to_last_followup\t900\tNA\n"
        )
    )
    assert clinical[["time", "event"]].T.to_dict("list") == {"tcga-or-a5j1": [900, 0], "tcga-or-a5j2": [400, 1]}
    assert "Composite Element REF" not in clinical


@pytest.mark.parametrize("second", [8.127, "8,127e0"])
def test_a_workbooks_numbers_are_not_ambiguous(second, tmp_path):
    pytest.importorskip("openpyxl")
    pd.DataFrame({"id": [101, 102], "age": [61, 55], "dose": [12.345, second]}).to_excel(
        tmp_path / "c.xlsx", index=False
    )
    assert read_clinical(tmp_path / "c.xlsx")["dose"].to_dict() == {"101": 12.345, "102": 8.127}


def test_survival_in_a_mudatas_modality():
    mudata, anndata = pytest.importorskip("mudata"), pytest.importorskip("anndata")
    obs = pd.DataFrame({"OS.time": [400, 500], "OS": [1, 0]}, ["a", "b"])
    with mudata.set_options(pull_on_update=False):
        data = mudata.MuData({"rna": anndata.AnnData(np.ones((2, 2)), obs)})
    for options in ({}, {"time": "rna:OS.time", "event": "rna:OS"}):
        assert find_survival(by_patient(data), **options).time.tolist() == [400, 500]


@pytest.mark.parametrize("dtype", [object, "category"])
@pytest.mark.parametrize("oldest", [">89", "90+", ">= 90", "90 or older"])
def test_a_capped_age_is_a_number(oldest, dtype):
    assert tidy_column(pd.Series(["61", "55", "70", oldest], dtype=dtype)).tolist() == [61, 55, 70, 90]


@pytest.mark.parametrize("levels", [["0", "1+", "2+", "3+"], ["<50", ">=50"]])
def test_scores_and_ranges_stay_categories(levels):
    assert tidy_column(pd.Series(levels)).tolist() == levels


@pytest.mark.parametrize("dtype", [object, "category"])
def test_a_label_in_two_cases_is_one_subtype(dtype):
    labels = pd.Series(["Luminal", "luminal ", "Basal", ""], list("abcd"), dtype)
    assert Subjects.of(labels).labels.to_dict() == {"a": "Luminal", "b": "Luminal", "c": "Basal"}


def test_anything_with_assignments_holds_subtypes():
    fit = SimpleNamespace(assignments_=pd.DataFrame({"subtype": [1, 2]}, ["a", "b"]))
    assert Subjects.of(fit).subtypes == [1, 2]


def test_the_numbered_patients_of_a_fit_on_arrays_meet_unnamed_rows():
    subjects = Subjects.of(pd.Series(np.arange(12) % 2, np.arange(12)))
    assert not subjects.named
    assert len(subjects.rows(by_patient(pd.DataFrame({"age": range(12)})))) == 12
