"""What can be checked of the GPU path without a GPU, and the comparison that needs one."""

import math
import warnings
from contextlib import nullcontext
from dataclasses import replace
from types import SimpleNamespace
from unittest.mock import Mock

import numpy as np
import pandas as pd
import pytest
import torch
from sklearn.metrics import adjusted_rand_score as ari

from omicsub import SMMSN, InputError, OmicsubWarning, SubtypeWGME, methods_text, sweep
from omicsub.models.nn import runtime
from omicsub.models.nn.adam import Adam
from omicsub.models.nn.history import History
from omicsub.models.nn.random import TorchRandom
from omicsub.models.nn.runtime import CPU, train_on
from omicsub.models.smmsn import training as smmsn_training
from omicsub.models.smmsn.settings import PRESETS
from omicsub.models.wgme import training as wgme_training


def set_precision(monkeypatch, context):
    for module in (smmsn_training, wgme_training):
        monkeypatch.setattr(module, "reduced_precision", lambda *_: context())


def test_a_training_step_stays_on_its_device_and_never_waits_for_it(deep, cohort, monkeypatch):
    """Tensors on torch's meta device have no values: reading one fails, as does mixing one with the CPU's."""
    rng, steps = TorchRandom(0, CPU), []
    rng.device, rng.generator = torch.device("meta"), None

    def record(_history, _stage, total, **losses):
        steps.append({tensor.device.type for tensor in (total, *losses.values())})
        if len(steps) == 3:
            raise InterruptedError

    def differentiate(self, loss):  # the fused update has no kernel for that device
        torch.autograd.grad(loss, self.parameters, materialize_grads=True)

    set_precision(monkeypatch, nullcontext)
    monkeypatch.setattr("omicsub.models.deep.TorchRandom", lambda *_: rng)
    monkeypatch.setattr(History, "record", record)
    monkeypatch.setattr(Adam, "descend", differentiate)
    short = replace(PRESETS["default"], pretraining_steps=1, guided_steps=1)
    monkeypatch.setitem(PRESETS, "default", short)
    with pytest.raises(InterruptedError):
        deep(3).fit(cohort[0])
    assert steps == [{"meta"}] * 3


def test_mixed_precision_finds_the_same_subtypes(deep, cohort, monkeypatch):
    single = deep(3, n_restarts=1, device="cpu").fit(cohort[0])
    set_precision(monkeypatch, lambda: torch.autocast("cpu", torch.bfloat16))
    mixed = deep(3, n_restarts=1, device="cpu").fit(cohort[0])
    assert not mixed.history_.equals(single.history_)
    assert ari(mixed.labels_, single.labels_) >= 0.85


@pytest.fixture
def gpu(monkeypatch):
    """One GPU that torch counts, and which is torch's meta device."""
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    monkeypatch.setattr(runtime, "_start_gpu", start := Mock(return_value=torch.device("meta")))
    return start


@pytest.mark.parametrize(
    ("error", "cause"),
    [
        ("CUDA error: no kernel image is available for execution on the device\nFor debugging", "too old or too new"),
        ("CUDA error: CUDA-capable device(s) is/are busy or unavailable\nFor debugging", r"busy or unavailable\)\."),
        ("The NVIDIA driver on your system is too old (found version 11040). Please update", r"too old .*0\)\)\."),
        ("Cannot re-initialize CUDA in forked subprocess. To use CUDA", "forked subprocess"),
        ("CUDA error: out of memory", "out of memory"),
    ],
)
def test_a_gpu_that_cannot_start_is_passed_over_or_named(gpu, error, cause):
    gpu.side_effect = RuntimeError(error)
    with pytest.warns(OmicsubWarning, match=f"on the CPU, as .*{cause}"):
        assert train_on("auto", math.inf, str) == "cpu"
    with pytest.raises(InputError, match=cause):
        train_on("cuda", 0, str)


def test_a_gpu_that_runs_out_of_memory_leaves_the_fit_to_the_cpu(gpu, cohort, monkeypatch):
    def draws(seed, device):
        if device != CPU:
            raise torch.cuda.OutOfMemoryError
        return TorchRandom(seed, device)

    monkeypatch.setattr("omicsub.models.deep.TorchRandom", draws)
    monkeypatch.setattr(runtime, "SECONDS_WORTH_A_GPU", 0)
    with pytest.warns(OmicsubWarning, match="the GPU ran out of memory"):
        assert "trained on CPU" in methods_text(SMMSN(3, n_restarts=1).fit(cohort[0]))
    gpu.assert_called_once_with("cuda")


def test_a_sweep_stops_at_a_busy_gpu_and_keeps_no_checkpoint_of_it(gpu, cohort, tmp_path):
    gpu.side_effect = RuntimeError("busy")
    with pytest.raises(InputError, match="busy"):
        sweep({"a": cohort[0]}, 3, methods="smmsn", device="cuda", checkpoint=tmp_path)
    assert not list(tmp_path.glob("*.json"))


def test_a_missing_gpu_is_named_only_when_it_was_asked_for(monkeypatch):
    monkeypatch.setattr(torch.cuda, "device_count", lambda: warnings.warn("Bad driver. Update", stacklevel=1) or 0)
    assert train_on("auto", math.inf, str) == "cpu"
    with pytest.raises(InputError, match=r"0 CUDA GPUs\. Bad driver\."):
        train_on("cuda", 0, str)


def test_the_trial_of_a_gpu_computes_on_it():
    assert runtime._start_gpu("cpu") == CPU
    with pytest.raises(RuntimeError, match="meta"):
        runtime._start_gpu("meta")


@pytest.mark.parametrize(
    ("model", "patients", "features", "device"),
    [
        (SMMSN(), 500, 369_420, "cpu"),
        (SMMSN(n_restarts=12), 10_000, 600, "meta"),
        (SubtypeWGME(), 10_000, 6_000, "cpu"),
        (SubtypeWGME(), 90, 369_420, "meta"),
        (SubtypeWGME(whole_encoder="none"), 90, 369_420, "cpu"),
        (SMMSN(preset="paper"), 90, 600, "meta"),
        (SubtypeWGME(preset="paper"), 90, 600, "meta"),
    ],
)
def test_only_large_work_touches_the_gpu(gpu, monkeypatch, model, patients, features, device):
    monkeypatch.setattr(torch.cuda, "device_count", count := Mock(return_value=1))
    monkeypatch.setattr(model, "_first_filled", lambda *arguments: arguments[-1].type)
    views = SimpleNamespace(present=np.ones((patients, 3)), features=[np.ones((0, features // 3))] * 3)
    model.check_params()
    assert model._train_until_filled(views, []) == device
    assert count.called == gpu.called == (device == "meta")


@pytest.mark.gpu
@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")
def test_a_gpu_agrees_with_the_cpu_and_with_itself(deep, acc, monkeypatch):
    monkeypatch.setattr(runtime, "SECONDS_WORTH_A_GPU", 0)
    on_gpu, again, on_cpu = (deep(3, device=device).fit(acc[0]) for device in ("cuda", "auto", "cpu"))
    assert "trained on CUDA" in methods_text(on_gpu)
    assert "trained on CUDA" in methods_text(again)
    pd.testing.assert_frame_equal(on_gpu.assignments_, again.assignments_, check_exact=True)
    assert ari(on_gpu.labels_, on_cpu.labels_) >= 0.85


@pytest.mark.gpu
@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")
def test_the_paper_presets_take_the_gpu(deep, cohort):
    model = deep(3, preset="paper").fit(cohort[0])
    assert "trained on CUDA" in methods_text(model)
    assert np.isfinite(model.history_["loss"]).all()
