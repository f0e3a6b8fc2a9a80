import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score as ari
from sklearn.metrics import silhouette_samples

import omicsub
from omicsub import NEMO, FusedGraph, InputError, combine_subtypes, consensus_subtypes


@pytest.mark.parametrize("model", [FusedGraph, NEMO])
def test_planted_subtypes_have_a_block_consensus_and_a_forced_split_does_not(model, cohort):
    right, split = (consensus_subtypes(model(k).fit(cohort[0]), cohort[0], resamples=10) for k in (3, 4))
    labels = right.labels.to_numpy()
    np.testing.assert_array_equal(right.matrix, labels[:, None] == labels)
    assert (right.pac, right.subtypes["jaccard"].tolist()) == (0, [1, 1, 1])
    assert split.pac > 0.05
    assert split.subtypes["jaccard"].min() < 0.75


def test_a_large_cohort_is_represented_by_a_stated_sample(cohort):
    found = consensus_subtypes(FusedGraph(3).fit(cohort[0]), cohort[0], 3, max_patients=40)
    assert found.matrix.shape == (40, 40)
    assert "a random 40 of the 60 patients" in found.method
    with pytest.raises(InputError, match="not labels"):
        consensus_subtypes(cohort[1]["subtype"], cohort[0])


def test_the_silhouette_on_the_omics_is_far_below_that_in_the_models_own_space(cohort):
    model = FusedGraph(3).fit(cohort[0])
    latent, omics = (omicsub.embedding_table(model, given).set_index("sample") for given in (None, cohort[0]))
    expected = silhouette_samples(model.embedding_.astype(float), model.labels_)
    np.testing.assert_allclose(latent["silhouette"][model.assignments_.index], expected, atol=1e-6)
    assert omics["silhouette"].mean() == pytest.approx(model.k_evidence_["silhouette"].item(), abs=1e-4)
    assert omics["silhouette"].mean() < latent["silhouette"].mean() - 0.2


def test_combined_labels_are_better_than_each_noisy_one():
    rng = np.random.default_rng(0)
    truth = pd.Series(np.arange(300) % 3).add_prefix("patient")
    noisy = {name: truth.mask(rng.random(300) < 0.2, rng.integers(3, size=300)) for name in "abcde"}
    noisy["b"], noisy["c"] = noisy["b"].map({0: "z", 1: "x", 2: "y"})[::-1], noisy["c"][50:]
    combined = combine_subtypes(noisy)
    assert list(combined) == ["subtype", "confidence", "prob_1", "prob_2", "prob_3"]
    assert ari(truth, combined["subtype"][truth.index]) > 0.93 > 0.75 > ari(truth, noisy["a"])
    unanimous = pd.DataFrame(noisy)[["a", "d", "e"]].nunique(axis=1) == 1
    assert combined["confidence"][unanimous].mean() > combined["confidence"][~unanimous].mean() + 0.1
    with pytest.raises(InputError, match="not of the same patients"):
        combine_subtypes({"a": truth[:100], "b": truth[100:].rename(lambda name: f"{name[::-1]}x")})


def test_refits_are_merged_as_the_fit_was():
    omics, _ = omicsub.simulate_cohort(80, subtypes=4, effect=3)
    merged = omicsub.name_subtypes(FusedGraph(4).fit(omics), {1: "A", 2: "A", 3: "B", 4: "B"})
    found = consensus_subtypes(merged, omics, 5)
    assert found.subtypes["jaccard"].tolist() == [1, 1]
    assert "merged" in found.method


def test_only_the_fits_own_omics_are_refitted():
    omics, _ = omicsub.simulate_cohort(60, effect=1)
    name, table = next(iter(omics.items()))
    model = FusedGraph(3).fit({name: table})
    pd.testing.assert_frame_equal(*(consensus_subtypes(model, given, 3).matrix for given in ({name: table}, omics)))
    pd.testing.assert_frame_equal(*(omicsub.alternative_subtypes(model, given) for given in (table, omics)))
    with pytest.raises(InputError, match="The fit was made on"):
        consensus_subtypes(FusedGraph(3).fit(omics), {name: table})
