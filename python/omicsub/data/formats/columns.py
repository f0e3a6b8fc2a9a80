"""Which of a matrix's columns hold values, which names the rows, and which only annotate them."""

from __future__ import annotations

import re
from dataclasses import dataclass

from omicsub.data.formats.layout import GCT_VERSIONS
from omicsub.data.formats.numbers import MISSING_NUMBER, parse_number
from omicsub.data.headers import plain_name
from omicsub.errors import InputError, listing, warn

_ANNOTATION = re.compile(
    r"entrez(gene)?(id)?|hugosymbol|(gene|locus|probe|transcript|ensembl(gene)?)(id|name|symbol|type|biotype|length)s?"
    r"|symbol|name|description|cytoband|chr|chrom|chromosome|start|end|stop|strand|length|position|pos|gweight"
    r"|genomiccoordinate|compositeelementref"
)
_FEATURE_CORNER = re.compile(
    rf"{_ANNOTATION.pattern}|features?(id|name)?|genes?|probes?|idref|mirna(id)?|hybridizationref"
)
_PATIENT_CORNER = re.compile(r"(patient|subject|donor|case|sample)s?(id|name|barcode)?|barcode")
# What Firehose gives for each sample, best first.
_MEASURES = ("normalizedcount", "readspermillionmirnamapped", "betavalue", "rpkm", "rawcount", "rawcounts", "readcount")


@dataclass
class Columns:
    label: int
    values: list[int]
    annotations: list[int]
    rows_to_skip: int = 0  # below the header
    promised_rows: int | None = None
    patients_in_rows: bool | None = None  # as far as the layout itself tells


def _is_corner(name: str) -> bool:
    plain = plain_name(name)
    return plain == "id" or bool(_FEATURE_CORNER.fullmatch(plain) or _PATIENT_CORNER.fullmatch(plain))


def choose_columns(header: list[str], rows: list[list[str]], preamble: list[list[str]], decimal: str) -> Columns:
    if preamble and preamble[0][0] in GCT_VERSIONS:
        return _gct_columns(header, preamble)
    rows = [row for row in rows[:200] if not row[0].startswith("#")]

    def is_text(position: int, among: list[list[str]]) -> bool:
        cells = [row[position] for row in among if row[position].lower() not in MISSING_NUMBER]
        return bool(cells) and all(parse_number(cell, decimal) is None for cell in cells)

    def is_filled(position: int) -> bool:
        return bool(header[position]) or any(row[position] for row in rows)

    label = next(position for position in range(len(header)) if is_filled(position))
    # Numbers in the first column are not the names if they count the rows, or are values, and a later column has text.
    firsts = [row[label] for row in rows]
    counts_rows = firsts in ([str(start + n) for n in range(len(rows))] for start in (0, 1))
    are_values = bool(header[label]) and not _is_corner(header[label])
    if rows and all(parse_number(cell, decimal) is not None for cell in firsts) and (counts_rows or are_values):
        texts = [position for position in range(label + 1, len(header)) if is_text(position, rows)]
        if texts and not _is_corner(header[label]):
            skipped, label = label if not header[label] else None, min(texts, key=lambda p: not _is_corner(header[p]))
            header = [name if position != skipped else "position" for position, name in enumerate(header)]
        elif are_values and sum(not cell.isdecimal() for cell in firsts) > len(firsts) / 2:
            raise InputError(f"no column names its rows: the first, {header[label]!r}, holds values.")
    others = [position for position in range(len(header)) if position != label and is_filled(position)]
    if len(rows) > 1 and others and all(is_text(position, rows[:1]) for position in others):
        return _two_line_columns(label, others, rows[0], [p for p in others if not is_text(p, rows[1:])])

    corner = plain_name(header[label])
    known = {position for position in others if _ANNOTATION.fullmatch(plain_name(header[position]))}
    annotations = known | {position for position in others if is_text(position, rows)}
    if strays := [header[p] for p in sorted(annotations - known) if p > min(set(others) - annotations, default=p)]:
        warn(f"Column {listing(strays)} holds text and no numbers, and was left out.")
    if unnamed := [position for position in others if not header[position] and position not in annotations]:
        raise InputError(f"column {unnamed[0] + 1} has values but no name.")
    in_rows = False if _FEATURE_CORNER.fullmatch(corner) and corner != "name" else None
    if _PATIENT_CORNER.fullmatch(corner):
        in_rows = True
    if not (values := [position for position in others if position not in annotations]):
        raise InputError("it has no column of numbers.")
    return Columns(label, values, sorted(annotations), patients_in_rows=in_rows)


def _gct_columns(header: list[str], preamble: list[list[str]]) -> Columns:
    sizes = [int(cell) for row in preamble[1:2] for cell in row if cell]
    features, samples, row_notes, column_notes = sizes if len(sizes) == 4 else (*sizes, 1, 0)
    if len(header) != 1 + row_notes + samples:
        raise InputError(f"its second line promises {samples} samples, but it has {len(header) - 1 - row_notes}.")
    values = list(range(1 + row_notes, len(header)))
    return Columns(0, values, list(range(1, 1 + row_notes)), column_notes, features, patients_in_rows=False)


def _two_line_columns(label: int, others: list[int], second: list[str], numeric: list[int]) -> Columns:
    """Firehose's second header line names one or more measures for each sample."""
    measures = {position: plain_name(second[position]) for position in others}
    offered = {measures[position] for position in numeric}
    known = [measure for measure in _MEASURES if measure in offered]
    if not offered:
        raise InputError("it has no column of numbers.")
    if not known and len(offered) > 1:
        raise InputError(f"its row {second[label]!r} holds text where numbers belong, such as {second[others[0]]!r}.")
    chosen = known[0] if known else offered.pop()
    return Columns(label, [position for position in others if measures[position] == chosen], [], rows_to_skip=1)
