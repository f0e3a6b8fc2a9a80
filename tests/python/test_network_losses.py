"""Each network's own losses, against the same fit with one of them switched off. The graph is the same in both."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.metrics import adjusted_rand_score as ari

import omicsub
from omicsub.integration.prepare import prepare
from omicsub.models.smmsn import training as smmsn
from omicsub.models.smmsn.settings import PRESETS
from omicsub.models.wgme import training as wgme
from omicsub.models.wgme.network import Network


@pytest.fixture(scope="module")
def prepared(cohort):
    return prepare(cohort[0], reusable=True)


@pytest.fixture(scope="module")
def fits(prepared):
    return {model: model(3, n_restarts=1).fit_prepared(prepared) for model in (omicsub.SMMSN, omicsub.SubtypeWGME)}


def last(model, loss):
    return model.history_[loss].iloc[-5:].mean()


def switch_off(monkeypatch, loss):
    """The loss is still computed and recorded, but gives no gradient."""
    for owner in (smmsn.Objective, wgme.Trainer):

        def losses(*arguments, usual=owner.losses):
            return {name: value.detach() if name == loss else value for name, value in usual(*arguments).items()}

        monkeypatch.setattr(owner, "losses", losses)


@pytest.mark.parametrize(
    ("model", "loss"),
    [
        *((omicsub.SMMSN, loss) for loss in ("reconstruction", "fusion", "single_omic")),
        *((omicsub.SubtypeWGME, loss) for loss in ("omics", "whole")),
    ],
)
def test_each_loss_is_lower_for_being_trained_on(model, loss, prepared, fits, monkeypatch):
    switch_off(monkeypatch, loss)
    without = model(3, n_restarts=1).fit_prepared(prepared)
    assert last(fits[model], loss) < 0.8 * last(without, loss)


def test_the_clustering_loss_sharpens_smmsns_soft_assignments(prepared, monkeypatch):
    """Its own value shows nothing: a flat Q is its own target."""
    seen, usual = [], smmsn.target_distribution
    monkeypatch.setattr(smmsn, "target_distribution", lambda q: seen.append(float(q.amax(dim=-1).mean())) or usual(q))
    omicsub.SMMSN(3, n_restarts=1).fit_prepared(prepared)
    sharpness = seen[-1]
    switch_off(monkeypatch, "clustering")
    omicsub.SMMSN(3, n_restarts=1).fit_prepared(prepared)
    assert sharpness > seen[-1] + 0.1


def test_most_of_smmsns_steps_are_self_supervised(fits):
    assert (fits[omicsub.SMMSN].history_["stage"] == "self-supervised").mean() > 0.5


def test_smmsns_self_supervision_finds_the_subtypes_without_the_graph(prepared, cohort, monkeypatch):
    unguided = replace(PRESETS["default"], guided_steps=0, single_omic_weight=0)
    monkeypatch.setitem(PRESETS, "default", unguided)
    model = omicsub.SMMSN(3, n_restarts=1).fit_prepared(prepared)
    assert ari(model.labels_, cohort[1]["subtype"]) == 1
    assert model.assignments_["confidence"].mean() > 0.8
    switch_off(monkeypatch, "graph")
    monkeypatch.setattr(type(unguided), "force_guide", lambda settings: settings)
    with suppress(omicsub.InputError):  # an untrained G may leave a subtype empty
        without = omicsub.SMMSN(3, n_restarts=1).fit_prepared(prepared)
        assert without.assignments_["confidence"].mean() < 0.6


def test_reconstruction_puts_what_varies_within_subtypes_into_wgmes_latent_space(cohort, monkeypatch):
    rng = np.random.default_rng(0)
    factor = rng.normal(size=60)
    omics = {name: x + 0.6 * np.outer(factor, rng.normal(size=x.shape[1])) for name, x in cohort[0].items()}
    prepared = prepare(omics, reusable=True)

    def explained(model):
        latent = model.fit_prepared(prepared).embedding_
        axes = np.linalg.svd(latent - latent.mean(axis=0), full_matrices=False)[0][:, :3]
        return LinearRegression().fit(axes, factor).score(axes, factor)

    usual, graph = explained(omicsub.SubtypeWGME(3, n_restarts=1)), explained(omicsub.FusedGraph(3))
    monkeypatch.setattr(Network, "reconstruction_losses", lambda *_: {})
    off = explained(omicsub.SubtypeWGME(3, n_restarts=1))
    assert usual > max(graph, off) + 0.25


def test_the_adversarial_loss_alone_pulls_the_latent_space_towards_the_prior(prepared, monkeypatch):
    """The means start near 0 and the variances near 1, so the encoder is shifted away first."""
    build = Network.__init__

    def shifted(network, *arguments):
        build(network, *arguments)
        network.mean.bias.data += 2

    monkeypatch.setattr(Network, "__init__", shifted)
    monkeypatch.setattr(Network, "reconstruction_losses", lambda *_: {})
    monkeypatch.setattr(wgme, "guide_loss", lambda latent, _: 0 * latent.sum())

    def distance():
        return np.abs(omicsub.SubtypeWGME(3, n_restarts=1).fit_prepared(prepared).embedding_.mean(axis=0)).mean()

    usual = distance()
    switch_off(monkeypatch, "adversarial")
    assert usual < 0.5 * distance()
