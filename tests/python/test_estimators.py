import pickle
import random

import numpy as np
import pandas as pd
import pytest
import torch
from sklearn.base import clone
from sklearn.metrics import adjusted_rand_score as ari
from threadpoolctl import threadpool_info

from omicsub import NEMO, SMMSN, InputError, SubtypeWGME, progress, simulate_cohort


def test_the_result_has_the_documented_shape(fitted, cohort):
    table = fitted.assignments_
    assert list(table.columns) == ["subtype", "confidence", "prob_1", "prob_2", "prob_3"]
    assert table.index.equals(cohort[1].index)
    assert table.index.name == "sample"
    probabilities = table.filter(like="prob_").to_numpy()
    np.testing.assert_allclose(probabilities.sum(axis=1), 1)
    np.testing.assert_array_equal(probabilities.argmax(axis=1) + 1, fitted.labels_)
    np.testing.assert_array_equal(probabilities.max(axis=1), table["confidence"])
    assert len(fitted.embedding_) == 60
    if fitted.method in ("snf", "nemo"):
        assert not hasattr(fitted, "omic_weights_")
    else:
        assert fitted.omic_weights_.sum() == pytest.approx(1)


def test_planted_subtypes_are_recovered(fitted, cohort):
    assert ari(cohort[1]["subtype"], fitted.labels_) == 1


def test_cloning_and_pickling(fitted, cohort):
    copy = clone(fitted)
    assert copy.get_params() == fitted.get_params()
    assert not hasattr(copy, "labels_")
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(fitted)).predict(cohort[0]), fitted.labels_)


def test_the_order_of_patients_features_and_omics_changes_nothing(fitted, cohort):
    shuffled = {
        name: x.sample(frac=1, random_state=len(x.columns)).iloc[:, ::-1] for name, x in reversed(cohort[0].items())
    }
    again = clone(fitted).fit(shuffled).assignments_
    pd.testing.assert_frame_equal(again.loc[fitted.assignments_.index], fitted.assignments_, check_exact=True)


def test_a_fit_leaves_the_caller_alone(deep, cohort, brief_training):
    def snapshot():
        threads = torch.get_num_threads(), [pool["num_threads"] for pool in threadpool_info()]
        return torch.get_rng_state().tolist(), pickle.dumps(np.random.get_state()), random.getstate(), threads  # noqa: NPY002

    omics = {name: x.copy() for name, x in cohort[0].items()}
    before = snapshot()
    with torch.no_grad():
        deep(3, n_restarts=1).fit(omics)
    assert snapshot() == before
    assert all(omics[name].equals(x) for name, x in cohort[0].items())


def test_subtypes_are_numbered_by_size():
    omics, clinical = simulate_cohort(80, (200, 100), (0.2, 0.5, 0.3), effect=2)
    np.testing.assert_array_equal(SMMSN(3).fit(omics).labels_, clinical["subtype"].map({1: 3, 2: 1, 3: 2}))


def test_two_seeds_agree_on_a_real_cohort(deep, acc):
    first, second = (deep(3, random_state=seed).fit(acc[0]) for seed in (0, 1))
    assert not np.allclose(first.embedding_, second.embedding_)
    assert ari(first.labels_, second.labels_) >= 0.85
    known = acc[1]["published_subtype"].dropna()
    assert ari(known, first.assignments_["subtype"][known.index]) > 0.25


@pytest.mark.filterwarnings("ignore::omicsub.NoStructureWarning")
def test_k_close_to_the_number_of_patients(deep, cohort):
    assert set(deep(9).fit({name: x[:10] for name, x in cohort[0].items()}).labels_) == set(range(1, 10))


def test_identical_patients_share_a_subtype(cohort):
    copies = np.repeat(cohort[0]["omic1"].to_numpy()[:3], 10, axis=0)
    assert ari(np.repeat([0, 1, 2], 10), SMMSN(3).fit([copies]).labels_) == 1
    with pytest.raises(InputError, match="only 3 distinct patients"):
        SMMSN(4).fit([copies])


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (SMMSN(1), "whole number of at least 2, not 1"),
        (SMMSN(2.5), "not 2.5"),
        (SMMSN("3"), "not '3'"),
        (SMMSN(60), "too many subtypes for 60 patients"),
        (SMMSN(3, preset="fast"), "preset must be one of 'default', 'paper'"),
        (SMMSN(3, device="cuda:99"), "CUDA GPUs"),
        (SMMSN(3, device="gpu"), "device must be"),
        (SMMSN(3, random_state=-1), "The seed"),
        (SMMSN(3, kinds={"rna": "counts"}), "kinds names 'rna'"),
        (SMMSN(3, kinds="counts"), "can't be negative"),
        (SubtypeWGME(3, whole_encoder="cnn"), "whole_encoder must be"),
        (NEMO(3, n_neighbors=60), "too many"),
    ],
)
def test_bad_settings_are_named(model, message, cohort):
    with pytest.raises(InputError, match=message):
        model.fit(cohort[0])


def test_an_interrupted_fit_shows_progress_and_keeps_the_earlier_one(cohort, monkeypatch):
    monkeypatch.setattr(progress, "SILENT_SECONDS", 0)
    monkeypatch.setattr(progress, "SECONDS_BETWEEN_DRAWS", 0)
    model, lines = SMMSN(3, verbose=False).fit(cohort[0]), []

    def interrupt(line):
        lines.append(line)
        if "Training SMMSN" in line and " 5/80" in line:
            raise KeyboardInterrupt

    with progress.reporting(show=interrupt), pytest.raises(KeyboardInterrupt):
        model.fit({"other": cohort[0]["omic1"]})
    assert any("Preprocessing omics" in line for line in lines)
    np.testing.assert_array_equal(model.predict(cohort[0]), model.labels_)
