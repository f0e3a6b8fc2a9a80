"""Telling the user which samples are noisy or duplicated."""

from __future__ import annotations

import pandas as pd

from omicsub.cohort.alignment import Cohort
from omicsub.errors import listing, warn
from omicsub.integration.screening import NOISY_MADS, NOISY_RATIO, Screen
from omicsub.record.fields import Step

NOISY = "noisy"
DUPLICATE = "duplicate"


def flag_table(cohort: Cohort, screens: list[Screen]) -> pd.DataFrame:
    """One row per sample, reason and omic. Both samples of a pair are listed."""
    rows = []
    for omic, screen in zip(cohort.omics, screens, strict=True):
        if len(screen.noisy) or len(screen.duplicates):
            names = cohort.names[omic.patients].tolist()
            for row, noise in zip(screen.noisy, screen.noise, strict=True):
                rows.append((names[row], NOISY, f"{noise:.1f} times the usual noise in {omic.name}"))
            for row, twin in [*screen.duplicates, *screen.duplicates[:, ::-1]]:
                rows.append((names[row], DUPLICATE, f"nearly the same as {names[twin]} in {omic.name}"))
    return pd.DataFrame(rows, columns=["sample", "reason", "detail"])


def flag_steps(flags: pd.DataFrame) -> list[Step]:
    if not (noisy := flags.loc[flags["reason"] == NOISY, "sample"].nunique()):
        return []
    sentence = (
        "Samples whose residual variance in an omic was above {ratio} times the median, and {mads} MADs above it on "
        "the log scale ({samples} in all), were left out of that omic's weights and principal components, and "
        "projected onto them afterwards."
    )
    return [Step.of("noisy_samples", sentence, samples=noisy, ratio=NOISY_RATIO, mads=NOISY_MADS)]


def warn_of(flags: pd.DataFrame) -> None:
    problems = {
        NOISY: "Some samples are far noisier than the rest, so their subtypes are unreliable",
        DUPLICATE: "Some samples look like copies of each other, and count as separate patients until you remove them",
    }
    for reason, own in flags.groupby("reason"):
        warn(f"{problems[reason]}: {listing(own['sample'].unique(), 10)}. The fit's flagged table has the details.")
