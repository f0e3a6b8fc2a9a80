"""A panel: a few features whose ranks within one sample give its subtype."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import asdict, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.stats import rankdata

from omicsub.aliases import FeatureMap, Omics
from omicsub.cohort.alignment import Cohort, align
from omicsub.cohort.containers import Table, dense
from omicsub.cohort.dropped import DropLog
from omicsub.cohort.omic import choose_features
from omicsub.cohort.orientation import check_orientation
from omicsub.datasets.matching import match_features
from omicsub.docstrings import documented
from omicsub.errors import InputError, listing, warn
from omicsub.files import PathLike, write_file
from omicsub.io.feature_map import as_feature_map
from omicsub.io.inputs import as_tables
from omicsub.models import storage
from omicsub.models.rank_discriminant import Comparison, RankDiscriminant, is_unsure, ranks_within
from omicsub.record.assignments import assignment_table, with_names
from omicsub.record.fields import FitRecord

METHOD = "panel"
MOST_MISSING = 0.2  # of the panel's features
NO_CALL = "no call"
DESCRIPTIONS = {
    "samples": """
        omics : DataFrame, Series, dict of DataFrame, MuData or path
            One sample or more, on any scale. Only the panel's omic is read, and of that only the panel's features.
        feature_map : dict, DataFrame or path, optional
            Which of the panel's features each given one measures, where the names don't tell, as for probes.""",
    "small_panel": """
        >>> import omicsub
        >>> omics, clinical = omicsub.simulate_cohort(effect=3)
        >>> panel = omicsub.subtype_panel(clinical["subtype"], omics, 20, "omic1")""",
}


def one_omic(omics: Omics | pd.Series, name: str | None) -> tuple[str, Table]:
    """The omic of this name, or a table that was given bare. Without a name: "mrna", or the only one."""
    if isinstance(omics, pd.Series):
        omics = omics.to_frame("sample" if omics.name is None else str(omics.name)).T
    wanted = name or "mrna"
    tables = as_tables({wanted: omics[wanted]} if isinstance(omics, Mapping) and wanted in omics else omics)
    if wanted in tables:
        return wanted, tables[wanted]
    if len(tables) == 1 and (name is None or "omic1" in tables):
        return name or next(iter(tables)), next(iter(tables.values()))
    fix = f"the panel needs {name!r}" if name else "set `omic` to one of them"
    raise InputError(f"The omics are {listing(tables, 20)}: {fix}.")


@documented(**DESCRIPTIONS)
class SubtypePanel:
    """What `subtype_panel` returns. A sample's call depends only on the order of its own values in the panel.

    Parameters
    ----------
    record, features, classifier, agreement : object
        The parts that `subtype_panel` or `load` puts together. Call those, and not this constructor.

    Attributes
    ----------
    features_ : DataFrame
        In the order in which they were chosen: `omic`, `feature`, and the subtypes in which it ranks `highest_in` and
        `lowest_in`, with the `rank_difference` between them.
    agreement_ : DataFrame
        By panel `size`, cross-validated: the `agreement` of the likeliest subtype with the given one, its mean over
        subtypes (`balanced_agreement`), the share that was `called`, and their `agreement_called`. `largest_subtype` is
        what guessing achieves, and `chosen` marks this panel's size.
    n_clusters_ : int
        The number of subtypes.
    record_ : FitRecord
        Every setting and step as fields, which `methods_text` puts into words.

    Examples
    --------
    {small_panel}
    >>> panel
    <SubtypePanel of 20 features of 'omic1', for 3 subtypes>
    """

    def __init__(
        self, record: FitRecord, features: list[str], classifier: RankDiscriminant, agreement: pd.DataFrame
    ) -> None:
        self.record_, self.n_clusters_, self.agreement_ = record, record.k, agreement
        self._omic, self._features, self._classifier = record.omics[0].omic, features, classifier

    def __repr__(self) -> str:
        return f"<SubtypePanel of {len(self._features)} features of {self._omic!r}, for {self.n_clusters_} subtypes>"

    @property
    def features_(self) -> pd.DataFrame:
        """The panel's features."""
        centroids, names = self._classifier.centroids, np.array(self.record_.subtype_names)
        table = pd.DataFrame({"omic": self._omic, "feature": self._features})
        return table.assign(
            highest_in=self._as_given(pd.Series(names[centroids.argmax(axis=0)])),
            lowest_in=self._as_given(pd.Series(names[centroids.argmin(axis=0)])),
            rank_difference=np.ptp(centroids, axis=0),
        )

    @property
    def _numbered(self) -> bool:
        return are_numbers(self.record_.subtype_names or ())

    def _as_given(self, names: pd.Series) -> pd.Series:
        """The record holds names as text, but subtypes that were numbers come back as numbers."""
        return pd.to_numeric(names.astype(object)).astype("Int64") if self._numbered else names

    def _ranks(self, omics: Omics | pd.Series, feature_map: FeatureMap | None) -> tuple[Cohort, np.ndarray]:
        """The samples, and in the order of their `patients` the ranks of the panel's features."""
        table = one_omic(omics, self._omic)[1]
        check_orientation({self._omic: table}, linked=False)
        if table.features is None:
            raise InputError(f"The features of omic {self._omic!r} have no names, so the panel's can't be found.")
        positions = match_features(table.features, self._features, as_feature_map(feature_map, {self._omic: table}))
        self._check_absent(positions, table.features)
        columns = np.flatnonzero(positions >= 0)
        # Ranked before anything rounds them to single precision. 0 keeps a sample that has no value in the cohort.
        values = dense(table.indexable[:, columns]).astype(np.float64)
        order = np.nan_to_num(rankdata(values, "dense", axis=1, nan_policy="omit"))
        names = pd.Index(self._features, dtype=object)[positions[columns]]
        cohort = align({self._omic: replace(table, values=order, features=None)}, linked=False, sort_features=False)
        kept = choose_features(self._omic, names, values, np.arange(len(values)), DropLog())
        placed = np.zeros((len(cohort.patients), len(self._features)))
        placed[:, positions[columns[kept]]] = cohort.omics[0].values[:, kept]
        return cohort, ranks_within(np.where(placed > 0, placed, np.nan))

    def _check_absent(self, positions: np.ndarray, given: pd.Index) -> None:
        absent = np.delete(self._features, positions[positions >= 0])
        problem = f"Omic {self._omic!r} lacks {len(absent)} of the panel's {len(self._features)} features"
        if len(absent) > MOST_MISSING * len(self._features):
            raise InputError(
                f"{problem} ({listing(absent)}), and at most {MOST_MISSING:.0%} may be absent. If it has them under "
                f"names such as {listing(given[:3])}, give a `feature_map`; if not, build a panel with its features as "
                "the `candidates`."
            )
        if len(absent):
            warn(f"{problem} ({listing(absent)}), so the calls rest on the others.")

    def _probabilities(self, found: Comparison, samples: pd.Index) -> pd.DataFrame:
        probabilities = np.exp(self._classifier.log_probabilities(found))
        return with_names(assignment_table(probabilities, np.arange(self.n_clusters_), samples), self.record_)

    def _calls(self, ranks: np.ndarray, samples: pd.Index) -> pd.DataFrame:
        missing = np.isnan(ranks).sum(axis=1)
        usable = missing <= MOST_MISSING * ranks.shape[1]
        found = self._classifier.compare(self._classifier.completed(np.where(usable[:, None], ranks, 0)))
        table = self._probabilities(found, samples)
        unsure = is_unsure(table.filter(regex="^prob_").to_numpy(), table["subtype"].cat.codes.to_numpy())
        table = table.assign(nearest=table["subtype"], correlation=found.correlation)
        table.loc[~usable] = np.nan
        outlier = usable & (found.correlation <= self._classifier.least_correlation)
        no_call = unsure | outlier | ~usable
        if self._numbered:
            table.attrs = {}
        subtypes, nearest = self._as_given(table["subtype"].mask(no_call)), self._as_given(table["nearest"])
        return table.assign(
            subtype=subtypes, nearest=nearest, no_call=no_call, outlier=outlier, features_missing=missing
        )

    @documented(**DESCRIPTIONS)
    def assign(
        self,
        omics: Omics | pd.Series,
        *,
        feature_map: FeatureMap | None = None,
        rescale: bool | None = None,
        adjust: None = None,
    ) -> pd.DataFrame:
        """Subtype each sample by itself.

        Parameters
        ----------
        {samples}
        rescale, adjust : None
            They let one call serve every model. A panel does neither, and refuses them.

        Returns
        -------
        DataFrame
            By sample: `subtype`, which is missing where there is `no_call`; `confidence` and a `prob_` column for each
            subtype; the `nearest` subtype, called or not; the ranks' highest `correlation` with a subtype's mean ranks,
            which is too low in an `outlier`; and the number of `features_missing`.

        Examples
        --------
        {small_panel}
        >>> panel.assign(omics["omic1"].iloc[0])["no_call"].tolist()
        [False]
        """
        refuse_corrections(rescale, adjust)
        cohort, ranks = self._ranks(omics, feature_map)
        table = self._calls(ranks[cohort.input_order], pd.Index(cohort.names.tolist()))
        if len(lacking := table.index[table["nearest"].isna()]):
            warn(f"No call for {listing(lacking)}: over {MOST_MISSING:.0%} of the panel's values are missing.")
        if table["outlier"].mean() > 0.5:
            warn(
                f"No call for {listing(table.index[table['outlier']])}, whose ranks resemble no subtype's. Ranks don't "
                "carry over between absolute values and values centred by gene (z-scores, log ratios)."
            )
        return table

    @documented(**DESCRIPTIONS)
    def predict(self, omics: Omics | pd.Series, *, feature_map: FeatureMap | None = None) -> np.ndarray:
        """The subtypes, in the order of the rows of `assign`.

        Parameters
        ----------
        {samples}

        Returns
        -------
        ndarray
            Without a call, -1 among numbered subtypes and "no call" among named ones.

        Examples
        --------
        {small_panel}
        >>> panel.predict(omics).shape
        (120,)
        """
        subtypes = self.assign(omics, feature_map=feature_map)["subtype"]
        return subtypes.to_numpy(int, na_value=-1) if self._numbered else subtypes.to_numpy(object, na_value=NO_CALL)

    @documented(**DESCRIPTIONS)
    def predict_proba(self, omics: Omics | pd.Series, *, feature_map: FeatureMap | None = None) -> np.ndarray:
        """The subtypes' probabilities, in the order of the rows and columns of `assign`.

        Parameters
        ----------
        {samples}

        Returns
        -------
        ndarray

        Examples
        --------
        {small_panel}
        >>> panel.predict_proba(omics).shape
        (120, 3)
        """
        return self.assign(omics, feature_map=feature_map).filter(regex="^prob_").to_numpy()

    @documented(**DESCRIPTIONS)
    def save(self, path: PathLike, *, overwrite: bool = False) -> None:
        """Write the panel to one file for `omicsub.load`. It holds means and covariances, and nothing per patient.

        Parameters
        ----------
        path : str or Path
            The file to write.
        overwrite : bool
            Whether to replace an existing file.

        Examples
        --------
        {small_panel}
        >>> import tempfile
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     panel.save(f"{folder}/panel.omicsub")
        """
        write_file(path, self.to_bytes(), overwrite)

    def to_bytes(self) -> bytes:
        """:meta private:"""
        parts = {"features": self._features, "classifier": vars(self._classifier)}
        return storage.pack({"record": asdict(self.record_), "agreement": self.agreement_.to_dict("list"), **parts})

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        """:meta private:"""
        record, classifier = FitRecord.from_dict(state["record"]), RankDiscriminant(**state["classifier"])
        panel = cls(record, state["features"], classifier, pd.DataFrame(state["agreement"]))
        panel._calls(np.ones((1, len(state["features"]))), pd.RangeIndex(1))  # fails if the stored shapes disagree
        return panel


def are_numbers(names: Iterable[str]) -> bool:
    return all(name.isdecimal() and name == str(int(name)) for name in names)


def refuse_corrections(rescale: bool | None, adjust: object) -> None:
    if rescale or adjust is not None:
        raise InputError("A panel ranks each sample's values as they are: leave out `rescale` and `adjust`.")
