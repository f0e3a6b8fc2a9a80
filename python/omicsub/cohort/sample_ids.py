"""Which patient a sample's name stands for, and names that a spreadsheet would take for formulas."""

from __future__ import annotations

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd

from omicsub.spelling import unescape

# R's make.names() turns the dashes into dots, and some portals use underscores or lower case.
_BARCODE = re.compile(r"TCGA[-._ ]([A-Z0-9]{2})[-._ ]([A-Z0-9]{4})(?:[-._ ](\d\d)(?!\d).*|[-._ ].*)?", re.IGNORECASE)
FIRST_NORMAL_CODE = 10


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
