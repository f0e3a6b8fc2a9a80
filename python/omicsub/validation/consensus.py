"""Consensus clustering (Monti et al. 2003): how often two patients share a subtype when the cohort is resampled."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pandas as pd

from omicsub.aliases import FittedModel, Omics, PerPatient
from omicsub.docstrings import documented
from omicsub.errors import InputError, collecting, require_seed, require_whole
from omicsub.evidence.features.measurements import as_clustered, prepare_like_fit
from omicsub.evidence.subjects import Subjects
from omicsub.integration.partitions import one_hot
from omicsub.integration.prepare import PreparedCohort
from omicsub.integration.refits import MOST_FEATURES, Refits
from omicsub.integration.stability import RESAMPLED_SHARE
from omicsub.models.registry import build
from omicsub.parallel import in_parallel, small_steps
from omicsub.progress import reporting, track
from omicsub.record.fields import METHOD_NAMES, FitRecord
from omicsub.record.fit import Fit

MOST_PATIENTS = 500
STAGE = "Refitting on resamples"
AMBIGUOUS = (0.1, 0.9)
MERGED = " As the fit's clusters were merged, each refitted cluster joined the subtype that most of its patients have."


@dataclass(repr=False)
class Consensus:
    """The result of `consensus_subtypes`."""

    matrix: pd.DataFrame  # by sample on both axes, subtype by subtype
    labels: pd.Series  # the fit's subtypes, in that order
    pac: float
    subtypes: pd.DataFrame
    method: str  # what was refitted, on whom and how often

    def __repr__(self) -> str:
        return (
            f"{self.method}\nPAC: {self.pac:.3f}\n{self.subtypes.to_string(index=False, float_format='{:.3f}'.format)}"
        )

    def pairs(self) -> pd.DataFrame:
        """The matrix as a long table."""
        row, column = np.divmod(np.arange(self.matrix.size), len(self.matrix))
        names = {"sample": self.matrix.index[row], "other": self.matrix.index[column]}
        places = {"subtype": self.labels.array[row], "row": row + 1, "column": column + 1}
        return pd.DataFrame(names | places | {"consensus": self.matrix.to_numpy().ravel()})


def _starts_from_graph(record: FitRecord) -> bool:
    return record.method == "graph" or record.params.get("preset") == "default"


def _refits(
    record: FitRecord, prepared: PreparedCohort, patients: pd.Index, draws: list[pd.Index]
) -> tuple[list[pd.Series], str]:
    """Each draw's labels from 0, by patient key, and what was repeated for them."""
    if not _starts_from_graph(record):
        model = build(record.method, **record.params | {"n_clusters": record.k})
        labels = [model.subtypes_of(prepared.anew(draw, reusable=True)) - 1 for draw in track(draws, STAGE)]
        return labels, f"preprocessing and {METHOD_NAMES[record.method]}"
    refits = Refits.of(prepared.anew(patients))
    narrowed = f" (from each omic's {MOST_FEATURES:,} most variable features at most)" * refits.narrowed
    repeated = f"the weights{narrowed}, the principal components and the spectral clustering of the fused graph"
    with small_steps(spread=not prepared.is_small):
        return in_parallel(lambda draw: refits.partition(draw, record.k), draws, STAGE), repeated


def consensus_of(fit: Fit, prepared: PreparedCohort, resamples: int, most_patients: int, seed: int) -> Consensus:
    if fit.record is None:
        raise InputError("Consensus clustering refits the model, so it needs one of omicsub's fits, and not labels.")
    rng, table = np.random.default_rng(seed), fit.ordered()
    available = table.index.intersection(prepared.annotated.cohort.patients).sort_values()
    table = table[table.index.isin(rng.permutation(available)[:most_patients])]
    patients = table.index.sort_values()
    draws = [pd.Index(rng.permutation(patients)[: round(RESAMPLED_SHARE * len(patients))]) for _ in range(resamples)]
    with collecting():  # what is wrong with the cohort was said by the fit
        refitted, repeated = _refits(fit.record, prepared, patients, draws)
    codes, subtypes = pd.factorize(table["subtype"], sort=True)
    members = one_hot(codes, len(subtypes))
    together, drawn, jaccard = np.zeros((len(table),) * 2), np.zeros((len(table),) * 2), []
    for labels in refitted:
        found = np.zeros((len(table), fit.record.k))
        found[table.index.get_indexer(labels.index), labels] = 1
        if fit.record.k > len(subtypes):
            found = found @ one_hot((members.T @ found).argmax(axis=0), len(subtypes))
        present = found.sum(axis=1)
        together += found @ found.T
        drawn += np.outer(present, present)
        shared, sizes = members.T @ found, (members.T @ present)[:, None]
        jaccard.append(
            np.where(sizes > 0, shared / np.maximum(sizes + found.sum(axis=0) - shared, 1), np.nan).max(axis=1)
        )
    matrix = np.divide(together, drawn, out=np.full_like(drawn, np.nan), where=drawn > 0)
    pairs = matrix[np.triu(drawn > 0, 1)]
    summary = {"subtype": subtypes, "n": members.sum(axis=0).astype(int), "jaccard": pd.DataFrame(jaccard).mean()}
    names = pd.Index(table["sample"])
    return Consensus(
        pd.DataFrame(matrix, names, names.rename(None)),
        table["subtype"].set_axis(names),
        float(np.mean((pairs > AMBIGUOUS[0]) & (pairs < AMBIGUOUS[1]))),
        pd.DataFrame(summary),
        _method(fit.record, repeated, resamples, len(table), len(available)) + MERGED * (fit.record.k > len(subtypes)),
    )


def _method(record: FitRecord, repeated: str, resamples: int, used: int, available: int) -> str:
    kept = " Preprocessing was done once." * _starts_from_graph(record)
    kept += " The networks were not trained again." * (record.params.get("preset") == "default")
    whom = f"the {used:,} patients" if used == available else f"a random {used:,} of the {available:,} patients"
    return (
        f"For consensus clustering, {repeated} were repeated on {resamples} draws of "
        f"{RESAMPLED_SHARE:.0%} of {whom}.{kept}"
    )


@documented()
def consensus_subtypes(
    model: FittedModel,
    omics: Omics,
    resamples: int = 50,
    *,
    max_patients: int = MOST_PATIENTS,
    batch: PerPatient | None = None,
    seed: int = 0,
    verbose: bool = True,
) -> Consensus:
    """Refit on draws of 80% of the patients, and count how often each pair shares a subtype.

    For `FusedGraph`, and a default `SMMSN` or `SubtypeWGME`, the omics are preprocessed once, and the weights, the
    components and the spectral clustering that the networks start from are fitted again. Any other model is refitted
    whole.

    Parameters
    ----------
    model : estimator
        A fit, with its patients' subtypes.
    {omics}
    resamples : int
        How many refits.
    max_patients : int
        A larger cohort is represented by a random sample of this size, which can only understate its stability.
    batch : Series or dict, optional
        Each patient's batch, by sample; by default those of the fit.
    {seed}
    {verbose}

    Returns
    -------
    Consensus
        `matrix` is the consensus matrix, with the patients' subtypes in `labels`. `pac` is the proportion of ambiguous
        clustering: pairs with a consensus between 0.1 and 0.9. `subtypes` has each one's mean Jaccard index with its
        best match in a refit (Hennig 2007), where 0.75 counts as stable. `method` says what was done.

    Examples
    --------
    >>> import omicsub
    >>> omics, _ = omicsub.simulate_cohort(60, effect=3)
    >>> omicsub.consensus_subtypes(omicsub.FusedGraph(3).fit(omics), omics, resamples=5).pac
    0.0
    """
    resamples, most = require_whole("resamples", resamples, 2), require_whole("max_patients", max_patients, 10)
    fit = Fit.of(model)
    with reporting(verbose):
        prepared = prepare_like_fit(fit, Subjects.of(fit), omics, None, batch, reusable=True)
        return consensus_of(fit, as_clustered(fit, prepared), resamples, most, require_seed(seed))
