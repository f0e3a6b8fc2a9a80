"""The prepared cohort: what fits, the choice of k, the evidence and the report all start from."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from omicsub.aliases import Covariates, Kinds, Omics, PerPatient
from omicsub.cohort.alignment import Cohort, align
from omicsub.cohort.dropped import DropLog
from omicsub.errors import InputError
from omicsub.integration.flags import flag_steps, flag_table
from omicsub.integration.projection import MOST_TRAINING_PATIENTS, Projection, Views, training_views
from omicsub.integration.projection_fitting import PCA, weighted_projection
from omicsub.integration.screening import Screen, screen
from omicsub.integration.sex import ON_SEX_CHROMOSOME, TRACKS_SEX, InferredSex, infer_sex, sex_steps
from omicsub.integration.spectral import graph_steps
from omicsub.integration.structure_test import structure_p_value
from omicsub.integration.weights import weighting_steps
from omicsub.io.covariates import as_covariates, keep_outcomes_out
from omicsub.io.inputs import as_tables
from omicsub.preprocessing.kinds import DISCRETE
from omicsub.preprocessing.pipeline import (
    Annotated,
    Standardised,
    Transformed,
    annotate,
    protect,
    standardise,
    subset,
    transform,
)
from omicsub.preprocessing.recipes import DEFAULT, Recipe
from omicsub.progress import track
from omicsub.record.fields import Step

SMALL_PATIENTS, SMALL_CELLS = 200, 2_000_000


@dataclass(frozen=True)
class Integrated:
    """The omics, weighted and reduced to their principal components."""

    projection: Projection
    views: Views
    steps: list[Step]
    screens: list[Screen]
    flagged: pd.DataFrame  # noisy and duplicated samples
    set_aside: DropLog  # the features that were given no weight


class PreparedCohort:
    """Each stage is computed when it is first asked for, and kept.

    Unless `reusable`, each stage overwrites the matrices of the one before, so that one fit holds the omics only once.
    """

    def __init__(self, annotated: Annotated, reusable: bool, keep_sex: bool = False) -> None:
        self.annotated, self.reusable, self.keep_sex = annotated, reusable, keep_sex
        if reusable:
            protect(annotated.cohort)

    @cached_property
    def transformed(self) -> Transformed:
        transformed = transform(self.annotated, DEFAULT)
        if self.reusable:
            protect(transformed.cohort)
        return transformed

    @cached_property
    def _standardised(self) -> Standardised:
        return standardise(self.transformed)

    def standardised(self, recipe: Recipe = DEFAULT) -> Standardised:
        """`integrated` weighs the default's matrices in place. Those of a published recipe are the caller's."""
        return self._standardised if recipe == DEFAULT else standardise(transform(self.annotated, recipe))

    @property
    def _kinds(self) -> dict[str, str]:
        return {scaler.omic: scaler.kind for scaler in self._standardised.scalers}

    @cached_property
    def sex(self) -> InferredSex:
        return infer_sex(self._standardised.cohort, self._kinds)

    @property
    def _reasons(self) -> dict[str, np.ndarray]:
        return {} if self.keep_sex else self.sex.reasons

    @cached_property
    def set_aside(self) -> DropLog:
        """The features that get no weight."""
        reasons, dropped = self._reasons, DropLog()
        for omic in (omic for omic in self._standardised.cohort.omics if omic.name in reasons):
            for reason in (ON_SEX_CHROMOSOME, TRACKS_SEX):
                dropped.features(omic.name, omic.features[reasons[omic.name] == reason], reason)
        return dropped

    @property
    def is_small(self) -> bool:
        """Whether every step of a default fit is too short to share among threads."""
        cohort = self.annotated.cohort
        cells = sum(len(omic.patients) * len(omic.features) for omic in cohort.omics)
        return len(cohort.names) <= SMALL_PATIENTS and cells <= SMALL_CELLS

    def unweighted(self) -> Cohort:
        """The standardised omics, with 0 for the features that are set aside, until `integrated` weighs them."""
        cohort, reasons = self._standardised.cohort, self._reasons
        for omic in (omic for omic in cohort.omics if omic.name in reasons):
            omic.values *= reasons[omic.name] == ""
        return cohort

    @cached_property
    def integrated(self) -> Integrated:
        cohort, kinds = self.unweighted(), self._kinds
        screens = [screen(omic.values, kinds[omic.name] in DISCRETE) for omic in track(cohort.omics, "Screening omics")]
        projection, views = weighted_projection([omic.values for omic in cohort.omics], cohort.present(), screens)
        flags, weighting = flag_table(cohort, screens), weighting_steps([*kinds], views.weights, screens, views.present)
        steps = [*sex_steps(self._reasons), *flag_steps(flags), *weighting, PCA]
        if len(views.present) > MOST_TRAINING_PATIENTS:
            sample = "The next steps took a random {patients:,} patients, and the others were assigned as new ones are."
            steps.append(Step.of("sampling", sample, patients=len(training_views(views).present)))
        return Integrated(projection, views, steps, screens, flags, self.set_aside)

    @cached_property
    def structure_p_value(self) -> float:
        with graph_steps(len((views := self.integrated.views).present)):
            return structure_p_value(views, self.integrated.screens, [*self._kinds.values()])

    def release(self) -> None:
        """Free the standardised copy of a `reusable` cohort's omics. It is made again if it is asked for."""
        for stage in ("_standardised", "integrated"):
            vars(self).pop(stage, None)

    def of_patients(self, patients: pd.Index) -> PreparedCohort:
        """The same kinds and covariates for a part of the cohort."""
        if self.annotated.cohort.patients.isin(patients).all():
            return self
        return self.anew(patients, self.reusable)

    def anew(self, patients: pd.Index, reusable: bool = False) -> PreparedCohort:
        """The same, with no stage computed yet. This cohort must be `reusable`."""
        part = replace(self.annotated, cohort=subset(self.annotated.cohort, patients))
        return PreparedCohort(part, reusable, self.keep_sex)

    def of_omics(self, names: Collection[str]) -> PreparedCohort:
        """The same for some of the omics, and the patients who have any of them."""
        cohort = self.annotated.cohort
        if len(kept := [omic for omic in cohort.omics if omic.name in names]) == len(cohort.omics):
            return self
        patients = cohort.patients[np.any([cohort.patients.isin(omic.patients) for omic in kept], axis=0)]
        part = replace(self.annotated, cohort=subset(replace(cohort, omics=kept), patients))
        return PreparedCohort(part, self.reusable, self.keep_sex)


def prepare(
    omics: Omics | Cohort,
    kinds: Kinds | None = None,
    batch: PerPatient | None = None,
    adjust: Covariates | None = None,
    *,
    reusable: bool = False,
    keep_sex: bool = False,
) -> PreparedCohort:
    if not isinstance(keep_sex, bool | np.bool_):
        raise InputError(f"`keep_sex` must be true or false, not {keep_sex!r}.")
    if isinstance(batch, pd.Series):
        keep_outcomes_out("batch", pd.Index([str(batch.name)]))
    covariates = as_covariates(adjust)
    cohort = omics if isinstance(omics, Cohort) else align(as_tables(omics, single_use=True))
    return PreparedCohort(annotate(cohort, kinds, batch, covariates), reusable, keep_sex)
