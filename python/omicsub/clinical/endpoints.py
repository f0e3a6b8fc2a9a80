"""Which columns of a clinical table hold the time and the status of each endpoint, by their names alone."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import chain

from omicsub.clinical.columns import bare_name
from omicsub.cohort import vocabulary as words
from omicsub.errors import InputError, listing, require_choice

UNSPECIFIED = "survival"  # the endpoint of columns, such as `time` and `event`, whose names tell none
ENDPOINTS = {
    "OS": "overall survival",
    "PFS": "progression-free survival",
    "DFS": "disease-free survival",
    "DSS": "disease-specific survival",
    "PFI": "progression-free interval",
    "DFI": "disease-free interval",
    "RFS": "recurrence-free survival",
    "EFS": "event-free survival",
}
_STEMS = {name: words.unpunctuated(stem) for name, stem in words.ENDPOINT_NAMES.items()}
_STEMS[UNSPECIFIED] = words.unpunctuated(f"{words.ANY_SURVIVAL}|fu")
_UNITS = words.TIME_UNITS
_UNIT = f"({'|'.join(_UNITS.values())})"
_TIME = f"(time|(time)?(in)?{_UNIT})"
_STATUS = f"({words.STATUS})"
# Patterns of plain names, the preferred first.
_TIMES = {name: [f"({stem}){_TIME}", f"(time|{_UNIT})(of)?({stem})"] for name, stem in _STEMS.items()}
_TIMES[UNSPECIFIED].insert(0, f"time((in)?{_UNIT})?")
_STATUSES = {name: [f"({stem}){_STATUS}", f"{_STATUS}({stem})"] for name, stem in _STEMS.items()}
_STATUSES[UNSPECIFIED] = ["event", f"(surv(ival)?|fu){_STATUS}", "status"]
_VITAL = ["vitalstatus", words.DEATH]
_DEATH = ["daystodeath|deathdaysto"]
_FOLLOW_UP = ["daysto(last)?followup|lastcontactdaysto"]
_ALONE = {name: [stem if name in ENDPOINTS else "survival"] for name, stem in _STEMS.items()}
_OTHERS = [f"((time|{_UNIT})(of)?|{_STATUS})?({words.unpunctuated(words.OTHER_ENDPOINT)})({_TIME}|{_STATUS})?"]
_ANY = re.compile(
    "|".join(chain(*_TIMES.values(), *_STATUSES.values(), *_ALONE.values(), _VITAL, _DEATH, _FOLLOW_UP, _OTHERS))
)


@dataclass(frozen=True)
class Columns:
    """One endpoint's columns. Only the GDC has the time of death apart from those of follow-up."""

    endpoint: str
    event: str
    time: str
    follow_up: tuple[str, ...] = ()

    @property
    def times(self) -> tuple[str, ...]:
        return (self.time, *self.follow_up)


def _matching(names: Iterable[str], patterns: list[str]) -> list[str]:
    bare = {name: bare_name(name) for name in names}
    return [name for pattern in patterns for name in bare if re.fullmatch(pattern, bare[name])]


def _candidates(names: list[str], endpoint: str) -> tuple[list[str], list[str]]:
    """The times and the statuses."""
    times, statuses = _matching(names, _TIMES[endpoint]), _matching(names, _STATUSES[endpoint])
    alone = _matching(names, _ALONE[endpoint])
    # Xena's OS is the status beside OS.time; elsewhere OS is the time beside a status.
    times, statuses = (times, statuses + alone) if times else (alone, statuses)
    return times, statuses + (_matching(names, _VITAL) if endpoint == "OS" else [])


def complete_pairs(names: Iterable[str]) -> dict[str, Columns]:
    """The endpoints whose time and status both bear their name."""
    names, pairs = outcome_columns(names), {}
    death, follow_up = _matching(names, _DEATH), tuple(follow_up_columns(names))
    for endpoint in ENDPOINTS:
        times, statuses = _candidates(names, endpoint)
        if times and statuses:
            pairs[endpoint] = Columns(endpoint, statuses[0], times[0])
        elif endpoint == "OS" and statuses and death and follow_up:
            pairs[endpoint] = Columns(endpoint, statuses[0], death[0], follow_up)
    return pairs


def usual_pair(names: Iterable[str]) -> Columns | None:
    """Overall survival, or else a time and a status that name no other endpoint."""
    names = outcome_columns(names)
    if overall := complete_pairs(names).get("OS"):
        return overall
    (os_times, os_statuses), (times, statuses) = _candidates(names, "OS"), _candidates(names, UNSPECIFIED)
    # read_clinical() copies into `time` and `event`, so any other name is nearer to the source.
    copies = {"time", "event"} if {"time", "event"} <= set(names) else set()
    time = min(os_times + times, key=lambda name: name in copies, default=None)
    event = min(statuses + os_statuses, key=lambda name: name in copies, default=None)
    if time is None or event is None:
        return None
    return Columns("OS" if time in os_times or event in os_statuses else UNSPECIFIED, event, time)


def has_survival(names: Iterable[str]) -> bool:
    """Whether `choose_columns` finds a pair when it is told nothing."""
    names = outcome_columns(names)
    return bool(usual_pair(names)) or len(complete_pairs(names)) == 1


def follow_up_columns(names: Iterable[str]) -> list[str]:
    """The GDC's days to a visit or to the last contact."""
    return _matching(names, _FOLLOW_UP)


def endpoint_of(name: str) -> str | None:
    """The endpoint that a column's name tells; None for a column that is not survival by its name."""
    if _matching([name], _DEATH + _FOLLOW_UP):
        return "OS"
    return next((endpoint for endpoint in _STEMS if any(_candidates([name], endpoint))), None)


def outcome_columns(names: Iterable[str]) -> list[str]:
    """The columns that hold a time or status of any endpoint, and so are neither covariates nor features."""
    return [name for name in names if _ANY.fullmatch(re.sub("units?$", "", bare_name(name)))]


def unit_called(text: str) -> str | None:
    """The unit that a cell such as "Weeks" or "(d)" states."""
    bare = bare_name(text).removeprefix("in")
    return next((unit for unit, spellings in _UNITS.items() if re.fullmatch(f"{spellings}|{unit[0]}", bare)), None)


def unit_in_name(name: str) -> str | None:
    # The unit in OS_5year or time_5_years is that of a cut-off, and not of the times.
    name = re.sub(rf"\d[\W_]?{_UNIT}", "", str(name), flags=re.IGNORECASE)
    bare = bare_name(name)
    units = [unit for unit in _UNITS if unit[:-1] in bare]
    if not units:
        parts, start = ([bare], ".*") if endpoint_of(name) else (re.findall("[a-z]+", name.lower()), "")
        units = [unit for unit in _UNITS if any(re.fullmatch(f"{start}({_UNITS[unit]})", word) for word in parts)]
    return units[0] if len(units) == 1 else None


def endpoint_code(endpoint: object) -> str:
    """The abbreviation, for an endpoint typed in any case or spelled out."""
    code = next((name for name in ENDPOINTS if re.fullmatch(_STEMS[name], bare_name(endpoint))), endpoint)
    require_choice("`endpoint`", code, ENDPOINTS)
    return str(code)


def choose_columns(names: list[str], endpoint: str | None, time: str | None, event: str | None) -> Columns:
    """The pair that the user asked for, wholly or in part; by default overall survival, or the only endpoint."""
    pairs = complete_pairs(names)
    if time or event:
        return _named_pair(names, endpoint, time, event)
    if endpoint in (None, "OS") and (usual := usual_pair(names)):
        return replace(usual, endpoint=endpoint or usual.endpoint)
    if endpoint in pairs or (endpoint is None and len(pairs) == 1):
        return pairs[endpoint or next(iter(pairs))]
    others = f"set `endpoint` to one of {listing(pairs, 8)}, or " if pairs else ""
    wanted = ENDPOINTS[endpoint or "OS"] if endpoint or pairs else "survival"
    raise InputError(f"Found no {wanted} among {listing(names, 12)}: {others}name the `time` and `event` columns.")


def _named_pair(names: list[str], endpoint: str | None, time: str | None, event: str | None) -> Columns:
    named = [name for name in (time, event) if name]
    told = [code for name in named if (code := endpoint_of(name)) in ENDPOINTS]
    if endpoint and told and endpoint not in told:
        raise InputError(f"`endpoint` is {endpoint!r}, but the column {listing(named)} is of {listing(set(told))}.")
    if not endpoint and len(set(told)) > 1:
        raise InputError(
            f"{time!r} is a time of {told[0]}, but {event!r} is the status of {told[1]}. If they do belong together, "
            "set `endpoint` to the one that they measure."
        )
    code = endpoint or (told[0] if told else None)
    if time and event:
        return Columns(code or UNSPECIFIED, event, time)
    pair = usual_pair(names) if code in (None, "OS") else complete_pairs(names).get(str(code))
    own = named[0]
    if pair and told:
        return Columns(pair.endpoint, pair.event, time) if time else replace(pair, event=own)
    # A column that names no endpoint gets a partner of its own stem, or one that no other column has a claim on.
    stem = re.sub(f"({_TIME}|{_STATUS})$", "", bare_name(own))
    others = [name for name in names if name != own]
    partners = _matching(others, [stem + _STATUS, stem] if time else [stem + _TIME]) if stem else []
    if endpoint_of(own) == UNSPECIFIED or (code in (None, "OS") and not pair):
        partners += _candidates(others, UNSPECIFIED)[bool(time)]
        partners += [] if "OS" in complete_pairs(names) else _candidates(others, "OS")[bool(time)]
    if not partners:
        raise InputError(f"Can't tell which column goes with {own!r}: name the `{'event' if time else 'time'}` too.")
    return _named_pair(names, endpoint, time or partners[0], event or partners[0])
