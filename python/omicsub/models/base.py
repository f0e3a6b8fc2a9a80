"""What every estimator shares: the way in, the shape of the result, new patients, and saving."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils.validation import check_is_fitted

from omicsub.cohort.alignment import Cohort, align
from omicsub.errors import InputError, listing, require_k, warn
from omicsub.files import PathLike
from omicsub.integration.candidate_ks import candidate_ks, check_distinct
from omicsub.integration.partitions import by_size
from omicsub.io.inputs import as_tables
from omicsub.models import storage
from omicsub.preprocessing.new_patients import NewPatients, align_to_training
from omicsub.preprocessing.pipeline import preprocess
from omicsub.preprocessing.recipes import Recipe
from omicsub.preprocessing.scaler import Scaler
from omicsub.progress import reporting


class SubtypeEstimator(ClusterMixin, BaseEstimator, ABC):
    """The base of `SMMSN`, `SubtypeWGME`, `SNF` and `NEMO`."""

    method: ClassVar[str]
    # Tables about the fit that name no patient, and so may go into the model file.
    _saved_tables: ClassVar[tuple[str, ...]] = ("preprocessing_", "k_evidence_")
    n_clusters: int | None
    kinds: Mapping[str, str] | str | None
    verbose: bool

    @abstractmethod
    def _recipe(self) -> Recipe:
        """Check the parameters, and return the preprocessing that they call for."""

    @abstractmethod
    def _fit(self, cohort: Cohort, ks: list[int]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return the patients' probabilities, their embedding, and the omics' weights."""

    @abstractmethod
    def _assign(self, new: NewPatients) -> tuple[np.ndarray, np.ndarray]:
        """Return the new patients' probabilities, and who is unlike the training patients."""

    @abstractmethod
    def _state(self) -> dict[str, Any]:
        """What `_assign` needs, as arrays and JSON values."""

    @abstractmethod
    def _restore(self, state: dict[str, Any]) -> None: ...

    def fit(self, omics: Any, y: None = None, *, batch: Any = None) -> Self:
        """Find the subtypes.

        Parameters
        ----------
        omics : dict of DataFrame, or MuData
            One table or file per omic, patients in rows, matched by name. Patients may lack cells or whole omics.
        y : None
            Ignored.
        batch : Series or dict, optional
            Each patient's batch, by name. Every feature is centred within each batch.

        Returns
        -------
        self
        """
        recipe = self._recipe()
        k = None if self.n_clusters is None else require_k(self.n_clusters)
        # A fit that fails or is interrupted must not leave a model that is half old and half new.
        fresh = type(self)(**self.get_params())
        with reporting(self.verbose):
            cohort = align(as_tables(omics))
            ks = candidate_ks(k, len(cohort.names))
            fresh._scalers, fresh.preprocessing_ = preprocess(cohort, recipe, self.kinds, batch)
            fresh._record(cohort, *fresh._fit(cohort, check_distinct(ks, cohort)))
        self.__dict__ = fresh.__dict__
        return self

    def _record(self, cohort: Cohort, probabilities: np.ndarray, embedding: np.ndarray, weights: np.ndarray) -> None:
        self.n_clusters_ = k = probabilities.shape[1]
        labels = probabilities.argmax(axis=1)
        if (filled := len(set(labels))) < k:
            raise InputError(f"Only {filled} of the {k} subtypes got any patient: these data support a smaller k.")
        self._numbering = by_size(labels, k)
        self.assignments_ = self._frame(cohort, probabilities)
        self.labels_ = self.assignments_["subtype"].to_numpy()
        self.embedding_ = embedding[cohort.input_order]
        self.dropped_ = cohort.dropped.table()
        self._set_omic_weights(weights)

    def _set_omic_weights(self, weights: np.ndarray) -> None:
        names = pd.Index([scaler.omic for scaler in self._scalers], name="omic")
        self.omic_weights_ = pd.Series(weights, names, np.float64, "weight")

    def _frame(self, cohort: Cohort, probabilities: np.ndarray) -> pd.DataFrame:
        ordered = probabilities[cohort.input_order].astype(np.float64)
        subtypes = np.argsort(self._numbering)[ordered.argmax(axis=1)] + 1
        ordered = ordered[:, self._numbering] / ordered.sum(axis=1, keepdims=True)
        columns = {f"prob_{subtype}": column for subtype, column in enumerate(ordered.T, 1)}
        index = pd.Index(cohort.names.tolist(), name="sample")
        return pd.DataFrame({"subtype": subtypes, "confidence": ordered.max(axis=1), **columns}, index)

    def assign(self, omics: Any, *, rescale: bool = False) -> pd.DataFrame:
        """Subtype new patients, with the training preprocessing frozen.

        Parameters
        ----------
        omics : dict of DataFrame, or MuData
            Any of the model's omics, under the same names. Features are matched by name; at least 30% are needed.
        rescale : bool
            Standardise by the new cohort's own statistics, for data from another platform.

        Returns
        -------
        DataFrame
            As `assignments_`, and `outlier`, which marks patients unlike any in training.
            ``attrs["overlap"]`` has the share of the model's features that each omic had.
        """
        check_is_fitted(self)
        unused = self.preprocessing_["omic"][self.preprocessing_["features_used"] == 0].tolist()
        with reporting(self.verbose):
            new = align_to_training(omics, self._scalers, rescale, unused)
            probabilities, unfamiliar = self._assign(new)
        frame = self._frame(new.cohort, probabilities)
        frame["outlier"] = outlier = (new.extreme | unfamiliar)[new.cohort.input_order]
        frame.attrs["overlap"] = new.overlap
        if outlier.any():
            hint = "; for a cohort from another platform, set `rescale`" if outlier.mean() > 0.5 and not rescale else ""
            warn(
                f"{outlier.sum()} of {len(frame)} patients ({listing(frame.index[outlier])}) are unlike any in "
                f"training, so their subtypes are unreliable{hint}."
            )
        return frame

    def predict(self, omics: Any, *, rescale: bool = False) -> np.ndarray:
        """The subtypes (1 to k) that `assign` gives."""
        return self.assign(omics, rescale=rescale)["subtype"].to_numpy()

    def save(self, path: PathLike, *, overwrite: bool = False) -> None:
        """Write the model to one file of arrays and JSON, without sample names, for `omicsub.load`.

        Parameters
        ----------
        path : str or Path
        overwrite : bool
            Whether to replace an existing file.
        """
        check_is_fitted(self)
        params = self.get_params()
        state = {
            "method": self.method,
            "params": params | {"kinds": dict(self.kinds) if isinstance(self.kinds, Mapping) else self.kinds},
            "scalers": [scaler.state() for scaler in self._scalers],
            "numbering": self._numbering,
            "omic_weights": self.omic_weights_.to_numpy(),
            "tables": {name: getattr(self, name).to_dict("list") for name in self._saved_tables},
            "model": self._state(),
        }
        storage.write(state, path, overwrite)

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        """Rebuild a model from what `save` stored."""
        model = cls(**state["params"])
        model._scalers = [Scaler(**scaler) for scaler in state["scalers"]]
        for scaler in model._scalers:
            scaler.places(scaler.index[:1])  # hashes the features' names now, and not for the first patient
        model._numbering = state["numbering"]
        model.n_clusters_ = len(model._numbering)
        model._set_omic_weights(state["omic_weights"])
        for name in cls._saved_tables:
            setattr(model, name, pd.DataFrame(state["tables"][name]))
        model._restore(state["model"])
        return model
