import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from scipy.spatial.distance import pdist

from omicsub.cohort.sparse import CentredSparse, sums_of_squares
from omicsub.integration import pca
from omicsub.integration.paper_projection import plain_projection
from omicsub.models.nn.adam import Adam
from omicsub.models.nn.layers import Dense
from omicsub.models.nn.random import TorchRandom
from omicsub.models.nn.runtime import CPU


def centred(patients, features, seed=0):
    values = np.random.default_rng(seed).standard_normal((patients, features), np.float32)
    return values - values.mean(axis=0)


def test_a_network_in_the_row_space_equals_the_dense_one_with_mapped_weights():
    values = centred(20, 500)
    projection, views = plain_projection([values.copy()], np.ones((20, 1), bool))
    [axes], scale, points = projection.bases, projection.component_scales[0][0], torch.tensor(views.points)
    small, dense = (Dense(1, (width, 16, 4, 16, width), TorchRandom(0, CPU)) for width in (19, 500))
    first, last = small.layers[0], small.layers[-1]
    weights = small.state_dict() | {
        "layers.0.weight": torch.tensor(axes * scale) @ first.weight,
        "layers.3.weight": last.weight @ torch.tensor(axes.T / scale),
        "layers.3.bias": last.bias @ torch.tensor(axes.T / scale),
    }
    dense.load_state_dict(weights)
    features = torch.tensor(values)[None]
    torch.testing.assert_close(small.outputs(points)[1], dense.outputs(features)[1], atol=1e-5, rtol=0)
    torch.testing.assert_close((small(points) - points).square().mean(), (dense(features) - features).square().mean())
    np.testing.assert_allclose(pdist(views.points[0]) / scale, pdist(values), rtol=1e-4)


@pytest.mark.parametrize("shape", [(60, 200), (200, 60)])
@pytest.mark.parametrize("largest_exact", [1500, 10])
def test_principal_axes_are_the_svds(shape, largest_exact, monkeypatch):
    monkeypatch.setattr(pca, "LARGEST_EXACT", largest_exact)
    monkeypatch.setattr(pca, "LARGEST_EXACT_NARROW", (0, 0))
    values = centred(*shape) + centred(shape[0], 3, 1) @ centred(shape[1], 3, 2).T / 2
    left, eigenvalues = pca.pca(values, 3)
    expected, singular, _ = np.linalg.svd(values, full_matrices=False)
    np.testing.assert_allclose(eigenvalues, singular[:3] ** 2, rtol=1e-4)
    np.testing.assert_allclose(np.abs(left.T @ expected[:, :3]), np.eye(3), atol=1e-3)


@pytest.mark.parametrize("rows", [3, 700])
def test_a_large_omic_of_low_rank_gets_no_further_axes(rows):
    values = np.zeros((700, 2100), np.float32)
    values[:rows] = centred(rows + 1, 3)[1:] @ centred(2100, 3, 1).T
    left, eigenvalues = pca.pca(values, 16)
    np.testing.assert_allclose(left @ (left.T @ values), values, atol=1e-3)
    assert (len(eigenvalues), eigenvalues.sum()) == (3, pytest.approx((values**2).sum(), rel=1e-4))


@settings(max_examples=25)
@given(st.integers(4, 15), st.integers(2, 15), st.integers(1, 2), st.integers(0, 99))
def test_a_centred_sparse_omic_acts_as_its_dense_form(patients, features, batches, seed):
    rng = np.random.default_rng(seed)
    calls, batch = (rng.random((patients, features)) < 0.3).astype(np.float32), np.arange(patients) % batches
    weights = rng.random(features, np.float32)
    expected = (calls - np.stack([calls[batch == b].mean(axis=0) for b in batch])) * weights
    values = CentredSparse.centred(sparse.csr_array(calls), batch)
    values *= weights
    for ours, theirs in [
        (values[:], expected),
        (values @ expected.T, expected @ expected.T),
        (expected.T @ values, expected.T @ expected),
        (sums_of_squares(values, 0), (expected**2).sum(axis=0)),
        (sums_of_squares(values, 1), (expected**2).sum(axis=1)),
    ]:
        np.testing.assert_allclose(ours, theirs, atol=1e-5)


def test_our_adam_is_torchs():
    ours, theirs = (torch.linspace(-1, 1, 5).requires_grad_() for _ in range(2))
    optimiser, stock = Adam([ours], 0.1), torch.optim.Adam([theirs], 0.1)
    for _ in range(5):
        optimiser.descend((ours - 3).pow(4).sum())
        stock.zero_grad()
        (theirs - 3).pow(4).sum().backward()
        stock.step()
    torch.testing.assert_close(ours, theirs)


def test_dropout_keeps_the_mean_and_no_patient_loses_every_omic():
    rng = TorchRandom(0, CPU)
    dropped = rng.dropout(torch.ones(100_000), 0.4)
    assert (dropped == 0).float().mean().item() == pytest.approx(0.4, abs=0.01)
    assert dropped.mean().item() == pytest.approx(1, abs=0.01)
    present = torch.tensor([[True, True, True], [False, True, False]]).repeat(200, 1)
    kept = rng.drop_omics(present, 2, 1.0)
    assert not (kept & ~present).any()
    assert set(kept[:, ::2].sum(dim=2).unique().tolist()) == {1, 2, 3}
    assert kept.any(dim=2).all()
