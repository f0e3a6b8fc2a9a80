import numpy as np
import pandas as pd
import pytest
from scipy.sparse.csgraph import laplacian
from sklearn.metrics import adjusted_rand_score as ari

from omicsub import NEMO, SNF, InputError, NoStructureWarning, simulate_cohort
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


@pytest.mark.filterwarnings("ignore::omicsub.NoStructureWarning")
@pytest.mark.parametrize(("model", "power"), [(SNF, 0), (NEMO, 1)])
def test_k_is_at_the_largest_gap_of_the_laplacian_without_self_loops(model, power):
    """SNFtool 2.3.1 takes the gap as it is, and NEMO times k. SciPy's Laplacian leaves the diagonal out."""
    fitted, ks = model().fit(simulate_cohort(70, (150, 80), 5, effect=1)[0]), np.arange(2, 9)
    expected = np.diff(np.linalg.eigvalsh(laplacian(fitted.affinity_, normed=True)))[ks - 1] * ks**power
    np.testing.assert_allclose(fitted.k_evidence_["score"], expected, atol=1e-7)
    assert fitted.n_clusters_ == ks[expected.argmax()]


def test_nemo_chooses_four_subtypes_in_the_example(acc):
    assert NEMO().fit(acc[0]).n_clusters_ == 4


@pytest.mark.parametrize("model", [SNF(), NEMO(3)])
def test_noise_has_no_structure_and_no_omic_is_said_to_weigh_more(model):
    with pytest.warns(NoStructureWarning):
        model.fit(simulate_cohort(60, effect=0)[0])
    assert not model.has_structure_
    assert not hasattr(model, "omic_weights_")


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
