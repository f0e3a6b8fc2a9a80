"""What the two deep models share: views, the choice of k, restarts and their consensus."""

from __future__ import annotations

import math
import secrets
from abc import abstractmethod
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar, Protocol

import numpy as np
import pandas as pd
import torch

from omicsub.aliases import Kinds
from omicsub.errors import require_choice, require_seed, require_whole
from omicsub.integration.calibration import calibration_steps
from omicsub.integration.paper_projection import PAPER_PROJECTION, plain_projection
from omicsub.integration.partitions import align_restarts, average, one_hot
from omicsub.integration.prepare import PreparedCohort
from omicsub.integration.projection import Views, training_views
from omicsub.integration.select_k import choose
from omicsub.integration.stability import SpectralInit
from omicsub.models.base import Placement
from omicsub.models.integrated import ATTRIBUTES, INTEGRATION, N_CLUSTERS, IntegratedEstimator
from omicsub.models.nn.random import TorchRandom
from omicsub.models.nn.runtime import check_device, train_on
from omicsub.parallel import blocks
from omicsub.preprocessing.pipeline import Standardised
from omicsub.preprocessing.recipes import DEFAULT, Recipe
from omicsub.progress import track
from omicsub.record.fields import Step

SHARED_DOCS = {
    "integration": INTEGRATION,
    "n_clusters": N_CLUSTERS,
    "preset": """
        preset : {"default", "paper"}
            "paper" uses the paper's preprocessing and sizes, without weights or the fused graph, and one network.""",
    "training": """
        n_restarts : int, optional
            How many networks form the consensus; by default, the preset's number.
        random_state : int or None
            The seed. None draws a fresh one.
        device : str
            "auto" takes a CUDA GPU that works, unless the cohort is small; or "cpu", "cuda", "cuda:1".""",
    "attributes": f"""{ATTRIBUTES}
    history_ : DataFrame
        The losses at each training step.""",
}
PRESETS = ("default", "paper")
PAPER_ATTEMPTS = 3
PATIENTS_PER_PASS = 5000


class Trained(Protocol):
    """A model's trained restarts, on the CPU."""

    def infer(self, views: Views) -> tuple[np.ndarray, np.ndarray]:
        """Each restart's probabilities and latent points for the patients."""

    def state(self) -> dict[str, Any]: ...


class DeepEstimator(IntegratedEstimator):
    """The base of `SMMSN` and `SubtypeWGME`."""

    _saved_tables = (*IntegratedEstimator._saved_tables, "history_")
    _paper_recipe: ClassVar[Recipe]

    def __init__(
        self,
        n_clusters: int | None = None,
        *,
        preset: str = "default",
        kinds: Kinds | None = None,
        keep_sex: bool = False,
        n_restarts: int | None = None,
        random_state: int | None = 0,
        device: str = "auto",
        verbose: bool = True,
    ) -> None:
        self.n_clusters = n_clusters
        self.preset = preset
        self.kinds = kinds
        self.keep_sex = keep_sex
        self.n_restarts = n_restarts
        self.random_state = random_state
        self.device = device
        self.verbose = verbose

    @abstractmethod
    def _train(
        self, views: Views, init: SpectralInit, rng: TorchRandom, force_guide: bool
    ) -> tuple[Trained, pd.DataFrame, Step]:
        """Train every restart. `force_guide` holds them to `init`, as the usual training left a subtype empty."""

    @abstractmethod
    def _cpu_seconds(self, views: Views) -> float:
        """Roughly how long one thread takes for the part of the default training that a GPU speeds up."""

    @abstractmethod
    def _restore_trained(self, state: dict[str, Any]) -> Trained: ...

    def _restarts(self, usual: int) -> int:
        return usual if self.n_restarts is None else require_whole("The number of restarts", self.n_restarts, 1)

    def _seed(self) -> int:
        seed = secrets.randbits(32) if self.random_state is None else require_seed(self.random_state)
        return seed % 2**63

    def _recipe(self) -> Recipe:
        require_choice("preset", self.preset, PRESETS)
        self._restarts(1)
        self._seed()
        if self.device != "auto":
            check_device(self.device)
        return DEFAULT if self.preset == "default" else self._paper_recipe

    def _takes_small_steps(self, prepared: PreparedCohort) -> bool:
        return self.preset == "default" and prepared.is_small

    def _fit(self, prepared: PreparedCohort, standardised: Standardised) -> tuple[Placement, list[Step]]:
        selection = choose(prepared, self.n_clusters)
        init, self.k_evidence_ = selection.init, selection.evidence
        if self.preset == "default":
            integrated = prepared.integrated
            self._projection = integrated.projection
            firm = replace(init, memberships=one_hot(init.labels, init.memberships.shape[1]))
            placed, steps = self._train_until_filled(integrated.views, [(init, False), (firm, True)])
            steps = [*integrated.steps, *selection.steps, *steps, *calibration_steps(integrated.views)]
            return self._calibrate(placed, integrated.views), steps
        # The fused graph says whether there are subtypes and how many, but nothing about those that the paper finds.
        self.k_evidence_ = selection.evidence.drop(columns=["stability", "silhouette"])
        cohort = standardised.cohort
        self._projection, views = plain_projection([omic.values for omic in cohort.omics], cohort.present())
        placed, steps = self._train_until_filled(views, [(init, False)] * PAPER_ATTEMPTS)
        return placed, [*(step for step in selection.steps if step.name == "choice_of_k"), PAPER_PROJECTION, *steps]

    def _train_until_filled(
        self, views: Views, attempts: list[tuple[SpectralInit, bool]]
    ) -> tuple[Placement, list[Step]]:
        seconds = self._cpu_seconds(views) if self.preset == "default" else math.inf
        return train_on(self.device, seconds, partial(self._first_filled, views, attempts))

    def _first_filled(
        self, views: Views, attempts: list[tuple[SpectralInit, bool]], device: torch.device
    ) -> tuple[Placement, list[Step]]:
        """Take the first attempt that leaves no subtype empty. Each goes on from the random draws of the last."""
        training, seed = training_views(views), self._seed()
        rng, failures = TorchRandom(seed, device), 0
        for init, force_guide in attempts:
            self._trained, self.history_, step = self._train(training, init, rng, force_guide)
            memberships, latent = self._infer(views)
            self._orders = align_restarts(memberships)
            placed = self._consensus(memberships, latent)
            if len(set(placed.probabilities.argmax(axis=1))) == memberships.shape[2]:
                break
            failures += 1
        repeated = " Earlier trainings that left a subtype empty were discarded (n = {failures})." if failures else ""
        consensus = Step.of(
            "consensus",
            "The subtypes' probabilities were averaged over the networks (n = {restarts}; seed {seed}; trained on "
            "{device})." + repeated,
            restarts=len(latent),
            seed=seed,
            device=device.type.upper(),
            failures=failures,
        )
        return placed, [step, consensus]

    def _consensus(self, memberships: np.ndarray, latent: np.ndarray) -> Placement:
        return Placement(average(memberships, self._orders), np.hstack(list(latent)) / len(latent) ** 0.5)

    def _infer(self, views: Views) -> tuple[np.ndarray, np.ndarray]:
        passes = track(blocks(len(views.present), 1, PATIENTS_PER_PASS), "Assigning patients")
        memberships, latent = zip(*(self._trained.infer(views.subset(rows)) for rows in passes), strict=True)
        return np.concatenate(memberships, axis=1), np.concatenate(latent, axis=1)

    def _place_views(self, views: Views) -> Placement:
        return self._consensus(*self._infer(views))

    def _state(self) -> dict[str, Any]:
        return super()._state() | {"orders": self._orders, "trained": self._trained.state()}

    def _restore(self, state: dict[str, Any]) -> None:
        super()._restore(state)
        self._orders = state["orders"]
        self._trained = self._restore_trained(state["trained"])
