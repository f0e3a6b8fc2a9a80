"""The next distinct ways to divide a fit's patients."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import islice

import pandas as pd
from sklearn.metrics import adjusted_rand_score

from omicsub.aliases import FittedModel, Omics, PerPatient
from omicsub.docstrings import documented
from omicsub.errors import InputError, require_whole, warn
from omicsub.evidence.features.measurements import as_clustered, prepare_like_fit
from omicsub.evidence.subjects import Subjects
from omicsub.integration.alternatives import further_partitions
from omicsub.integration.prepare import PreparedCohort
from omicsub.progress import reporting
from omicsub.record.fit import Fit

DRIVING = 0.5  # of the share explained in the omic where it is largest
METHOD = (
    "Alternative partitions were found one after another, by spectral clustering of the fused graph after the "
    "main directions between the centroids of the subtypes, and of each earlier partition, were projected out of each "
    "omic's principal components."
)


@dataclass(frozen=True)
class Alternatives:
    labels: pd.DataFrame  # by sample, one column a partition
    summary: pd.DataFrame  # one row a partition


def alternatives_of(fit: Fit, prepared: PreparedCohort, n: int) -> Alternatives:
    cohort, views, table = prepared.standardised().cohort, prepared.integrated.views, fit.ordered()
    subtypes, names = pd.factorize(table["subtype"][cohort.patients], sort=True)
    partitions = list(islice(further_partitions(views, subtypes, len(names)), n))
    if not partitions:
        raise InputError("The omics vary in no other direction than between the subtypes, so there is no alternative.")
    if len(partitions) < n:
        warn(f"The omics have too few features for more than {len(partitions)} of the {n} alternatives.")
    columns = [f"alternative_{number}" for number in range(1, len(partitions) + 1)]
    explained = pd.DataFrame([p.explained for p in partitions], columns=[omic.name for omic in cohort.omics])
    ranked = (shares.sort_values(ascending=False) for _, shares in explained.iterrows())
    summary = {
        "partition": columns,
        "stability": [partition.stability for partition in partitions],
        "ari_with_subtypes": [adjusted_rand_score(subtypes, partition.labels) for partition in partitions],
        "driven_by": [", ".join(shares.index[shares >= DRIVING * shares.max()]) for shares in ranked],
    }
    labels = pd.DataFrame({c: p.labels + 1 for c, p in zip(columns, partitions, strict=True)}, cohort.patients)
    labels = labels.set_axis(pd.Index(table["sample"][cohort.patients].tolist(), name="sample"))
    in_order = labels.loc[fit.assignments_.index.intersection(labels.index, sort=False)].rename_axis("sample")
    return Alternatives(in_order, pd.DataFrame(summary).join(explained.add_prefix("explained_")))


@documented()
def alternative_subtypes(
    model: FittedModel, omics: Omics, n: int = 2, *, batch: PerPatient | None = None, verbose: bool = True
) -> pd.DataFrame:
    """Find the next distinct partitions of the patients, such as subtypes that lie under purity or immune content.

    Each has as many groups as there are subtypes, and is the spectral clustering of the fused graph once the subtypes
    and the earlier alternatives are projected out. A cohort always yields some, so check their stability. Choosing
    among them by survival makes that p-value too small.

    Parameters
    ----------
    model : estimator
        A fit, with its patients' subtypes.
    {omics}
    n : int
        How many further partitions.
    batch : Series or dict, optional
        Each patient's batch, by sample; by default those of the fit.
    {verbose}

    Returns
    -------
    DataFrame
        By sample, the groups (1 to k, largest first) in columns `alternative_1` to `alternative_n`.
        ``pandas.DataFrame(result.attrs["summary"])`` has a row for each: its `stability` (the mean adjusted Rand index
        under resampling), `ari_with_subtypes`, the share of each omic's principal components that it explains
        (`explained_` and the omic's name), and `driven_by`, the omics with at least half of the largest share.

    Examples
    --------
    >>> import omicsub
    >>> omics, _ = omicsub.simulate_cohort(60)
    >>> list(omicsub.alternative_subtypes(omicsub.FusedGraph(3).fit(omics), omics))
    ['alternative_1', 'alternative_2']
    """
    n, fit = require_whole("n, the number of alternatives,", n, 1), Fit.of(model)
    subjects = Subjects.of(fit)
    with reporting(verbose):
        found = alternatives_of(fit, as_clustered(fit, prepare_like_fit(fit, subjects, omics, None, batch)), n)
    found.labels.attrs["summary"] = found.summary.to_dict("list")
    return subjects.report(found.labels)
