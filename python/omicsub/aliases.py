"""What the public arguments accept."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, Protocol, TypeAlias

import numpy as np
import pandas as pd
from scipy import sparse


class AnnotatedData(Protocol):
    """An AnnData or a MuData; neither package is required."""

    obs: pd.DataFrame
    obs_names: pd.Index


class FittedModel(Protocol):
    """One of omicsub's estimators, after `fit`."""

    assignments_: pd.DataFrame


class Classifier(Protocol):
    """A scikit-learn-style classifier that has `feature_importances_` once fitted."""

    def fit(self, X: np.ndarray, y: np.ndarray) -> object: ...

    def get_params(self, deep: bool = True) -> dict[str, Any]: ...


Kind: TypeAlias = Literal["counts", "continuous", "beta", "mutation", "gistic", "as_is"]
Kinds: TypeAlias = Mapping[str, Kind] | Kind
OmicLike: TypeAlias = pd.DataFrame | np.ndarray | sparse.sparray | sparse.spmatrix | AnnotatedData | str | os.PathLike
Omics: TypeAlias = Mapping[str, OmicLike] | Sequence[OmicLike] | OmicLike
Clinical: TypeAlias = pd.DataFrame | AnnotatedData | str | os.PathLike
PerPatient: TypeAlias = pd.Series | Mapping[str, object] | Sequence[object] | np.ndarray
Covariates: TypeAlias = pd.DataFrame | pd.Series
Subtypes: TypeAlias = FittedModel | pd.DataFrame | PerPatient | str | os.PathLike
Features: TypeAlias = Mapping[str, Sequence[str] | str] | pd.DataFrame
GeneSets: TypeAlias = Mapping[str, Iterable[str]] | str | os.PathLike
Regions: TypeAlias = Mapping[str, str] | pd.Series | str | os.PathLike
FeatureMap: TypeAlias = Mapping[str, str] | pd.Series | pd.DataFrame | str | os.PathLike
Validation: TypeAlias = pd.DataFrame | Omics | tuple[Omics, Clinical]
