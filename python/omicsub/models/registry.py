"""The estimators by the names that the shell, R and model files use."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

from omicsub.errors import InputError, listing, require_choice
from omicsub.files import PathLike

if TYPE_CHECKING:
    from omicsub.models.base import SubtypeEstimator

METHODS = {
    "smmsn": ("smmsn.estimator", "SMMSN"),
    "wgme": ("wgme.estimator", "SubtypeWGME"),
    "snf": ("baselines.snf", "SNF"),
    "nemo": ("baselines.nemo", "NEMO"),
}


def estimator_class(method: str) -> type[SubtypeEstimator]:
    require_choice("method", method, METHODS)
    module, name = METHODS[method]
    found: type[SubtypeEstimator] = getattr(import_module(f"omicsub.models.{module}"), name)
    return found


def build(method: str, **params: Any) -> SubtypeEstimator:
    """An estimator with those of `params` that are not None."""
    model = estimator_class(method)()
    given = {name: value for name, value in params.items() if value is not None}
    if foreign := given.keys() - model.get_params().keys():
        raise InputError(f"{type(model).__name__} has no setting {listing(sorted(foreign))}.")
    model.set_params(**given)
    return model


def load(path: PathLike) -> SubtypeEstimator:
    """Open a model that `save` wrote. No code in the file is run.

    Parameters
    ----------
    path : str or Path

    Returns
    -------
    estimator
        Ready to `assign` new patients. The file holds no sample names, so it has no `assignments_`.
    """
    from omicsub.models import storage

    state = storage.read(path)
    return estimator_class(state["method"]).from_state(state)
