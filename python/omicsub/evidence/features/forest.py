"""How much each feature helps a classifier to tell the subtypes apart."""

from __future__ import annotations

from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.ensemble import RandomForestClassifier

from omicsub.aliases import Classifier
from omicsub.errors import InputError


def importances(matrix: np.ndarray, codes: np.ndarray, classifier: Classifier | None, seed: int) -> np.ndarray:
    """Gini importances of the paper's forest, or those of a copy of the user's classifier. They sum to 1."""
    model: Any = RandomForestClassifier(100, max_depth=10, n_jobs=-1) if classifier is None else clone(classifier)
    params = model.get_params()
    if "random_state" in params and params["random_state"] is None:
        model.set_params(random_state=seed % 2**31)
    model.fit(matrix, np.unique(codes, return_inverse=True)[1])
    if classifier is None:
        # The forest's own average stacks a row for every tree, which takes longer than the fit on a whole genome.
        scores = sum(tree.tree_.compute_feature_importances() for tree in model.estimators_)
    elif (scores := getattr(model, "feature_importances_", None)) is None:
        raise InputError(f"The classifier must have feature_importances_, which {type(model).__name__} lacks.")
    return np.asarray(scores / max(np.sum(scores), 1e-30), np.float64)
