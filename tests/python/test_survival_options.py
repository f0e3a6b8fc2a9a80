"""Horizons, strata, proportional hazards and restricted means. The stored numbers are from R's survival package."""

import numpy as np
import pandas as pd
import pytest

import omicsub
from omicsub import InputError, OmicsubWarning
from omicsub.evidence.survival.permutations import log_rank


@pytest.fixture
def patients(reference):
    return reference["patients"].rename(columns={"time": "os_months"}).assign(site=["a", "b", "b"] * 20)


@pytest.fixture
def labels(patients):
    return patients["planted"]


def test_a_horizon_censors_after_it_but_not_at_it(labels, patients):
    test = omicsub.survival_test(labels, patients, horizon=1, max_permutations=10).iloc[0]
    assert test[["events", "statistic", "horizon"]].tolist() == pytest.approx([34, 14.6381003, 1], rel=1e-5)
    ratios = omicsub.hazard_ratios(labels, patients, horizon=1)
    np.testing.assert_allclose(ratios["coefficient"], [1.18749426, 1.52196947], rtol=1e-5)
    assert omicsub.survival_curves(labels, patients, horizon=1)["time"].max() == pytest.approx(12)
    summary = omicsub.survival_summary(labels, patients, horizon=1, years=[1, 2])
    assert summary["survival_1y"].equals(omicsub.survival_summary(labels, patients)["survival_1y"])
    assert summary["survival_2y"].isna().all()


def test_comparisons_and_biomarkers_take_the_same_options(labels, patients):
    options = {"horizon": 1, "strata": "site"}
    expected = omicsub.survival_test(labels, patients, max_permutations=10, **options)["p_chisq"].item()
    assert (
        omicsub.compare_subtypes({"a": labels}, patients[["os_months", "event", "site"]], **options)["p_chisq"].item()
        == expected
    )
    omic = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 10)), patients.index).add_prefix("gene")
    found = omicsub.find_biomarkers(labels, {"rna": omic}, patients, top=2, repeats=1, **options)
    assert found.loc[0, ["horizon", "strata"]].tolist() == [1, "site"]


def test_stratified_tests_are_survdiffs(labels, patients):
    test = omicsub.survival_test(labels, patients, strata="site", max_permutations=10).iloc[0]
    assert test[["statistic", "df"]].tolist() == pytest.approx([14.45021358, 2], rel=1e-5)
    pairs = omicsub.pairwise_survival(labels, patients, strata="site", max_permutations=10)
    assert pairs["statistic"][0] == pytest.approx(11.05619884, rel=1e-5)


def test_stratified_models_are_coxphs(labels, patients):
    ratios = omicsub.hazard_ratios(labels, patients, "age", strata="site")
    np.testing.assert_allclose(ratios["coefficient"], [1.11973125792, 1.27663263041, 0.00561553994], rtol=1e-5)
    model = ratios.loc[0, ["concordance", "concordance_added", "p_subtype"]].tolist()
    assert model == pytest.approx([0.67942283563, 0.67942283563 - 0.51944792974, 0.001021678609], rel=1e-5)
    assert omicsub.hazard_ratios(labels, patients, strata="site")["p_subtype"][0] == pytest.approx(0.001044236589)
    response = omicsub.treatment_response(labels, patients.assign(drug=[0, 1] * 30), "drug", strata="site").iloc[0]
    assert [np.log(response["hazard_ratio"]), response["p_interaction"]] == pytest.approx(
        [0.12514275, 0.41163757], rel=1e-4
    )


def test_permutations_stay_within_strata():
    rng, site = np.random.default_rng(0), np.repeat([0, 1], 40)
    groups = np.repeat([0, 1, 0, 1], [36, 4, 4, 36])
    p_values = []
    for seed in range(200):
        death, censoring = rng.exponential(1 + 9 * site), rng.exponential(np.array([20, 6])[groups])
        p_values.append(log_rank(np.minimum(death, censoring), death <= censoring, groups, 99, seed, site)["p_value"])
    assert 0.05 < np.mean(np.array(p_values) <= 0.1) < 0.15


def test_subtypes_that_share_no_stratum_are_not_compared(labels, patients):
    apart = patients.assign(site=labels == 1)
    test = omicsub.survival_test(labels, apart, strata="site", max_permutations=10).iloc[0]
    rest = omicsub.survival_test(labels[labels > 1], patients, max_permutations=10)["statistic"].item()
    assert test[["statistic", "df"]].tolist() == pytest.approx([rest, 1], abs=1e-5)
    pairs = omicsub.pairwise_survival(labels, apart, strata="site", max_permutations=10)
    assert pairs["p_value"].isna().tolist() == [True, True, False]


def test_a_patient_without_a_stratum_is_left_out(labels, patients):
    patients.loc["p03", "site"], patients.loc["p04", "site"] = None, " A"
    with pytest.warns(OmicsubWarning, match="no value for 'site': 'p03'"):
        assert omicsub.survival_test(labels, patients, strata=["site"], max_permutations=10)["n"].item() == 59


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"horizon": 0}, "`horizon` is in years"),
        ({"horizon": 60}, "`horizon` is in years"),
        ({"horizon": "5"}, "`horizon` is in years"),
        ({"horizon": 0.01}, "within the `horizon`"),
        ({"horizon": 1, "time": "age", "event": "event"}, "set `time_unit`"),
        ({"strata": "centre"}, "no column 'centre'"),
        ({"strata": "event"}, "the outcome itself"),
        ({"strata": "planted"}, "two subtypes and an event"),
        ({"strata": "site", "covariates": "site"}, "not of both"),
    ],
)
def test_a_bad_horizon_or_stratum_is_refused(options, message, labels, patients):
    with pytest.raises(InputError, match=message):
        omicsub.hazard_ratios(labels, patients, **options)


@pytest.mark.parametrize(
    ("strata", "expected"),
    [(None, [0.0787422536, 2.1049750987, 0.0134825461]), ("site", [0.0125795431, 2.3495976249, 0.0298758603])],
)
def test_proportional_hazards_is_grambsch_and_therneaus_formula_on_coxphs_residuals(strata, expected, labels, patients):
    tests = omicsub.proportional_hazards(labels, patients, "age", strata=strata)
    np.testing.assert_allclose(tests["statistic"], expected, rtol=1e-4)


def test_crossing_curves_are_not_proportional():
    rng, subtype = np.random.default_rng(0), np.arange(200) % 2
    clinical = pd.DataFrame({"time": rng.weibull(np.array([0.7, 3])[subtype]), "event": 1, "age": rng.random(200)})
    with pytest.warns(OmicsubWarning, match="'twice' can't be estimated"):
        tests = omicsub.proportional_hazards(subtype, clinical.eval("twice = 2 * age"), ["age", "twice"])
    assert (tests["p_adjusted"] < 1e-3).tolist() == [True, False, False]
    assert tests["p_value"].isna().tolist() == [False, False, True]


def test_restricted_means_are_survfits(labels, patients):
    means = omicsub.restricted_mean_survival(labels, patients, horizon=1, reference="2")
    np.testing.assert_allclose(means["rmst"], [10.21598639, 7.25214286, 5.54166667])
    np.testing.assert_allclose(means["standard_error"], [0.588774225, 0.866341818, 1.109786537])
    first = means.loc[0, ["difference", "difference_lower", "p_value"]].tolist()
    assert first == pytest.approx([2.963844, 0.910830, 0.0046619], rel=1e-3)
    assert means["difference"].isna().tolist() == [False, True, False]


def test_a_restricted_mean_ends_where_follow_up_does():
    clinical, labels = pd.DataFrame({"os_years": [1, 2, 1, 4, 2, 9], "event": [1, 1, 1, 0, 1, 0]}), list("aabbcc")
    means = omicsub.restricted_mean_survival(labels, clinical)
    assert (means["tau"][0], means["rmst"].tolist()) == (4, pytest.approx([1.5, 2.5, 3]))
    with pytest.warns(OmicsubWarning, match="subtype 'b' ends before"):
        means = omicsub.restricted_mean_survival(labels, clinical, horizon=6)
    np.testing.assert_allclose(means["rmst"], [1.5, np.nan, 4])


def test_the_figures_tables(labels, patients):
    steps = omicsub.survival_steps(omicsub.survival_curves(labels, patients, horizon=1), "years")
    assert steps.loc[0, ["time_label", "survival_label"]].tolist() == ["Years", "Overall survival up to 1 year"]
    at_risk = omicsub.numbers_at_risk(steps)
    assert at_risk["time"].max() == 1
    for subtype, time, count in at_risk.to_numpy():
        assert count == (patients["os_months"][labels == subtype] >= round(12 * time, 6)).sum()
    forest = omicsub.forest_table(omicsub.hazard_ratios(labels, patients, "age", reference=2))
    assert forest["subtype"].cat.codes.tolist() == [0, 2, -1]
    assert forest["text"][0].startswith("0.282 (")
