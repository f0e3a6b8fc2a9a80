"""SEG files: copy-number segments, averaged in bins that lie at the same places for every cohort."""

from __future__ import annotations

import numpy as np
import pandas as pd

from omicsub.cohort.containers import Table
from omicsub.errors import InputError, listing
from omicsub.io.text.records import SAMPLE_COLUMNS, Fields, Records, find_fields
from omicsub.limits import check_memory

BIN_BASES = 1_000_000
BINS_PER_CHROMOSOME = 250  # the longest, chromosome 1, has 249 Mb
AUTOSOMES = pd.Index([str(number) for number in range(1, 23)])  # X and Y would sort patients by sex
LEAST_COPIES = 0.25  # so that a homozygous deletion has a logarithm


def fields(header: list[str]) -> Fields | None:
    found = find_fields(
        header,
        sample=(*SAMPLE_COLUMNS, "id", "gdcaliquot", "gdcaliquotid"),
        chromosome=("chrom", "chromosome", "chr", "seqnames"),
        start=("locstart", "start", "startposition", "startpos", "startbp", "chromstart"),
        end=("locend", "end", "endposition", "endpos", "endbp", "chromend", "stop"),
        ratio=("segmean", "segmentmean", "segcn", "log2", "log2ratio", "logr", "mean", "value"),
        copies=("copynumber", "totalcn", "modaltotalcn", "tcn", "cn"),
    )
    is_segments = {"sample", "chromosome", "start", "end"} <= set(found) and {"ratio", "copies"} & set(found)
    return found if is_segments else None


def to_table(records: Records) -> Table:
    """Each bin has the mean log2 ratio of its segments, weighted by their overlap; it is missing where it has none."""
    rows, samples = pd.factorize(records.filled("sample"))
    names = records.filled("chromosome").str.replace(r"^(chr)?0*", "", case=False, regex=True)
    role = "ratio" if "ratio" in records.cells else "copies"
    ratio, measure = records.numbers(role), records.names[role]
    start, end = np.maximum(records.numbers("start") - 1, 0), records.numbers("end")
    chromosome = AUTOSOMES.get_indexer(names)
    used = (chromosome >= 0) & ~np.isnan(ratio)
    if not used.any():
        raise InputError(f"it has no segment on chromosomes 1 to 22, only on {listing(names.unique())}.")
    if (wrong := used & ~((start < end) & (end <= BINS_PER_CHROMOSOME * BIN_BASES))).any():
        raise InputError(f"the start and end of row {wrong.argmax() + 1} below the header are not a human segment's.")
    if neutral := 2 if role == "copies" else _neutral_value(ratio[used], (end - start)[used]):
        ratio = np.log2(np.maximum(ratio / neutral, LEAST_COPIES / 2))
        measure = f"log2({measure} / 2)" if neutral == 2 else f"log2({measure})"
    offset = chromosome * BINS_PER_CHROMOSOME * BIN_BASES
    segments = pd.DataFrame({"start": start + offset, "end": end + offset, "ratio": ratio})[used]
    check_memory("The table of bins", 8 * len(samples) * len(AUTOSOMES) * BINS_PER_CHROMOSOME)
    values = np.full((len(samples), len(AUTOSOMES) * BINS_PER_CHROMOSOME), np.nan, np.float32)
    for row, own in segments.groupby(rows[used]):
        values[row] = _binned(own, values.shape[1])
    covered = np.flatnonzero(~np.isnan(values).all(axis=0))
    bins = [
        f"chr{AUTOSOMES[number]}:{place * BIN_BASES + 1}-{(place + 1) * BIN_BASES}"
        for number, place in zip(*np.divmod(covered, BINS_PER_CHROMOSOME), strict=True)
    ]
    left_out = [("feature", f"chromosome {name}", "not an autosome") for name in names[chromosome < 0].unique()]
    source = f"segments, {measure} in bins of 1 Mb"
    kept = pd.DataFrame({"sample": samples[rows], "bases": end - start, "ratio": ratio})[used]
    return Table(values[:, covered], samples, pd.Index(bins), left_out, source=source, kind="continuous", records=kept)


def _neutral_value(values: np.ndarray, bases: np.ndarray) -> int:
    """Over a genome, log ratios lie around 0, plain ratios around 1, and copies around 2 or more."""
    mean = np.average(values, weights=bases)
    return 0 if values.min() < 0 or mean < 0.8 else 1 if mean < 1.5 else 2


def _binned(segments: pd.DataFrame, n_bins: int) -> np.ndarray:
    start, end, ratio = segments.to_numpy().T
    first = (start // BIN_BASES).astype(int)
    spans = np.ceil(end / BIN_BASES).astype(int) - first
    segment = np.repeat(np.arange(len(start)), spans)
    bins = first[segment] + np.arange(len(segment)) - (np.cumsum(spans) - spans)[segment]
    overlap = np.minimum(end[segment], (bins + 1) * BIN_BASES) - np.maximum(start[segment], bins * BIN_BASES)
    with np.errstate(invalid="ignore"):
        return np.asarray(np.bincount(bins, overlap * ratio[segment], n_bins) / np.bincount(bins, overlap, n_bins))
