"""Where and how torch runs, without touching any of the caller's global settings."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cache
from pathlib import Path

import torch

from omicsub.errors import InputError

CPU = torch.device("cpu")


def choose_device(name: str) -> torch.device:
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    kind, _, number = str(name).partition(":")
    if kind not in ("cpu", "cuda") or (number and not number.isdecimal()):
        raise InputError(f"device must be 'auto', 'cpu', 'cuda' or 'cuda:<number>', not {name!r}.")
    if kind == "cuda" and int(number or 0) >= torch.cuda.device_count():
        raise InputError(f"device {name!r} was asked for, but torch finds {torch.cuda.device_count()} CUDA GPUs.")
    return torch.device(name)


@contextmanager
def training_on(device: torch.device) -> Iterator[None]:
    """Train whatever the caller's gradient mode, and say what to do when the GPU is too small."""
    try:
        with torch.inference_mode(False), torch.enable_grad():
            yield
    except torch.cuda.OutOfMemoryError as error:
        raise InputError(f"{device} ran out of memory: use device 'cpu', or fewer restarts or features.") from error


@cache
def _cpu_has_bfloat16() -> bool:
    """Only Linux is asked; elsewhere the CPU keeps to float32."""
    return (features := Path("/proc/cpuinfo")).exists() and "avx512_bf16" in features.read_text()


def reduced_precision(device: torch.device, on_cpu: bool) -> AbstractContextManager[object]:
    """Use bfloat16 on a GPU, and if asked on a CPU, where the hardware has it; emulated, it is slower than float32."""
    if device.type == "cuda":
        enabled = torch.cuda.get_device_capability(device) >= (8, 0)
    else:
        enabled = on_cpu and _cpu_has_bfloat16()
    return torch.autocast(device.type, torch.bfloat16, enabled=enabled)
