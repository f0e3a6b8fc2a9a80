"""MaxQuant's proteinGroups.txt."""

from __future__ import annotations

import numpy as np
import pandas as pd

from omicsub.cohort.containers import Table
from omicsub.cohort.measures import best_measure
from omicsub.io.text.records import Fields, Records, find_fields

FLAGS = {"reverse": "a decoy", "contaminant": "a contaminant", "site": "only identified by site"}
SAMPLE = "sample "  # begins the role of a column of intensities


def fields(header: list[str]) -> Fields | None:
    found = find_fields(
        header,
        protein=("proteinids", "majorityproteinids"),
        reverse=["reverse"],
        contaminant=("potentialcontaminant", "contaminant"),
        site=["onlyidentifiedbysite"],
    )
    if "protein" not in found or not (best := best_measure(header)):
        return None
    return found | {SAMPLE + sample: position for position, sample in best[1].items()}


def to_table(records: Records) -> Table:
    """An intensity of 0 means that the protein was not detected, and becomes missing."""
    roles = [role for role in records.cells if role.startswith(SAMPLE)]
    values = np.array([records.numbers(role) for role in roles], np.float32)
    values[values == 0] = np.nan
    proteins = records.text("protein")
    flagged = {reason: records.text(role) == "+" for role, reason in FLAGS.items()}
    flagged["a decoy"] |= proteins.str.startswith("REV__")
    flagged["a contaminant"] |= proteins.str.startswith("CON__")
    samples = pd.Index([role.removeprefix(SAMPLE) for role in roles])
    measure = records.names[roles[0]].replace(samples[0], "").strip(" ._")
    table = Table(values, samples, pd.Index(proteins), source=f"MaxQuant's protein groups, {measure}, 0 as missing")
    return table.without("feature", np.select(list(flagged.values()), list(flagged), ""))
