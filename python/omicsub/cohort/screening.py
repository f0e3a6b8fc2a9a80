"""Keeping annotations, statistics, counters and outcomes out of an omic's patients and features."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import compute
from scipy import sparse

from omicsub.cohort import vocabulary as words
from omicsub.cohort.containers import Table, dense
from omicsub.cohort.measures import best_measure, of_samples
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
    "an outcome": rf"(\w+:)?({words.OUTCOME})",
    "a clinical variable": words.CLINICAL,
    "a summary": words.SUMMARY,
    "an identifier": f"id|{words.PATIENT_ID}|{words.ROW_NUMBER}",
}
LEAST_IN_PATTERN = 0.8
MOST_ALIKE = 6  # descriptions that share a word
CALLS = {"mutation": (0, 1), "gistic": (-2, -1.5, -1, 0, 1, 2)}


def screened(what: str, table: Table) -> Table:
    """The table with only its patients and features; the rest is listed in `left_out`."""
    if 0 in table.values.shape:
        return table
    if table.samples is not None:
        table = _one_measure(what, table)
        names = _texts(table.sample_names)
        reasons = _reasons(names, NOT_PATIENTS)
        if not table.kind:
            reasons[(reasons == "") & _descriptions(names)] = "an annotation"
        short = called(names, words.SHORT_STATISTIC)
        if (reasons != "").any() and ((reasons != "") | short).all():
            raise InputError(
                f"{what} is not a matrix of patients by features: its samples would be {listing(table.sample_names)}. "
                "If it holds one sample, join the samples in one table, or give the folder of a GDC download with its "
                "sample sheet."
            )
        if (reasons == "a statistic").any() and (short | (reasons != "") | called(names, r".*\d.*")).all():
            reasons[short] = "a statistic"  # as limma's t and B are, where no patient goes by initials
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


def _descriptions(names: pa.Array) -> np.ndarray:
    """Names without a sample's number that have a descriptive word, unless it is part of how the samples are named."""
    found = np.zeros(len(names), bool)
    spaced = compute.replace_substring_regex(names, "([a-z]{2})([A-Z])", r"\1 \2")
    unnumbered = called(spaced, r"(\D|log2|log10)+|(mean|median|average|avg)[^a-z0-9].*")
    if unnumbered.any():
        for pattern in (".*[#%].*", *(f"(.*[^a-z0-9])?{word}([^a-z0-9].*)?" for word in words.DESCRIPTIVE.split("|"))):
            has_word = called(spaced, pattern)
            found |= has_word & ((has_word & unnumbered).sum() <= MOST_ALIKE and has_word.mean() < 0.5)
    return np.asarray(found & unnumbered)


def _one_measure(what: str, table: Table) -> Table:
    names = table.sample_names.astype(str).tolist()
    try:
        best = best_measure(names)
    except InputError as error:
        raise InputError(f"{what} is not a matrix of patients by features, as {error}") from None
    if not best:
        return table
    measure, samples = best
    numbered = [name for row, name in enumerate(names) if row not in samples and re.search(r"\d", name)]
    if of_samples(numbered, set(samples.values())).count(False) > len(samples):
        return table  # the measure is a stray column among the patients, as Reference Intensity is
    reasons = np.array(["" if row in samples else "another measure" for row in range(len(table.sample_names))])
    table = table.without("sample", reasons).noting(f"its {measure} columns")
    return replace(table, samples=pd.Index(samples.values()))


def _feature_reasons(table: Table, names: pa.Array) -> np.ndarray:
    reasons = _reasons(names, NOT_FEATURES)
    if len(qualified := np.flatnonzero(compute.match_substring_regex(names, words.QUALIFIER))):
        names = compute.replace_substring_regex(names, words.QUALIFIER, "")
        bare = _reasons(names.take(qualified), NOT_FEATURES)
        reasons[qualified] = np.where(bare == "", reasons[qualified], bare)
    doubtful = np.flatnonzero(called(names, words.CLINICAL_OR_GENE))
    doubtful = np.setdiff1d(doubtful, qualified[reasons[qualified] != ""])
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
    """Blanks beside 1s or allele fractions are 0. A format's kind lapses where the user has changed the values."""
    top = _probe(table, slice(50))
    filled = top[~np.isnan(top)]
    if table.kind in CALLS and not np.isin(filled, CALLS[table.kind]).all():
        return replace(table, kind=None)
    if table.kind or sparse.issparse(table.values) or ((filled <= 0) | (filled > 1)).any():
        return table
    if (filled != 1).any() and filled.size > top.size / 2:
        return table
    blank = np.isnan(table.values)
    filled = table.values[~blank]
    if filled.size and blank.any() and ((filled == 1).all() or _are_allele_fractions(filled, blank)):
        return replace(table, values=(~blank).astype(np.float32), kind="mutation").noting("blanks read as 0")
    return table


def _are_allele_fractions(filled: np.ndarray, blank: np.ndarray) -> bool:
    """Beta values are seldom mostly blank in the samples and features that have any, and many of them are near 1."""
    sporadic = filled.size < 0.4 * (~blank.all(axis=1)).sum() * (~blank.all(axis=0)).sum()
    return bool(sporadic and filled.min() > 0 and filled.max() <= 1 and np.mean(filled > 0.75) < 0.15)
