"""Confidence where information is absent."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2_contingency
from sklearn.linear_model import Ridge
from sklearn.metrics import adjusted_rand_score as ari

import omicsub
from omicsub.integration import calibration

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
PATIENTS = 150
SUBTYPES = np.arange(PATIENTS) % 3
LACKS_RNA = np.arange(PATIENTS) >= 90


def omic(rng, groups, effect):
    shifts = effect * rng.standard_normal((groups.max() + 1, 300)) * (rng.random(300) < 0.3)
    return pd.DataFrame(shifts[groups] + rng.standard_normal((len(groups), 300))).rename(
        index="p{:03}".format, columns="f{}".format
    )


@pytest.fixture(scope="module")
def omics():
    """The RNA assays carry three subtypes. Copy number tells only the first from the other two."""
    rng = np.random.default_rng(0)
    rna = {name: omic(rng, SUBTYPES, 1.5)[~LACKS_RNA] for name in ("mrna", "mirna")}
    return rna | {"cnv": omic(rng, np.minimum(SUBTYPES, 1), 1.5)}


@pytest.fixture(scope="module", params=["FusedGraph", "SMMSN", "SubtypeWGME"])
def model(request, omics):
    return getattr(omicsub, request.param)(3).fit(omics)


def test_patients_are_confident_only_of_what_their_omics_can_tell(model):
    calls = model.assignments_.sort_index()
    assert ari(calls["subtype"][~LACKS_RNA], SUBTYPES[~LACKS_RNA]) == 1
    assert calls["confidence"][LACKS_RNA & (SUBTYPES == 0)].mean() > 0.9
    assert calls["confidence"][LACKS_RNA & (SUBTYPES > 0)].max() < 0.9


def test_subtypes_are_not_tied_to_missing_assays(model):
    assert chi2_contingency(pd.crosstab(model.assignments_.sort_index()["subtype"], LACKS_RNA)).pvalue > 0.3


def test_shuffled_features_give_no_confidence(model, omics):
    rna = omics["mrna"]
    shuffled = rna.sample(frac=1, axis=1, random_state=0).set_axis(rna.columns, axis=1)
    assert model.assign({"mrna": rna})["confidence"].mean() > 0.9
    assert model.assign({"mrna": shuffled})["confidence"].mean() < 0.5


def test_a_profile_far_beyond_the_training_patients_gives_no_confidence(model, omics):
    patient = omics["mrna"][:1]
    noisy = patient + 3 * np.random.default_rng(0).standard_normal(patient.shape)
    assert model.assign({"mrna": noisy}, rescale=False)["confidence"].item() < 0.6


def test_a_stored_model_gives_its_training_patients_their_probabilities(model, omics, tmp_path):
    model.save(tmp_path / "model.omicsub")
    again = omicsub.load(tmp_path / "model.omicsub").assign(omics).drop(columns="outlier")
    pd.testing.assert_frame_equal(again, model.assignments_, atol=1e-4)


def test_a_real_subtype_among_only_the_patients_who_lack_an_omic_survives():
    rng = np.random.default_rng(1)
    omics = {"mrna": omic(rng, SUBTYPES, 1.5), "mirna": omic(rng, SUBTYPES, 1.5)[SUBTYPES < 2]}
    assert ari(omicsub.FusedGraph(3).fit(omics).assignments_.sort_index()["subtype"], SUBTYPES) == 1


def test_held_out_predictions_are_those_of_refitting_without_the_patient():
    rng = np.random.default_rng(0)
    points, weights, members = rng.normal(size=(20, 4)), rng.random(20), np.eye(2)[np.arange(20) % 2]
    held_out = calibration._ridge(np.c_[points, np.ones(20)], weights, members)[1]
    refit = Ridge(calibration.RIDGE * weights.sum()).fit(points[1:], members[1:], weights[1:])
    np.testing.assert_allclose(held_out[0], refit.predict(points[:1])[0], atol=1e-4)
