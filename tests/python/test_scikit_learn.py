import numpy as np
import pytest
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import adjusted_rand_score as ari
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from omicsub import NEMO, SMMSN, SNF, FusedGraph, SubtypeWGME

ONE_CLUSTER = "it sets n_clusters=1, and one subtype is refused"
WORDING = "the input is refused, but in words about omics and patients"
EXPECTED_FAILURES = {
    "check_clustering": "subtypes are numbered from 1, and a list is a list of omics",
    "check_complex_data": WORDING,
    "check_dont_overwrite_parameters": ONE_CLUSTER,
    "check_dtype_object": "text among the numbers is an InputError, and not a TypeError",
    "check_estimator_sparse_array": "it takes any estimator with predict_proba for a classifier",
    "check_estimator_sparse_matrix": "it takes any estimator with predict_proba for a classifier",
    "check_estimators_empty_data_messages": WORDING,
    "check_fit2d_1feature": ONE_CLUSTER,
    "check_fit2d_1sample": ONE_CLUSTER,
    "check_fit2d_predict1d": ONE_CLUSTER,
    "check_methods_subset_invariance": ONE_CLUSTER,
    "check_n_features_in_after_fitting": WORDING,
    "check_transformer_data_not_an_array": "a list is a list of omics, and not of rows",
}
ESTIMATORS = [SMMSN(2, n_restarts=1), SubtypeWGME(2, n_restarts=1), FusedGraph(2), SNF(2), NEMO(2)]


@pytest.mark.filterwarnings("ignore")
@parametrize_with_checks(ESTIMATORS, expected_failed_checks=lambda _: EXPECTED_FAILURES)
def test_scikit_learns_checks(estimator, check, monkeypatch, brief_training):
    # The checks fit hundreds of times, and look at the interface only.
    monkeypatch.setattr("omicsub.integration.structure_test.NULL_DRAWS", 1)
    monkeypatch.setattr("omicsub.integration.stability.RESAMPLES", 1)
    check(estimator)


def test_an_estimator_can_end_a_pipeline_or_feed_a_classifier(fitted, cohort):
    values, truth = cohort[0]["omic1"], cohort[1]["subtype"]
    last = make_pipeline(StandardScaler(), clone(fitted)).fit(values)
    assert ari(last.predict(values), truth) == 1
    assert make_pipeline(clone(fitted), LogisticRegression()).fit(values, truth).score(values, truth) == 1


def test_transform_and_predict_proba_give_the_fits_own_results(fitted, cohort):
    np.testing.assert_allclose(fitted.transform(cohort[0]), fitted.embedding_, atol=1e-3)
    np.testing.assert_allclose(fitted.predict_proba(cohort[0]), fitted.assignments_.filter(like="prob_"), atol=1e-3)
