"""Where and how torch runs, without touching any of the caller's global settings."""

from __future__ import annotations

import re
import warnings
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from functools import cache
from pathlib import Path
from typing import TypeVar

import torch

from omicsub.errors import DeviceError, InputError, warn

CPU = torch.device("cpu")
# Of arithmetic on one thread. Starting CUDA takes 1 to 4 s, a step's launches cost a GPU no less than they cost a CPU,
# and a CPU has several threads.
SECONDS_WORTH_A_GPU = 8.0
Result = TypeVar("Result")
torch.get_num_threads()  # its first use sets OpenMP's threads, which must not happen within `small_steps`


def check_device(name: str) -> str:
    """Refuse a device that does not exist, without starting CUDA. Where there is no GPU, "auto" becomes "cpu"."""
    if not re.fullmatch(r"auto|cpu|cuda(:(0|[1-9][0-9]*))?", name := str(name)):
        raise InputError(f"device must be 'auto', 'cpu', 'cuda' or 'cuda:<number>', not {name!r}.")
    if name == "cpu":
        return name
    with warnings.catch_warnings(record=True, action="always") as caught:  # torch tells of a broken driver in a warning
        count = torch.cuda.device_count()
    if name == "auto":
        return name if count else "cpu"
    if int(name.partition(":")[2] or 0) >= count:
        causes = [f" {_gist(warning.message)}." for warning in caught]
        causes += [] if torch.backends.cuda.is_built() else [" This build of torch is for the CPU only."]
        raise DeviceError(f"`device` is {name!r}, but torch finds {count} CUDA GPUs.{''.join(causes)}")
    return name


def train_on(name: str, cpu_seconds: float, train: Callable[[torch.device], Result]) -> Result:
    """Train on the named device. "auto" tries a GPU only for enough work, and falls back to the CPU if that fails."""
    small = name == "auto" and cpu_seconds < SECONDS_WORTH_A_GPU
    with torch.inference_mode(False), torch.enable_grad():
        if not small and check_device(name) != "cpu":
            try:
                return train(_start_gpu("cuda" if name == "auto" else name))
            except (RuntimeError, torch.cuda.DeferredCudaCallError) as error:
                if name != "auto":
                    raise DeviceError(f"`device` is {name!r}, but {_cause(error)}. Use 'cpu' or 'auto'.") from error
                cause = _cause(error)
            # Outside the handler, whose traceback holds the GPU's memory.
            with suppress(RuntimeError):
                torch.cuda.empty_cache()
            warn(f"The networks train on the CPU, as {cause}.")
        return train(CPU)


def _start_gpu(name: str) -> torch.device:
    """Only running a kernel tells that a GPU works: torch also counts those that are unsupported, busy or full."""
    with warnings.catch_warnings(action="ignore"):  # torch's, about every unsupported GPU and not only this one
        ones = torch.ones(8, 8, device=name)
        (ones @ ones).sum().item()
    return ones.device  # with its number, which torch 2.3's mem_get_info needs


def _cause(error: Exception) -> str:
    if "no kernel image" in str(error):
        return f"torch {torch.__version__} is not built for this GPU, which is too old or too new for it"
    if isinstance(error, torch.cuda.OutOfMemoryError):
        return "the GPU ran out of memory"
    return f"the GPU failed ({_gist(error)})"


def _gist(problem: object) -> str:
    """The first sentence: torch goes on with advice on debugging."""
    return re.split(r"\.\s|\n", str(problem).strip())[0].rstrip(".")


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
