"""The Gaussian mixture that turns a latent space into subtypes."""

from __future__ import annotations

import warnings
from dataclasses import dataclass

import numpy as np
from scipy.special import softmax
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import GaussianMixture

from omicsub.integration.partitions import one_hot
from omicsub.integration.spectral import kmeans_labels
from omicsub.models.wgme.settings import Settings


@dataclass
class Mixture:
    weights: np.ndarray
    means: np.ndarray
    whiteners: np.ndarray  # Cholesky factors of the precisions: one for each subtype, or one for all

    def probabilities(self, latent: np.ndarray) -> np.ndarray:
        whitened = (latent - self.means[:, None]) @ self.whiteners
        log_volume = np.log(np.diagonal(self.whiteners, axis1=1, axis2=2)).sum(axis=1)
        return np.asarray(softmax(np.log(self.weights) + log_volume - (whitened**2).sum(axis=2).T / 2, axis=1))


def fit_mixture(latent: np.ndarray, memberships: np.ndarray, settings: Settings) -> Mixture:
    """A guided network's mixture starts from the guide's subtypes; the paper's, from k-means on the latent space."""
    latent = latent.astype(np.float64)
    k, width = memberships.shape[1], latent.shape[1]
    if not settings.guide_weight:
        memberships = one_hot(kmeans_labels(latent, k), k)
    sizes = memberships.sum(axis=0, dtype=np.float64) + 1e-6
    means = memberships.T @ latent / sizes[:, None]
    scatter = (latent.T @ latent - (means.T * sizes) @ means) / len(latent) + settings.reg_covar * np.eye(width)
    precision = np.linalg.inv(scatter)
    precision = (precision + precision.T) / 2
    mixture = GaussianMixture(
        k,
        covariance_type=settings.covariance,
        reg_covar=settings.reg_covar,
        max_iter=settings.mixture_steps,
        init_params="random_from_data",
        weights_init=sizes / sizes.sum(),
        means_init=means,
        precisions_init=precision if settings.covariance == "tied" else np.stack([precision] * k),
        random_state=0,
    )
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        if len(set(mixture.fit_predict(latent))) < k:
            mixture.set_params(max_iter=1).fit(latent)  # EM merged two subtypes: stay with its first step
    return Mixture(mixture.weights_, mixture.means_, mixture.precisions_cholesky_.reshape(-1, width, width))
