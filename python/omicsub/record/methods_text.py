"""The fit's record as the paragraph of a paper's methods."""

from __future__ import annotations

from collections.abc import Sequence

from omicsub.aliases import FittedModel
from omicsub.errors import InputError
from omicsub.record.fields import METHOD_NAMES, FitRecord, OmicRecord
from omicsub.record.fit import Fit

KIND_NAMES = {
    "counts": "counts or intensities",
    "continuous": "continuous values",
    "beta": "beta values",
    "mutation": "mutation calls",
    "gistic": "copy-number calls",
    "as_is": "values taken as given",
}


def in_words(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def methods_text(model: FittedModel) -> str:
    """Describe every step and setting of a fit, for the methods section of a paper.

    Parameters
    ----------
    model : estimator or SubtypePanel
        Fitted, or from `load`.

    Returns
    -------
    str
        One paragraph, built from the record that the fit made of itself.

    Examples
    --------
    >>> import omicsub
    >>> model = omicsub.FusedGraph(3).fit(omicsub.example_cohort()[0])
    >>> "spectral clustering" in omicsub.methods_text(model)
    True
    """
    record = model.record if isinstance(model, Fit) else getattr(model, "record_", None)
    if not isinstance(record, FitRecord):
        raise InputError("methods_text() needs one of omicsub's fitted models: labels alone hold no record of a fit.")
    if record.method == "panel":
        return " ".join([*(step.text for step in record.steps), *(_naming(record) if _merged(record) else [])])
    sentences = [_opening(record), *map(_omic, record.omics), _filters(record.omics[0])]
    if record.adjusted_for:
        sentences.append(
            f"The covariates, removed from every feature by least squares, were {in_words(record.adjusted_for)}."
        )
    sentences += [step.text for step in record.steps]
    if record.params["n_clusters"] is not None:
        sentences.append(f"The number of {_groups(record)}, {record.k}, was set beforehand.")
    return " ".join([*sentences, "No clinical outcome or label was used in clustering.", *_naming(record)])


def _merged(record: FitRecord) -> bool:
    return record.subtype_names is not None and len(set(record.subtype_names)) < record.k


def _groups(record: FitRecord) -> str:
    return "clusters" if _merged(record) else "subtypes"


def _naming(record: FitRecord) -> list[str]:
    if record.subtype_names is None:
        return []
    numbers = {
        name: [str(n) for n, own in enumerate(record.subtype_names, 1) if own == name] for name in record.subtype_names
    }
    named = in_words([f"{name} ({' + '.join(own)})" for name, own in numbers.items()])
    if not _merged(record):
        return [f"The subtypes were then named {named}."]
    return [f"After the fit, the {record.k} clusters were merged by hand into {len(numbers)} subtypes: {named}."]


def _opening(record: FitRecord) -> str:
    patients = "The patients" if record.patients is None else f"{record.patients:,} patients"
    preset = f", {record.params['preset']} preset" if "preset" in record.params else ""
    return (
        f"{patients} were divided into {record.k} {_groups(record)} with omicsub {record.version} (method "
        f"{METHOD_NAMES[record.method]}{preset}), in the following steps."
    )


def _omic(omic: OmicRecord) -> str:
    return (
        f"Omic {omic.omic} ({KIND_NAMES[omic.kind]}; {omic.features_used:,} of {omic.features:,} features in "
        f"{omic.patients:,} patients): {omic.steps}."
    )


def _filters(omic: OmicRecord) -> str:
    """They are the same for every omic."""
    dropped = ["constant features"]
    if omic.most_missing_per_feature < 1:
        dropped.append(f"features missing in over {omic.most_missing_per_feature:.0%} of the patients")
    if omic.most_missing_per_patient < 1:
        dropped.append(f"patients who lack over {omic.most_missing_per_patient:.0%} of an omic")
    filled = "" if omic.zero_fill else ", and other missing cells took the feature's mean"
    return f"{in_words(dropped).capitalize()} were dropped{filled}."
