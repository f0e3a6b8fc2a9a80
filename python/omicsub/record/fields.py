"""The fit's record. Model files and saved R fits store it, so a new field needs a default."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any

METHOD_NAMES = {"smmsn": "SMMSN", "wgme": "Subtype-WGME", "graph": "FusedGraph", "snf": "SNF", "nemo": "NEMO"}


@dataclass(frozen=True)
class Step:
    """One step after preprocessing. Its sentence is stored with it, so it stays true when later releases differ."""

    name: str
    settings: dict[str, Any]
    text: str

    @classmethod
    def of(cls, name: str, template: str, /, **settings: Any) -> Step:
        return cls(name, settings, template.format(**settings))


@dataclass(frozen=True)
class OmicRecord:
    """How one omic was preprocessed."""

    omic: str
    kind: str
    patients: int
    features: int
    features_used: int  # 0 where the omic was left out
    most_missing_per_feature: float = 1.0
    most_missing_per_patient: float = 1.0
    zero_is_missing: bool = False
    zero_fill: bool = False
    given_logged: bool = False
    log_base: float = 2.0
    diploid: float = 0.0
    by_ploidy: bool = False
    depth_corrected: bool = False
    transform: str = "none"
    pseudocount: float = 1.0
    detection_adjusted: bool = False
    batches: int = 1
    small_batches: int = 0  # whose shifts were shrunk
    adjusted: bool = False
    least_variance: float = 0.0
    fewest_features: int = 0
    most_features: int | None = None
    z_scored: bool = False
    clip: float = 0.0
    sqrt_sd_scaled: bool = False

    @property
    def steps(self) -> str:
        if not self.features_used:
            return "left out: no feature passed the filters"
        shrunk = f" ({self.small_batches} small ones with shrinkage)" if self.small_batches else ""
        floor = f" or among the {self.fewest_features} most variable" if self.fewest_features else ""
        steps = {
            "the lowest value taken as not detected": self.zero_is_missing,
            "missing cells set to 0": self.zero_fill,
            f"taken as logarithms to base {self.log_base:.3g} and unlogged": self.given_logged
            and self.transform == "log",
            "depth corrected by median of ratios": self.depth_corrected,
            f"log2({self.pseudocount:.3g} + x)": self.transform == "log",
            "mutated or not": self.transform in ("mutated", "capped"),
            f"copies less {'the ploidy' if self.by_ploidy else 2}, within -2 to 2": self.diploid > 0,
            "detection rate regressed out": self.detection_adjusted,
            "covariates regressed out": self.adjusted,
            f"{self.batches} batches centred{shrunk}": self.batches > 1,
            f"variance of at least {self.least_variance}{floor}": self.least_variance > 0,
            f"at most the {self.most_features} most variable": self.most_features is not None,
            "z-scored": self.z_scored,
            f"clipped at {self.clip:g}": self.clip > 0,
            "scaled by sqrt(SD)": self.sqrt_sd_scaled,
        }
        return ", ".join(step for step, done in steps.items() if done) or "none"


@dataclass(frozen=True)
class FitRecord:
    """Every setting and step of a fit. It names no patient and no batch."""

    method: str
    params: dict[str, Any]  # the estimator's
    version: str  # of the omicsub that made the fit
    patients: int | None  # format 1 did not store their number
    k: int
    omics: list[OmicRecord]
    steps: list[Step]
    adjusted_for: list[str] = field(default_factory=list)
    subtype_names: list[str] | None = None  # of subtypes 1 to k; equal names are merged
    subtype_colours: dict[str, str] | None = None  # by name, in the order in which subtypes are shown

    @classmethod
    def from_dict(cls, fields: dict[str, Any]) -> FitRecord:
        """The inverse of `dataclasses.asdict`."""
        omics, steps = [OmicRecord(**omic) for omic in fields["omics"]], [Step(**step) for step in fields["steps"]]
        return replace(cls(**fields), omics=omics, steps=steps)

    @property
    def kinds(self) -> dict[str, str]:
        return {omic.omic: omic.kind for omic in self.omics}

    @property
    def labels(self) -> list[str]:
        """What subtypes 1 to k are called: their names, or else their numbers."""
        return self.subtype_names or [str(number) for number in range(1, self.k + 1)]

    @property
    def had_batches(self) -> bool:
        return any(omic.batches > 1 for omic in self.omics)
