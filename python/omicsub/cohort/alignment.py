"""Align samples across omics by patient ID."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import connected_components

from omicsub.aliases import PerPatient
from omicsub.cohort.containers import Table
from omicsub.cohort.dropped import ALL_MISSING, DropLog
from omicsub.cohort.omic import Omic, canonical_omic
from omicsub.cohort.orientation import TRANSPOSE_HINT, check_orientation, shared_share
from omicsub.cohort.sample_ids import match_ids, patient_keys
from omicsub.errors import InputError, listing, warn


@dataclass
class Cohort:
    """The omics, sorted by name, and everyone who has at least one of them."""

    omics: list[Omic]
    names: pd.Series  # from each patient's key to the name that results show, in the order of the input
    dropped: DropLog
    named: bool  # False where patients were matched by position

    @property
    def patients(self) -> pd.Index:
        """The keys in the order in which models work."""
        return self.names.index.sort_values()

    @property
    def input_order(self) -> np.ndarray:
        """The rows that take a result from the order of `patients` back to that of the input."""
        return np.asarray(self.patients.get_indexer(self.names.index))

    def present(self) -> np.ndarray:
        """Patients by omics: who has which."""
        return np.stack([self.patients.isin(omic.patients) for omic in self.omics], axis=1)

    def drop_patients_without_data(self, reason: str) -> None:
        covered = np.any([self.names.index.isin(omic.patients) for omic in self.omics], axis=0)
        if not covered.all():
            self.dropped.samples("", self.names[~covered], reason)
            warn(f"Left out {(~covered).sum()} patients ({listing(self.names[~covered])}): {reason}.")
            self.names = self.names[covered]

    def per_patient(self, option: str, given: PerPatient) -> pd.Series:
        """Line up one value per patient, by name, with `patients`."""
        values = pd.Series(given)
        if not self.named and len(values) != len(self.names):
            raise InputError(f"{option} has {len(values)} values for {len(self.names)} patients without names.")
        ours = self.names.index if self.named else pd.RangeIndex(len(self.names))
        values = values.set_axis(match_ids(values.index, ours, option, "the omics")).dropna()
        distinct = values.groupby(level=0).nunique()
        if len(conflicts := distinct.index[distinct > 1].intersection(self.patients)):
            raise InputError(f"{option} has conflicting values for {listing(conflicts)}.")
        values = values[~values.index.duplicated()].reindex(self.patients)
        if values.isna().any():
            raise InputError(f"{option} has no value for {listing(self.names[values.index[values.isna()]])}.")
        return values


def align(tables: dict[str, Table], *, linked: bool = True, sort_features: bool = True) -> Cohort:
    """Check the omics and match their patients by name.

    `linked` demands that the omics share patients, without which nothing can be learnt across them.
    Without `sort_features`, the features stay as given, repeats included, for a caller that matches them by name.
    """
    named = _check_naming(tables)
    check_orientation(tables, linked)
    tables = spelt_alike(tables) if named else tables
    dropped = DropLog()
    tidied = [canonical_omic(name, tables[name], dropped, sort_features) for name in sorted(tables)]
    if linked:
        _check_linked(tidied)
    cohort = Cohort(tidied, _display_names(tables, tidied, dropped), dropped, named)
    cohort.drop_patients_without_data("no omic has a value for them")
    return cohort


def spelt_alike(tables: dict[str, Table]) -> dict[str, Table]:
    """The tables with one spelling of each patient: that of the omic which R's make.names() has changed least."""

    def changed(name: str) -> float:
        return float(np.mean([key[:1] == "X" or "." in key for key in patient_keys(tables[name].sample_names)] or 0))

    tables, known = dict(tables), pd.Index([], dtype=object)
    seen: list[str] = []
    for name in sorted(sorted(tables), key=changed):
        table = tables[name]
        if table.samples is None:
            continue
        keys = match_ids(table.samples, known, f"omic {name!r}", f"omic {listing(seen)}")
        if not (same := keys == patient_keys(table.samples)).all():
            samples = table.samples.astype(object).where(same, keys)
            tables[name] = replace(table, samples=samples, aliquots=table.own_names)
        known, seen = known.append(keys).unique(), [*seen, name]
    return tables


def _check_naming(tables: dict[str, Table]) -> bool:
    unnamed = [name for name, table in tables.items() if table.samples is None]
    if unnamed and len(unnamed) < len(tables):
        raise InputError(f"The patients of {listing(unnamed)} have no names, so they can't be matched to the others.")
    if unnamed and len({table.values.shape[0] for table in tables.values()}) > 1:
        sizes = ", ".join(f"{name!r} has {table.values.shape[0]}" for name, table in tables.items())
        raise InputError(f"Patients without names are matched by position, which needs equal numbers, but {sizes}.")
    return not unnamed


def _check_linked(omics: list[Omic]) -> None:
    share_patients = np.array([[a.patients.isin(b.patients).any() for a in omics] for b in omics])
    _, group = connected_components(share_patients)
    if group.any():
        first, other = omics[0], omics[int(np.argmax(group > 0))]
        hint = (
            f"; they may be transposed ({TRANSPOSE_HINT})" if shared_share(first.features, other.features) > 0.5 else ""
        )
        raise InputError(
            f"Omics {first.name!r} and {other.name!r} have no patients in common: the first has "
            f"{listing(first.typed[:3])} and the second {listing(other.typed[:3])}{hint}."
        )


def _display_names(tables: dict[str, Table], omics: list[Omic], dropped: DropLog) -> pd.Series:
    """Keep the user's names where the omics agree on them, so that results join back to the user's tables."""
    everyone = pd.Series([name for table in tables.values() for name in table.sample_names])
    everyone.index = patient_keys(everyone)
    kept = pd.concat([pd.Series(omic.typed, omic.patients) for omic in omics])
    unmeasured = {name for _, _, name, reason in dropped.entries if reason == ALL_MISSING}
    names = pd.concat([kept, everyone[everyone.astype(str).isin(unmeasured)]])
    order = everyone.index.unique().intersection(names.index, sort=False)
    if kept.astype(str).groupby(level=0).nunique().max() > 1:
        return order.to_series()
    return names[~names.index.duplicated()].loc[order]
