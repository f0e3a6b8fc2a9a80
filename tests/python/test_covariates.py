import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score as ari

import omicsub
from omicsub import FusedGraph, InputError, simulate_cohort
from omicsub.evidence.association import variables_of
from omicsub.integration.prepare import prepare
from omicsub.io.covariates import as_covariates
from omicsub.models.registry import from_bytes


@pytest.fixture(scope="module")
def impure():
    """Purity drives every omic far more than the subtypes do."""
    omics, clinical = simulate_cohort(120, (300, 200), 3)
    rng = np.random.default_rng(1)
    clinical["purity"] = rng.uniform(0.2, 1, 120)
    return {n: x + np.outer(clinical["purity"], rng.normal(0, 8, x.shape[1])) for n, x in omics.items()}, clinical


def test_adjusted_values_are_the_residuals_of_a_linear_model_with_the_batches(impure):
    omics, clinical = impure
    covariates = clinical[["purity"]].assign(grade=np.resize(["low", "mid", "high"], 120))
    batch = pd.Series(np.arange(120) // 60, clinical.index)
    [omic] = prepare(omics["omic2"], "as_is", batch, covariates).standardised().cohort.omics
    design = pd.get_dummies(covariates.assign(batch=batch.astype(str))).to_numpy(float)
    values = omics["omic2"][omic.features].to_numpy()
    np.testing.assert_allclose(omic.values, values - design @ np.linalg.lstsq(design, values, None)[0], atol=1e-3)


def test_adjusting_finds_the_subtypes_and_carries_over_to_new_patients(impure):
    omics, clinical = impure
    training, new = ({name: x[rows] for name, x in omics.items()} for rows in (slice(90), slice(90, None)))
    with pytest.warns(omicsub.NoStructureWarning):
        assert ari(FusedGraph(3).fit(training).labels_, clinical["subtype"][:90]) < 0.5
    known = clinical[["purity"]].mask(np.arange(120)[:, None] % 10 == 0)
    model = FusedGraph(3).fit(training, adjust=known[::-1])
    assert ari(model.labels_, clinical["subtype"][:90]) > 0.95
    assert "least squares, were purity" in omicsub.methods_text(model)
    for adjust in (clinical["purity"], None):
        assert ari(from_bytes(model.to_bytes()).predict(new, adjust=adjust), clinical["subtype"][90:]) > 0.85
    with pytest.raises(InputError, match="not adjusted for 'age'"):
        model.assign(new, adjust=clinical["purity"].rename("age"))


@pytest.mark.parametrize("unit", [1, 100])
def test_a_new_patients_covariate_in_another_unit_or_spelling_is_refused(impure, unit):
    omics, clinical = impure
    skewed = np.r_[1000, np.arange(119) % 7]
    covariates = (clinical[["purity"]] * unit).assign(burden=skewed, site=["a", "b"] * 60)
    model = FusedGraph(3).fit(omics, adjust=covariates)
    for rows in (slice(1), slice(None)):
        new = {name: x[rows] for name, x in omics.items()}
        assert model.predict(new, rescale=False, adjust=covariates).tolist() == model.labels_[rows].tolist()
        with pytest.raises(InputError, match=r"'purity' runs from .* the fit's unit"):
            model.assign(new, adjust=covariates.assign(purity=clinical["purity"] * 100 / unit))
    with pytest.raises(InputError, match="'site' has 'A', 'B'"):
        model.assign(omics, adjust=covariates["site"].str.upper())


@pytest.mark.parametrize(
    ("adjust", "message"),
    [
        (lambda c: c[["purity", "event"]], "outcome 'event'"),
        (lambda c: c[["purity"]] * 0, "differ between the patients"),
        (lambda c: c.assign(name=c.index)[["name"]], "too many"),
        (lambda c: c[["purity"]].set_axis([f"other{i}x" for i in range(120)]), "none of the patients"),
        (lambda c: "purity", "must be a table"),
    ],
)
def test_bad_covariates_are_refused(adjust, message, impure):
    with pytest.raises(InputError, match=message):
        FusedGraph(3).fit(impure[0], adjust=adjust(impure[1]))


def test_every_outcome_is_refused_by_its_name_and_no_other_covariate_is():
    outcomes = (
        "dmfs BCSS ttp lrfs_time DMFS.event e.dmfs PFS_MONTHS OS_unit rna:OS fu_hours time status Relapse pCR "
        "ttt_event cause_of_death death_status recurrence.time "
        "best_response relapse_status local_recurrence days_to_death.demographic TimeToDistantMetastasis OS_5yr "
        "vital.status metastasis-free_survival_(months) days_to_last_followup primary_therapy_outcome css_months"
    )
    for name in outcomes.split():
        with pytest.raises(InputError, match="holds the outcome"):
            as_covariates(pd.DataFrame({name: [0, 1]}, ["a", "b"]))
    others = (
        "smoking_status smoking.status er_status ER.Status pack_years age_years days_to_birth years_to_birth year "
        "time_to_fixation ischemia_time years_tobacco performance_status metastasis treatment oct pos"
    )
    covariates = pd.DataFrame(dict.fromkeys(others.split(), (0, 1)), ["a", "b"])
    assert as_covariates(covariates).columns.equals(covariates.columns)
    assert variables_of(pd.DataFrame(columns=["dmfs_time", "DMFS", "relapse", "age"])) == ["relapse", "age"]


def test_small_sites_lose_their_shift_and_keep_their_biology():
    omics, clinical = simulate_cohort(120, (300, 200), 3, effect=1.5)
    clinical, rng = clinical.sample(frac=1, random_state=0), np.random.default_rng(1)
    site = pd.Series(np.repeat(np.arange(33), [30, 30, *[1] * 12, *[2] * 12, *[3] * 4, *[4] * 3]), clinical.index)
    omics = {name: x.loc[site.index] + rng.normal(0, 1.5, (33, x.shape[1]))[site] for name, x in omics.items()}
    model = FusedGraph(3).fit(omics, batch=site)
    assert ari(model.labels_, clinical["subtype"]) > 0.9
    assert "33 batches centred (31 small ones with shrinkage)" in model.preprocessing_["steps"][0]


def test_the_evidence_takes_kinds_and_batches_from_the_fit():
    omics, clinical = simulate_cohort(90, (100,), 2, effect=3)
    # The batches are uneven in the subtypes, and the values look like counts.
    batch = pd.Series(np.random.default_rng(0).random(90) < clinical["subtype"].map({1: 0.3, 2: 0.7}))
    values = omics["omic1"].add(200 + 20.0 * batch, axis=0)
    model = FusedGraph(2, kinds="continuous").fit(values, batch=batch)
    markers = omicsub.subtype_markers(model, values).query("subtype == 1").set_index("feature")
    centred = (values - values.groupby(batch).transform("mean")).groupby(model.labels_).mean()
    np.testing.assert_allclose(markers["effect_size"][values.columns], centred.loc[1] - centred.loc[2], atol=1e-3)
    labels = model.assignments_["subtype"]
    explicit = omicsub.subtype_markers(labels, values, kinds="continuous", batch=batch)
    pd.testing.assert_frame_equal(explicit, omicsub.subtype_markers(model, values))


def test_an_outcome_is_no_batch(cohort):
    with pytest.raises(omicsub.InputError, match="`batch` holds the outcome 'OS_STATUS'"):
        omicsub.select_k(cohort[0], batch=cohort[1]["event"].rename("OS_STATUS"))
