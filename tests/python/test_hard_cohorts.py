import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.metrics import adjusted_rand_score as ari
from sklearn.metrics import roc_auc_score

import omicsub
from omicsub import NEMO, SMMSN, SubtypeWGME, simulate_cohort


def recovery(model, omics, clinical, **options):
    return ari(clinical["subtype"], model.fit(omics, **options).assignments_["subtype"][clinical.index])


def test_unbalanced_subtypes(deep):
    assert recovery(deep(3), *simulate_cohort(160, (600, 300), (0.9, 0.05, 0.05), effect=1.3)) > 0.95


def test_a_wide_noise_omic_gets_no_weight():
    model = SMMSN(3)
    assert recovery(model, *simulate_cohort(100, (10_000, 200), 3, effect=(0, 1.5))) > 0.95
    assert model.omic_weights_["omic1"] < 0.05


def test_outlying_patients_do_not_become_a_subtype():
    omics, clinical = simulate_cohort(90, (400, 200), 3)
    for values in omics.values():
        values.iloc[::30] *= 8
    with pytest.warns(omicsub.OmicsubWarning, match="noisier"):
        assert recovery(SMMSN(3), omics, clinical) > 0.9


def test_library_size_does_not_decide():
    omics, clinical = simulate_cohort(90, (400,), 3, effect=1.5)
    rng = np.random.default_rng(1)
    means = np.exp(0.4 * omics["omic1"] + rng.normal(4, 1, 400) + rng.uniform(-1.5, 1.5, (90, 1)))
    assert recovery(SMMSN(3), {"rna": pd.DataFrame(rng.poisson(means), means.index)}, clinical) > 0.9


def test_a_strong_axis_private_to_each_omic_does_not_decide():
    omics, clinical = simulate_cohort(120, (400, 400, 400), 3)
    rng = np.random.default_rng(1)
    omics = {name: x + rng.normal(size=(120, 3)) @ rng.normal(0, 0.4, (3, 400)) for name, x in omics.items()}
    assert recovery(SMMSN(3), omics, clinical) > 0.9


def test_the_pattern_of_missing_omics_is_not_a_subtype(deep):
    omics, clinical = simulate_cohort(150, (300, 300, 300), 3)
    lacks = np.random.default_rng(0).integers(4, size=150)
    found = deep(3).fit({name: x[lacks != i] for i, (name, x) in enumerate(omics.items())}).assignments_["subtype"]
    assert ari(clinical["subtype"], found[clinical.index]) > 0.95
    assert abs(ari(lacks, found[clinical.index])) < 0.05


def test_a_batch_larger_than_the_signal_is_removed():
    omics, clinical = simulate_cohort(90, (300, 200), 3)
    rng = np.random.default_rng(1)
    batch = pd.Series(rng.integers(3, size=90), clinical.index)
    omics = {name: x + rng.normal(0, 2, (3, x.shape[1]))[batch] for name, x in omics.items()}
    assert ari(batch, SMMSN(3).fit(omics).labels_) > 0.9
    model = SMMSN(3)
    assert recovery(model, omics, clinical, batch=batch.iloc[::-1]) > 0.95
    np.testing.assert_array_equal(model.predict(omics), model.labels_)


@pytest.mark.filterwarnings("ignore::omicsub.NoStructureWarning")
def test_low_confidence_marks_those_who_move_under_resampling(acc):
    whole, moved = SMMSN(3).fit(acc[0]).assignments_, pd.Series(0, acc[1].index)
    for seed in range(3):
        kept = whole.sample(frac=0.8, random_state=seed).index
        found = (
            SMMSN(3, n_restarts=2).fit({n: x[x.index.isin(kept)] for n, x in acc[0].items()}).assignments_["subtype"]
        )
        usual = pd.crosstab(found, whole["subtype"]).idxmax(axis=1)
        moved[found.index] += found.map(usual) != whole["subtype"][found.index]
    assert roc_auc_score(moved[whole.index] > 0, -whole["confidence"]) > 0.7


def test_patients_beyond_the_training_limit_are_assigned(deep, monkeypatch):
    monkeypatch.setattr("omicsub.integration.projection.MOST_TRAINING_PATIENTS", 80)
    monkeypatch.setattr("omicsub.integration.projection.FEWEST_PER_OMIC", 10)
    assert recovery(deep(3), *simulate_cohort(300, (300, 200), 3, effect=1.5)) == 1


@pytest.mark.parametrize("batches", [1, 2])
def test_sparse_mutations_give_the_dense_result_without_being_made_dense(batches, monkeypatch):
    rng = np.random.default_rng(0)
    calls = rng.random((90, 600)) < (rng.random((3, 600)) ** 6 / 2)[np.arange(90) % 3]
    batch = np.arange(90) // 45 % batches
    expected = SMMSN(3).fit([calls], batch=batch).assignments_
    monkeypatch.setattr("omicsub.cohort.omic._rearranged", None)
    monkeypatch.setattr("omicsub.cohort.omic.check_memory", None)
    pd.testing.assert_frame_equal(
        SMMSN(3).fit([sparse.csc_array(calls)], batch=batch).assignments_, expected, atol=0.02
    )


@pytest.fixture
def mutations():
    """Some genes are hit twice, and the second batch is hit more often."""
    rng = np.random.default_rng(0)
    labels, batch = pd.Series(np.arange(90) % 3).add_prefix("patient"), np.arange(90) // 45
    rates = (rng.random((3, 600)) ** 6 / 2)[labels] + 0.3 * np.outer(batch, np.arange(600) < 100)
    calls = pd.DataFrame(rng.binomial(2, rates / 2), labels.index).add_prefix("gene").astype(float)
    return calls, labels, pd.Series(batch, labels.index)


def sparsely(frame):
    return {"mutation": frame.astype(pd.SparseDtype(float, 0))}


@pytest.mark.filterwarnings("ignore::omicsub.OmicsubWarning")
@pytest.mark.parametrize("model", [SMMSN, SubtypeWGME, NEMO])
def test_sparse_new_patients_get_the_dense_result(model, mutations, monkeypatch):
    calls, _, batch = mutations
    fitted = model(3).fit({"mutation": calls}, batch=batch)
    new = pd.concat([calls.iloc[::-1, :80:-1], calls.iloc[:, -5:] * 0, calls.iloc[:, :3].add_prefix("other")], axis=1)
    new.iloc[0] = 1
    expected = {rescale: fitted.assign({"mutation": new}, rescale=rescale) for rescale in (False, True)}
    if model is not NEMO:
        monkeypatch.setattr("omicsub.cohort.omic.check_memory", None)
    for rescale, table in expected.items():
        pd.testing.assert_frame_equal(fitted.assign(sparsely(new), rescale=rescale), table, atol=1e-3)
        assert table["outlier"].iloc[0]


def test_the_evidence_from_sparse_mutations_is_that_from_dense_ones(mutations, monkeypatch):
    calls, labels, _ = mutations
    analyses = [
        omicsub.subtype_markers,
        omicsub.omics_importance,
        lambda *inputs: omicsub.pathway_enrichment(*inputs, {"first": calls.columns[:200]}, omic="mutation"),
    ]
    expected = [analysis(labels, {"mutation": calls}) for analysis in analyses]
    monkeypatch.setattr("omicsub.cohort.omic.check_memory", None)
    for analysis, table in zip(analyses, expected, strict=True):
        pd.testing.assert_frame_equal(analysis(labels, sparsely(calls)), table)


def test_sparse_fractions_declared_as_mutations_are_treated_as_dense_ones(mutations):
    fractions = mutations[0] * np.linspace(0.1, 0.9, 600)
    dense, stored = (SMMSN(3, kinds="mutation").fit(x) for x in ({"mutation": fractions}, sparsely(fractions)))
    pd.testing.assert_frame_equal(stored.assignments_, dense.assignments_)


def test_sparse_mutations_in_an_anndata_file_stay_sparse(mutations, tmp_path, monkeypatch):
    anndata, calls = pytest.importorskip("anndata"), mutations[0]
    stored = anndata.AnnData(calls)
    stored.X = sparse.csr_matrix(stored.X)
    stored.write_h5ad(path := tmp_path / "calls.h5ad")
    expected = SMMSN(3).fit(sparsely(calls)).assignments_
    monkeypatch.setattr("omicsub.cohort.omic.check_memory", None)
    pd.testing.assert_frame_equal(SMMSN(3).fit({"mutation": path}).assignments_, expected)
