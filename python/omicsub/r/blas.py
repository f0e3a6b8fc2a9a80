"""Left to itself, pip's torch binds to R's reference BLAS and runs many times slower."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType


class _DeepBindingLoader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        flags = sys.getdlopenflags()
        sys.setdlopenflags(flags | os.RTLD_DEEPBIND)
        try:
            super().exec_module(module)
        finally:
            sys.setdlopenflags(flags)


class _TorchFinder:
    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path, target) if name == "torch" else None
        if spec is not None and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _DeepBindingLoader(name, spec.loader.path)
        return spec


def bind_torch_to_its_own_blas() -> None:
    """It takes effect when torch is imported, which only the networks do."""
    if hasattr(os, "RTLD_DEEPBIND"):
        sys.meta_path.insert(0, _TorchFinder())
