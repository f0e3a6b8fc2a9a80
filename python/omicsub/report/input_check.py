"""What would be read, dropped and assumed, without a fit."""

from __future__ import annotations

from dataclasses import dataclass
from textwrap import fill
from typing import Any

import pandas as pd

from omicsub.aliases import Clinical, Covariates, Kinds, Omics, PerPatient
from omicsub.clinical.survival import find_survival, list_endpoints
from omicsub.cohort.alignment import Cohort
from omicsub.cohort.sample_ids import match_ids
from omicsub.docstrings import documented
from omicsub.errors import InputError, listing
from omicsub.integration.prepare import PreparedCohort, prepare
from omicsub.io.inputs import as_clinical
from omicsub.progress import reporting
from omicsub.record.fit import preprocessing_table

SURVIVAL_COLUMNS = ["endpoint", "time_column", "event_column", "time_unit", "n", "events", "used", "note"]


@dataclass(repr=False)
class InputCheck:
    """The tables of `check_inputs`. Printing it shows them all."""

    omics: pd.DataFrame
    overlap: pd.DataFrame
    dropped: pd.DataFrame
    survival: pd.DataFrame

    def __repr__(self) -> str:
        lines = ["Omics"]
        for omic in self.omics.to_dict("records"):
            shape = f"{omic['patients']:,} patients, {omic['features_used']:,} of {omic['features']:,} features"
            lines += [f"  {omic['omic']}: {omic['kind']}; {shape}", *map(_wrapped, (omic["source"], omic["steps"]))]
        lines += ["", "Patients", *(f"  {row.patients:>6,}  {row.have}" for row in self.overlap.itertuples())]
        counts = count_dropped(self.dropped).to_dict("records")
        lines += ["", "Dropped"] if counts else ["", "Nothing is dropped."]
        for row in counts:
            what = f"{row['omic'] or 'cohort'}: {row['count']:,} {row['axis']}{'s' * (row['count'] > 1)}"
            lines.append(_wrapped(f"{what}, {row['reason']} ({row['examples']})", 2))
        lines += ["", "Survival"] if len(self.survival) else ["", "No clinical table was given."]
        return "\n".join([*lines, *(_wrapped(_endpoint(row), 2) for _, row in self.survival.iterrows())])


def _wrapped(text: str, indent: int = 4) -> str:
    return fill(text, 100, initial_indent=" " * indent, subsequent_indent=" " * 6, break_on_hyphens=False)


def _endpoint(row: pd.Series) -> str:
    note = "" if pd.isna(row["note"]) else row["note"]
    if pd.isna(row["time_column"]):
        return note
    counts = "" if pd.isna(row["n"]) else f"; {row['events']:.0f} events in {row['n']:.0f} patients"
    return (
        f"{row['endpoint']}{' (used)' * row['used']}: time from {row['time_column']} (unit: {row['time_unit']}), "
        f"status from {row['event_column']}{counts}. {note}"
    )


def with_sources(preprocessing: pd.DataFrame, cohort: Cohort) -> pd.DataFrame:
    sources = preprocessing["omic"].map({omic.name: omic.source or "given in memory" for omic in cohort.omics})
    return pd.concat([preprocessing["omic"], sources.rename("source"), preprocessing.drop(columns="omic")], axis=1)


def overlap_table(cohort: Cohort, clinical: pd.DataFrame | None) -> pd.DataFrame:
    """How many patients have each combination of tables."""
    present = pd.DataFrame(cohort.present(), cohort.patients, [omic.name for omic in cohort.omics])
    if clinical is not None:
        ours = cohort.names.index if cohort.named else pd.RangeIndex(len(cohort.names))
        keys = match_ids(clinical.index, ours, "clinical", "the omics").unique()
        present = present.reindex(present.index.union(keys), fill_value=False)
        present.insert(present.shape[1], "clinical", present.index.isin(keys), allow_duplicates=True)
    have = pd.Series([", ".join(present.columns[row]) for row in present.to_numpy()], name="have")
    return have.value_counts().reset_index(name="patients")


def dropped_table(prepared: PreparedCohort) -> pd.DataFrame:
    return pd.concat([prepared.standardised().cohort.dropped.table(), prepared.set_aside.table()], ignore_index=True)


def count_dropped(dropped: pd.DataFrame) -> pd.DataFrame:
    names = dropped.groupby(["omic", "axis", "reason"], as_index=False)["name"]
    return names.agg(count="size", examples=lambda own: listing(own, 3))


def _survival_table(clinical: pd.DataFrame, named: dict[str, Any]) -> pd.DataFrame:
    others = list_endpoints(clinical).assign(used=False).to_dict("records")
    try:
        survival = find_survival(clinical, **named)
    except InputError as reason:
        if named:
            raise
        return pd.DataFrame([{"used": False, "note": str(reason)}, *others], columns=SURVIVAL_COLUMNS)
    known = survival.table.dropna(subset=["time", "event"])
    known = known[~known.index.duplicated()]
    used = survival.source | {"time_unit": survival.unit or "unknown", "n": len(known), "events": known["event"].sum()}
    others = [row for row in others if any(row[name] != used[name] for name in survival.source)]
    return pd.DataFrame([used | {"used": True}, *others], columns=SURVIVAL_COLUMNS)


@reporting()
@documented()
def check_inputs(
    omics: Omics,
    clinical: Clinical | None = None,
    *,
    kinds: Kinds | None = None,
    batch: PerPatient | None = None,
    adjust: Covariates | None = None,
    keep_sex: bool = False,
    endpoint: str | None = None,
    time: str | None = None,
    event: str | None = None,
    time_unit: str | None = None,
) -> InputCheck:
    """Show what a default fit would read, drop and assume, without fitting.

    Parameters
    ----------
    {omics}
    clinical : DataFrame or path, optional
        A table with one row per patient.
    {kinds}
    {batch}
    {adjust}
    {keep_sex}
    {survival_columns}
    {time_unit}

    Returns
    -------
    InputCheck
        It prints as text, and holds four tables. `omics` has each one's `source`, `kind`, shape and `steps`;
        `overlap`, how many `patients` `have` each combination of tables; `dropped`, every sample and feature that is
        left out, and why; `survival`, the columns and unit of each endpoint, and which is `used`.

    Examples
    --------
    >>> import omicsub
    >>> omicsub.check_inputs(*omicsub.example_cohort()).omics["kind"].tolist()
    ['gistic', 'counts', 'counts', 'mutation', 'continuous']
    """
    options = {"endpoint": endpoint, "time": time, "event": event, "time_unit": time_unit}
    named = {name: value for name, value in options.items() if value is not None}
    table = None if clinical is None else as_clinical(clinical)
    if table is None and named:
        raise InputError(f"`{next(iter(named))}` was given, but no `clinical` table.")
    survival = pd.DataFrame(columns=SURVIVAL_COLUMNS) if table is None else _survival_table(table, named)
    prepared = prepare(omics, kinds, batch, adjust, keep_sex=keep_sex)
    cohort, records = prepared.standardised().cohort, prepared.standardised().records
    steps = with_sources(preprocessing_table(records), prepared.annotated.cohort)
    return InputCheck(steps, overlap_table(cohort, table), dropped_table(prepared), survival)
