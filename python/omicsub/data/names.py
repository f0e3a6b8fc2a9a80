"""What names tell: which patient a sample belongs to, and whether an axis holds patients or features."""

from __future__ import annotations

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd

from omicsub.errors import InputError, listing

# R's make.names() turns the dashes into dots, and some portals use underscores or lower case.
_BARCODE = re.compile(r"TCGA[-._ ]([A-Z0-9]{2})[-._ ]([A-Z0-9]{4})(?:[-._ ](\d\d)(?!\d).*|[-._ ].*)?", re.IGNORECASE)
_SAMPLE = re.compile(
    r"TCGA[-._ ]\w\w[-._ ]\w{4}.*|(TARGET|GTEX|MB|C3[LN]|ACH)[-._]\w+.*|(GSM|[SED]RR|DO)\d{4,}.*"
    r"|(sample|patient|subject|donor|case|tumou?r|pt)[-._ ]?\d+.*",
    re.IGNORECASE,
)
_FEATURE = re.compile(
    r"ENS[GTP]\d{6,}.*|cg\d{8}|hsa[-._](mir|let).*|MIMAT\d+|rs\d{3,}|ILMN_\d+|\d+(_[a-z])?_at|chr\w+[:_].*|.+::.+"
    r"|[A-Z][\w-]*\|\d+|(gene|feature|probe|cpg|mirna|mir|protein|metabolite)[-._ ]?\d+",
    re.IGNORECASE,
)
# Families and cancer genes of which nearly any panel of symbols has a few, and no list of patients has.
_SYMBOL = re.compile(
    r"(ZNF|SLC|TMEM|CCDC|CDKN|CDK|CCN[ABDE]|MAPK|PIK3[CR]|KRT|COL|CYP|ABC[ABCG]|ADAM|FOX[A-Z]|HOX[A-D]|RP[LS]|EIF"
    r"|CASP|BCL|ERBB|FGFR|AKT|SMAD|NOTCH|BRCA|IDH|ARID|KMT|DNMT|LINC)(\d[\w-]*|[A-Z])"
    r"|C\d+orf\d+|TP53|EGFR|[KNH]RAS|PTEN|MYC|BRAF|ESR1|RB1|ATM|APC|NF1|GAPDH|ACTB|A1BG|A2M|CDH1|GATA3|FLT3|NPM1"
)
_SHORT_SAMPLE = re.compile(r"[ps][-._]?\d{1,5}", re.IGNORECASE)
_SHORT_FEATURE = re.compile(r"[fg][-._]?\d[\d_]*", re.IGNORECASE)
_FORMULA = re.compile(r"'*[-=+@\t\r]")
FIRST_NORMAL_CODE = 10


def escape(cell: object) -> object:
    """Keep a spreadsheet from running text as a formula."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def unescape(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def plain_name(name: object) -> str:
    """A column's name without what varies between sources: case, spaces and punctuation."""
    return re.sub(r"[^a-z0-9]", "", str(name).lower())


def find_column(table: pd.DataFrame, wanted: Iterable[str]) -> str | None:
    """The table's own name for the first of the plain names that it has."""
    own = {plain_name(column): column for column in reversed(table.columns)}
    return next((own[name] for name in wanted if name in own), None)


def require_columns(clinical: pd.DataFrame | None, names: Iterable[str | None]) -> None:
    wanted = [name for name in names if name is not None]
    if wanted and clinical is None:
        raise InputError(f"The column {listing(wanted)} was named, but no clinical table was given.")
    if clinical is not None and (unknown := [name for name in wanted if name not in clinical.columns]):
        raise InputError(f"The clinical table has no column {listing(unknown)}, only {listing(clinical.columns, 12)}.")


def is_summary(name: str) -> bool:
    """A spreadsheet's row or column of totals."""
    return plain_name(name) in ("total", "totals", "grandtotal", "sum", "mean", "average")


def is_unnamed(axis: pd.Index) -> bool:
    return isinstance(axis, pd.RangeIndex) and axis.equals(pd.RangeIndex(len(axis)))


def patient_key(name: object) -> str:
    """The name under which samples meet: a TCGA barcode's patient, else the name as typed."""
    if isinstance(name, float) and name.is_integer():
        name = int(name)  # numbered patients, as R and spreadsheets hold them
    text = unescape(str(name).strip())
    barcode = _BARCODE.fullmatch(text)
    return f"TCGA-{barcode[1]}-{barcode[2]}".upper() if barcode else text


def patient_keys(names: Iterable[object]) -> pd.Index:
    return pd.Index([patient_key(name) for name in names], dtype=object)


def tissue_codes(names: Iterable[object]) -> np.ndarray:
    """TCGA's sample type: 1 to 9 are tumours, primary first; 0 where the name has none."""
    barcodes = (_BARCODE.fullmatch(str(name).strip()) for name in names)
    return np.array([int(barcode[3] or 0) if barcode else 0 for barcode in barcodes], dtype=int)


def patient_likeness(names: pd.Index) -> int:
    """1 where the names are surely patients', -1 where surely features', else 0."""
    probe = [str(name).strip() for name in names[:: max(1, len(names) // 1000)]]
    if sum(bool(_SAMPLE.fullmatch(name)) for name in probe) > len(probe) / 2:
        return 1
    # Patients named BRCA1, BRCA2, ... are one family; a list of genes has several.
    families = {symbol[1] or symbol[0] for name in probe if (symbol := _SYMBOL.fullmatch(name))}
    if len(families) >= 3 or sum(bool(_FEATURE.fullmatch(name)) for name in probe) > len(probe) / 2:
        return -1
    return 0


def patients_in_rows(rows: pd.Index, columns: pd.Index) -> bool | None:
    """Settle a table's orientation from its names; None where they don't tell."""
    if verdict := patient_likeness(rows) - patient_likeness(columns):
        return verdict > 0
    # Short names such as P1 or G1 could be anything alone, but settle it when both axes have them.
    rows, columns = rows[:100].astype(str), columns[:100].astype(str)
    for in_rows, patients, features in ((True, rows, columns), (False, columns, rows)):
        if all(map(_SHORT_SAMPLE.fullmatch, patients)) and all(map(_SHORT_FEATURE.fullmatch, features)):
            return in_rows
    return None


def shared_share(first: pd.Index, second: pd.Index) -> float:
    """The share of the shorter axis that the other has too; an estimate where one is very long."""
    short, long = sorted((first, second), key=len)
    if len(long) > 50_000:
        return float(long.isin(probe := short[:: 1 + len(short) // 2000]).sum() / max(len(probe), 1))
    return float(patient_keys(short).isin(patient_keys(long)).mean()) if len(short) else 0.0
