import anndata
import mudata
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import omicsub
from omicsub import NEMO, InputError, OmicsubWarning, limits
from omicsub.cohort.alignment import align as align_tables
from omicsub.io.inputs import as_tables


def align(omics):
    return align_tables(as_tables(omics))


def table(samples, values=None, features=("x", "y")):
    return pd.DataFrame(
        np.arange(2.0 * len(samples)).reshape(-1, 2) if values is None else values, samples, list(features)
    )


def test_barcodes_of_any_depth_or_spelling_meet_at_the_patient():
    cohort = align(
        {"a": table(["TCGA-A6-2670-01A-02T-0822-13", "TCGA-A6-2672-01A"]), "b": table(["tcga-a6-2672", "TCGA.A6.2670"])}
    )
    assert cohort.names.tolist() == ["TCGA-A6-2670", "TCGA-A6-2672"]
    assert cohort.omics[1].values.tolist() == [[2, 3], [0, 1]]


def test_names_stay_as_typed_where_the_omics_agree():
    names = ["007", "7", "1e5", "NA", "TCGA.A6.2670.01"]
    assert align({"a": table(names), "b": table(names[::-1], features="uv")}).names.tolist() == names


def test_normal_tissue_and_repeats_follow_the_rule_and_are_listed():
    samples = ["TCGA-AA-0001-11A", "TCGA-AA-0001-06A", "TCGA-AA-0001-01A", "TCGA-AA-0001-01B", "TCGA-AA-0002-01A"]
    values = [[9, 9, 9], [8, 8, 8], [7, np.nan, 7], [1, 2, 3], [4, 5, 6]]
    cohort = align({"rna": table(samples, values, ["x", "y", "x"])})
    assert cohort.omics[0].values.tolist() == [[3, 2], [6, 5]]
    assert cohort.dropped.table().drop(columns="omic").to_numpy().tolist() == [
        ["sample", "TCGA-AA-0001-11A", "normal tissue or control"],
        ["sample", "TCGA-AA-0001-01A", "another sample of this patient was kept"],
        ["sample", "TCGA-AA-0001-06A", "another sample of this patient was kept"],
        ["feature", "x", "another feature of this name was kept"],
    ]


def test_transposed_omics_are_refused_even_where_both_axes_match(acc):
    with pytest.raises(InputError, match="'mrna' looks transposed"):
        align({name: acc[0][name].T for name in ("mrna", "cnv")})
    anonymous = {name: acc[0][name].rename(index=lambda barcode: barcode[-4:]).T for name in ("mrna", "cnv")}
    with pytest.raises(InputError, match="looks transposed"):
        align(anonymous)
    nameless = {name: x.set_axis([f"q{i}" for i in range(len(x))]) for name, x in anonymous.items()}
    with pytest.warns(OmicsubWarning, match="check that they are not transposed"):
        align(nameless)
    with pytest.raises(InputError, match="One of the omics 'mrna' and 'cnv' is transposed"):
        align({"mrna": nameless["mrna"], "cnv": nameless["cnv"].T})


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda x: x.rename(index=lambda name: name[::-1]), "'omic1' and 'omic2' have no patients in common"),
        (lambda x: x.assign(note="ok"), "text where a number belongs: 'ok' in row 'patient01', column 'note'"),
        (lambda x: x.assign(feature2_3=-np.inf), "infinite value for patient 'patient01', feature 'feature2_3'"),
        (lambda x: x.iloc[:0], "'omic2' is empty"),
        (lambda x: x * 0, "'omic2' is constant"),
        (lambda x: x * np.nan, "'omic2' has only missing values"),
        (lambda x: x.iloc[:, :1], "'omic2' has only one feature"),
        (lambda x: x.to_numpy(), "patients of 'omic2' have no names"),
        (lambda x: x.rename(index={"patient02": " "}), "Patient number 2 of omic 'omic2' has no name"),
        (lambda x: 3, "must be a table"),
    ],
)
def test_bad_omics_are_named(spoil, message, cohort):
    with pytest.raises(InputError, match=message):
        NEMO(3).fit(cohort[0] | {"omic2": spoil(cohort[0]["omic2"])})


def test_unnamed_arrays_join_only_at_equal_length():
    with pytest.raises(InputError, match="'omic1' has 5, 'omic2' has 4"):
        align([np.eye(5), np.eye(4)])


@pytest.mark.parametrize("value", [np.nan, 0])
def test_a_patient_without_usable_values_is_named_and_left_out(value, cohort):
    omics = {name: x.copy() for name, x in cohort[0].items()}
    for values in omics.values():
        values.loc["patient05"] = value
    with pytest.warns(OmicsubWarning, match="'patient05'"):
        model = NEMO(3).fit(omics)
    assert model.assignments_.index.equals(cohort[1].index.drop("patient05"))
    assert set(model.dropped_["name"]) == {"patient05"}


def test_limits_are_checked_before_anything_is_allocated(monkeypatch):
    with pytest.raises(InputError, match="6,000,000 features; the limit is 5,000,000"):
        align([sparse.csr_array((3, 6_000_000))])
    with pytest.raises(InputError, match=r"needs about 3725\.3 GB of memory"):
        limits.check_memory("It", 4e12)
    monkeypatch.setattr("psutil.virtual_memory", lambda: type("Memory", (), {"available": 100}))
    with pytest.raises(InputError, match="Omic 'omic1' needs about"):
        align([np.eye(20)])


@pytest.mark.filterwarnings("ignore::FutureWarning", "ignore::DeprecationWarning")
def test_mudata_in_memory_and_on_disk_and_back(cohort, tmp_path):
    omics, expected = cohort[0], NEMO(3).fit(cohort[0])
    data = mudata.MuData({name: anndata.AnnData(x) for name, x in omics.items()})
    data["omic2"].X = sparse.csr_matrix(data["omic2"].X)
    data.write(tmp_path / "cohort.h5mu")
    data["omic1"].write_h5ad(tmp_path / "omic1.h5ad")
    for given in (data, tmp_path / "cohort.h5mu", {"omic1": tmp_path / "omic1.h5ad", "omic2": data["omic2"]}):
        pd.testing.assert_frame_equal(NEMO(3).fit(given).assignments_, expected.assignments_)
    omicsub.add_subtypes(data, expected.assignments_[::-1])
    assert data.obs["subtype"].tolist() == expected.labels_.tolist()
    with pytest.raises(InputError, match="already has a column 'subtype'"):
        omicsub.add_subtypes(data, expected)


def test_a_lone_table_is_one_omic_whatever_its_columns_are_called(cohort):
    table, clinical = cohort[0]["omic1"].rename(columns={"feature1_1": "obs_names"}), cohort[1].assign(obs=1)
    fit = omicsub.NEMO(3).fit(table)
    pd.testing.assert_frame_equal(fit.assignments_, omicsub.NEMO(3).fit({"omic1": table}).assignments_)
    np.testing.assert_array_equal(fit.predict(table), fit.labels_)
    assert omicsub.survival_summary(fit, clinical)["n"].sum() == 60
