"""Joining labels to patients' other data by name, with a record of who was left out."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from omicsub.clinical.survival import outcomes
from omicsub.clinical.variables import one_row_each
from omicsub.cohort.sample_ids import patient_keys
from omicsub.errors import InputError, listing, warn
from omicsub.io.inputs import as_assignments, as_clinical


@dataclass
class Subjects:
    """The patients of one analysis."""

    labels: pd.Series  # categorical, by patient key, sorted so that the input's order changes nothing
    named: bool
    given: int  # how many labels there were, missing ones included
    left_out: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, subtypes: Any) -> Subjects:
        labels = as_assignments(subtypes)["subtype"]
        named = not labels.index.equals(pd.RangeIndex(len(labels)))
        given = len(labels)
        labels = one_row_each(labels.set_axis(patient_keys(labels.index)).to_frame())["subtype"].sort_index()
        subjects = cls(labels.astype("category"), named, given)
        subjects.keep(labels.index[labels.notna()], "no subtype")
        return subjects

    @property
    def subtypes(self) -> list[Any]:
        return list(self.labels.cat.categories)

    @property
    def codes(self) -> np.ndarray:
        return np.asarray(self.labels.cat.codes, np.intp)

    def keep(self, patients: pd.Index, reason: str) -> None:
        kept = self.labels.index.isin(patients)
        self.left_out |= dict.fromkeys(self.labels.index[~kept], reason)
        self.labels = self.labels[kept].cat.remove_unused_categories()
        if len(self.subtypes) < 2:
            cause = f" once those with {reason} are left out" if not kept.all() else ""
            raise InputError(f"At least two subtypes are needed, but the patients have {len(self.subtypes)}{cause}.")

    def meet(self, patients: pd.Index, what: str) -> None:
        """Keep those whom `what` has too. Labels without names meet only rows without names, at equal length."""
        if not self.named and patients.isin(patient_keys(range(len(patients)))).all() and len(patients) != self.given:
            raise InputError(f"The {self.given} subtypes have no names, and {what} has {len(patients)} patients.")
        if not self.labels.index.isin(patients).any():
            ours = f"are for {listing(self.labels.index[:3])}" if self.named else "are not named by sample"
            raise InputError(
                f"The subtypes and {what} have no patients in common: the subtypes {ours}, and {what} has "
                f"{listing(patients[:3])}."
            )
        for patient in patients.difference(self.labels.index):
            self.left_out.setdefault(patient, "no subtype")
        self.keep(patients, f"no row in {what}")

    def clinical(self, clinical: Any) -> pd.DataFrame:
        """The subjects' rows, of which a patient may have several."""
        table = as_clinical(clinical)
        self.meet(table.index.unique(), "clinical")
        return table[table.index.isin(self.labels.index)]

    def survival(self, table: pd.DataFrame, time: str | None, event: str | None) -> pd.DataFrame:
        """`time` and `event` in the order of `labels`, for those who have both."""
        found = outcomes(table, time, event)
        if len(negative := found.index[found["time"] < 0]):
            raise InputError(f"Survival times can't be negative, but those of {listing(negative)} are.")
        known = one_row_each(found).replace(np.inf, np.nan).dropna()
        self.keep(known.index, "no survival time or status")
        known = known.loc[self.labels.index]
        if not known["event"].any():
            raise InputError(f"None of the {len(known)} patients ({listing(known.index, 3)}) had an event.")
        known.attrs = found.attrs
        return known

    def report(self, result: pd.DataFrame) -> pd.DataFrame:
        """Attach who was left out, and warn of those among them who had a subtype."""
        result.attrs["left_out"] = dict(self.left_out)
        lost = pd.Series(self.left_out, dtype=object)
        for reason, patients in lost[lost != "no subtype"].groupby(lost):
            warn(f"Left out {len(patients)} patients with {reason}: {listing(patients.index)}.")
        return result


def with_survival(subtypes: Any, clinical: Any, time: str | None, event: str | None) -> tuple[Subjects, pd.DataFrame]:
    """The patients who have both a subtype and survival."""
    subjects = Subjects.of(subtypes)
    return subjects, subjects.survival(subjects.clinical(clinical), time, event)
