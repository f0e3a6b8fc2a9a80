"""Telling from their names whether an axis holds patients or features."""

from __future__ import annotations

import re
from itertools import combinations

import pandas as pd

from omicsub.cohort.containers import Table
from omicsub.cohort.sample_ids import patient_keys
from omicsub.errors import InputError, listing, warn

TRANSPOSE_HINT = "Python takes patients in rows and R in columns; for a file, set `patients_in`"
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


def is_feature_name(name: str) -> bool:
    return bool(_FEATURE.fullmatch(name) or _SYMBOL.fullmatch(name))


def patient_likeness(names: pd.Index) -> int:
    """1 where the names are surely patients', -1 where surely features', else 0."""
    probe = [str(name).strip() for name in names[:: max(1, len(names) // 1000)].tolist()]
    voters = probe[:: max(1, len(probe) // 200)]
    if sum(bool(_SAMPLE.fullmatch(name)) for name in voters) > len(voters) / 2:
        return 1
    if sum(bool(_FEATURE.fullmatch(name)) for name in voters) > len(voters) / 2:
        return -1
    # Patients named BRCA1, BRCA2, ... are one family; a list of genes has several.
    families = {symbol[1] or symbol[0] for name in probe if (symbol := _SYMBOL.fullmatch(name))}
    return -1 if len(families) >= 3 else 0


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


def check_orientation(tables: dict[str, Table], linked: bool) -> None:
    axes = {n: (t.samples, t.features) for n, t in tables.items() if t.samples is not None and t.features is not None}
    verdicts = {name: patients_in_rows(*pair) for name, pair in axes.items()}
    for name, verdict in verdicts.items():
        if verdict is False:
            raise InputError(
                f"Omic {name!r} looks transposed, as its patients are called {listing(axes[name][0][:3])} and its "
                f"features {listing(axes[name][1][:3])}: {TRANSPOSE_HINT}."
            )
    doubtful = [name for name, verdict in verdicts.items() if verdict is None]
    for first, second in combinations(axes, 2):
        if first not in doubtful and second not in doubtful:
            continue
        (rows, columns), (other_rows, other_columns) = axes[first], axes[second]
        patients_match = shared_share(rows, other_rows)
        if patients_match < 0.5 and max(shared_share(rows, other_columns), shared_share(columns, other_rows)) > 0.5:
            raise InputError(
                f"One of the omics {first!r} and {second!r} is transposed, as the patients of one are the features "
                f"of the other: {TRANSPOSE_HINT}."
            )
        # Both axes match where omics share gene names. Then only the shape is left to go by.
        tall = len(rows) > len(columns) and len(other_rows) > len(other_columns)
        if (
            linked
            and tall
            and patients_match
            and not any(verdicts.values())
            and shared_share(columns, other_columns) > 0.5
        ):
            warn(
                f"Omics {first!r} and {second!r} share the names on both axes and have more patients "
                f"({listing(rows[:2])}, ...) than features, so check that they are not transposed: {TRANSPOSE_HINT}."
            )
            return
