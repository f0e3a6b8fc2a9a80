"""The equations of the paper, against hand-worked values, plain NumPy and scikit-learn."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from scipy.special import erf
from sklearn.metrics import adjusted_rand_score as ari
from sklearn.mixture import GaussianMixture

from omicsub import SubtypeWGME
from omicsub.integration.paper_projection import plain_projection
from omicsub.integration.projection_fitting import weighted_projection
from omicsub.integration.stability import SpectralInit
from omicsub.models.nn.random import TorchRandom
from omicsub.models.nn.runtime import CPU
from omicsub.models.wgme.batches import Batches
from omicsub.models.wgme.image import Layout
from omicsub.models.wgme.mixer import Mixing, Noise
from omicsub.models.wgme.mixture import Mixture
from omicsub.models.wgme.network import Network
from omicsub.models.wgme.settings import PRESETS
from omicsub.models.wgme.training import Trainer, adversarial_loss, discriminator_loss, has_levelled_off

WIDTHS, PATIENTS = [700, 300], 10


def assemble(preset, **changes):
    rng = np.random.default_rng(0)
    omics = [rng.standard_normal((PATIENTS, width), np.float32) for width in WIDTHS]
    reduce = weighted_projection if preset == "default" else plain_projection
    projection, views = reduce(omics, np.ones((PATIENTS, 2), bool))
    sizes = replace(PRESETS[preset].architecture, **changes)
    network = Network(sizes, WIDTHS, views.scores.shape[2], TorchRandom(0, CPU))
    return network, Batches(views, network, CPU, cache=True), projection


def gelu(x):
    return x * (1 + erf(x / np.sqrt(2))) / 2


def normalised(x, axis=-1):
    return (x - x.mean(axis, keepdims=True)) / np.sqrt(x.var(axis, keepdims=True) + 1e-5)


def test_the_papers_image():
    assert Layout.plan([112_171, 134_074, 121_311, 1_864], square=True).tokens == 38**2
    _, batches, _ = assemble("paper")
    image = np.append(np.hstack(batches.views.features)[3], np.zeros(24)).reshape(32, 32)
    np.testing.assert_array_equal(batches.cached[3, 1], image[:16, 16:].ravel())
    np.testing.assert_array_equal(batches.cached[3, 3], image[16:, 16:].ravel())


def test_the_default_image_holds_every_feature_once():
    network, batches, _ = assemble("default")
    owners = network.layout.owners()
    assert [int((batches.cached[0, owners == omic] != 0).sum()) for omic in (0, 1)] == WIDTHS


def test_the_encoder_against_a_plain_transcription():
    network, batches, _ = assemble("paper", mixer_blocks=1)
    weights = {name: value.numpy().astype(float) for name, value in network.state_dict().items()}
    batch = batches.take(torch.arange(PATIENTS))

    def layer(name, values, copy=0):
        return values @ weights[f"{name}.weight"][copy] + weights[f"{name}.bias"][copy, 0]

    def block(name, values, copy=0):
        return layer(f"{name}.layers.1", gelu(layer(f"{name}.layers.0", values, copy)), copy)

    x = layer("mixer.embedding", batch.patches.numpy())
    u = x + block("mixer.halves.0.dense", normalised(x).swapaxes(-1, -2)).swapaxes(-1, -2)
    y = u + block("mixer.halves.1.dense", normalised(u))
    each = np.hstack([block("omic_encoders", points, omic) for omic, points in enumerate(batch.points.numpy())])
    z = gelu(normalised(layer("fusion", each) + layer("whole_fusion", normalised(y).mean(axis=1)), axis=0))
    mean, log_variance = network.encode(batch, torch.ones(1, PATIENTS, 2))
    np.testing.assert_allclose(mean[0].detach(), layer("mean", z), atol=1e-4)
    np.testing.assert_allclose(log_variance[0].detach(), layer("log_variance", z), atol=1e-4)


def test_the_row_space_losses_are_those_over_features_and_pixels():
    network, batches, projection = assemble("paper")
    latent, features = TorchRandom(1, CPU).normal(1, PATIENTS, 256), batches.views.features

    def in_features(outputs):
        maps = zip(outputs, projection.bases, projection.component_scales, strict=True)
        return [points.detach().numpy() / scale @ axes.T for points, axes, scale in maps]

    each = in_features(network.omic_decoders(latent.repeat(2, 1, 1)))
    whole = np.hstack(in_features(network.whole_decoder(latent)[0].chunk(2, dim=1)))
    losses = network.reconstruction_losses(latent, batches.take(torch.arange(PATIENTS)), batches.weights)
    assert losses["omics"].item() == pytest.approx(
        sum(((a - b) ** 2).mean() for a, b in zip(each, features, strict=True)), 1e-4
    )
    assert losses["whole"].item() == pytest.approx(((whole - np.hstack(features)) ** 2).sum() / PATIENTS / 32**2, 1e-4)


def test_the_adversarial_losses_by_hand():
    three_to_one = torch.tensor([np.log(3)])
    assert adversarial_loss(three_to_one).item() == pytest.approx(-np.log(0.75))
    assert discriminator_loss(three_to_one, three_to_one).item() == pytest.approx(-np.log(0.75) - np.log(0.25))


@pytest.mark.parametrize("covariance", ["full", "tied"])
def test_the_mixtures_probabilities_are_scikit_learns(covariance):
    points = np.random.default_rng(0).normal(size=(80, 3))
    fit = GaussianMixture(3, covariance_type=covariance, random_state=0).fit(points)
    ours = Mixture(fit.weights_, fit.means_, fit.precisions_cholesky_.reshape(-1, 3, 3))
    np.testing.assert_allclose(ours.probabilities(points), fit.predict_proba(points), atol=1e-9)


@pytest.mark.parametrize("bfloat16", [False, True])
@pytest.mark.parametrize(
    ("preset", "whole"), [("default", "mixer"), ("default", "dense"), ("default", "none"), ("paper", "mixer")]
)
def test_every_module_gets_a_gradient(preset, whole, bfloat16):
    network, batches, _ = assemble(preset, whole_encoder=whole)
    start = SpectralInit(np.eye(2)[np.arange(PATIENTS) % 2], None, None, 1.0)
    trainer = Trainer(network, batches, start, replace(PRESETS[preset], cpu_bfloat16=bfloat16), TorchRandom(0, CPU))
    before = [parameter.clone() for parameter in trainer.discriminator.parameters()]
    sum(trainer.losses().values()).backward()
    # Batch normalisation cancels the biases just before it.
    idle = [name for name, p in network.named_parameters() if not p.grad.any() and not name.endswith("fusion.bias")]
    assert idle == []
    assert not any(torch.equal(a, b) for a, b in zip(before, trainer.discriminator.parameters(), strict=True))


def test_training_stops_when_three_windows_bring_nothing():
    assert not has_levelled_off([3, 2, 1])
    assert not has_levelled_off([3, 2, 2, 2])
    assert not has_levelled_off([3, 2, 2, 2, 1.9])
    assert has_levelled_off([3, 2, 2.1, 1.99, 2])


@pytest.mark.parametrize("whole", ["mixer", "dense", "none"])
def test_reconstruction_converges_with_each_ablation(whole, cohort):
    model = SubtypeWGME(3, whole_encoder=whole).fit(cohort[0])
    assert model.history_["omics"].iloc[-5:].mean() < 0.65 * model.history_["omics"].iloc[0]
    assert model.history_["whole"].isna().all() == (whole == "none")
    assert ari(model.labels_, cohort[1]["subtype"]) == 1


@pytest.mark.parametrize("restarts", [1, 2])
@pytest.mark.parametrize("across_tokens", [True, False])
def test_the_mixers_shortcuts_have_the_plain_formulas_values_and_gradients(restarts, across_tokens):
    rng = TorchRandom(0, CPU)
    half = Mixing(replace(PRESETS["default"].architecture, restarts=restarts, channels=5), 7, across_tokens, rng)
    half.scale.data, half.offset.data = rng.normal(2, *half.scale.shape)
    tokens, kept = rng.normal(restarts, 10, 7, 5).requires_grad_(), TorchRandom(1, CPU).permutation(10)[:6]
    normal = torch.nn.functional.layer_norm(tokens[:, kept], (5,)) * half.scale + half.offset
    rows = normal.mT if across_tokens else normal
    change = half.dense(rows.flatten(1, 2)).view(rows.shape)
    expected = tokens.index_add(1, kept, change.mT if across_tokens else change, alpha=10 / 6)
    found = half(tokens.clone(), Noise(TorchRandom(1, CPU), 0, 0, 0.4))
    torch.testing.assert_close(found, expected)
    torch.testing.assert_close(
        *(torch.autograd.grad(result.pow(3).sum(), [tokens, *half.parameters()]) for result in (found, expected)),
        rtol=1e-4,
        atol=1e-3,
    )
