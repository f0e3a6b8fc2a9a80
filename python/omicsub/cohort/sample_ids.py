"""Which patient a sample ID stands for, and matching the IDs of one table to those of another."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

import numpy as np
import pandas as pd

from omicsub.errors import InputError, listing
from omicsub.spelling import folded, name_text, unescape

# R's make.names() turns the dashes into dots, and some portals use underscores or lower case.
_BARCODE = re.compile(
    r"(TCGA[-._ ][A-Z0-9]{2}[-._ ][A-Z0-9]{4}|TARGET[-._ ]\d\d[-._ ][A-Z0-9]{6})(?:[-._ ](\d\d)(?!\d).*|[-._ ].*)?",
    re.IGNORECASE,
)
_R_ROUND_NUMBER = re.compile(r"[1-9](\.\d{1,4})?e\+(0[5-9]|1[0-5])")  # R writes the ID 100000 as 1e+05
# The sample types of TCGA and TARGET that are a patient's tumour, best first: none given, primary, recurrent,
# after treatment, metastatic. The others are normal tissue, controls, cell lines and xenografts.
TUMOUR_CODES = (0, 1, 3, 9, 5, 8, 2, 4, 40, 41, 42, 6, 7)
FEWEST_LOOKALIKES = 3


def is_unnamed(axis: pd.Index) -> bool:
    return isinstance(axis, pd.RangeIndex) and axis.equals(pd.RangeIndex(len(axis)))


def patient_key(name: object) -> str:
    """The name under which samples meet: a TCGA or TARGET barcode's patient, else the name as typed."""
    return _key(name_text(name))


@lru_cache(2**16)  # one analysis asks for each sample's key a dozen times
def _key(name: str) -> str:
    text = unescape(name.strip())
    if _R_ROUND_NUMBER.fullmatch(text):
        return f"{float(text):.0f}"
    barcode = _BARCODE.fullmatch(text)
    return re.sub("[._ ]", "-", barcode[1]).upper() if barcode else text


def patient_keys(names: Iterable[object]) -> pd.Index:
    return pd.Index([patient_key(name) for name in names], dtype=object)


def is_barcode(name: object) -> bool:
    return bool(_BARCODE.fullmatch(str(name).strip()))


def tissue_codes(names: Iterable[object]) -> np.ndarray:
    """A barcode's sample type; 0 where the name has none."""
    barcodes = (_BARCODE.fullmatch(str(name).strip()) for name in names)
    return np.array([int(barcode[2] or 0) if barcode else 0 for barcode in barcodes], dtype=int)


def tumour_ranks(names: Iterable[object]) -> np.ndarray:
    """Lowest for the sample that best stands for its patient; -1 where the barcode is not a tumour's."""
    return np.asarray(pd.Index(TUMOUR_CODES).get_indexer(tissue_codes(names)))


def is_tumour(names: Iterable[object]) -> np.ndarray:
    """False only where a barcode says so."""
    return tumour_ranks(names) >= 0


def match_ids(ids: pd.Index, reference: pd.Index, what: str, reference_what: str) -> pd.Index:
    """The patient key of each of `ids`, spelt as in `patient_keys(reference)` where that has the patient.

    Names that differ only in punctuation, case or the X of R's make.names() are one patient, where no other name
    competes. A table without names has a RangeIndex. `what` and `reference_what` name the tables in a refusal.
    """
    keys, known = patient_keys(ids), patient_keys(reference)
    if is_unnamed(ids) or is_unnamed(reference):
        _check_positions({what: ids, reference_what: reference})
        return keys
    ours, theirs = keys.difference(known, sort=False), known.difference(keys, sort=False)
    if ours.empty or theirs.empty:
        return keys
    our_spellings, their_spellings = _spellings(keys), _spellings(known)
    respelt = {}
    for key in ours:
        bare = _bare(key)
        if candidates := [name for name in their_spellings.get(bare, []) if name in theirs and _same_signs(key, name)]:
            if len(our_spellings[bare]) > 1 or len(their_spellings[bare]) > 1:
                raise InputError(
                    f"Can't tell who is who between {listing(our_spellings[bare])} in {what} and "
                    f"{listing(their_spellings[bare])} in {reference_what}: spell each patient the same in both."
                )
            respelt[key] = candidates[0]
    keys = pd.Index([respelt.get(key, key) for key in keys], dtype=object)
    _refuse_lookalikes(keys.unique(), known.unique(), what, reference_what)
    return keys


def _check_positions(tables: dict[str, pd.Index]) -> None:
    """Rows without names meet only other row numbers, never IDs that happen to be numbers."""
    (unnamed, rows), (other, ids) = sorted(tables.items(), key=lambda table: not is_unnamed(table[1]))
    if is_unnamed(ids) and len(ids) != len(rows):
        raise InputError(
            f"Patients without names are matched by position, which needs equal numbers, but there are {len(rows)} "
            f"in {unnamed} and {len(ids)} in {other}."
        )
    # A fit on arrays numbers its patients from 0, in order, and may have left some out.
    positions = patient_keys(rows).get_indexer(patient_keys(ids))
    could_be_positions = len(ids) == len(rows) or ids.dtype.kind == "i"
    if len(ids) and (not could_be_positions or positions[0] != 0 or (np.diff(positions) <= 0).any()):
        raise InputError(
            f"The patients of {unnamed} have no names, so they can't be matched to those of {other} "
            f"({listing(ids[:3])}): they must be named by patient too."
        )


def _bare(key: str) -> str:
    """Between two digits a mark stays, as 1-11 is not 11-1."""
    text = re.sub(r"^x(?=[\W\d_])", "", folded(key))
    return re.sub(r"(?<!\d)-|-(?!\d)", "", re.sub(r"[\W_]+", "-", text))


def _same_signs(first: str, second: str) -> bool:
    """A7+ is not A7-, though R writes either as A7 and a dot."""
    ours, theirs = (re.findall(r"\+|-(?![^\W_])(?! \w)", name) for name in (first, second))
    return ours == theirs or (not ours and "." in first) or (not theirs and "." in second)


def _spellings(keys: pd.Index) -> dict[str, list[str]]:
    spellings = defaultdict(list)
    for key in keys.unique():
        spellings[_bare(key)].append(key)
    return spellings


def _outline(key: str) -> tuple[set[str], set[str]]:
    """What two spellings of a name may have in common, and the name's parts without a prefix or suffix."""
    parts = [part.lstrip("0") or "0" for part in re.findall(r"\d+|[^\W\d_]+", re.sub(r"^x(?=\d)", "", folded(key)))]
    wholes = {" ".join(parts), "=" + re.sub(r"\W", "", _bare(key))}
    if (numbers := [part for part in parts if part.isdecimal()]) and not is_barcode(key):
        wholes.add("#" + " ".join([parts[0][0], *numbers]))  # P1 and Patient_01, or P1_RNA and P1_DNA
    return wholes, {" ".join(piece) for cut in range(1, len(parts)) for piece in (parts[:cut], parts[cut:])}


def _refuse_lookalikes(keys: pd.Index, known: pd.Index, what: str, reference_what: str) -> None:
    ours, theirs = keys.difference(known, sort=False), known.difference(keys, sort=False)
    outlines = {key: _outline(key) for key in theirs}
    wholes = {form: key for key, (forms, _) in outlines.items() for form in forms}
    anyhow = {piece: key for key, (_, pieces) in outlines.items() for piece in pieces} | wholes
    pairs = {}
    for key in ours:
        forms, pieces = _outline(key)
        if alike := [anyhow[form] for form in forms if form in anyhow] + [wholes[p] for p in pieces if p in wholes]:
            pairs[min(alike)] = key
    if len(pairs) >= max(FEWEST_LOOKALIKES, min(len(ours), len(theirs)) / 2):
        shared = len(keys) - len(ours)
        raise InputError(
            f"There are {f'only {shared}' if shared else 'no'} patients in common between {what} and {reference_what}, "
            f"but {len(pairs)} more have names that look alike: {listing(list(pairs.values())[:3])} in {what}, and "
            f"{listing(list(pairs)[:3])} in {reference_what}. Spell each patient the same in both; if these are "
            "different people, give them names that differ more."
        )
