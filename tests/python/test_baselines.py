import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score as ari

from omicsub import NEMO, SNF, InputError, simulate_cohort
from omicsub.models.baselines import affinity
from omicsub.models.baselines.mcca import canonical_variates, mcca_subtypes


@pytest.fixture
def omics(reference):
    return {name: reference[f"omic_{name}"].T for name in "abc"}


@pytest.fixture
def partial(omics):
    return {"a": omics["a"], "b": omics["b"][10:], "c": omics["c"][:44]}


def check(model, graph, labels):
    np.testing.assert_allclose(model.affinity_, graph, rtol=0, atol=1e-6)
    assert ari(model.labels_, labels) == 1


def test_snf_matches_snftool(omics, reference):
    check(SNF(3, kinds="as_is").fit(omics), reference["snf_graph"], reference["patients"]["snf"])


def test_nemo_matches_the_original(omics, reference):
    model = NEMO(kinds="as_is").fit(omics)
    assert model.n_clusters_ == 3
    check(model, reference["nemo_graph"], reference["patients"]["nemo"])


def test_nemo_matches_the_original_with_missing_omics(partial, reference):
    model = NEMO(3, n_neighbors=10, kinds="as_is").fit(partial)
    check(model, reference["nemo_graph_partial"], reference["patients"]["nemo_partial"])


def test_the_solver_for_large_graphs_gives_the_same_labels(omics, reference, monkeypatch):
    monkeypatch.setattr(affinity, "LARGEST_DENSE", 10)
    assert ari(SNF(3, kinds="as_is").fit(omics).labels_, reference["patients"]["snf"]) == 1


def test_snf_names_the_patients_who_lack_an_omic(partial):
    with pytest.raises(InputError, match=r"26 \('p01', 'p02', 'p03' and 23 more\) lack one"):
        SNF(3).fit(partial)


def test_mcca_of_two_omics_is_the_svd_of_their_covariance(cohort):
    first, second = (x.to_numpy()[:, :12] for x in cohort[0].values())
    left, _, right = np.linalg.svd(first.T @ second)
    variates = canonical_variates([first, second], 2)
    np.testing.assert_allclose(np.abs(variates), np.abs([first @ left[:, :2], second @ right[:2].T]), atol=1e-3)
    assert ari(mcca_subtypes(cohort[0], 3), cohort[1]["subtype"]) == 1


@pytest.mark.parametrize("model", [SNF, NEMO])
def test_having_no_mutation_does_not_outvote_a_new_patients_other_omics(model):
    omics, clinical = simulate_cohort(120, (300, 200), 3, effect=2.5)
    calls = np.random.default_rng(0).random((120, 40)) < 0.02
    omics["mutation"] = pd.DataFrame(calls, clinical.index).add_prefix("gene").astype(float)
    fitted = model(3).fit(training := {name: x[:90] for name, x in omics.items()})
    assert (
        ari(
            fitted.predict({name: x[90:] * (name != "mutation") for name, x in omics.items()}), clinical["subtype"][90:]
        )
        == 1
    )
    np.testing.assert_array_equal(fitted.predict(training), fitted.labels_)
