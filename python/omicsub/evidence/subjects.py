"""Joining labels to patients' other data by name, with a record of who was left out."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from omicsub.aliases import Clinical, Subtypes
from omicsub.clinical.survival import Survival, find_survival
from omicsub.clinical.variables import one_row_each
from omicsub.cohort.sample_ids import match_ids, patient_keys
from omicsub.errors import InputError, listing, warn
from omicsub.io.inputs import as_assignments, as_clinical


@dataclass
class Subjects:
    """The patients of one analysis."""

    labels: pd.Series  # categorical, by patient key, sorted so that the input's order changes nothing
    ids: pd.Index  # of all labels as they were given, missing ones included
    left_out: dict[str, str] = field(default_factory=dict)
    colours: dict[str, str] | None = None  # those that name_subtypes() stored

    @classmethod
    def of(cls, subtypes: Subtypes) -> Subjects:
        labels = as_assignments(subtypes)["subtype"]
        ids, colours = labels.index, labels.attrs.get("colours")
        colours = colours if colours and labels.dropna().isin(list(colours)).all() else None
        labels = one_row_each(labels.set_axis(patient_keys(labels.index)).to_frame())["subtype"].sort_index()
        subjects = cls(labels.astype("category"), ids, colours=colours)
        subjects.keep(labels.index[labels.notna()], "no subtype")
        return subjects

    @property
    def named(self) -> bool:
        return not self.ids.equals(pd.RangeIndex(len(self.ids)))

    @property
    def subtypes(self) -> list[Any]:
        return list(self.labels.cat.categories)

    @property
    def codes(self) -> np.ndarray:
        return np.asarray(self.labels.cat.codes, np.intp)

    def spelt(self, ids: pd.Index, what: str) -> pd.Index:
        """The patient keys of another table's IDs, spelt as the labels spell them."""
        return match_ids(ids, self.ids, what, "the subtypes")

    def copy(self) -> Subjects:
        """For an analysis that may leave more patients out."""
        return replace(self, left_out=dict(self.left_out))

    def keep(self, patients: pd.Index, reason: str) -> None:
        kept = self.labels.index.isin(patients)
        self.left_out |= dict.fromkeys(self.labels.index[~kept], reason)
        self.labels = self.labels[kept].cat.remove_unused_categories()
        if len(self.subtypes) < 2:
            cause = f" once those with {reason} are left out" if not kept.all() else ""
            raise InputError(f"At least two subtypes are needed, but the patients have {len(self.subtypes)}{cause}.")

    def meet(self, patients: pd.Index, what: str) -> None:
        """Keep those whom `what` has too; `patients` come from `spelt`."""
        numbered = not self.named and patients.isin(patient_keys(range(len(patients)))).all()
        if numbered and len(patients) != len(self.ids):
            raise InputError(f"The {len(self.ids)} subtypes have no names, and {what} has {len(patients)} patients.")
        if not self.labels.index.isin(patients).any():
            ours = f"are for {listing(self.labels.index[:3])}" if self.named else "are not named by sample"
            raise InputError(
                f"The subtypes and {what} have no patients in common: the subtypes {ours}, and {what} has "
                f"{listing(patients[:3])}."
            )
        for patient in patients.difference(self.labels.index):
            self.left_out.setdefault(patient, "no subtype")
        self.keep(patients, f"no row in {what}")

    def rows(self, table: pd.DataFrame) -> pd.DataFrame:
        """The subjects' rows of a clinical table, of which a patient may have several."""
        table = table.set_axis(self.spelt(table.index, "clinical"))
        self.meet(table.index.unique(), "clinical")
        return table[table.index.isin(self.labels.index)]

    def follow(self, survival: Survival) -> Survival:
        """Keep those who have a time, a status and any stratum, and return these in the order of `labels`."""
        rows = self.rows(survival.table)
        merged = one_row_each(rows.drop(columns="problem"))
        for status, who in enumerate(["without an event (the living)", "with an event (the dead)"]):
            lacking = merged["time"][merged["event"] == status].isna()
            if lacking.sum() > max(len(lacking) / 2, 1):
                raise InputError(
                    f"{lacking.sum()} of the {len(lacking)} patients {who} have no usable time in "
                    f"{listing(survival.columns.times)}, and the rest would give a biased result. Name a `time` column "
                    "that has both; for the GDC's clinical.tsv, put its follow_up.tsv beside it."
                )
        blank = merged["event"].isna() & merged["time"].notna()
        if blank.sum() > 1 and (merged["event"].dropna() == 1).all():
            raise InputError(
                f"{blank.sum()} patients have a time but no status in {survival.columns.event!r}, and all others had "
                "an event. If a blank means no event, write 0 there."
            )
        for problem, affected in rows.groupby("problem"):
            self.keep(self.labels.index.difference(affected.index), str(problem))
        self.keep(merged[["time", "event"]].dropna().index, "no survival time or status")
        self.keep(merged.dropna().index, f"no value for {listing(survival.stratified_by)}")
        followed = replace(survival, table=merged.loc[self.labels.index].assign(problem=None)).censored_at_horizon()
        if not followed.event.any():
            when = " within the `horizon`" if survival.horizon else ""
            raise InputError(
                f"None of the {len(self.labels)} patients ({listing(followed.patients, 3)}) had an event{when}."
            )
        if survival.stratified_by and not followed.compares(self.codes):
            raise InputError(f"None of the `strata` ({listing(survival.stratified_by)}) has two subtypes and an event.")
        return followed

    def in_named_order(self, table: pd.DataFrame) -> pd.DataFrame:
        """In place: where the subtypes were named, their columns sort as the names were given."""
        for name in table.columns.intersection(["subtype", "other"]) if self.colours else []:
            table[name] = pd.Categorical(table[name], list(self.colours or {}))
        return table

    def report(self, result: pd.DataFrame) -> pd.DataFrame:
        """Attach who was left out, and warn of those among them who had a subtype."""
        result.attrs["left_out"] = dict(self.left_out)
        if self.colours:
            self.in_named_order(result).attrs["colours"] = self.colours
        lost = pd.Series(self.left_out, dtype=object)
        for reason, patients in lost[lost != "no subtype"].groupby(lost):
            warn(f"Left out {len(patients)} patients with {reason}: {listing(patients.index)}.")
        return result


def with_survival(
    subtypes: Subtypes,
    clinical: Clinical,
    endpoint: str | None,
    time: str | None,
    event: str | None,
    time_unit: str | None,
    horizon: float | None,
    strata: Sequence[str] | str | None = None,
) -> tuple[Subjects, Survival]:
    """The patients who have both a subtype and survival."""
    subjects = Subjects.of(subtypes)
    survival = find_survival(as_clinical(clinical), endpoint, time, event, time_unit, horizon, strata)
    return subjects, subjects.follow(survival)
