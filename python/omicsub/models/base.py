"""What every estimator shares: the way in, the shape of the result, new patients, and saving."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import asdict, dataclass
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClusterMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from omicsub import __version__
from omicsub.aliases import Covariates, FeatureMap, Kinds, Omics, PerPatient
from omicsub.cohort.alignment import Cohort
from omicsub.docstrings import documented
from omicsub.errors import InputError, listing, require_k, warn
from omicsub.files import PathLike, write_file
from omicsub.integration.partitions import by_size
from omicsub.integration.prepare import PreparedCohort, prepare
from omicsub.io.covariates import as_covariates
from omicsub.io.feature_map import as_feature_map
from omicsub.io.inputs import as_tables
from omicsub.models import storage
from omicsub.models.transfer import Axes, NewPatients, Transfer
from omicsub.parallel import small_steps
from omicsub.preprocessing.covariates import Term
from omicsub.preprocessing.pipeline import Standardised
from omicsub.preprocessing.recipes import DEFAULT, Recipe
from omicsub.preprocessing.scaler import Scaler
from omicsub.progress import reporting
from omicsub.record.assignments import assignment_table, with_names
from omicsub.record.fields import FitRecord, Step
from omicsub.record.fit import preprocessing_table

TRANSFER_OPTIONS = """
    rescale : bool, optional
        Whether to standardise by the new cohort's own means and standard deviations. By default, that is done for
        each omic that is not on the training scale. It takes at least 10 patients.
    feature_map : dict, Series, DataFrame or path, optional
        Two columns: the new features' names, such as probes, and the model's features or their genes."""
NEW_PATIENTS: str = f"""
    omics : dict of DataFrame, MuData or path
        Any of the model's omics, under the same names. Genes match under any usual id. Absent features are imputed,
        unless too few are left to tell the subtypes apart.{TRANSFER_OPTIONS}
    adjust : DataFrame, optional
        The new patients' values of the covariates that the fit was adjusted for. Those not given are estimated from
        the omics."""


@dataclass
class Placement:
    """Patients in the order of their cohort's `patients`, and subtypes in the model's own order."""

    probabilities: np.ndarray
    embedding: np.ndarray
    outlier: np.ndarray | bool = False  # poorly explained by the training PCs


class SubtypeEstimator(ClusterMixin, TransformerMixin, BaseEstimator, ABC, auto_wrap_output_keys=None):  # type: ignore[call-arg]
    """The base of `SMMSN`, `SubtypeWGME`, `FusedGraph`, `SNF` and `NEMO`."""

    method: ClassVar[str]
    # Tables about the fit that name no patient, and so may go into the model file.
    _saved_tables: ClassVar[tuple[str, ...]] = ("k_evidence_",)
    n_clusters: int | None
    kinds: Kinds | None
    keep_sex: bool = False
    verbose: bool
    record_: FitRecord
    k_evidence_: pd.DataFrame

    @abstractmethod
    def _recipe(self) -> Recipe:
        """Check the parameters, and return the preprocessing that they call for."""

    @abstractmethod
    def _fit(self, prepared: PreparedCohort, standardised: Standardised) -> tuple[Placement, list[Step]]:
        """`standardised` follows `_recipe`. Return the patients' places, and every step taken from there."""

    @abstractmethod
    def _place(self, values: list[Any], present: np.ndarray) -> Placement:
        """For new patients: each omic's standardised rows, and who has which omic."""

    @abstractmethod
    def _axes(self) -> Axes:
        """Each omic's feature weights and leading principal axes."""

    @abstractmethod
    def _state(self) -> dict[str, Any]:
        """What `_place` needs, as arrays and JSON values."""

    @abstractmethod
    def _restore(self, state: dict[str, Any]) -> None: ...

    @property
    def has_structure_(self) -> bool:
        """False where the patients look like one population, whatever k was asked for."""
        return bool(self.k_evidence_["has_structure"].iloc[0])

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = True
        tags.transformer_tags.preserves_dtype = ["float32"]
        return tags

    @documented()
    def fit(
        self, omics: Omics, y: None = None, *, batch: PerPatient | None = None, adjust: Covariates | None = None
    ) -> Self:
        """Find the subtypes.

        Parameters
        ----------
        {omics}
        y : None
            Ignored.
        {batch}
        {adjust}

        Returns
        -------
        self

        Examples
        --------
        >>> import omicsub
        >>> omics, clinical = omicsub.example_cohort()
        >>> omicsub.FusedGraph(3).fit(omics, adjust=clinical[["age"]]).record_.adjusted_for
        ['age']
        """
        with reporting(self.verbose):
            # A published recipe leaves the aligned values to the default one, for the choice of k.
            reusable = self.check_params() != DEFAULT
            prepared = prepare(omics, self.kinds, batch, adjust, reusable=reusable, keep_sex=self.keep_sex)
            return self.fit_prepared(prepared)

    def check_params(self) -> Recipe:
        """:meta private:"""
        if self.n_clusters is not None:
            require_k(self.n_clusters)
        return self._recipe()

    def fit_prepared(self, prepared: PreparedCohort) -> Self:
        """:meta private:"""
        standardised = prepared.standardised(self.check_params())
        # A fit that fails or is interrupted must not leave a model that is half old and half new.
        fresh = type(self)(**self.get_params())
        with small_steps(spread=False) if self._takes_small_steps(prepared) else nullcontext():
            fresh._keep(prepared, standardised, *fresh._fit(prepared, standardised))
        for name in [name for name in vars(self) if name.endswith("_")]:
            delattr(self, name)
        self.__dict__.update(vars(fresh))
        return self

    def _takes_small_steps(self, prepared: PreparedCohort) -> bool:
        return prepared.is_small

    def subtypes_of(self, prepared: PreparedCohort) -> pd.Series:
        """The subtypes by patient key, without the rest of a fit. This leaves the estimator unfitted.

        :meta private:
        """
        standardised = prepared.standardised(self.check_params())
        probabilities = type(self)(**self.get_params())._fit(prepared, standardised)[0].probabilities
        numbering = by_size(probabilities.argmax(axis=1), probabilities.shape[1])
        return assignment_table(probabilities, numbering, standardised.cohort.patients)["subtype"]

    def _keep(self, prepared: PreparedCohort, standardised: Standardised, placed: Placement, steps: list[Step]) -> None:
        cohort, annotated = standardised.cohort, prepared.annotated
        labels, k = placed.probabilities.argmax(axis=1), placed.probabilities.shape[1]
        if (filled := len(set(labels))) < k:
            raise InputError(f"Only {filled} of the {k} subtypes got any patient: these data support a smaller k.")
        params = {name: dict(v) if isinstance(v, Mapping) else v for name, v in self.get_params().items()}
        covariates = list(dict.fromkeys(term.covariate for term in annotated.terms))
        record = FitRecord(self.method, params, __version__, len(labels), k, standardised.records, steps, covariates)
        self._set_record(record)
        self._scalers, self._terms, self._numbering = standardised.scalers, annotated.terms, by_size(labels, k)
        self._transfer = Transfer.learn(standardised, self._terms, self._axes(), labels)
        self.assignments_ = self._frame(cohort, placed.probabilities)
        self.labels_ = self.assignments_["subtype"].to_numpy()
        self.embedding_ = placed.embedding[cohort.input_order].astype(np.float32)
        self.dropped_ = cohort.dropped.table()
        self.batch_, self.adjust_ = (
            None if known is None else known.loc[cohort.names.index].set_axis(self.assignments_.index)
            for known in (annotated.batch, annotated.adjust)
        )

    def _set_record(self, record: FitRecord) -> None:
        self.record_, self.n_clusters_ = record, record.k
        self.n_features_in_ = sum(omic.features for omic in record.omics)
        self.preprocessing_ = preprocessing_table(record.omics)

    def _frame(self, cohort: Cohort, probabilities: np.ndarray) -> pd.DataFrame:
        table = assignment_table(probabilities[cohort.input_order], self._numbering, pd.Index(cohort.names.tolist()))
        return with_names(table, self.record_)

    def align_new(
        self, omics: Omics, rescale: bool | None, adjust: Covariates | None, feature_map: FeatureMap | None = None
    ) -> NewPatients:
        """:meta private:"""
        check_is_fitted(self)
        if not isinstance(rescale, bool | np.bool_ | None):
            raise InputError(f"`rescale` must be true, false or left out, not {rescale!r}.")
        tables, covariates = as_tables(omics), as_covariates(adjust)
        with reporting(self.verbose):
            return self._transfer.align(tables, covariates, rescale, as_feature_map(feature_map, tables))

    def _place_new(self, new: NewPatients) -> Placement:
        """This weighs `new.values` in place."""
        with reporting(self.verbose):
            placed = self._place(new.values, new.present)
        if new.information < 1:  # imputed features make a patient look more typical than is known
            placed.probabilities = new.information * placed.probabilities + (1 - new.information) / self.n_clusters_
        return placed

    @documented(new_patients=NEW_PATIENTS)
    def assign(
        self,
        omics: Omics,
        *,
        rescale: bool | None = None,
        feature_map: FeatureMap | None = None,
        adjust: Covariates | None = None,
    ) -> pd.DataFrame:
        """Subtype new patients, from the training platform or another.

        Parameters
        ----------
        {new_patients}

        Returns
        -------
        DataFrame
            The columns of `assignments_`, and `outlier`, which marks a patient unlike the others. By omic,
            ``attrs["overlap"]`` has the share of the model's features that it had, and ``attrs["scale"]`` is
            "training", "converted" or "rescaled". Where features are absent, ``attrs["retained"]`` estimates the share
            of the training patients who would keep their subtypes without them.

        Examples
        --------
        >>> import omicsub
        >>> omics, _ = omicsub.simulate_cohort()
        >>> list(omicsub.NEMO(3).fit(omics).assign({"omic1": omics["omic1"][:1]}))
        ['subtype', 'confidence', 'prob_1', 'prob_2', 'prob_3', 'outlier']
        """
        return self.assign_aligned(self.align_new(omics, rescale, adjust, feature_map))

    def assign_aligned(self, new: NewPatients) -> pd.DataFrame:
        """:meta private:"""
        placed = self._place_new(new)
        frame = self._frame(new.cohort, placed.probabilities)
        frame["outlier"] = outlier = (new.extreme | (placed.outlier & new.like_training))[new.cohort.input_order]
        frame.attrs |= {"overlap": new.overlap, "scale": new.scales}
        if new.retained is not None:
            frame.attrs["retained"] = new.retained
        if outlier.any():
            others = "any in training" if new.like_training else "the others"
            hint = (
                "; for a cohort from another platform, set `rescale`" if outlier.sum() > max(len(frame) / 2, 5) else ""
            )
            warn(
                f"{outlier.sum()} of {len(frame)} patients ({listing(frame.index[outlier])}) are unlike {others}, "
                f"so their subtypes are unreliable{hint}."
            )
        return frame

    @documented(new_patients=NEW_PATIENTS)
    def predict(
        self,
        omics: Omics,
        *,
        rescale: bool | None = None,
        feature_map: FeatureMap | None = None,
        adjust: Covariates | None = None,
    ) -> np.ndarray:
        """The subtypes, 1 to k, in the order of the rows of `assign`.

        Parameters
        ----------
        {new_patients}

        Returns
        -------
        ndarray

        Examples
        --------
        >>> import omicsub
        >>> omics, _ = omicsub.simulate_cohort()
        >>> omicsub.NEMO(3).fit(omics).predict(omics).shape
        (120,)
        """
        return self.assign(omics, rescale=rescale, feature_map=feature_map, adjust=adjust)["subtype"].to_numpy()

    @documented(new_patients=NEW_PATIENTS)
    def predict_proba(
        self,
        omics: Omics,
        *,
        rescale: bool | None = None,
        feature_map: FeatureMap | None = None,
        adjust: Covariates | None = None,
    ) -> np.ndarray:
        """The probabilities of subtypes 1 to k, in the order of the rows of `assign`.

        Parameters
        ----------
        {new_patients}

        Returns
        -------
        ndarray

        Examples
        --------
        >>> import omicsub
        >>> omics, _ = omicsub.simulate_cohort()
        >>> omicsub.NEMO(3).fit(omics).predict_proba(omics).shape
        (120, 3)
        """
        return (
            self.assign(omics, rescale=rescale, feature_map=feature_map, adjust=adjust).filter(like="prob_").to_numpy()
        )

    @documented(new_patients=NEW_PATIENTS)
    def transform(
        self,
        omics: Omics,
        *,
        rescale: bool | None = None,
        feature_map: FeatureMap | None = None,
        adjust: Covariates | None = None,
    ) -> np.ndarray:
        """The patients' coordinates in the space of `embedding_`, in the order of the rows of `assign`.

        Parameters
        ----------
        {new_patients}

        Returns
        -------
        ndarray

        Examples
        --------
        >>> import omicsub
        >>> omics, _ = omicsub.simulate_cohort()
        >>> omicsub.FusedGraph(3).fit(omics).transform(omics).shape
        (120, 2)
        """
        new = self.align_new(omics, rescale, adjust, feature_map)
        return self._place_new(new).embedding[new.cohort.input_order].astype(np.float32)

    def save(self, path: PathLike, *, overwrite: bool = False) -> None:
        """Write the model to one file of arrays and JSON, without sample names, for `omicsub.load`.

        Parameters
        ----------
        path : str or Path
            The file to write.
        overwrite : bool
            Whether to replace an existing file.

        Examples
        --------
        >>> import omicsub, tempfile
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     omicsub.NEMO(3).fit(omicsub.simulate_cohort()[0]).save(f"{folder}/model.omicsub")
        """
        write_file(path, self.to_bytes(), overwrite)

    def to_bytes(self) -> bytes:
        """:meta private:"""
        check_is_fitted(self)
        state = {
            "record": asdict(self.record_),
            "scalers": [scaler.state() for scaler in self._scalers],
            "terms": [vars(term) for term in self._terms],
            "numbering": self._numbering,
            "transfer": self._transfer.state(),
            "tables": {name: getattr(self, name).to_dict("list") for name in self._saved_tables},
            "model": self._state(),
        }
        return storage.pack(state)

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        """:meta private:"""
        model = cls(**state["record"]["params"])
        model._set_record(FitRecord.from_dict(state["record"]))
        model._scalers = [Scaler.from_state(scaler) for scaler in state["scalers"]]
        model._terms, model._numbering = [Term(**term) for term in state["terms"]], state["numbering"]
        for name in cls._saved_tables:
            setattr(model, name, pd.DataFrame(state["tables"][name]))
        model._restore(state["model"])
        known = model._scalers, model.record_.omics, model._terms
        model._transfer = Transfer.from_state(state["transfer"], *known, model._axes(), model._probabilities)
        model._try_out()
        return model

    def _probabilities(self, values: list[Any], present: np.ndarray) -> np.ndarray:
        return self._place(values, present).probabilities

    def _try_out(self) -> None:
        """Place one made-up patient. That fails if the stored shapes disagree, and does the one-off work now."""
        values = [np.ones((1, len(scaler.features)), np.float32) for scaler in self._scalers]
        for scaler, row in zip(self._scalers, values, strict=True):
            scaler.positions(scaler.index, {})
            scaler.apply(row, np.zeros((1, len(self._terms)), np.float32))
        placed = self._place(values, np.ones((1, len(values)), bool))
        if not np.array_equal(np.sort(self._numbering), np.arange(placed.probabilities.shape[1])):
            raise ValueError("its subtypes are misnumbered")
