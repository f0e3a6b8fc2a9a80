"""The record of every sample and feature that was left out or merged, and why."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

import pandas as pd

COLUMNS = ["omic", "axis", "name", "reason"]
# The reasons that more than one module gives or looks for.
NORMAL_TISSUE = "normal tissue or control"
ANOTHER_SAMPLE = "another sample of this patient was kept"
ALL_MISSING = "all values are missing"


@dataclass
class DropLog:
    entries: list[tuple[str, str, str, str]] = field(default_factory=list)

    def samples(self, omic: str, names: Iterable[object], reason: str) -> None:
        self.entries += [(omic, "sample", str(name), reason) for name in names]

    def features(self, omic: str, names: Iterable[object], reason: str) -> None:
        self.entries += [(omic, "feature", str(name), reason) for name in names]

    def table(self) -> pd.DataFrame:
        return pd.DataFrame(self.entries, columns=COLUMNS)
