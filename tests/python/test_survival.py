import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lifelines import CoxPHFitter
from lifelines.statistics import multivariate_logrank_test

import omicsub
from omicsub import InputError, OmicsubWarning, survival_test
from omicsub.evidence.adjustment import benjamini_hochberg, holm
from omicsub.evidence.survival.permutations import log_rank


@pytest.fixture
def patients(reference):
    return reference["patients"].copy()


def test_the_log_rank_test_is_survdiffs(patients):
    result = survival_test(patients["planted"], patients).iloc[0]
    assert result["statistic"] == pytest.approx(16.7539482, rel=1e-5)
    assert result["p_chisq"] == pytest.approx(2.30105165e-4, rel=1e-4)
    assert 0 < result["p_lower"] < result["p_value"] < result["p_upper"] < 0.002


def test_hazard_ratios_are_coxphs(patients):
    ratios = omicsub.hazard_ratios(patients["planted"], patients, "age")
    assert ratios["term"].tolist() == ["subtype: 2 vs 1", "subtype: 3 vs 1", "age"]
    np.testing.assert_allclose(ratios["coefficient"], [1.26687926, 1.31024939, 0.00804902], rtol=1e-5)
    design = pd.get_dummies(patients[["planted", "age", "time", "event"]], columns=["planted"], drop_first=True)
    full, age = (CoxPHFitter().fit(x, "time", "event") for x in (design, design[["age", "time", "event"]]))
    assert ratios["concordance_added"][0] == pytest.approx(full.concordance_index_ - age.concordance_index_)
    assert omicsub.hazard_ratios(patients["planted"], patients, "age", reference=2)["coefficient"][0] == pytest.approx(
        -1.266879
    )


@settings(max_examples=15)
@given(st.integers(0, 999), st.integers(2, 5))
def test_the_statistic_with_heavy_ties_is_lifelines(seed, k):
    rng = np.random.default_rng(seed)
    time, event, groups = rng.integers(6, size=50), rng.random(50) < 0.7, np.arange(50) % k
    expected = multivariate_logrank_test(time, groups, event).test_statistic
    assert log_rank(time, event, groups, 10, 0)["statistic"] == pytest.approx(expected, rel=1e-3, abs=1e-4)


def test_one_early_death_does_not_make_a_subtype_significant():
    clinical = pd.DataFrame({"time": np.arange(1.0, 101), "event": 1})
    result = survival_test([1] + [2] * 99, clinical).iloc[0]
    assert result["p_chisq"] < 1e-20
    assert result["p_value"] == pytest.approx(0.01, rel=0.15)  # the chance of being the first of a hundred


def test_the_null_is_rejected_no_more_than_it_should_be_with_uneven_groups_and_censoring():
    rng, groups = np.random.default_rng(0), np.repeat([0, 1, 2], [1, 4, 95])
    p_values = []
    for seed in range(1500):
        death, censoring = rng.exponential(1, 100), rng.exponential(np.array([5, 0.4, 2])[groups])
        p_values.append(log_rank(np.minimum(death, censoring), death <= censoring, groups, 199, seed)["p_value"])
    assert 0.02 < np.mean(np.array(p_values) <= 0.05) <= 0.06


def test_drawing_is_adaptive_and_never_gives_zero(patients):
    assert survival_test(pd.Series(np.arange(60) % 2, patients.index), patients)["permutations"].item() < 10_000
    certain = survival_test(patients["time"] > patients["time"].median(), patients, max_permutations=999)
    assert certain["p_value"].item() == 1 / 1000


@pytest.mark.parametrize("codes", [(1, 2), (False, True), ("Alive", "DEAD"), ("0:LIVING", "1:DECEASED"), ("0", "1")])
def test_status_codes_and_the_order_of_rows_change_nothing(codes, patients):
    recoded = patients.assign(event=[codes[event] for event in patients["event"]])[::-1].reset_index()
    labels = patients["planted"].map({1: "z", 2: "y", 3: "x"}).to_dict()
    expected = survival_test(patients["planted"], patients, max_permutations=2000)
    pd.testing.assert_frame_equal(survival_test(labels, recoded, max_permutations=2000), expected)


def test_missing_survival_is_left_out_and_reported(patients):
    spoiled = patients.drop("p01").astype({"time": float, "event": float})
    spoiled.loc["p02", "time"] = spoiled.loc["p03", "event"] = np.nan
    with pytest.warns(OmicsubWarning, match="Left out"):
        result = survival_test(patients["planted"][:-1], spoiled, max_permutations=10)
    assert result["n"].item() == 56
    no_survival = "no survival time or status"
    assert result.attrs["left_out"] == {
        "p01": "no row in clinical",
        "p02": no_survival,
        "p03": no_survival,
        "p60": "no subtype",
    }


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda t: t.assign(event=t["event"].mask(t["event"] == 0)), "a time but no status"),
        (lambda t: t.assign(event=0), "None of the 60 patients"),
        (lambda t: pd.concat([t, t.loc[["p09"]].assign(time=1)]), "'p09' have several rows that disagree on 'time'"),
        (lambda t: t.assign(event=t["event"].mask(t.index == "p04", 2)), "has '2' for 'p04'"),
        (lambda t: t.assign(time=t["time"].astype(object).mask(t.index == "p05", "soon")), "'soon' for 'p05'"),
        (lambda t: t.drop(columns="time"), "name the `time` and `event` columns"),
        (lambda t: t.rename(index=lambda name: f"case {name[1:]}9"), "no patients in common"),
    ],
)
def test_bad_survival_names_the_patients(spoil, message, patients):
    with pytest.raises(InputError, match=message):
        survival_test(patients["planted"], spoil(patients))


def test_labels_without_names_are_not_matched_to_named_patients_or_other_lengths(patients):
    with pytest.raises(InputError, match="the subtypes have no names"):
        survival_test(patients["planted"].to_numpy(), patients)
    with pytest.raises(InputError, match="60 in clinical and 59 in the subtypes"):
        survival_test(patients["planted"].to_numpy()[1:], patients.reset_index(drop=True))


def test_kaplan_meier_by_hand():
    clinical = pd.DataFrame({"os_years": [1, 2, 3, 4, 1, 2, 2, 6], "event": [1, 1, 1, 1, 1, 0, 1, 0]})
    labels = list("aaaabbbb")
    second = omicsub.survival_curves(labels, clinical).query("subtype == 'b'")
    assert second[["time", "n_risk", "n_event", "n_censor"]].to_numpy().tolist() == [
        [1, 4, 1, 0],
        [2, 3, 1, 1],
        [6, 1, 0, 1],
    ]
    np.testing.assert_allclose(second["survival"], [0.75, 0.5, 0.5])
    summary = omicsub.survival_summary(labels, clinical, years=[1, 7])
    np.testing.assert_allclose(summary[["survival_1y", "survival_7y"]], [[0.75, 0], [0.75, np.nan]])
    assert summary["median"][0] == 2.5


def test_times_that_could_be_months_are_not_taken_for_days():
    clinical, labels = pd.DataFrame({"time": [6, 18, 10, 30], "event": 1}), list("aabb")
    with pytest.warns(OmicsubWarning, match="set `time_unit`"):
        assert omicsub.survival_summary(labels, clinical)["survival_1y"].isna().all()
    assert omicsub.survival_summary(labels, clinical, time_unit="months")["survival_1y"].tolist() == [0.5, 0.5]


def test_pairs_are_tested_and_adjusted(patients):
    pairs = omicsub.pairwise_survival(patients["planted"], patients)
    assert pairs[["subtype", "other"]].to_numpy().tolist() == [[1, 2], [1, 3], [2, 3]]
    assert (pairs["p_adjusted"] < 0.05).tolist() == [True, True, False]
    np.testing.assert_allclose(holm([0.04, np.nan, 0.01, 0.03]), [0.06, np.nan, 0.03, 0.06])
    np.testing.assert_allclose(benjamini_hochberg([0.04, np.nan, 0.01, 0.03]), [0.04, np.nan, 0.03, 0.04])


def test_a_subtype_without_events_has_no_hazard_ratio(patients):
    patients.loc[patients["planted"] == 3, "event"] = 0
    with pytest.warns(OmicsubWarning, match="'subtype: 3 vs 1' can't be estimated"):
        assert omicsub.hazard_ratios(patients["planted"], patients)["hazard_ratio"].isna().tolist() == [False, True]


def test_a_treatment_that_works_in_one_subtype():
    rng = np.random.default_rng(0)
    subtype, treated = np.arange(400) % 2, rng.random(400) < 0.5
    time = rng.exponential(np.where(treated & (subtype == 1), 4, 1))
    clinical = pd.DataFrame(
        {"time": time, "event": 1, "drug": np.where(treated, "Yes", "no"), "arm": np.where(treated, "A", "B")}
    )
    table = omicsub.treatment_response(subtype, clinical, "drug")
    np.testing.assert_allclose(table["hazard_ratio"], [1, 0.25], rtol=0.3)
    assert (table["p_adjusted"] < 0.05).tolist() == [False, True]
    assert table["p_interaction"][0] < 1e-6
    with pytest.raises(InputError, match="Set `treated`"):
        omicsub.treatment_response(subtype, clinical, "arm")
    pd.testing.assert_frame_equal(omicsub.treatment_response(subtype, clinical, "arm", treated="A"), table)


def test_numbered_patients_meet_whether_held_as_text_or_as_numbers(patients):
    numbers = np.arange(1001.0, 1061)
    labels = patients["planted"].set_axis([f"{number:.0f}" for number in numbers])
    result = survival_test(labels, patients.assign(sample=numbers).rename_axis(None), max_permutations=10)
    assert result["statistic"].item() == pytest.approx(16.7539482, rel=1e-5)


def test_names_meet_whatever_their_punctuation(patients):
    labels = patients["planted"].rename(lambda name: name.replace("p", "P."))
    result = survival_test(labels, patients.rename(lambda name: name.replace("p", "p-")), max_permutations=10)
    assert result["statistic"].item() == pytest.approx(16.7539482, rel=1e-5)


def test_a_reference_without_events_gives_way(patients):
    patients["stage"] = np.where(patients["age"] > patients["age"].median(), "III", "II")
    patients.loc[patients.index[patients["event"] == 0][:2], "stage"] = "I"
    with pytest.warns(OmicsubWarning, match="'stage: I vs II' can't be estimated"):
        ratios = omicsub.hazard_ratios(patients["planted"], patients, "stage").set_index("term")
    rest = patients[patients["stage"] != "I"]
    expected = omicsub.hazard_ratios(rest["planted"], rest, "stage").set_index("term")["hazard_ratio"]
    pd.testing.assert_series_equal(ratios["hazard_ratio"].dropna(), expected, rtol=1e-5)


def test_a_term_that_repeats_another_has_no_ratio(patients):
    with pytest.warns(OmicsubWarning, match="'months' can't be estimated"):
        ratios = omicsub.hazard_ratios(patients["planted"], patients.eval("months = 12 * age"), ["age", "months"])
    np.testing.assert_allclose(ratios["coefficient"], [1.26687926, 1.31024939, 0.00804902, np.nan], rtol=1e-5)


def test_a_tiny_group_that_dies_early_converges_to_coxphs_answer():
    clinical = pd.DataFrame({"time": np.arange(1.0, 201), "event": 1})
    ratios = omicsub.hazard_ratios(clinical["time"].isin([2, 5]), clinical)
    assert ratios.loc[0, ["coefficient", "p_subtype"]].tolist() == pytest.approx(
        [4.58822587466, 0.00027690063], rel=1e-5
    )


def test_a_very_skewed_covariate_converges_to_coxphs_answer():
    rng = np.random.default_rng(24)
    marker, subtype = rng.lognormal(0, 3, 40), rng.integers(2, size=40)
    death = rng.exponential(marker**0.5)
    censoring = rng.exponential(3 * np.median(death), 40)
    clinical = pd.DataFrame({"time": np.minimum(death, censoring), "event": death < censoring, "marker": marker})
    ratios = omicsub.hazard_ratios(subtype, clinical, "marker")
    np.testing.assert_allclose(ratios["coefficient"], [0.8219284, -0.5712442], rtol=1e-5)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda t: t.assign(age=t["age"].mask(t.index == "p07", np.inf)), "'age' is infinite for 'p07'"),
        (lambda t: t.assign(age=t["age"].astype(object).mask(t.index == "p07", "old")), "numbers, but also 'old'"),
        (lambda t: t.assign(age=pd.Timestamp("1960-01-01")), "holds dates"),
        (lambda t: pd.concat([t, t["age"]], axis=1), "more than one column called 'age'"),
    ],
)
def test_bad_covariates_are_refused(spoil, message, patients):
    with pytest.raises(InputError, match=message):
        omicsub.hazard_ratios(patients["planted"], spoil(patients), "age")


def test_a_treatment_coded_1_and_2_must_be_explained(patients):
    clinical = patients.assign(arm=[1, 2, 2] * 20)
    with pytest.raises(InputError, match="Set `treated`"):
        omicsub.treatment_response(patients["planted"], clinical, "arm")
    assert omicsub.treatment_response(patients["planted"], clinical, "arm", treated=2)["n_treated"].sum() == 40


def test_an_unknown_treatment_is_not_the_lack_of_one(patients):
    with pytest.warns(OmicsubWarning, match="20 patients with no value for 'drug'"):
        table = omicsub.treatment_response(
            patients["planted"], patients.assign(drug=["X", "None", "Unknown"] * 20), "drug"
        )
    assert table[["n_treated", "n_untreated"]].sum().tolist() == [20, 20]
