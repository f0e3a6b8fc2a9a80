"""Long tables: one row for each sample and feature, as cBioPortal's long copy-number format has."""

from __future__ import annotations

import numpy as np
import pandas as pd

from omicsub.cohort.containers import Table
from omicsub.cohort.screening import CALLS
from omicsub.cohort.vocabulary import ANNOTATION, called
from omicsub.errors import InputError, listing
from omicsub.io.text.records import GENE_COLUMNS, SAMPLE_COLUMNS, Fields, Records, find_fields
from omicsub.limits import check_memory

FEATURE_COLUMNS = (*GENE_COLUMNS, "feature", "featureid", "variable", "probe", "probeid", "mirna", "mirnaid", "protein")
MOST_COLUMNS = 50  # in a wider table, "protein" is one feature among others


def fields(header: list[str]) -> Fields | None:
    found = find_fields(header, sample=SAMPLE_COLUMNS, feature=FEATURE_COLUMNS)
    if len(found) < 2 or not 2 < len(header) <= MOST_COLUMNS:
        return None
    found |= find_fields(header, value=["value", "alteration"], entrez=["entrezgeneid"])
    if "value" not in found:
        others = [at for at in np.flatnonzero(~called(header, f"|{ANNOTATION}")) if at not in found.values()]
        if len(others) != 1:
            raise InputError(
                f"it has a row for each sample and feature, but which of {listing(header, 10)} holds the values? "
                "Call that column 'value'."
            )
        found["value"] = int(others[0])
    return found


def to_table(records: Records) -> Table:
    """A pair without a row is missing, unless the table lists only alterations: then it is 0."""
    names = records.text("feature")
    rows, samples = pd.factorize(records.filled("sample"))
    columns, features = pd.factorize(names.where(names != "", records.text("entrez")))
    cells = pd.DataFrame({"row": rows, "column": columns, "value": records.numbers("value")}).dropna().drop_duplicates()
    if len(conflicts := cells[cells.duplicated(["row", "column"])]):
        raise InputError(
            f"it has several values for {features[conflicts['column'].iloc[0]]!r} in sample "
            f"{samples[conflicts['row'].iloc[0]]!r}: keep one row for each."
        )
    only_alterations = cells["value"].isin(CALLS["gistic"]).all() and cells["value"].all()
    check_memory("The table", 4 * len(samples) * len(features))
    values = np.full((len(samples), len(features)), 0 if only_alterations else np.nan, np.float32)
    values[rows, columns] = np.nan
    values[cells["row"], cells["column"]] = cells["value"]
    note = f"a long table of {records.names['value']}" + (", 0 where it has no row" if only_alterations else "")
    return Table(values, samples, features, source=note)
