"""Building a panel of a few features from a cohort and its subtypes."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
import pandas as pd

from omicsub import __version__
from omicsub.aliases import Omics, Subtypes
from omicsub.cohort.omic import Omic
from omicsub.datasets.matching import match_features
from omicsub.docstrings import documented
from omicsub.errors import InputError, listing, require_whole, warn
from omicsub.evidence.features.measurements import prepare_like_fit
from omicsub.evidence.subjects import Subjects
from omicsub.models.panel import METHOD, MOST_MISSING, SubtypePanel, one_omic
from omicsub.models.rank_discriminant import LEAST_ODDS
from omicsub.preprocessing.filters import varies
from omicsub.preprocessing.moments import column_moments
from omicsub.progress import reporting
from omicsub.record.fields import FitRecord, OmicRecord, Step
from omicsub.record.fit import Fit
from omicsub.record.methods_text import methods_text
from omicsub.validation import panel_fitting as fitting

SIZES = (10, 20, 30, 50, 75, 100)
SMALLEST, LARGEST = 5, 500
FEWEST_PER_SUBTYPE = 3  # fewer can't be cross-validated, and their mean ranks would give a patient's away
MOST_MISSING_PER_FEATURE = 0.1
POOR_AGREEMENT = 0.3  # of the way from chance to all, in the mean over subtypes


@documented()
def subtype_panel(
    model: Subtypes,
    omics: Omics,
    size: int = 50,
    omic: str | None = None,
    *,
    candidates: Iterable[str] | None = None,
    seed: int = 0,
    verbose: bool = True,
) -> SubtypePanel:
    """Choose a few features of one omic that give a single sample's subtype, from their ranks within that sample.

    The panel needs no cohort and no common scale, and an assay of its features alone is enough. It learns from the
    values as given: a correction for batches or covariates could not be repeated on one sample.

    Parameters
    ----------
    model : estimator, DataFrame, Series, dict or path
        A fit, or any labels named by sample. A loaded model first assigns the patients of `omics`.
    {omics}
    size : int
        The number of features, from 5 to 500.
    omic : str, optional
        Which omic to use; by default "mrna", or the only one.
    candidates : list of str, optional
        The features to choose from, such as those of the platform that will be used, under any gene ids.
    {seed}
    {verbose}

    Returns
    -------
    SubtypePanel
        With `assign`, `predict` and `save`, its `features_`, and the cross-validated `agreement_` by size.

    Examples
    --------
    >>> import omicsub
    >>> omics, _ = omicsub.simulate_cohort(effect=3)
    >>> panel = omicsub.subtype_panel(omicsub.FusedGraph(3).fit(omics), omics, size=20, omic="omic1")
    >>> list(panel.features_)
    ['omic', 'feature', 'highest_in', 'lowest_in', 'rank_difference']
    """
    size, seed = require_whole("`size`", size, SMALLEST), require_whole("`seed`", seed, 0)
    if size > LARGEST:
        raise InputError(f"`size` can be at most {LARGEST}, not {size}.")
    name, table = one_omic(omics, omic)
    if table.features is None:
        raise InputError(f"The features of omic {name!r} have no names, which a panel needs.")
    fit = _labelled(model, omics)
    subjects = Subjects.of(fit.assignments_)
    with reporting(verbose):
        annotated = prepare_like_fit(Fit(fit.assignments_), subjects, {name: table}, None, None).annotated
    measured = annotated.cohort.omics[0]
    subjects.keep(measured.patients, f"no values in omic {name!r}")
    common = subjects.labels.groupby(subjects.codes).transform("size") >= FEWEST_PER_SUBTYPE
    subjects.keep(subjects.labels.index[common], f"a subtype of fewer than {FEWEST_PER_SUBTYPE}")
    measured.keep_patients(measured.patients.isin(subjects.labels.index))
    _rank_candidates(measured, candidates, size)

    sizes = sorted({size, *(count for count in SIZES if count <= len(measured.features))})
    codes = subjects.codes[subjects.labels.index.get_indexer(measured.patients)]
    with reporting(verbose):
        chosen, classifier, agreement = fitting.fit_panel(measured.values, codes, sizes, size, seed)
    k, result = len(subjects.subtypes), agreement[agreement["chosen"]].iloc[0]
    if (k * result["balanced_agreement"] - 1) / (k - 1) < POOR_AGREEMENT:
        warn(
            f"The panel finds only {result['balanced_agreement']:.0%} of a subtype's held-out patients on average, and "
            f"chance {1 / k:.0%}: the ranks in omic {name!r} say little about these subtypes."
        )
    used = OmicRecord(name, annotated.encodings[name].kind, len(codes), len(measured.features), size)
    steps = [Step("source", {}, methods_text(fit))] if fit.record else []
    steps += _steps(used, k, result, seed)
    names = [str(subtype) for subtype in subjects.subtypes]
    colours = {str(subtype): colour for subtype, colour in fit.colours.items() if str(subtype) in names}
    params = {"size": size, "omic": name, "seed": seed}
    record = FitRecord(METHOD, params, __version__, len(codes), k, [used], steps, [], names, colours)
    subjects.report(pd.DataFrame())
    return SubtypePanel(record, measured.features[chosen].tolist(), classifier, agreement)


def _labelled(model: Subtypes, omics: Omics) -> Fit:
    if hasattr(model, "record_") and hasattr(model, "assign") and not hasattr(model, "assignments_"):
        return Fit(model.assign(omics), model.record_)
    return Fit.of(model)


def _rank_candidates(omic: Omic, candidates: Iterable[str] | None, size: int) -> None:
    """Keep the features that can be chosen, as ranks among themselves."""
    omic.make_dense()
    usable = varies(omic.values) & (column_moments(omic.values)[2] >= (1 - MOST_MISSING_PER_FEATURE) * len(omic.values))
    among = ""
    if candidates is not None:
        names = [candidates] if isinstance(candidates, str) else list(candidates)
        usable &= np.isin(np.arange(len(usable)), match_features(names, omic.features))
        among = f" among the `candidates` ({listing(names, 3)})"
    if usable.sum() < size:
        raise InputError(
            f"`size` is {size}, but omic {omic.name!r} has only {usable.sum()} features{among} that vary and are "
            f"missing in at most {MOST_MISSING_PER_FEATURE:.0%} of the patients."
        )
    omic.keep_features(usable)
    fitting.rank_in_place(omic.values)


def _steps(used: OmicRecord, k: int, result: pd.Series, seed: int) -> list[Step]:
    selection = Step.of(
        "panel_selection",
        "A single-sample classifier of the {k} subtypes was trained on {patients:,} patients and their subtype labels "
        "with omicsub {version}. The {features:,} candidate features of omic {omic} were ranked within each sample, "
        "without any correction; of the {shortlist:,} that best separated the subtypes (by a moderated "
        "statistic), {size} were chosen by forward selection, to reproduce the scores of a ridge classifier on all "
        "of these.",
        k=k,
        patients=used.patients,
        version=__version__,
        features=used.features,
        omic=used.omic,
        shortlist=min(fitting.SHORTLIST, used.features),
        size=used.features_used,
    )
    classifier = Step.of(
        "panel_classifier",
        "A sample is classified by linear discriminant analysis (covariance shrunk by {shrinkage} towards a diagonal "
        "one) of its ranks among the chosen features alone, with probabilities calibrated on held-out patients. It "
        "gets no call if its likeliest subtype is less than {odds} times as probable as the next, if its highest "
        "correlation with a subtype's mean ranks is at most {share:.0%} of the held-out patients' median, or if over "
        "{missing:.0%} of its values are missing.",
        shrinkage=fitting.SHRINKAGE,
        odds=LEAST_ODDS,
        share=fitting.OUTLIER_SHARE,
        missing=MOST_MISSING,
    )
    validation = Step.of(
        "panel_cross_validation",
        "In stratified {folds}-fold cross-validation (seed {seed}), with the features chosen anew in each fold, the "
        "likeliest subtype agreed with the label in {agreement:.0%} of the patients, and {called:.0%} got a call.",
        folds=fitting.FOLDS,
        seed=seed,
        agreement=float(result["agreement"]),
        called=float(result["called"]),
    )
    return [selection, classifier, validation]
