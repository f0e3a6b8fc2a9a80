"""The features that would split a cohort by sex: sex-chromosome genes, and whatever tracks the sex that they reveal."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd
from scipy.special import betaincinv

from omicsub.cohort.alignment import Cohort
from omicsub.cohort.omic import Omic
from omicsub.cohort.sparse import Values, sums_of_squares
from omicsub.datasets.genes import gene_symbols, gene_table
from omicsub.integration.distinct_groups import best_splits
from omicsub.integration.pca import pca
from omicsub.parallel import blocks
from omicsub.preprocessing.kinds import DISCRETE
from omicsub.record.fields import Step

ON_SEX_CHROMOSOME = "on a sex chromosome"
TRACKS_SEX = "tracks sex"
REGION = re.compile(r"chr([XY])(?![a-z])")
BIMODAL = 0.8  # the R-squared of the split; a Gaussian gives 0.64, and a uniform spread 0.75
FEWEST_OF_A_SEX = 3
FEWEST_X_FEATURES = 10
TRACKING = 0.3  # the R-squared on sex
TRACKING_P = 1e-4


@cache
def _sex_chromosome_genes() -> dict[str, str]:
    """XIST has a class of its own, and the pseudoautosomal genes count as X."""
    chromosomes = gene_table()["chromosome"]
    return {**chromosomes[chromosomes.isin(["X", "Y", "X|Y"])].str[0].to_dict(), "XIST": "XIST"}


def _locate(features: pd.Index) -> np.ndarray:
    """For each feature "X", "Y" or "XIST", or else ""."""
    genes, names = _sex_chromosome_genes(), features.tolist()
    places = np.array([genes.get(symbol, "") for symbol in gene_symbols(names)], "U4")
    if REGION.search(" ".join(names)):
        places = np.array([m[1] if (m := REGION.search(n)) else p for n, p in zip(names, places, strict=True)], "U4")
    return places


def _correlations(values: Values, sex: np.ndarray) -> np.ndarray:
    """Of each feature with `sex`, over the patients whose sex is not NaN."""
    contrast = np.nan_to_num((sex - np.nanmean(sex)) / np.nanstd(sex)).astype(np.float32)
    known = np.count_nonzero(contrast)
    parts = (values[rows][contrast[rows] != 0] for rows in blocks(*values.shape)) if known < len(sex) else [values]
    variances = sum(sums_of_squares(part, 0) for part in parts) / known
    return np.asarray((contrast[None] @ values)[0] / known / np.sqrt(np.maximum(variances, 1e-30)))


def _revealed_sex(omic: Omic, places: np.ndarray) -> pd.Series | None:
    """A split by the Y genes and XIST or, as in methylation, by the X features. None in a cohort of one sex."""
    on_y, xist, on_x = places == "Y", places == "XIST", places == "X"
    for markers, usable in ((on_y | xist, on_y.any()), (on_x | xist, on_x.sum() >= FEWEST_X_FEATURES)):
        if not usable:
            continue
        splits, explained = best_splits(pca(omic.values[:, markers], 1)[0], np.ones((1, 1)))
        sex = splits[:, 0].astype(float)
        if explained[0] < BIMODAL or min(sex.sum(), (1 - sex).sum()) < FEWEST_OF_A_SEX:
            continue
        correlations = _correlations(omic.values, sex)
        # A subtype that splits these genes also splits the autosomes.
        specific = np.count_nonzero(places[correlations**2 > 0.5]) > np.count_nonzero(correlations**2 > 0.5) / 2
        # Men whose tumours lost Y don't express XIST.
        opposed = not (on_y.any() and xist.any()) or _opposed(correlations[on_y], correlations[xist])
        if specific and opposed:
            return pd.Series(sex, omic.patients)
    return None


def _opposed(y_genes: np.ndarray, xist: np.ndarray) -> bool:
    return bool((-np.sign(y_genes[np.abs(y_genes).argmax()]) * xist).max() > 0.4)


@dataclass(frozen=True)
class InferredSex:
    groups: pd.Series | None  # 0 or 1, in no fixed order, by patient key; None where no omic shows two sexes
    reasons: dict[str, np.ndarray]  # by omic, why each feature is to be set aside, or ""


def infer_sex(cohort: Cohort, kinds: Mapping[str, str]) -> InferredSex:
    """From standardised omics. Mutations are never set aside, as X holds drivers such as ATRX and KDM6A."""
    omics = [omic for omic in cohort.omics if kinds[omic.name] != "mutation"]
    places = {o.name: _locate(o.features) if o.named_features else np.full(len(o.features), "") for o in omics}
    revealed = (_revealed_sex(omic, places[omic.name]) for omic in omics if kinds[omic.name] not in DISCRETE)
    sexes = [sex for sex in revealed if sex is not None]
    reasons = {}
    for omic in omics if sexes else ():
        tracking = np.any([_tracks(omic.values, sex.reindex(omic.patients).to_numpy()) for sex in sexes], axis=0)
        why = np.where(tracking, TRACKS_SEX, "").astype(object)
        why[places[omic.name] != ""] = ON_SEX_CHROMOSOME
        if (why == "").sum() >= 2:  # an omic of nothing else was given for these very features
            reasons[omic.name] = why
    return InferredSex(max(sexes, key=len, default=None), reasons)


def _tracks(values: Values, sex: np.ndarray) -> np.ndarray:
    if min((sex == 0).sum(), (sex == 1).sum()) < FEWEST_OF_A_SEX:
        return np.zeros(values.shape[1], bool)
    by_chance = betaincinv(0.5, (np.isfinite(sex).sum() - 2) / 2, 1 - TRACKING_P)
    return np.asarray(_correlations(values, sex) ** 2 > max(TRACKING, by_chance))


def sex_steps(reasons: Mapping[str, np.ndarray]) -> list[Step]:
    step = Step.of(
        "sex",
        "The sex chromosomes showed two sexes, so {on_chromosomes:,} features on X or Y, and {tracking:,} others with "
        "an R-squared above {r_squared} on the inferred sex, were given no weight.",
        on_chromosomes=sum(int((why == ON_SEX_CHROMOSOME).sum()) for why in reasons.values()),
        tracking=sum(int((why == TRACKS_SEX).sum()) for why in reasons.values()),
        r_squared=TRACKING,
    )
    return [step] if reasons else []
