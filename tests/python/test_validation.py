import warnings
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import omicsub
from omicsub import FusedGraph, InputError, OmicsubWarning, validate_subtypes
from omicsub.io.write import write_csv
from omicsub.models.registry import from_bytes
from omicsub.record.fit import Fit
from omicsub.report.clinical_results import ClinicalInputs
from omicsub.report.context import ReportContext, ReportOptions
from omicsub.report.sections.validation import second_cohort
from omicsub.report.validation_input import NEEDED, as_validation
from omicsub.validation.reproducibility import reproducibility

pytestmark = pytest.mark.filterwarnings("ignore:.*are unlike")


@pytest.fixture(scope="module")
def study():
    """The model, its omics, 90 more patients' first omic, and everyone's clinical table."""
    omics, clinical = omicsub.simulate_cohort(210, (300, 100), 4, effect=1.5)
    old = {name: x[:120] for name, x in omics.items()}
    return FusedGraph(4).fit(old), old, omics["omic1"][120:], clinical


def test_planted_subtypes_are_reproduced_on_another_platform(study):
    model, old, new, _ = study
    with pytest.warns(OmicsubWarning, match="rescaled|new patients have 50.0%"):
        table = validate_subtypes(model, old, {"omic1": new.iloc[:, ::2] * 3 + np.arange(150)})
    assert table["reproduced"].all()
    assert table["rescaled"].all()
    assert table["n"].tolist() == np.bincount(model.labels_)[1:].tolist()
    np.testing.assert_allclose(table["n_new"], np.bincount(model.predict({"omic1": new}))[1:], atol=2)


@pytest.mark.parametrize("absent", [1, 4])
def test_a_subtype_that_the_new_cohort_lacks_is_not_reproduced(study, absent):
    model, old, new, _ = study
    new = {"omic1": new[model.predict({"omic1": new}) != absent]}
    for rescale in (None, True):
        table = validate_subtypes(model, old, new, rescale=rescale)
        assert table["subtype"][~table["reproduced"]].tolist() == [absent]


@pytest.mark.parametrize("shuffled", ["patients", "names"])
def test_shuffled_cohorts_give_uniform_p_values_and_do_not_pass(study, shuffled):
    model, old, new, _ = study
    rng, tables = np.random.default_rng(0), []
    for seed in range(15):
        values = rng.permuted(new, axis=0) if shuffled == "patients" else rng.permutation(new, axis=1)
        null = {"omic1": pd.DataFrame(values, new.index, new.columns)}
        tables.append(validate_subtypes(model, old, null, rescale=True, permutations=200, seed=seed))
    table = pd.concat(tables)
    assert table["reproduced"].mean() <= 0.05
    assert table[["p_correlation", "p_in_group"]].mean().between(0.35, 0.65).all()


def test_the_statistics_follow_their_definitions():
    rng = np.random.default_rng(0)
    centroids, profiles = rng.standard_normal((3, 12)), rng.standard_normal((40, 12))
    table = reproducibility([centroids], [profiles], 200, 0)
    correlations = np.corrcoef(profiles, centroids)
    groups, neighbours = correlations[:40, 40:].argmax(axis=1), (correlations[:40, :40] - 2 * np.eye(40)).argmax(axis=1)
    standardised = (profiles.T - profiles.mean(axis=1)) / profiles.std(axis=1)
    for group, row in table.iterrows():
        assert row["in_group_proportion"] == pytest.approx(np.mean(groups[neighbours][groups == group] == group))
        expected = np.corrcoef(standardised[:, groups == group].mean(axis=1), centroids[group])[0, 1]
        assert row["centroid_correlation"] == pytest.approx(expected, abs=1e-5)


def test_a_loaded_model_gives_the_same_with_or_without_its_labels(study):
    model, old, new, _ = study
    expected, loaded = validate_subtypes(model, old, {"omic1": new}), from_bytes(model.to_bytes())
    for subtypes in (None, Fit.of(model), model.assignments_["subtype"].astype(str)[::-1]):
        pd.testing.assert_frame_equal(validate_subtypes(loaded, old, {"omic1": new}, subtypes=subtypes), expected)


def test_survival_stands_side_by_side_under_the_subtypes_names_and_reaches_the_report(study, tmp_path):
    model, old, new, clinical = study
    named = omicsub.name_subtypes(model, {4: "Basal", 1: "Luminal", 2: "Luminal", 3: "Other"})
    table = validate_subtypes(named, old, {"omic1": new}, clinical, clinical)
    assert table["subtype"].tolist() == ["Basal", "Luminal", "Other"]
    for suffix, labels in (("", named.assignments_), ("_new", named.assign({"omic1": new}))):
        expected = omicsub.hazard_ratios(labels["subtype"] == "Basal", clinical, reference=False)
        assert table[f"hazard_ratio{suffix}"][0] == pytest.approx(expected["hazard_ratio"].item())
        medians = omicsub.survival_summary(labels, clinical)["median"]
        np.testing.assert_allclose(table[f"median{suffix}"], medians / 365.25)
    options = ReportOptions.of(ClinicalInputs.of(clinical))
    pd.testing.assert_frame_equal(as_validation(({"omic1": new}, clinical), options.clinical, 0, named, old), table)
    write_csv(table, tmp_path / "validation.csv")
    options = replace(options, validation=as_validation(tmp_path / "validation.csv", options.clinical, 0))
    with pytest.raises(InputError, match="`validation` is of the subtypes 'Basal'"):
        ReportContext(Fit.of(model), None, options)
    text, picture, _, survival = second_cohort(context := ReportContext(Fit.of(named), None, options))
    assert "90 patients, 3 of the 3 subtypes were reproduced" in text
    assert picture.figure.axes[0].get_yticklabels()[0].get_text() == "Basal\nreproduced"
    assert "hazard_ratio_new" in survival.table
    assert "1,000 shuffles" in context.methods[0]


def test_a_second_cohort_is_compared_on_the_reports_own_columns(study):
    model, old, new, clinical = study
    clinical = clinical[["time", "event"]].set_axis(["OS.time", "OS"], axis=1)
    both = clinical.assign(t=clinical["OS.time"].to_numpy()[::-1], e=1)
    inputs = ClinicalInputs.of(both, time="t", event="e", horizon=1, time_unit="days")
    table = as_validation(({"omic1": new}, both), inputs, 0, model, old)
    assert table[["events", "events_new"]].sum().tolist() == [120, 90]
    with pytest.raises(InputError, match="has overall survival, but the report is of 't', 'e'"):
        as_validation(({"omic1": new}, clinical), inputs, 0, model, old)

    for lacking in ("rescaled", "reproduced", "null_separation", "lower_new"):
        with pytest.raises(InputError, match=f"lacks '{lacking}'"):
            as_validation(table.drop(columns=lacking), inputs, 0)
    least = as_validation(table[[*NEEDED, "endpoint"]], inputs, 0)
    options = replace(ReportOptions.of(inputs), validation=least)
    assert len(list(second_cohort(ReportContext(Fit.of(model), None, options)))) == 4


def test_what_cannot_be_validated_is_refused_or_pointed_out(study):
    model, old, new, clinical = study
    with pytest.raises(InputError, match="at least 10 new patients"):
        validate_subtypes(model, old, {"omic1": new[:9]})
    with pytest.raises(InputError, match="not labels"):
        validate_subtypes(model.assignments_, old, {"omic1": new})
    with pytest.raises(InputError, match="lack 'omic1'"):
        validate_subtypes(model, {"omic2": old["omic2"]}, {"omic1": new})
    tables = (clinical.rename(columns={"time": f"{end}.time", "event": end}) for end in ("OS", "PFS"))
    with pytest.raises(InputError, match="choose one `endpoint`"):
        validate_subtypes(model, old, {"omic1": new}, *tables)
    with pytest.warns(OmicsubWarning, match="no independent validation"):
        itself = validate_subtypes(model, old, old)
    np.testing.assert_allclose(itself["relative_spread"], 1, atol=1e-3)


def test_the_report_takes_the_table_beside_bare_labels_but_no_cohort(study, tmp_path):
    model, old, new, _ = study
    labels, table = model.assignments_["subtype"], validate_subtypes(model, old, {"omic1": new})
    page = omicsub.subtype_report(labels, path=tmp_path / "report.html", validation=table)
    assert "4 of the 4 subtypes were reproduced" in page.read_text(encoding="utf-8")
    with pytest.raises(InputError, match="only beside the model itself"):
        omicsub.subtype_report(labels, old, path=tmp_path / "other.html", validation={"omic1": new})


@pytest.fixture(scope="module")
def coexpressed():
    """The subtypes' markers also covary within subtypes, as real genes do, and so do other sets of genes."""
    rng, truth = np.random.default_rng(0), np.arange(480) % 3
    programmes, others = np.kron(np.eye(3), np.ones(60)), rng.standard_normal((5, 180)) / 3
    activity = 2 * np.eye(3)[truth] + rng.normal(0, 0.45, (480, 3))
    x = pd.DataFrame(activity @ programmes + rng.standard_normal((480, 5)) @ others + rng.standard_normal((480, 180)))
    x = x.add_prefix("gene").add_prefix("patient", axis=0)
    model = FusedGraph(3).fit({"mrna": x[:180]})

    def validate(new):
        return validate_subtypes(model, {"mrna": x[:180]}, {"mrna": new}, rescale=True, permutations=200)

    return validate, x[180:], model.predict({"mrna": x[180:]})


def test_a_noisier_platform_leaves_the_spread_as_it_is(coexpressed):
    validate, new, _ = coexpressed
    for noise in (0, 3):
        table = validate(new + np.random.default_rng(0).normal(0, noise, new.shape))
        assert table["distinct"].all()
        assert table["reason"].isna().all()
        np.testing.assert_allclose(table["relative_spread"], 1, atol=0.15)


def test_coexpression_alone_does_not_reproduce_an_absent_subtype(coexpressed):
    validate, new, labels = coexpressed
    lacking, single = validate(new[labels != 2]), validate(new[labels == 1])
    assert lacking["reproduced"].tolist() == [True, False, True]
    assert not single[["reproduced", "distinct"]].any(axis=None)
    assert (single["p_adjusted"] <= 0.05).all()
    assert {lacking["reason"][1], *single["reason"]} == {"too little spread"}


def test_one_gaussian_with_the_same_covariance_reproduces_nothing(coexpressed):
    validate, new, _ = coexpressed
    draws = np.random.default_rng(0).standard_normal((20, 60, len(new))) @ (new - new.mean()).to_numpy()
    table = pd.concat(validate(pd.DataFrame(x, new.index[:60], new.columns)) for x in draws)
    assert (table["p_adjusted"] <= 0.05).all()
    assert table["reproduced"].mean() <= 0.1
    assert table[["p_separation", "p_one_gaussian"]].mean().between(0.35, 0.65).all()


@pytest.mark.parametrize(("patients", "features"), [(10, 300), (90, 8)])
def test_the_smallest_cohorts_get_every_statistic(study, patients, features):
    _, old, new, _ = study
    old = {"omic1": old["omic1"].iloc[:, :features]}
    with warnings.catch_warnings(action="ignore", category=OmicsubWarning):
        table = validate_subtypes(FusedGraph(6).fit(old), old, {"omic1": new.iloc[:patients, :features]})
    assert table[["separation", "p_separation", "p_one_gaussian"]].notna().all(axis=None)
