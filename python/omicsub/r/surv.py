"""R's Surv columns, each of which holds a time and a status."""

from __future__ import annotations

from typing import Any

import pandas as pd

from omicsub.clinical.endpoints import ENDPOINTS, endpoint_code, endpoint_of
from omicsub.errors import InputError, listing
from omicsub.r.columns import column_from_r


def with_surv_columns(arguments: dict[str, Any], surv: dict[str, Any], needed: bool) -> dict[str, Any]:
    """Add the Surv columns to `clinical` as pairs, and point `time` and `event` at the one that is meant.

    Where a call has no use for those arguments, and so one is not `needed`, the pairs go by their names alone.
    """
    clinical = arguments["clinical"]
    pairs = {
        name: pd.DataFrame({part: column_from_r(column) for part, column in pair.items()}, clinical.index)
        for name, pair in surv.items()
    }
    chosen = _choose(pairs, arguments) if needed else None
    for name, pair in pairs.items():
        if name == chosen or endpoint_of(name):
            clinical = clinical.assign(**{name: pair["time"].array, f"{name}.status": pair["event"].array})
        elif len(pairs) == 1 and not {"time", "event"} & set(clinical):
            clinical = clinical.assign(time=pair["time"].array, event=pair["event"].array)
    return arguments | {"clinical": clinical} | ({"time": chosen, "event": f"{chosen}.status"} if chosen else {})


def _choose(pairs: dict[str, pd.DataFrame], arguments: dict[str, Any]) -> str | None:
    """None where the user asks for plain columns."""
    if named := {arguments[option] for option in ("time", "event") if option in arguments}:
        if len(named) > 1 and named & set(pairs):
            raise InputError(f"{listing(named & set(pairs))} is a Surv, which has its own status: name it as `time`.")
        return next(iter(named & set(pairs)), None)
    if isinstance(arguments.get("endpoint"), list):
        return None  # each is found by its name
    endpoint = endpoint_code(arguments.get("endpoint", "OS"))
    if len(fitting := [name for name in pairs if endpoint_of(name) == endpoint]) == 1:
        return fitting[0]
    if "endpoint" in arguments and not fitting:
        return None
    if len(pairs) > 1:
        raise InputError(f"clinical has several Surv columns, {listing(pairs, 8)}: name one as `time`.")
    ((name, pair),) = pairs.items()
    plain = arguments["clinical"].filter(["time", "event"])
    if plain.shape[1] == 2 and endpoint_of(name) in ENDPOINTS:
        return None  # overall survival, beside another endpoint
    if plain.shape[1] == 2 and not plain["time"].rank().equals(pair["time"].rank()):
        raise InputError(f"The Surv {name!r} disagrees with the columns 'time' and 'event': name one as `time`.")
    return str(name)
