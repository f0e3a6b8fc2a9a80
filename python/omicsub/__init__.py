"""Cancer subtypes from multi-omics data, and the evidence that they matter."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

from omicsub.errors import InputError, NoStructureWarning, OmicsubWarning

if TYPE_CHECKING:
    from omicsub.data.example import example_cohort
    from omicsub.data.read import read_clinical, read_omic
    from omicsub.data.simulate import simulate_cohort
    from omicsub.models.nemo import NEMO
    from omicsub.models.registry import load
    from omicsub.models.selection import select_k
    from omicsub.models.smmsn.estimator import SMMSN
    from omicsub.models.snf import SNF
    from omicsub.models.wgme.estimator import SubtypeWGME

__version__ = "0.1.0"

# Each name is imported on first use: torch alone takes a second, and most work does not need it.
_HOMES = {
    "NEMO": "models.nemo",
    "SMMSN": "models.smmsn.estimator",
    "SNF": "models.snf",
    "SubtypeWGME": "models.wgme.estimator",
    "example_cohort": "data.example",
    "load": "models.registry",
    "read_clinical": "data.read",
    "read_omic": "data.read",
    "select_k": "models.selection",
    "simulate_cohort": "data.simulate",
}
__all__ = [
    "NEMO",
    "SMMSN",
    "SNF",
    "InputError",
    "NoStructureWarning",
    "OmicsubWarning",
    "SubtypeWGME",
    "example_cohort",
    "load",
    "read_clinical",
    "read_omic",
    "select_k",
    "simulate_cohort",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'omicsub' has no attribute {name!r}")
    return getattr(import_module(f"omicsub.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
