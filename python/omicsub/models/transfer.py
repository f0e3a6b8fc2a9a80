"""Bringing new patients to the training cohort's features and scale, whatever platform measured them."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.stats import median_abs_deviation

from omicsub.cohort.alignment import Cohort
from omicsub.cohort.containers import Table
from omicsub.cohort.omic import Omic
from omicsub.cohort.sparse import Values
from omicsub.errors import InputError, warn
from omicsub.integration.factor_model import FactorModel, OmicSummary
from omicsub.integration.platform import EXTREME_DEVIATION, best_reading
from omicsub.integration.retention import Retention, SubtypeMoments
from omicsub.preprocessing.covariates import Term
from omicsub.preprocessing.filters import varies
from omicsub.preprocessing.kinds import DISCRETE, detect_encoding, is_non_negative
from omicsub.preprocessing.new_patients import FEWEST_IN_COHORT, align_to_training, new_design
from omicsub.preprocessing.pipeline import Standardised
from omicsub.preprocessing.recipes import DEFAULT
from omicsub.preprocessing.recoding import AS_GIVEN
from omicsub.preprocessing.scaler import Scaler
from omicsub.preprocessing.transforms import Transform, fit_transform
from omicsub.record.fields import OmicRecord

POOR_KAPPA = 0.4
POOR_SHARE = 0.7  # of the kappa with all of the omic's features
OUTLIER_MADS = 3.5
MADE_UP_PATIENTS = 200

Axes = list[tuple[np.ndarray, np.ndarray]]  # each omic's feature weights and leading principal axes
Place = Callable[[list[Values], np.ndarray], np.ndarray]  # from standardised omics, and who has which, to probabilities


@dataclass
class NewPatients:
    """The lists have an entry for each of the model's omics."""

    cohort: Cohort
    values: list[Values]  # the standardised rows of those who have the omic, with absent features imputed
    found: list[np.ndarray]  # which features were measured
    present: np.ndarray  # patients by the model's omics
    extreme: np.ndarray  # whose values lie far beyond the others'
    overlap: dict[str, float]  # the share of the model's features that each given omic has
    retained: float | None  # the share of training patients who would keep their subtypes; None if no feature is absent
    information: float  # from 0 where the features tell the subtypes no better than chance, to 1 where none is absent
    scales: dict[str, str] = field(default_factory=dict)  # by omic: "training", "converted" or "rescaled"
    like_training: bool = True  # whether the training patients' fit to their components is a fair standard


@dataclass(frozen=True)
class SharedFeatures:
    """What can be done with some of an omic's features."""

    found: np.ndarray
    gain: np.ndarray | None  # None where nothing is imputed
    recovery: tuple[np.ndarray, np.ndarray]
    retention: Retention  # with this omic alone
    poor: bool


@dataclass
class Transfer:
    """What a model knows of its training cohort."""

    scalers: list[Scaler]
    records: list[OmicRecord]
    terms: list[Term]
    factors: list[FactorModel]
    stored_moments: SubtypeMoments | None  # format 1 has none
    place: Place | None = None  # which then stands in for them
    _recent: dict[int, SharedFeatures] = field(default_factory=dict)

    @classmethod
    def learn(cls, standardised: Standardised, terms: list[Term], axes: Axes, labels: np.ndarray) -> Transfer:
        """By now the fit has weighted the standardised values in place."""
        factors, scores = [], []
        for omic, (weights, own) in zip(standardised.cohort.omics, axes, strict=True):
            scores.append(omic.values @ own)
            factors.append(FactorModel(OmicSummary.of(omic.values, scores[-1]), weights, own))
        moments = SubtypeMoments.of(scores, standardised.cohort.present(), labels, labels.max() + 1)
        return cls(standardised.scalers, standardised.records, terms, factors, moments)

    def state(self) -> dict[str, Any] | None:
        summaries = [vars(model.summary) for model in self.factors]
        return {"summaries": summaries, "moments": asdict(self.stored_moments)} if self.stored_moments else None

    @classmethod
    def from_state(
        cls,
        state: dict[str, Any] | None,
        scalers: list[Scaler],
        records: list[OmicRecord],
        terms: list[Term],
        axes: Axes,
        place: Place,
    ) -> Transfer:
        if state is None:
            summaries = [_assumed_summary(scaler, *own) for scaler, own in zip(scalers, axes, strict=True)]
        else:
            summaries = [OmicSummary(**summary) for summary in state["summaries"]]
        factors = [FactorModel(summary, *own) for summary, own in zip(summaries, axes, strict=True)]
        return cls(scalers, records, terms, factors, SubtypeMoments(**state["moments"]) if state else None, place)

    @cached_property
    def moments(self) -> SubtypeMoments:
        """Where none were stored, those of made-up patients, as the model subtypes them."""
        if self.stored_moments:
            return self.stored_moments
        assert self.place
        rng, present = np.random.default_rng(0), np.ones((MADE_UP_PATIENTS, len(self.factors)), bool)
        values, scores = zip(*(model.draw(MADE_UP_PATIENTS, rng) for model in self.factors), strict=True)
        probabilities = self.place(list(values), present)
        return SubtypeMoments.of(list(scores), present, probabilities.argmax(axis=1), probabilities.shape[1])

    def align(
        self,
        tables: dict[str, Table],
        adjust: pd.DataFrame | None,
        rescale: bool | None,
        feature_map: Mapping[str, str],
    ) -> NewPatients:
        cohort, by_name = align_to_training(tables, self.scalers, self.records, feature_map)
        overlap = {name: float(own.mean()) for name, own in by_name.items()}
        found = [by_name.get(scaler.omic, np.zeros(len(scaler.features), bool)) for scaler in self.scalers]
        retention = self._screen(cohort, found) if min(overlap.values()) < 1 else (None, 1.0)
        empty: list[Values] = [np.empty((0, len(own)), np.float32) for own in found]
        present = np.zeros((len(cohort.patients), len(found)), bool)
        new = NewPatients(cohort, empty, found, present, np.zeros(len(present), bool), overlap, *retention)
        design = new_design(cohort, self.terms, adjust, max(model.summary.patients for model in self.factors))
        for omic in cohort.omics:
            position = self._positions[omic.name]
            rows = present[:, position] = cohort.patients.isin(omic.patients)
            scale, deviation = self._standardise(omic, found[position], design[rows], rescale)
            new.extreme[rows] |= self._extreme(omic, found[position], scale == "rescaled", deviation)
            gain = None if found[position].all() else self._shared(position, found[position]).gain
            if gain is not None:
                self.factors[position].impute(omic.values, found[position], gain)
            new.values[position], new.scales[omic.name] = omic.values, scale
            # Imputed features fit the components perfectly, but absent mutations fit them worse.
            new.like_training &= scale != "rescaled" and (bool(found[position].all()) or gain is not None)
        return new

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {scaler.omic: position for position, scaler in enumerate(self.scalers)}

    def _shared(self, position: int, found: np.ndarray) -> SharedFeatures:
        """The next patient mostly has the same features, so this is kept."""
        if position not in self._recent or not np.array_equal(self._recent[position].found, found):
            model = self.factors[position]
            # Mutations say little about each other, and imputing them would make a sparse omic dense.
            gain = None if found.all() or self.scalers[position].kind == "mutation" else model.gain(found)
            kept = self.moments.retention({position: (recovery := model.recovery(found, gain))})
            poor = kept.kappa < min(POOR_KAPPA, POOR_SHARE * kept.kappa_if_complete) and found.mean() < POOR_SHARE
            self._recent[position] = SharedFeatures(found, gain, recovery, kept, bool(poor))
        return self._recent[position]

    def _screen(self, cohort: Cohort, found: list[np.ndarray]) -> tuple[float | None, float]:
        """Leave out the omics whose features are too few, and return `retained` and `information` of the rest."""
        shared = {omic.name: self._shared(at := self._positions[omic.name], found[at]) for omic in cohort.omics}
        problems = " ".join(
            f"Omic {name!r} has {own.found.sum()} of the model's {len(own.found)} features, with which only about "
            f"{own.retention.share:.0%} of the training patients would keep their subtypes (kappa "
            f"{max(own.retention.kappa, 0):.2f})."
            for name, own in shared.items()
            if own.poor
        )
        usable = {name: own for name, own in shared.items() if not own.poor}
        if not usable:
            raise InputError(f"{problems} If others go by different names, translate them by `feature_map`.")
        if problems:
            warn(f"{problems} So it was left out.")
            cohort.omics = [omic for omic in cohort.omics if omic.name in usable]
            cohort.drop_patients_without_data("they have too few of the model's features")
        recoveries = {self._positions[name]: own.recovery for name, own in usable.items()}
        retention = self.moments.retention(recoveries) if len(usable) > 1 else next(iter(usable.values())).retention
        if partial := [f"{own.found.mean():.1%} of {name!r}" for name, own in usable.items() if not own.found.all()]:
            warn(
                f"Of the model's features, the new patients have {', '.join(partial)}. With just these, about "
                f"{retention.share:.0%} of the training patients would keep their subtypes."
            )
        return retention.share, retention.information

    def _standardise(
        self, omic: Omic, found: np.ndarray, design: np.ndarray, rescale: bool | None
    ) -> tuple[str, np.ndarray]:
        """In place. Return the scale that the omic was on, and each patient's mean absolute z-score."""
        scaler, model = self.scalers[at := self._positions[omic.name]], self.factors[at]
        patients, cohort_needed = len(omic.patients), f"at least {FEWEST_IN_COHORT} patients"
        if rescale and patients < FEWEST_IN_COHORT:
            raise InputError(
                f"Rescaling takes a cohort's own means, so it needs {cohort_needed}, but omic {omic.name!r} has "
                f"{patients}. For single patients from another platform, use subtype_panel()."
            )
        if sparse.issparse(omic.values):
            omic.values, deviation = scaler.apply_sparse(omic.values.sign(), design, found, bool(rescale))
            return "rescaled" if rescale else "training", deviation
        if scaler.transform.zero_fill and not found.all():  # an absent feature is not a measured 0
            omic.values[np.isnan(omic.values) & found] = 0
            scaler = replace(scaler, transform=replace(scaler.transform, zero_fill=False, zero_is_missing=False))
        if (frozen := rescale is not None and not rescale) or scaler.kind == "mutation":
            _check_sign(omic, scaler)
        if rescale is None:
            reading = best_reading(omic.values, design, scaler, model)
            if not reading.difference:
                if converted := reading.recoding is not AS_GIVEN:
                    warn(f"Omic {omic.name!r} is given as {reading.recoding.given_as}, so it was converted.")
                if len(reading.standardised) == patients:
                    omic.values, deviation = reading.standardised, reading.deviation
                else:
                    omic.values = reading.recoding.convert(omic.values)
                    deviation = scaler.apply(omic.values, design)
                omic.values[:, ~found] = 0
                return "converted" if converted else "training", deviation
            problem = f"Omic {omic.name!r} is not on the training data's scale: {reading.difference}"
            if patients < FEWEST_IN_COHORT:
                raise InputError(
                    f"{problem}. Rescaling needs {cohort_needed}, and it has {patients}. For single patients from "
                    "another platform, use subtype_panel(); if the platform is the same, turn `rescale` off."
                )
            warn(
                f"{problem}. It was rescaled by the new cohort's own means and standard deviations, which assumes a "
                "similar mix of subtypes; `rescale` overrides this."
            )
        if frozen:
            deviation = scaler.apply(omic.values, design)
        elif scaler.kind not in DISCRETE and not varies(omic.values).any():
            raise InputError(f"Omic {omic.name!r} has the same values for every patient, so it can't be rescaled.")
        else:
            deviation = scaler.apply_rescaled(omic.values, design, _own_transform(omic, scaler, found))
        omic.values[:, ~found] = 0
        return "training" if frozen else "rescaled", deviation

    def _extreme(self, omic: Omic, found: np.ndarray, rescaled: bool, deviation: np.ndarray) -> np.ndarray:
        """By the training patients' standard where that is fair, and else by the other new patients'."""
        scaler, model = self.scalers[at := self._positions[omic.name]], self.factors[at]
        limit = EXTREME_DEVIATION * scaler.usual_deviation
        if scaler.kind == "mutation":  # few genes make for a noisy burden
            return np.asarray(deviation > limit / np.sqrt(found.mean()))
        if found.all() and not rescaled:
            return np.asarray(deviation > limit)
        if not rescaled:  # some features deviate more than others
            usual = model.summary.usual_z
            limit *= max(1, usual[found].mean() / usual.mean()) + 2 / np.sqrt(found.sum())
        if len(deviation) < FEWEST_IN_COHORT:
            return np.asarray(deviation > limit)
        far = _stands_out(np.log(deviation + 1e-6), np.log(EXTREME_DEVIATION)) if rescaled else deviation > limit
        return np.asarray(far | _stands_out(-np.log(model.explained(omic.values, found) + 1e-6), np.log(2)))


def _assumed_summary(scaler: Scaler, weights: np.ndarray, axes: np.ndarray) -> OmicSummary:
    normal, usual = np.sqrt(2 / np.pi), scaler.usual_deviation / 1.25
    sd = weights * scaler.scale * np.float32(usual / normal if scaler.kind == "as_is" else 1)
    return OmicSummary.assumed(sd, normal if scaler.kind == "as_is" else min(normal, usual), axes.shape[1])


def _stands_out(values: np.ndarray, least: float) -> np.ndarray:
    return np.asarray(
        values - np.median(values) > max(least, OUTLIER_MADS * median_abs_deviation(values, scale="normal"))
    )


def _check_sign(omic: Omic, scaler: Scaler) -> None:
    unsigned = scaler.kind in ("counts", "mutation") and scaler.transform.name != "none" and scaler.transform.floor >= 0
    if unsigned and not is_non_negative(omic.values):
        hint = "; if it is from another platform, set `rescale`" * (scaler.kind == "counts")
        raise InputError(
            f"Omic {omic.name!r} is taken as {scaler.kind}, which can't be negative, but holds "
            f"{np.nanmin(omic.values):g}{hint}."
        )


def _own_transform(omic: Omic, scaler: Scaler, found: np.ndarray) -> Transform:
    """Another platform may give logarithms where the training data were counts, or the reverse."""
    if scaler.kind in ("mutation", "as_is"):
        return scaler.transform
    encoding = detect_encoding(omic if found.all() else replace(omic, values=omic.values[:, found]))
    if encoding.kind in DISCRETE:
        return scaler.transform if scaler.kind == "gistic" else Transform("none")
    return fit_transform(omic.values, encoding, DEFAULT, varies(omic.values))
