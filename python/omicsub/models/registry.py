"""The estimators by the names that the shell, R and model files use."""

from __future__ import annotations

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from omicsub.errors import InputError, listing, require_choice
from omicsub.files import PathLike

if TYPE_CHECKING:
    from omicsub.models.base import SubtypeEstimator
    from omicsub.models.panel import SubtypePanel

METHODS = {
    "smmsn": ("smmsn.estimator", "SMMSN"),
    "wgme": ("wgme.estimator", "SubtypeWGME"),
    "graph": ("fused_graph", "FusedGraph"),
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


def load(path: PathLike) -> SubtypeEstimator | SubtypePanel:
    """Open a model that `save` wrote, in this release or an earlier one. No code in the file is run.

    Parameters
    ----------
    path : str or Path
        The model file.

    Returns
    -------
    estimator or SubtypePanel
        Ready to `assign` new patients. The file holds no sample names, so it has no `assignments_`.

    Examples
    --------
    >>> import omicsub, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     omicsub.NEMO(3).fit(omicsub.simulate_cohort()[0]).save(f"{folder}/model.omicsub")
    ...     omicsub.load(f"{folder}/model.omicsub")
    NEMO(n_clusters=3)
    """
    if not (file := Path(path).expanduser()).is_file():
        raise InputError(f"There is no model file at {str(path)!r}.")
    return from_bytes(file.read_bytes(), repr(str(path)))


def from_bytes(content: bytes, name: str = "The fit's model") -> SubtypeEstimator | SubtypePanel:
    from safetensors import SafetensorError

    from omicsub.models import panel, storage

    try:
        state = storage.unpack(content, name)
        method = state["record"]["method"]
        return (panel.SubtypePanel if method == panel.METHOD else estimator_class(method)).from_state(state)
    except InputError:
        raise
    except (SafetensorError, LookupError, ValueError, TypeError, AttributeError, RuntimeError) as error:
        cause = str(error).partition("\n")[0]
        raise InputError(f"{name} is cut short, damaged or not an omicsub model ({cause}).") from error
