import numpy as np
import pandas as pd
import pytest

from omicsub import NEMO, InputError, OmicsubWarning, read_omic
from omicsub.clinical.endpoints import outcome_columns
from omicsub.io.inputs import as_tables

PATIENTS, GENES = [f"K{n:02}" for n in range(12)], ["TP53", "EGFR", "KRAS", "OS9", "MAX", "BMI1", "STAT1", "EFS"]
CLEAN = pd.DataFrame(np.random.default_rng(0).normal(8, 1, (12, 8)).round(2), PATIENTS, GENES).astype(np.float32)


@pytest.fixture(params=["memory", "file", "transposed file"])
def given(request, tmp_path):
    def table(frame):
        if request.param != "memory":
            (frame if request.param == "file" else frame.T).to_csv(tmp_path / "omic.csv")
            frame = read_omic(tmp_path / "omic.csv")
        return as_tables(frame)["omic1"]

    return table


def assert_clean(table, left_out):
    assert (table.samples.tolist(), table.features.tolist()) == (PATIENTS, GENES)
    np.testing.assert_allclose(table.values, CLEAN, rtol=1e-6)
    assert {name for _, name, _ in table.left_out} == set(left_out)


def test_annotations_and_statistics_are_not_patients(given):
    extra = ["Width", "GC content", "adj.P.Val", "log2FoldChange", "K03.Detection.Pval", "Detection Pval.1", "Mean"]
    extra += ["K03 Unmethylated Signal"]
    assert_clean(given(pd.concat([CLEAN, pd.DataFrame(0.5, extra, GENES)])), extra)


def test_counters_outcomes_and_clinical_columns_are_not_features(given):
    outcomes = ["OS.time", "OS", "PFS_MONTHS", "Overall Survival (Months)", "days_to_death", "event", "futime", "TIME"]
    assert outcome_columns(outcomes) == outcomes
    extra = [*outcomes, "__no_feature", "X__too_low_aQual", "N_noFeature", "Age", "tumor_stage", "Batch", "purity"]
    assert_clean(given(CLEAN.assign(**dict.fromkeys(extra, np.arange(12) * 1.5))), extra)


def test_a_gene_with_a_clinical_name_is_told_by_its_values(given):
    genes = CLEAN.assign(AGE=CLEAN["TP53"], SEX=CLEAN["EGFR"], TIME=CLEAN["KRAS"])
    assert given(genes).features.equals(genes.columns)
    assert_clean(given(CLEAN.assign(AGE=np.arange(50, 62), SEX=[0, 1] * 6)), ["AGE", "SEX"])


def test_of_several_measures_for_each_sample_one_is_read(given):
    measures = [(CLEAN * 2).add_suffix(".Intensity", axis=0), CLEAN.add_suffix(".AVG_Beta", axis=0)]
    assert_clean(given(pd.concat(measures)), measures[0].index)
    assert given(CLEAN.add_suffix("_TPM", axis=0)).samples[0] == "K00_TPM"


def test_a_name_that_breaks_the_pattern_is_named_unless_it_looks_like_a_patient(given):
    with pytest.warns(OmicsubWarning, match="'mappability' among names such as 'K00'"):
        assert_clean(given(pd.concat([CLEAN, pd.DataFrame(0.9, ["mappability"], GENES)])), ["mappability"])
    renamed = CLEAN.rename(index={"K04": "Smith", "K05": "K05b"})
    assert given(renamed).samples.equals(renamed.index)


def test_ones_and_blanks_are_calls(given):
    table = given((CLEAN > 9).where(CLEAN > 9).astype(float))
    np.testing.assert_array_equal(table.values, CLEAN > 9)
    assert table.kind == "mutation"


def test_outcomes_do_not_reach_a_fit_and_are_listed(cohort):
    omics, clinical = cohort
    fit = NEMO(3).fit(omics | {"omic1": omics["omic1"].assign(time=clinical["time"], sex="F")})
    pd.testing.assert_frame_equal(fit.assignments_, NEMO(3).fit(omics).assignments_)
    assert sorted(fit.dropped_["name"]) == ["sex", "time"]
    with pytest.raises(InputError, match="has no features: 'time', 'event'"):
        NEMO(3).fit(omics | {"survival": clinical[["time", "event"]]})


def test_a_numbered_id_column_names_the_rows():
    assert as_tables(pd.DataFrame({"patient_id": [7, 9], "TP53": [1.5, 2]}))["omic1"].samples.tolist() == [7, 9]


@pytest.mark.parametrize(
    "header",
    [
        "Name\tLength\tEffectiveLength\tTPM\tNumReads",
        "gene\tbaseMean\tlog2FoldChange\tpvalue\tpadj",
        "ID\tlogFC\tt\tP.Value\tB",
    ],
)
def test_a_table_without_patients_is_refused(header, write):
    with pytest.raises(InputError, match="is not a matrix of patients by features"):
        read_omic(write(f"{header}\nENST00000000001\t10\t8\t0.5\t3\nENST00000000002\t20\t18\t0.25\t4\n"))
