"""GISTIC's all_lesions file: a call for each peak, then the same peaks again as copy changes."""

from __future__ import annotations

import numpy as np
import pandas as pd

from omicsub.cohort.containers import Table
from omicsub.cohort.vocabulary import called
from omicsub.io.text.records import Fields, Records, find_fields

NOT_SAMPLES = "|unique_name|descriptor|.*_limits|(residual)?_q_values.*|broad_or_focal|amplitude_threshold|unnamed.*"


def fields(header: list[str]) -> Fields | None:
    found = find_fields(header, peak=["uniquename"], band=["descriptor"], threshold=["amplitudethreshold"])
    if len(found) < 3:
        return None
    return found | {str(at): int(at) for at in np.flatnonzero(~called(header, NOT_SAMPLES))}


def to_table(records: Records) -> Table:
    """The file counts deletions up from 0 too; here they are negative, as in GISTIC's calls by gene."""
    roles = [role for role in records.cells if role.isdecimal()]
    peaks = records.plain("peak")
    values = np.array([records.numbers(role) for role in roles], np.float32)
    values = np.where(peaks.str.startswith("deletion"), 0 - values, values)
    names = records.text("peak").str.split().str.join(" ") + " (" + records.text("band") + ")"
    samples = pd.Index([records.names[role] for role in roles])
    table = Table(values, samples, pd.Index(names), source="GISTIC's peaks", kind="gistic")
    return table.without("feature", np.where(peaks.str.endswith("cnvalues"), "the peak's call was kept", ""))
