"""The prepared cohort: what fits, the choice of k, the evidence and the report all start from."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import pandas as pd

from omicsub.aliases import Covariates, Kinds, Omics, PerPatient
from omicsub.cohort.alignment import Cohort, align
from omicsub.integration.projection import MOST_TRAINING_PATIENTS, Projection, Views, training_views
from omicsub.integration.projection_fitting import PCA, weighted_projection
from omicsub.integration.structure_test import structure_p_value
from omicsub.integration.weights import weighting_steps
from omicsub.io.covariates import as_covariates
from omicsub.io.inputs import as_tables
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
from omicsub.record.fields import Step


@dataclass(frozen=True)
class Integrated:
    """The omics, weighted and reduced to their principal components."""

    projection: Projection
    views: Views
    steps: list[Step]


class PreparedCohort:
    """Each stage is computed when it is first asked for, and kept.

    Unless `reusable`, each stage overwrites the matrices of the one before, so that one fit holds the omics only once.
    """

    def __init__(self, annotated: Annotated, reusable: bool) -> None:
        self.annotated, self.reusable = annotated, reusable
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

    @cached_property
    def integrated(self) -> Integrated:
        cohort = self._standardised.cohort
        projection, views = weighted_projection([omic.values for omic in cohort.omics], cohort.present())
        steps = [*weighting_steps(dict(zip((omic.name for omic in cohort.omics), views.weights, strict=True))), PCA]
        if len(views.present) > MOST_TRAINING_PATIENTS:
            sample = "The next steps took a random {patients:,} patients, and the others were assigned as new ones are."
            steps.append(Step.of("sampling", sample, patients=len(training_views(views).present)))
        return Integrated(projection, views, steps)

    @cached_property
    def structure_p_value(self) -> float:
        return structure_p_value(training_views(self.integrated.views))

    def of_patients(self, patients: pd.Index) -> PreparedCohort:
        """The same kinds and covariates for a part of the cohort."""
        if self.annotated.cohort.patients.isin(patients).all():
            return self
        return PreparedCohort(replace(self.annotated, cohort=subset(self.annotated.cohort, patients)), self.reusable)


def prepare(
    omics: Omics | Cohort,
    kinds: Kinds | None = None,
    batch: PerPatient | None = None,
    adjust: Covariates | None = None,
    *,
    reusable: bool = False,
) -> PreparedCohort:
    covariates = as_covariates(adjust)
    cohort = omics if isinstance(omics, Cohort) else align(as_tables(omics))
    return PreparedCohort(annotate(cohort, kinds, batch, covariates), reusable)
