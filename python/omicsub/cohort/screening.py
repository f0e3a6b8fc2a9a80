"""Keeping annotations, statistics, counters and outcomes out of an omic's patients and features."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from omicsub.cohort import vocabulary as words
from omicsub.cohort.containers import Table, dense
from omicsub.cohort.sample_ids import is_barcode
from omicsub.cohort.vocabulary import called
from omicsub.errors import InputError, listing, warn

NOT_PATIENTS = {
    "an annotation": words.ANNOTATION,
    "a statistic": words.STATISTIC,
    "a summary": words.SUMMARY,
    "a measure, not a sample": words.ONE_SAMPLE,
    "row numbers": words.ROW_NUMBER,
}
NOT_FEATURES = {
    "a counter of unassigned reads": words.COUNTER,
    "an outcome": words.OUTCOME,
    "a clinical variable": words.CLINICAL,
    "a summary": words.SUMMARY,
    "an identifier": f"id|{words.PATIENT_ID}|{words.ROW_NUMBER}",
}
# Measures that instruments always write into a sample's name.
NAMED_MEASURES = ("avg_beta", "avg_signal", "lfq_intensity", "reporter_intensity_corrected", "intensity")
LEAST_IN_PATTERN = 0.8
CALLS = {"mutation": (0, 1), "gistic": (-2, -1.5, -1, 0, 1, 2)}


def screened(what: str, table: Table) -> Table:
    """The table with only its patients and features; the rest is listed in `left_out`."""
    if 0 in table.values.shape:
        return table
    if table.samples is not None:
        table = _one_measure(table)
        names = _texts(table.sample_names)
        reasons = _reasons(names, NOT_PATIENTS)
        if (reasons != "").any() and ((reasons != "") | called(names, words.SHORT_STATISTIC)).all():
            raise InputError(
                f"{what} is not a matrix of patients by features: its samples would be {listing(table.sample_names)}. "
                "If it holds one sample, join the samples in one table, or give the folder of a GDC download with its "
                "sample sheet."
            )
        table = table.without("sample", reasons)
    if table.features is not None:
        reasons = _feature_reasons(table, _texts(table.features))
        if (reasons != "").all():
            raise InputError(f"{what} has no features: {listing(table.features)} are clinical or technical columns.")
        table = table.without("feature", reasons)
    # A format that settles the kind has a column of samples, so that each of its names is one.
    if table.samples is not None and not table.kind and (strays := _pattern_breakers(table)).any():
        warn(
            f"{what} has {listing(table.sample_names[strays])} among names such as "
            f"{listing(table.sample_names[~strays][:2])}, which was left out. A patient must be named like the rest."
        )
        table = table.without("sample", np.where(strays, "not named like the patients", ""))
    return _with_settled_calls(table)


def _texts(names: pd.Index) -> pa.Array:
    return pa.array(names.astype(str).tolist(), pa.string())


def _reasons(names: pa.Array, patterns: dict[str, str]) -> np.ndarray:
    reasons = np.full(len(names), "", object)
    if len(found := np.flatnonzero(called(names, "|".join(patterns.values())))):
        for reason, pattern in reversed(patterns.items()):
            reasons[found[called(names.take(found), pattern)]] = reason
    return reasons


def _probe(table: Table, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
    """Some hundreds of features, evenly spread."""
    return dense(table.indexable[:, :: 1 + table.values.shape[1] // 500][rows]).astype(float)


def best_measure(names: list[str]) -> tuple[str, dict[int, str]] | None:
    """Where names join a sample and a measure, as LFQ intensity P1 does: the measure to read, and its samples."""
    any_measure = "|".join(words.MEASURES)
    found: dict[str, dict[int, str]] = {measure: {} for measure in words.MEASURES}
    for position in np.flatnonzero(called(names, f"({any_measure})[^a-z0-9].+|.+[^a-z0-9]({any_measure})")):
        for measure in words.MEASURES:
            free = words.spelt_freely(measure)
            if parts := re.fullmatch(
                rf"(?:{free})[\W_]+(?P<after>.+)|(?P<before>.+?)[\W_]+(?:{free})", names[position], re.IGNORECASE
            ):
                found[measure][int(position)] = parts["after"] or parts["before"]
                break
    offered = [(measure, samples) for measure, samples in found.items() if samples]
    if not offered:
        return None
    (measure, samples), own = offered[0], set(offered[0][1].values())
    if own <= set(names):
        return "plain", {position: name for position, name in enumerate(names) if name in own}
    repeated = any(own & set(others.values()) for _, others in offered[1:])
    return (re.sub(r"\(.*\)\?_|s\?", "", measure), samples) if repeated or measure in NAMED_MEASURES else None


def _one_measure(table: Table) -> Table:
    if not (best := best_measure(table.sample_names.astype(str).tolist())):
        return table
    measure, samples = best
    reasons = np.array(["" if row in samples else "another measure" for row in range(len(table.sample_names))])
    table = table.without("sample", reasons).noting(f"its {measure} columns")
    return replace(table, samples=pd.Index(samples.values()))


def _feature_reasons(table: Table, names: pa.Array) -> np.ndarray:
    reasons = _reasons(names, NOT_FEATURES)
    doubtful = np.flatnonzero(called(names, words.CLINICAL_OR_GENE))
    reasons[doubtful] = ""
    beside_clinical = np.isin(reasons[reasons != ""], ["an outcome", "a clinical variable"]).any()
    for position in doubtful:
        name = names[position].as_py()
        own, others = (pd.DataFrame(x) for x in (dense(table.indexable[:, [position]]).astype(float), _probe(table)))
        whole, few = not (own % 1).any(axis=None), own[0].nunique() <= 2 < others.nunique().median()
        stands_out = few or (whole and (beside_clinical or (others % 1).any().mean() > 0.5))
        is_time = name.strip().lower() == "time"
        if not name.isupper() or stands_out or (is_time and called(names, words.STATUS).any()):
            reasons[position] = "an outcome" if is_time else "a clinical variable"
    return reasons


def _pattern_breakers(table: Table) -> np.ndarray:
    """Words among numbered names. Only among barcodes is that enough; elsewhere their values must stand out too."""
    names = table.sample_names.astype(str).tolist()
    odd = called(names, r"(\D|log2|log10|hg19|hg38)+|(pool|pooled|ref|reference|qc|blank)_\d+")
    if not odd.any() or (odd.mean() > 1 - LEAST_IN_PATTERN):
        return np.zeros(len(names), bool)
    barcodes = np.array([is_barcode(name) for name in names])
    if barcodes.mean() >= LEAST_IN_PATTERN:
        return np.asarray(odd & ~barcodes)
    patterns = Counter(re.sub(r"\d+", "0", name) for name in np.array(names)[~odd])
    if max(patterns.values()) < LEAST_IN_PATTERN * len(names):
        return np.zeros(len(names), bool)
    values = pd.DataFrame(_probe(table))
    distance = (values - values[~odd].median()).abs().mean(axis=1)
    return np.asarray(odd & ~distance.between(distance[~odd].min() / 1.2, distance[~odd].max() * 1.2))


def _with_settled_calls(table: Table) -> Table:
    """Blanks beside 1s are 0. A format's kind lapses where the user has changed the values since they were read."""
    top = _probe(table, slice(50))
    top = top[~np.isnan(top)]
    if table.kind in CALLS and not np.isin(top, CALLS[table.kind]).all():
        return replace(table, kind=None)
    if table.kind or sparse.issparse(table.values) or (top != 1).any():
        return table
    ones, blank = table.values == 1, np.isnan(table.values)
    if ones.any() and blank.any() and (ones | blank).all():
        return replace(table, values=ones.astype(np.float32), kind="mutation").noting("blanks read as 0")
    return table
