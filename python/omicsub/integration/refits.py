"""Weights, components and spectral clustering, fitted anew to parts of a cohort that was preprocessed once."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from omicsub.cohort.omic import Omic
from omicsub.cohort.sparse import CentredSparse, Values, sums_of_squares
from omicsub.integration.prepare import PreparedCohort
from omicsub.integration.projection_fitting import weighted_projection
from omicsub.integration.screening import screen
from omicsub.integration.spectral import spectrum_of
from omicsub.preprocessing.kinds import DISCRETE

MOST_FEATURES = 30_000  # of an omic
STARTS = 5  # of k-means


def _most_variable(omic: Omic) -> Omic:
    if len(omic.features) <= MOST_FEATURES or isinstance(omic.values, CentredSparse):
        return omic
    kept = np.sort(np.argsort(-sums_of_squares(omic.values, 0), kind="stable")[:MOST_FEATURES])
    return replace(omic, values=omic.values.take(kept, axis=1), features=omic.features[kept])


def _centred_rows(values: Values, rows: np.ndarray) -> Values:
    if isinstance(values, CentredSparse):
        by_patient = {name: getattr(values, name)[rows] for name in ("calls", "batches", "design")}
        part = replace(values, scale=np.ones_like(values.scale), **by_patient)
        means = np.full((1, len(part)), 1 / len(part), np.float32) @ part
        return replace(part, centres=part.centres + means, scale=values.scale)
    block = values[rows]
    block -= block.mean(axis=0)
    return block


@dataclass(frozen=True)
class Refits:
    patients: pd.Index
    omics: list[Values]
    present: np.ndarray
    discrete: list[bool]
    narrowed: bool  # whether an omic was cut to its most variable features

    @classmethod
    def of(cls, prepared: PreparedCohort) -> Refits:
        """This uses up `prepared`."""
        cohort = prepared.unweighted()
        omics = [_most_variable(omic) for omic in cohort.omics]
        discrete = [prepared.annotated.encodings[omic.name].kind in DISCRETE for omic in omics]
        narrowed = any(own is not whole for own, whole in zip(omics, cohort.omics, strict=True))
        return cls(cohort.patients, [omic.values for omic in omics], cohort.present(), discrete, narrowed)

    def partition(self, patients: pd.Index, k: int) -> pd.Series:
        """Labels from 0. An omic that hardly any of them has, or in which they don't vary, is left out."""
        drawn, omics, screens, present = self.patients.isin(patients), [], [], []
        for values, has, discrete in zip(self.omics, self.present.T, self.discrete, strict=True):
            if (has & drawn).sum() > 2 and sums_of_squares(part := _centred_rows(values, drawn[has]), 1).max() > 1e-6:
                omics.append(part)
                screens.append(screen(part, discrete))
                present.append(has & drawn)
        covered = np.any(present, axis=0)
        views = weighted_projection(omics, np.transpose(present)[covered], screens)[1]
        return pd.Series(spectrum_of(views, k).partition(k, STARTS), self.patients[covered])
