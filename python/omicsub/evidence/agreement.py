"""How patients move between several labelings."""

from __future__ import annotations

from collections.abc import Mapping

import pandas as pd

from omicsub.aliases import Subtypes
from omicsub.evidence.combination import codes_by_patient
from omicsub.evidence.subjects import Subjects


def agreement_table(labelings: Mapping[str, Subtypes]) -> pd.DataFrame:
    """The flows of an alluvial plot: each is the patients who share their subtype in every labeling.

    Parameters
    ----------
    labelings : dict
        Two or more fits, or labels named by sample, each under its own name. They need not label the same patients.

    Returns
    -------
    DataFrame
        One row per `labeling` and `flow` (1, 2, ...): its `n` patients, their `subtype` there as text (missing if they
        have none), and the `start` and `end` of the flow when that labeling's patients are stacked by subtype.

    Examples
    --------
    >>> import omicsub
    >>> table = omicsub.agreement_table({"a": [1, 1, 2, 2], "b": ["x", "x", "x", "y"]})
    >>> table[table["labeling"] == "b"]
      labeling  flow  n subtype  start  end
    3        b     1  2       x      0    2
    4        b     2  1       x      2    3
    5        b     3  1       y      3    4
    """
    codes, _ = codes_by_patient(labelings)
    axes = list(range(len(labelings)))
    flows = codes.set_axis(axes, axis=1).groupby(axes, dropna=False).size().reset_index(name="n")
    stacks = []
    for axis, (name, labels) in enumerate(labelings.items()):
        # Ordered within a subtype by the nearest labelings, the flows cross least.
        stack = flows.sort_values(sorted(axes, key=lambda other: abs(other - axis)))
        subtypes = stack[axis].map(dict(enumerate(map(str, Subjects.of(labels).subtypes))))
        n, end = stack["n"], stack["n"].cumsum()
        columns = {"labeling": name, "flow": stack.index + 1, "n": n, "subtype": subtypes, "start": end - n, "end": end}
        stacks.append(pd.DataFrame(columns))
    return pd.concat(stacks, ignore_index=True)
