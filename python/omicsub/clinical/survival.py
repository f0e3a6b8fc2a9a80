"""One endpoint's times and events, decoded once from the whole clinical table."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from numbers import Real

import numpy as np
import pandas as pd

from omicsub.clinical.columns import across_modalities, column_names, require_columns, without_modality
from omicsub.clinical.decoding import TIE_TOLERANCE, decode_statuses, decode_times, tie_near_equal
from omicsub.clinical.endpoints import (
    ENDPOINTS,
    UNSPECIFIED,
    Columns,
    choose_columns,
    complete_pairs,
    endpoint_code,
    usual_pair,
)
from omicsub.clinical.units import DAYS, unit_of
from omicsub.clinical.variables import tidy_column
from omicsub.errors import InputError, listing, require_choice

PLAIN = Columns(UNSPECIFIED, "event", "time")
MOST_STRATA = 100
LONGEST_HORIZON = 50  # years: a larger number was meant as months or days


@dataclass(frozen=True)
class Survival:
    """One endpoint. A patient has as many rows as in the clinical table, until `Subjects.follow` picks one."""

    table: pd.DataFrame  # `time`, a 0/1 `event`, the `problem` for which a time was discarded, and any `strata`
    unit: str | None  # None where nothing tells it
    columns: Columns
    horizon: float | None = None  # in years; `Subjects.follow` censors there
    stratified_by: tuple[str, ...] = ()

    @property
    def time(self) -> np.ndarray:
        return np.asarray(self.table["time"], float)

    @property
    def event(self) -> np.ndarray:
        return np.asarray(self.table["event"] == 1)

    @property
    def strata(self) -> np.ndarray:
        return np.asarray(self.table["strata"] if self.stratified_by else np.zeros(len(self.table)), np.intp)

    @property
    def year(self) -> float:
        """In the unit of the times."""
        return DAYS["years"] / DAYS[self.unit] if self.unit else np.nan

    @property
    def patients(self) -> pd.Index:
        return self.table.index

    @property
    def endpoint(self) -> str:
        return self.columns.endpoint

    @property
    def name(self) -> str:
        """For a sentence, as in "progression-free survival"."""
        return survival_name(self.endpoint, self.horizon)

    @property
    def endpoint_name(self) -> str:
        """Without the horizon, which changes no median that is reached."""
        return survival_name(self.endpoint, None)

    @property
    def source(self) -> dict[str, str | float]:
        """The columns by which every result says what it was computed from."""
        times = ", ".join(map(str, self.columns.times))
        columns = {"endpoint": self.endpoint, "time_column": times, "event_column": str(self.columns.event)}
        chosen = {"horizon": self.horizon, "strata": ", ".join(map(str, self.stratified_by))}
        return {**columns, **{name: value for name, value in chosen.items() if value}}

    def censored_at_horizon(self) -> Survival:
        """An event at the horizon itself still counts."""
        if self.horizon is None:
            return self
        end = self.horizon * self.year
        later = self.time > end * (1 + TIE_TOLERANCE)
        time = np.where(self.time >= end * (1 - TIE_TOLERANCE), end, self.time)
        return replace(self, table=self.table.assign(time=time, event=self.table["event"].mask(later, 0)))

    def compares(self, groups: np.ndarray) -> bool:
        """Whether any stratum has two of the groups, and an event."""
        strata = self.strata
        return any(len(set(groups[strata == stratum])) > 1 for stratum in set(strata[self.event]))

    def rows(self, patients: pd.Index | np.ndarray) -> Survival:
        """By name, or by a mask."""
        return replace(self, table=self.table.loc[patients])

    def in_unit(self, unit: str) -> Survival:
        """Unchanged, if the times' own unit is not known."""
        if self.unit is None:
            return self
        return replace(self, table=self.table.assign(time=self.time * DAYS[self.unit] / DAYS[unit]), unit=unit)


def survival_name(endpoint: str, horizon: float | None) -> str:
    """As in "overall survival up to 5 years"."""
    name = ENDPOINTS.get(endpoint, UNSPECIFIED)
    return f"{name} up to {horizon:g} year{'s' * (horizon != 1)}" if horizon else name


def find_survival(
    clinical: pd.DataFrame,
    endpoint: str | None = None,
    time: str | None = None,
    event: str | None = None,
    time_unit: str | None = None,
    horizon: float | None = None,
    strata: Sequence[str] | str | None = None,
) -> Survival:
    """Give it the whole table: what a status of 1 or a time of 100 means may show only in other patients."""
    survival = _choose(clinical, endpoint, time, event, time_unit)
    if horizon is not None:
        if isinstance(horizon, bool) or not isinstance(horizon, Real) or not 0 < horizon <= LONGEST_HORIZON:
            raise InputError(f"`horizon` is in years, above 0 and at most {LONGEST_HORIZON}, but is {horizon!r}.")
        if survival.unit is None:
            raise InputError("`horizon` is in years, but the times could be days, months or years: set `time_unit`.")
        survival = replace(survival, horizon=float(horizon))
    return (
        _stratified(survival, clinical, names)
        if (names := column_names(() if strata is None else strata))
        else survival
    )


def refuse_outcomes(survival: Survival, names: list[str], role: str) -> None:
    if own := [name for name in names if name in (survival.columns.event, *survival.columns.times)]:
        raise InputError(f"{listing(own)} is the outcome itself, and can't be one of the {role}.")


def _stratified(survival: Survival, clinical: pd.DataFrame, names: list[str]) -> Survival:
    """Each combination of the columns' values is a stratum."""
    require_columns(clinical, names)
    refuse_outcomes(survival, names, "`strata`")
    values = pd.DataFrame({name: tidy_column(clinical[name]).array for name in names})
    codes = values.groupby(names, observed=True).ngroup()
    if codes.nunique() > MOST_STRATA:
        raise InputError(f"{listing(names)} would make {codes.nunique()} `strata`: the limit is {MOST_STRATA}.")
    return replace(survival, table=survival.table.assign(strata=codes.to_numpy()), stratified_by=tuple(names))


def _choose(
    clinical: pd.DataFrame, endpoint: str | None, time: str | None, event: str | None, time_unit: str | None
) -> Survival:
    time, event = (name and without_modality(clinical, name) for name in (time, event))
    require_columns(clinical, [time, event])
    if time_unit is not None:
        require_choice("`time_unit`", time_unit, DAYS)
    endpoint = None if endpoint is None else endpoint_code(endpoint)
    names = list(clinical.columns)
    columns, usual = choose_columns(names, endpoint, time, event), usual_pair(names)
    plain_named = (columns.time, columns.event) == (PLAIN.time, PLAIN.event)
    if usual and {"time", "event"} <= set(names) and (plain_named or not (time or event or endpoint)):
        usual, plain = (replace(pair, endpoint=endpoint or pair.endpoint) for pair in (usual, PLAIN))
        return _beside_plain_pair(clinical, plain, usual, time_unit, plain_named)
    return _read(clinical, columns, time_unit)


def list_endpoints(clinical: pd.DataFrame) -> pd.DataFrame:
    """Each endpoint with its columns, unit and counts, or a `note` on why it can't be used; the default first."""
    pairs = complete_pairs(clinical.columns)
    rows: list[dict[str, object]] = []
    for endpoint in [*([None] if usual_pair(clinical.columns) else []), *pairs]:
        try:
            found = find_survival(clinical, endpoint)
        except InputError as problem:
            rows.append({"endpoint": endpoint or UNSPECIFIED, "note": str(problem)})
            continue
        known = found.table[["time", "event"]].dropna().groupby(level=0).first()
        rows.append({**found.source, "time_unit": found.unit, "n": len(known), "events": int(known["event"].sum())})
    table = pd.DataFrame(rows, columns=["endpoint", "time_column", "event_column", "time_unit", "n", "events", "note"])
    return table.drop_duplicates("endpoint", ignore_index=True).astype({"n": "Int64", "events": "Int64"})


def _read(clinical: pd.DataFrame, columns: Columns, time_unit: str | None) -> Survival:
    written = across_modalities(clinical, columns.time)
    event, time = decode_statuses(across_modalities(clinical, columns.event), columns.endpoint), decode_times(written)
    problem = pd.Series(None, clinical.index, object)
    if columns.follow_up:
        visits = np.fmax.reduce([decode_times(clinical[name]) for name in columns.follow_up])
        last_visit = pd.Series(visits, clinical.index).groupby(level=0, dropna=False).transform("max")
        problem = problem.mask((event == 0) & time.notna(), "a day of death though alive")
        time = time.where(event == 1, last_visit.to_numpy())
    time = tie_near_equal(time)
    problem = problem.mask(time < 0, "a negative survival time")
    table = pd.DataFrame({"time": time.where(problem.isna()), "event": event, "problem": problem})
    unit = "days" if written.dtype.kind == "m" else unit_of(clinical, columns.time, time, time_unit)
    survival = Survival(table, unit, columns)
    return survival if time_unit in (None, unit) else survival.in_unit(str(time_unit))


def _beside_plain_pair(
    clinical: pd.DataFrame, columns: Columns, usual: Columns, time_unit: str | None, plain_named: bool
) -> Survival:
    """`time` and `event` may be a copy of the usual pair, as `read_clinical` adds, or something else altogether."""
    has_rival = not plain_named and "OS" in complete_pairs(clinical.columns)
    try:
        plain = _read(clinical, columns, time_unit)
    except InputError:
        if has_rival:
            return _read(clinical, usual, time_unit)
        raise
    try:
        source = _read(clinical, usual, None)
    except InputError:
        return plain
    in_plain, in_source = (pair.table[["time", "event"]].notna().all(axis=1).to_numpy() for pair in (plain, source))
    both = in_plain & in_source
    if both.any() and (plain.event == source.event)[both].all():
        for unit in DAYS if source.unit else ["days"]:
            copy = source.in_unit(unit)
            exact = np.allclose(plain.time[both], copy.time[both], rtol=1e-7)
            if exact and (in_plain & ~in_source).any() and not plain_named:  # the source was blanked since
                has_rival = True
                break
            if exact and (in_plain == in_source).all() and not (plain_named and time_unit in (None, copy.unit)):
                return copy if time_unit in (None, copy.unit) else _read(clinical, usual, time_unit)
            # Rounded by hand, or with patients blanked.
            if (exact or source.unit) and np.allclose(plain.time[both], copy.time[both], rtol=0.02, atol=0.06):
                return Survival(plain.table, copy.unit or plain.unit, replace(PLAIN, endpoint=usual.endpoint))
    if has_rival and both.any():
        choice = "set `endpoint` to 'OS' for the latter, or " if usual.endpoint == "OS" else ""
        raise InputError(
            f"The columns 'time' and 'event' disagree with {listing([*usual.times, usual.event])}: {choice}name the "
            "`time` and `event` columns."
        )
    return source if has_rival and np.isnan(plain.time).all() else plain
