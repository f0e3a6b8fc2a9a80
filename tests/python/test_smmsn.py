"""The equations of the paper, against hand-worked values and a plain NumPy transcription."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from scipy.special import rel_entr, softmax
from sklearn.metrics import adjusted_rand_score

from omicsub import SMMSN, methods_text, simulate_cohort
from omicsub.models.nn.random import TorchRandom
from omicsub.models.nn.runtime import CPU
from omicsub.models.smmsn.graph import Anchors, Convolution
from omicsub.models.smmsn.network import Network, divergence, soft_assignment, target_distribution
from omicsub.models.smmsn.settings import PRESETS
from omicsub.models.smmsn.training import objective_on

PATIENTS = 12


@pytest.fixture
def anchors():
    points = np.random.default_rng(0).standard_normal((2, PATIENTS, 5), np.float32)
    return Anchors.fit(points, np.ones((PATIENTS, 2), bool), 3)


def objective_of(anchors, preset, **changes):
    settings = replace(PRESETS[preset], widths=(7, 6, 4), **changes)
    network = Network(settings.restarts, 2, 5, settings.widths, 3, rng := TorchRandom(0, CPU))
    return objective_on(anchors, network, np.full(2, 0.5, np.float32), settings, rng)


def test_equation_2_on_three_points_in_a_line():
    anchors = Anchors.fit(np.array([[[0], [1], [3]]], np.float32), np.ones((3, 1), bool), 1)
    assert anchors.bandwidths == [2]  # the mean of 1, 1 and 4
    near, far = np.exp(-1 / 2), np.exp(-4 / 2)
    looped = np.array([[1, near, 0], [near, 1, 0], [0, far, 1]])
    np.testing.assert_allclose(
        anchors.own_adjacency()[0].toarray(), looped / looped.sum(axis=1, keepdims=True), atol=1e-6
    )


def test_equations_13_to_15_by_hand():
    log_q = soft_assignment(torch.tensor([[0.0], [1.0]]), torch.tensor([[0.0], [2.0]]))
    np.testing.assert_allclose(log_q.exp(), [[5 / 6, 1 / 6], [1 / 2, 1 / 2]], rtol=1e-6)
    target = target_distribution(log_q.exp())
    np.testing.assert_allclose(target, [[25 / 27, 2 / 27], [1 / 3, 2 / 3]], rtol=1e-5)
    by_hand = 25 / 27 * np.log(10 / 9) + 2 / 27 * np.log(4 / 9) + np.log(2 / 3) / 3 + 2 * np.log(4 / 3) / 3
    assert divergence(target, log_q).mean().item() == pytest.approx(by_hand / 2, rel=1e-4)


def test_equations_3_to_17_against_a_plain_transcription(anchors):
    objective = objective_of(anchors, "paper", cpu_bfloat16=False)
    weights = {name: value.numpy().astype(float) for name, value in objective.network.state_dict().items()}

    def layer(name, omic, values):
        return values @ weights[f"{name}.weight"][omic] + weights[f"{name}.bias"][omic]

    def leaky(values):
        return np.where(values > 0, values, 0.01 * values)

    latents, outputs, reconstruction = [], [], 0
    for omic, (x, graph) in enumerate(zip(anchors.points, anchors.own_adjacency(), strict=True)):
        z = h = x
        for depth in range(3):
            z = layer(f"encoder.layers.{depth}", omic, z)
            z = leaky(z) if depth < 2 else z
            h = 0.5 * leaky(graph @ layer(f"graph_layers.{depth}", omic, h)) + 0.5 * z
        latents.append(z)
        outputs.append(graph @ layer("graph_layers.3", omic, h))
        for depth in range(3):
            z = layer(f"decoder.layers.{depth}", omic, leaky(z) if depth else z)
        reconstruction += ((z - x) ** 2).mean() / 2
    fused = np.mean(latents, axis=0)
    g = softmax(layer("graph_fusion", 0, np.hstack(outputs) / 2), axis=1)
    q = 1 / (1 + ((fused[:, None] - weights["centres"][0]) ** 2).sum(axis=2))
    q /= q.sum(axis=1, keepdims=True)
    p = q**2 / q.sum(axis=0)
    p /= p.sum(axis=1, keepdims=True)
    expected = {
        "reconstruction": reconstruction,
        "fusion": sum(((fused - z) ** 2).mean() for z in latents),
        "clustering": rel_entr(p, q).sum() / PATIENTS,
        "graph": rel_entr(p, g).sum() / PATIENTS,
    }
    losses = objective.losses("self-supervised", None)
    assert {name: loss.item() for name, loss in losses.items()} == pytest.approx(expected, rel=1e-3)
    assert objective.total(losses).item() == pytest.approx(
        np.dot([1, 0.1, 0.1, 0.01], list(expected.values())), rel=1e-4
    )


def test_the_sparse_convolution_has_the_dense_ones_gradient(anchors):
    adjacency = anchors.own_adjacency()
    dense = torch.tensor(np.stack([graph.toarray() for graph in adjacency] * 2), dtype=torch.float32)
    values = TorchRandom(0, CPU).normal(4, PATIENTS, 3).requires_grad_()
    ours, theirs = Convolution(adjacency, 2, CPU)(values), dense @ values
    torch.testing.assert_close(ours, theirs)
    torch.testing.assert_close(*(torch.autograd.grad(output.pow(3).sum(), values) for output in (ours, theirs)))


@pytest.mark.parametrize("preset", PRESETS)
def test_every_module_of_every_restart_gets_a_gradient(anchors, preset):
    objective = objective_of(anchors, preset)
    objective.total(objective.losses("self-supervised", None)).backward()
    idle = [name for name, p in objective.network.named_parameters() if not p.grad.flatten(1).any(dim=1).all()]
    assert idle == []


def test_the_losses_converge(cohort):
    history = SMMSN(3).fit(cohort[0]).history_
    assert list(history["stage"].unique()) == ["pretraining", "guided", "self-supervised"]
    assert history["reconstruction"].iloc[-1] < 0.4 * history["reconstruction"].iloc[0]
    assert history["graph"].iloc[-1] < 0.3 * history["graph"].dropna().iloc[0]


def test_a_cohort_trained_in_parts_gets_its_subtypes_though_a_part_lacks_an_omic(monkeypatch):
    monkeypatch.setitem(PRESETS, "default", replace(PRESETS["default"], batch_size=30))
    omics, clinical = simulate_cohort(120, (200, 50), effect=2)
    model = SMMSN(3, n_restarts=1).fit(omics | {"omic2": omics["omic2"][:3]})
    assert adjusted_rand_score(clinical["subtype"], model.labels_) == 1
    assert "4 random parts" in methods_text(model)
