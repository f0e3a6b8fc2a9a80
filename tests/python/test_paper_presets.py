"""preset="paper", with narrow layers: the papers' own widths are checked against their equations elsewhere."""

from dataclasses import replace

import numpy as np
import pytest

import omicsub
from omicsub.models import deep as deep_models
from omicsub.models.smmsn import settings as smmsn
from omicsub.models.wgme import settings as wgme


@pytest.fixture(autouse=True)
def narrow_layers(monkeypatch):
    sizes = replace(wgme.PRESETS["paper"].architecture, latent=8, hidden=32, channels=16, mixer_blocks=1)
    narrow = replace(wgme.PRESETS["paper"], architecture=sizes, discriminator=(16,), most_steps=60)
    monkeypatch.setitem(wgme.PRESETS, "paper", narrow)
    narrow = replace(smmsn.PRESETS["paper"], widths=(32, 8), learning_rate=0.01, pretraining_steps=30, free_steps=40)
    monkeypatch.setitem(smmsn.PRESETS, "paper", narrow)


def test_every_component_is_kept_and_nothing_of_the_fused_graph_is_reported(deep, cohort):
    model = deep(3, preset="paper").fit(cohort[0])
    assert [axes.shape[1] for axes in model._projection.bases] == [59, 59]
    reconstruction = model.history_.iloc[:, 3]
    assert reconstruction.iloc[-1] < 0.8 * reconstruction.iloc[0]
    assert np.isnan(model.stability_)
    assert not {"stability", "silhouette"} & set(model.k_evidence_)
    assert "spectral" not in omicsub.methods_text(model)


def test_the_result_does_not_depend_on_the_spectral_clustering(deep, cohort, monkeypatch):
    usual, choose = deep(3, preset="paper").fit(cohort[0]), deep_models.choose

    def spoil(*arguments):
        selection = choose(*arguments)
        selection.init.points[:] = selection.init.memberships[:] = np.nan
        return selection

    monkeypatch.setattr(deep_models, "choose", spoil)
    assert deep(3, preset="paper").fit(cohort[0]).assignments_.equals(usual.assignments_)


def test_an_empty_subtype_brings_a_fresh_start_and_no_guide(cohort, monkeypatch):
    infer, calls = omicsub.SMMSN._infer, []

    def empty_at_first(model, views):
        memberships, latent = infer(model, views)
        calls.append(latent)
        return memberships * [1, 1, len(calls) > 1], latent

    monkeypatch.setattr(omicsub.SMMSN, "_infer", empty_at_first)
    model = omicsub.SMMSN(3, preset="paper").fit(cohort[0])
    assert not np.allclose(*calls)
    assert "guided" not in set(model.history_["stage"])
    assert "left a subtype empty were discarded (n = 1)" in omicsub.methods_text(model)


def test_the_variance_filter_leaves_an_omic_on_a_small_scale_its_most_variable_features(cohort):
    omics = cohort[0] | {"omic1": cohort[0]["omic1"] / 100}
    table = omicsub.SubtypeWGME(3, preset="paper").fit(omics).preprocessing_
    assert table["features_used"].tolist() == [100, 80]
    assert "or among the 100 most variable" in table["steps"][0]
