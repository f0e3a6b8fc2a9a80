"""Descriptions that several public functions share, substituted into their docstrings."""

from __future__ import annotations

import re
from collections.abc import Callable
from textwrap import dedent, indent
from typing import TypeVar

Documented = TypeVar("Documented")

_TIME_AND_EVENT = """
        time, event : str, optional
            The columns of time and status, if they are not named as cBioPortal, Xena or the GDC name them. The status
            may be 0/1, 1/2, TRUE/FALSE, Alive/Dead or 1:DECEASED."""
SHARED = {
    "omics": """
        omics : dict of DataFrame, MuData or path
            One table or file per omic, patients in rows, matched by ID. Patients may lack cells or whole omics.""",
    "subtypes": """
        subtypes : estimator, DataFrame, Series, dict or path
            A fit, or any labels named by sample.""",
    "clinical": """
        clinical : DataFrame or path
            A table with one row per patient.""",
    "survival_columns": """
        endpoint : {"OS", "PFS", "DFS", "DSS", "PFI", "DFI", "RFS", "EFS"}, optional
            By default overall survival, the columns `time` and `event`, or the table's only endpoint."""
    + _TIME_AND_EVENT,
    "time_and_event": _TIME_AND_EVENT,
    "time_unit": """
        time_unit : {"days", "weeks", "months", "years"}, optional
            The unit of the time column. By default the one that the table states; or days, if a tenth of the times
            are above 365.""",
    "horizon": """
        horizon : float, optional
            In years. Patients who were followed for longer are censored there, and the result has a `horizon`.""",
    "strata": """
        strata : str or sequence of str, optional
            Columns of `clinical`, such as the centre. Patients are compared only within their stratum, and those who
            have none are left out.""",
    "kinds": """
        kinds : dict or str, optional
            Overrides the kind of some or all omics: "counts", "continuous", "beta", "mutation", "gistic", or "as_is"
            for values that need no preprocessing.""",
    "batch": """
        batch : Series or dict, optional
            Each patient's batch, by sample. Every feature is centred within each batch.""",
    "adjust": """
        adjust : DataFrame, optional
            Covariates by sample, such as purity or age, which are regressed out of every omic. Never outcomes.""",
    "kinds_and_batch_of_fit": """
        kinds : dict or str, optional
            The kind of some or all omics: "counts", "continuous", "beta", "mutation", "gistic" or "as_is". By
            default those of the fit, or else detected.
        batch : Series or dict, optional
            Each patient's batch, by sample, whose shift is taken out of the values. By default those of the fit.""",
    "regions": """
        regions : dict, Series or path, optional
            Each feature's genomic region, by name; or a table of features and regions. By default it is read from
            PCAWG's element names.""",
    "classifier": """
        classifier : estimator, optional
            Any scikit-learn-style classifier with `feature_importances_`, in the random forest's place.""",
    "keep_sex": """
        keep_sex : bool
            Whether to use sex-chromosome genes and the features that track sex. By default they get no weight in a
            cohort of both sexes.""",
    "seed": """
        seed : int
            The seed of the random draws.""",
    "verbose": """
        verbose : bool
            Whether work that lasts more than two seconds shows a progress bar, in a terminal or a notebook.""",
}


def documented(**own: str) -> Callable[[Documented], Documented]:
    """Replace each docstring line ``{name}`` by that text, from `own` or from `SHARED`."""
    texts = SHARED | own

    def substitute(target: Documented) -> Documented:
        target.__doc__ = re.sub(
            r"^( *)\{(\w+)\}$",
            lambda line: indent(dedent(texts[line[2]]).strip("\n"), line[1]),
            target.__doc__ or "",
            flags=re.MULTILINE,
        )
        return target

    return substitute
