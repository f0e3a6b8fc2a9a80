"""What can be checked of the GPU path without a GPU, and the comparison that needs one."""

from contextlib import nullcontext
from dataclasses import replace

import pandas as pd
import pytest
import torch
from sklearn.metrics import adjusted_rand_score as ari

from omicsub import InputError
from omicsub.models.nn.adam import Adam
from omicsub.models.nn.history import History
from omicsub.models.nn.random import TorchRandom
from omicsub.models.nn.runtime import CPU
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


def test_running_out_of_gpu_memory_is_explained(deep, cohort, monkeypatch):
    def exhaust(*_):
        raise torch.cuda.OutOfMemoryError

    monkeypatch.setattr(Adam, "descend", exhaust)
    with pytest.raises(InputError, match="ran out of memory: use device 'cpu'"):
        deep(3).fit(cohort[0])


@pytest.mark.gpu
@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")
def test_a_gpu_agrees_with_the_cpu_and_with_itself(deep, acc):
    on_gpu, again, on_cpu = (deep(3, device=device).fit(acc[0]) for device in ("cuda", "auto", "cpu"))
    pd.testing.assert_frame_equal(on_gpu.assignments_, again.assignments_, check_exact=True)
    assert ari(on_gpu.labels_, on_cpu.labels_) >= 0.85
