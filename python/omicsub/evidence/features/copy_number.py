"""Gains and losses along the genome."""

from __future__ import annotations

import re
from dataclasses import dataclass
from numbers import Real

import numpy as np
import pandas as pd
from scipy import sparse

from omicsub.aliases import OmicLike, Subtypes
from omicsub.cohort.containers import dense
from omicsub.cohort.omic import Omic
from omicsub.datasets.genes import gene_symbols, gene_table
from omicsub.docstrings import documented
from omicsub.errors import InputError, listing
from omicsub.evidence.adjustment import benjamini_hochberg, significant
from omicsub.evidence.features.alterations import DESCRIPTIONS, labelled_omic
from omicsub.evidence.features.markers import fisher_p_values, membership
from omicsub.evidence.features.measurements import Measured
from omicsub.evidence.subjects import Subjects
from omicsub.preprocessing.kinds import detect_encoding

THRESHOLD = 0.2
COPY_NUMBER = re.compile(r"cnv|(?<![a-z])s?cna?(?![a-z])|copy|gistic|seg", re.IGNORECASE)  # in an omic's name
BIN = r"(?i)^(?:chr(?P<named>\d+)[:_.-]|(?P<bare>\d+):)(?P<start>\d+)(?P<mega>Mb)?"
CYTOBAND = r"^(?:chr|X)?(?P<chromosome>\d+)(?P<arm>[pq])(?P<band>\d\d(?:\.\d+)?)?(?!\w)"


@dataclass(frozen=True)
class CopyNumberCalls:
    calls: Measured  # -1, 0 or 1, for the features that lie on an autosome
    places: pd.DataFrame  # each one's chromosome, region, and order within the chromosome
    unit: str  # "bins", "cytobands" or "genes"


def _bins(features: pd.Series) -> pd.DataFrame:
    parts = features.str.extract(BIN)
    order = parts["start"].astype(float) * np.where(parts["mega"].notna(), 1e6, 1)
    chromosome = parts["named"].astype(float).fillna(parts["bare"].astype(float))
    return pd.DataFrame({"chromosome": chromosome, "region": features, "order": order})


def _cytobands(bands: pd.Series) -> pd.DataFrame:
    """Bands are numbered outwards from the centromere. Of a range of bands, the first is taken."""
    parts = bands.str.extract(CYTOBAND)
    order = (parts["band"].astype(float).fillna(0) + 1) * np.where(parts["arm"] == "p", -1, 1)
    region = parts["chromosome"].str.cat([parts["arm"], parts["band"]], na_rep="")
    return pd.DataFrame({"chromosome": parts["chromosome"].astype(float), "region": region, "order": order})


def _places(omic: Omic) -> tuple[pd.DataFrame, str]:
    features = pd.Series(omic.features, dtype=object)
    genes = gene_table()["cytoband"].reindex(gene_symbols(features)).fillna("").reset_index(drop=True)
    readings = {"bins": _bins(features), "cytobands": _cytobands(features), "genes": _cytobands(genes)}
    placed = {unit: places[places["chromosome"].between(1, 22)] for unit, places in readings.items()}
    unit = max(placed, key=lambda name: len(placed[name]))
    if not omic.named_features or len(placed[unit]) < len(features) / 2:
        raise InputError(
            f"Can't place the features of {omic.name!r} ({listing(features, 3)}) on chromosomes 1 to 22: name them as "
            "bins (chr1:1-1000000), cytobands or human genes."
        )
    return placed[unit].astype({"chromosome": int}), unit


def require_threshold(threshold: object) -> float:
    if isinstance(threshold, bool) or not isinstance(threshold, Real) or not float(threshold) > 0:
        raise InputError(f"`threshold` must be a log2 ratio above 0, not {threshold!r}.")
    return float(threshold)


def copy_number_calls(omic: Omic, threshold: float = THRESHOLD) -> CopyNumberCalls:
    places, unit = _places(omic)
    encoding = detect_encoding(omic, omic.kind)
    values = dense(omic.values[:, places.index.to_numpy()]) - np.float32(encoding.diploid)
    unsigned = encoding.kind == "mutation" and np.nanmax(values) > 0
    if unsigned or (np.nanmin(values) >= 0 and np.nanmedian(values) > 0.5):
        raise InputError(
            f"Can't tell gains from losses in {omic.name!r}: give log2 ratios, calls from -2 to 2, or whole copies."
        )
    calls = np.sign(values) * (np.abs(values) > np.float32(0.5 if encoding.kind == "gistic" else threshold))
    measured = Measured(omic.name, "gistic", calls, omic.patients, omic.features[places.index])
    return CopyNumberCalls(measured, places.reset_index(drop=True), unit)


def frequency_table(copy_number: CopyNumberCalls, subjects: Subjects) -> pd.DataFrame:
    calls, places = dense(copy_number.calls.values), copy_number.places
    regions = places.drop_duplicates("region").sort_values(["chromosome", "order", "region"], ignore_index=True)
    cells = np.arange(len(places)), pd.Index(regions["region"]).get_indexer(places["region"])
    within = sparse.csc_array((np.ones(len(places), np.float32), cells))
    along = {"chromosome": regions["chromosome"], "region": regions["region"], "position": regions.index + 1}
    measured, members = ~np.isnan(calls) @ within, membership(copy_number.calls, subjects)
    n, tables = (measured > 0).T @ members, []
    everyone = np.broadcast_to(n.sum(axis=1, keepdims=True), n.shape)
    for direction, sign in (("gain", 1), ("loss", -1)):
        hits = (2 * ((calls == sign) @ within) > measured).T @ members
        all_hits = np.broadcast_to(hits.sum(axis=1, keepdims=True), n.shape)
        with np.errstate(invalid="ignore"):
            numbers = {"n": n.astype(int), "frequency": hits / n, "frequency_rest": (all_hits - hits) / (everyone - n)}
        testable = (all_hits > 0) & (n > 0) & (n < everyone)
        numbers["p_value"] = np.where(testable, fisher_p_values(hits, n, all_hits, everyone), np.nan)
        for column, subtype in enumerate(subjects.subtypes):
            own = {name: values[:, column] for name, values in numbers.items()}
            tables.append(pd.DataFrame({"subtype": subtype, "direction": direction, **along, **own}))
    table = pd.concat(tables, ignore_index=True)
    return table.assign(p_adjusted=benjamini_hochberg(table["p_value"]))


def commoner_events(frequencies: pd.DataFrame) -> pd.DataFrame:
    """The gains and losses that a subtype has significantly more often, strongest first, one for each chromosome."""
    events = significant(frequencies[frequencies["frequency"] > frequencies["frequency_rest"]])
    return events.sort_values("p_value", kind="stable").drop_duplicates(["subtype", "direction", "chromosome"])


@documented(**DESCRIPTIONS)
def copy_number_table(subtypes: Subtypes, segments: OmicLike, *, threshold: float = THRESHOLD) -> pd.DataFrame:
    """How often each subtype has gained or lost each region of the genome.

    Segments are averaged in bins of 1 Mb. Genes are placed by cytoband, and a band is gained or lost in a patient if
    more than half of its measured genes are.

    Parameters
    ----------
    {subtypes}
    {segments}
    {threshold}

    Returns
    -------
    DataFrame
        One row per `subtype`, `direction` ("gain" or "loss") and `region`, with its `chromosome` and its `position`
        (1, 2, ... along the genome): the `n` patients measured, the `frequency`, `frequency_rest` in the other
        patients, Fisher's `p_value`, and `p_adjusted`, the false discovery rate over the table.

    Examples
    --------
    >>> import omicsub, pandas as pd
    >>> calls = pd.DataFrame({"MYC": [1, 2, 0, 0], "CDKN2A": [0, 0, -1, 0]}, ["p1", "p2", "p3", "p4"])
    >>> table = omicsub.copy_number_table(pd.Series([1, 1, 2, 2], calls.index), calls)
    >>> table.query("frequency > 0")[["subtype", "direction", "region", "frequency"]].to_numpy().tolist()
    [[1, 'gain', '8q24.21', 1.0], [2, 'loss', '9p21.3', 0.5]]
    """
    subjects, threshold = Subjects.of(subtypes), require_threshold(threshold)
    calls = copy_number_calls(labelled_omic("segments", segments, subjects), threshold)
    return subjects.report(frequency_table(calls, subjects))
