"""What the two deep models share: views, the choice of k, restarts and their consensus."""

from __future__ import annotations

import secrets
from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, ClassVar, Protocol

import numpy as np
import pandas as pd

from omicsub.cohort.alignment import Cohort
from omicsub.errors import require_choice, require_whole
from omicsub.integration.partitions import align_restarts, average, one_hot
from omicsub.integration.projection import Projection, Views, training_views
from omicsub.integration.projection_fitting import plain_projection, weighted_projection
from omicsub.integration.select_k import choose
from omicsub.integration.stability import SpectralInit
from omicsub.models.base import SubtypeEstimator
from omicsub.models.nn.random import TorchRandom
from omicsub.models.nn.runtime import choose_device, training_on
from omicsub.parallel import blocks
from omicsub.preprocessing.new_patients import NewPatients
from omicsub.preprocessing.recipes import DEFAULT, Recipe
from omicsub.progress import track

PRESETS = ("default", "paper")
PATIENTS_PER_PASS = 5000


class Trained(Protocol):
    """A model's trained restarts, on the CPU."""

    def infer(self, views: Views) -> tuple[np.ndarray, np.ndarray]:
        """Each restart's probabilities and latent points for the patients."""

    def state(self) -> dict[str, Any]: ...


class DeepEstimator(SubtypeEstimator):
    """The base of `SMMSN` and `SubtypeWGME`."""

    _saved_tables = (*SubtypeEstimator._saved_tables, "history_")
    _paper_recipe: ClassVar[Recipe]

    def __init__(
        self,
        n_clusters: int | None = None,
        *,
        preset: str = "default",
        kinds: Mapping[str, str] | str | None = None,
        n_restarts: int | None = None,
        random_state: int | None = 0,
        device: str = "auto",
        verbose: bool = True,
    ) -> None:
        self.n_clusters = n_clusters
        self.preset = preset
        self.kinds = kinds
        self.n_restarts = n_restarts
        self.random_state = random_state
        self.device = device
        self.verbose = verbose

    @abstractmethod
    def _train(
        self, views: Views, init: SpectralInit, rng: TorchRandom, force_guide: bool
    ) -> tuple[Trained, pd.DataFrame]:
        """Train every restart. `force_guide` holds them to `init`, as the usual training left a subtype empty."""

    @abstractmethod
    def _restore_trained(self, state: dict[str, Any]) -> Trained: ...

    @property
    def has_structure_(self) -> bool:
        """False where the patients look like one population, whatever k was asked for."""
        return bool(self.k_evidence_["has_structure"].iloc[0])

    @property
    def stability_(self) -> float:
        """The mean adjusted Rand index of the starting partition under resampling of the patients."""
        return float(self.k_evidence_.set_index("k").loc[self.n_clusters_, "stability"])

    def _restarts(self, usual: int) -> int:
        return usual if self.n_restarts is None else require_whole("The number of restarts", self.n_restarts, 1)

    def _seed(self) -> int:
        seed = secrets.randbits(32) if self.random_state is None else require_whole("The seed", self.random_state, 0)
        return seed % 2**63

    def _recipe(self) -> Recipe:
        require_choice("preset", self.preset, PRESETS)
        self._restarts(1)
        self._seed()
        choose_device(self.device)
        return DEFAULT if self.preset == "default" else self._paper_recipe

    def _fit(self, cohort: Cohort, ks: list[int]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        omics = [omic.values for omic in cohort.omics]
        if self.preset == "default":
            self._projection, views = weighted_projection(omics, cohort.present())
            weighted = views
        else:
            # Whether there are subtypes, and how many, is judged in the same way under either preset.
            weighted = replace(weighted_projection([x.copy() for x in omics], cohort.present())[1], features=[])
            self._projection, views = plain_projection(omics, cohort.present())
        training, selection = training_views(views), choose(training_views(weighted), ks)
        self.k_evidence_, init = selection.evidence, selection.init
        k, device = init.memberships.shape[1], choose_device(self.device)
        for force_guide in (False, True):
            with training_on(device):
                self._trained, self.history_ = self._train(
                    training, init, TorchRandom(self._seed(), device), force_guide
                )
            memberships, latent = self._infer(views)
            self._orders = align_restarts(memberships)
            probabilities = average(memberships, self._orders)
            if len(set(probabilities.argmax(axis=1))) == k:
                break
            init = replace(init, memberships=one_hot(init.labels, k))
        return probabilities, np.hstack(list(latent)) / len(latent) ** 0.5, views.weights

    def _infer(self, views: Views) -> tuple[np.ndarray, np.ndarray]:
        passes = track(blocks(len(views.present), 1, PATIENTS_PER_PASS), "Assigning patients")
        memberships, latent = zip(*(self._trained.infer(views.subset(rows)) for rows in passes), strict=True)
        return np.concatenate(memberships, axis=1), np.concatenate(latent, axis=1)

    def _assign(self, new: NewPatients) -> tuple[np.ndarray, np.ndarray]:
        views = self._projection.views(list(new.values), new.present)
        return average(self._infer(views)[0], self._orders), self._projection.unfamiliar(views)

    def _state(self) -> dict[str, Any]:
        return {"projection": vars(self._projection), "orders": self._orders, "trained": self._trained.state()}

    def _restore(self, state: dict[str, Any]) -> None:
        self._projection = Projection(**state["projection"])
        self._orders = state["orders"]
        self._trained = self._restore_trained(state["trained"])
