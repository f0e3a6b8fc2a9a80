"""Giving a model's subtypes names, an order and colours."""

from __future__ import annotations

import copy
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import TypeVar

from omicsub.errors import InputError, listing
from omicsub.palette import subtype_colours
from omicsub.record.assignments import renamed
from omicsub.record.fields import FitRecord
from omicsub.spelling import MISSING, folded

Model = TypeVar("Model")


def _hexadecimal(colour: str) -> str:
    if isinstance(colour, str) and re.fullmatch("#[0-9a-fA-F]{6}", colour):
        return colour.upper()
    from matplotlib.colors import is_color_like, to_hex

    if not is_color_like(colour):
        raise InputError(f"{colour!r} is not a colour: give `colours` such as '#0072B2' or 'red'.")
    return to_hex(colour).upper()


def _checked(names: Mapping[int | str, str], present: list[str]) -> dict[str, str]:
    """Every present subtype's new name, those that were given first."""
    if not isinstance(names, Mapping):
        raise InputError("`names` must give each subtype's new name under its present one, as in {1: 'Basal'}.")
    given = {str(old): str(new).strip() for old, new in names.items()}
    if unknown := [old for old in given if old not in present]:
        raise InputError(f"There is no subtype {listing(unknown)}: the model has {listing(present, 20)}.")
    complete = given | {old: old for old in present if old not in given}
    distinct = set(complete.values())
    if blank := [name for name in distinct if name.lower() in MISSING or name == "None"]:
        raise InputError(f"A subtype can't be called {blank[0]!r}, which tables take for a missing value.")
    if len({folded(name) for name in distinct}) < len(distinct):
        raise InputError(f"Some of {listing(sorted(distinct), 20)} differ only in case or spacing: spell them alike.")
    if len(distinct) < 2:
        raise InputError("These names would merge all subtypes into one.")
    return complete


def name_subtypes(model: Model, names: Mapping[int | str, str], colours: Mapping[str, str] | None = None) -> Model:
    """A copy of the model whose subtypes have names, which then reach every table, figure, prediction and file.

    Parameters
    ----------
    model : estimator
        Fitted, or from `load`.
    names : dict
        Each subtype's new name under its present number or name, in the order in which results should list them.
        Subtypes that get one name are merged, and `methods_text` says so. Those left out keep their names.
    colours : dict, optional
        Colours by new name. By default each subtype keeps its own.

    Returns
    -------
    estimator

    Examples
    --------
    >>> import omicsub
    >>> model = omicsub.FusedGraph(3).fit(omicsub.simulate_cohort()[0])
    >>> list(omicsub.name_subtypes(model, {3: "Basal", 1: "Luminal", 2: "Luminal"}).assignments_)
    ['subtype', 'confidence', 'prob_Basal', 'prob_Luminal']
    """
    if not isinstance(record := getattr(model, "record_", None), FitRecord):
        raise InputError("name_subtypes() needs one of omicsub's fitted models.")
    before = record.labels
    old_colours = record.subtype_colours or dict(zip(before, subtype_colours(range(record.k)).values(), strict=True))
    new = _checked(names, list(old_colours))
    palette = {name: old_colours[next(old for old in new if new[old] == name)] for name in new.values()}
    if unknown := [name for name in colours or {} if name not in palette]:
        raise InputError(f"`colours` names {listing(unknown)}, but the subtypes are {listing(palette, 20)}.")
    palette |= {name: _hexadecimal(colour) for name, colour in (colours or {}).items()}
    named = copy.copy(model)
    vars(named).update(record_=replace(record, subtype_names=[new[old] for old in before], subtype_colours=palette))
    if hasattr(model, "assignments_"):
        table = renamed(model.assignments_, new, palette)
        vars(named).update(assignments_=table, labels_=table["subtype"].to_numpy())
    return named
