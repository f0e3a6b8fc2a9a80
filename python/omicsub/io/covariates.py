"""The covariates that a fit is adjusted for."""

from __future__ import annotations

import pandas as pd

from omicsub.aliases import Covariates
from omicsub.clinical.columns import bare_name
from omicsub.clinical.variables import tidy_column
from omicsub.cohort.vocabulary import OUTCOME_IF_CLINICAL, called
from omicsub.errors import InputError, listing
from omicsub.io.inputs import as_clinical


def keep_outcomes_out(option: str, names: pd.Index) -> None:
    as_typed, bare = (called(list(own), OUTCOME_IF_CLINICAL) for own in (names, names.map(bare_name)))
    if len(outcomes := names[as_typed | bare]):
        raise InputError(
            f"`{option}` holds the outcome {listing(outcomes)}, which must never reach a fit: leave it out, or rename "
            "it if it is no outcome."
        )


def as_covariates(adjust: Covariates | None) -> pd.DataFrame | None:
    """Outcomes are refused here, so that no model sees them."""
    if adjust is None:
        return None
    if isinstance(adjust, pd.Series):
        adjust = adjust.to_frame("covariate" if adjust.name is None else adjust.name)
    if not isinstance(adjust, pd.DataFrame):
        raise InputError(f"`adjust` must be a table of covariates by sample, not {type(adjust).__name__}.")
    table = as_clinical(adjust).rename(columns=str)
    if table.columns.empty or table.columns.has_duplicates:
        raise InputError("`adjust` needs one or more columns of covariates, each with a name of its own.")
    keep_outcomes_out("adjust", table.columns)
    return pd.DataFrame({name: tidy_column(column).array for name, column in table.items()}, table.index)
