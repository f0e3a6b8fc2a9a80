"""The covariates that a fit is adjusted for."""

from __future__ import annotations

import re

import pandas as pd

from omicsub.aliases import Covariates
from omicsub.clinical.endpoints import outcome_columns
from omicsub.clinical.variables import tidy_column
from omicsub.errors import InputError, listing
from omicsub.io.inputs import as_clinical
from omicsub.spelling import plain_name

_UNTIMED = re.compile(
    r"((best|treatment|therapy)?response|responder|relapsed?|recurrence|progression|pcr|outcome)(status)?"
)


def _is_untimed_outcome(name: str) -> bool:
    return bool(_UNTIMED.fullmatch(plain_name(name)))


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
    if outcomes := [*outcome_columns(table.columns), *filter(_is_untimed_outcome, table.columns)]:
        raise InputError(f"`adjust` holds the outcome {listing(outcomes)}, which must never reach a fit: leave it out.")
    return pd.DataFrame({name: tidy_column(column).array for name, column in table.items()}, table.index)
