"""How well faces are rebuilt from their weights: with few of them, or from a part of the face."""

from collections.abc import Sequence

import numpy as np

from eigendash.subspace.pca import FaceSpace
from eigendash.types import Array


def error_curve(space: FaceSpace, images: Array, counts: Sequence[int]) -> Array:
    """The root mean square error in grey levels, with each of these numbers of components.

    It is summed backwards from what the most components leave, which keeps small errors exact.
    """
    space = space.truncate(max(counts, default=0))
    weights = space.project(images)
    left = (images - space.reconstruct(weights)).reshape(len(images), -1)
    if space.scale is None:
        gains = np.square(weights).sum(axis=0)
    else:  # in grey levels, the eigenfaces are no longer at right angles
        layers = space.axes * space.scale.ravel()
        pairs = (weights.T @ weights) * (layers @ layers.T)
        gains = 2 * (np.triu(pairs).sum(axis=1) + (left @ layers.T * weights).sum(axis=0))
        gains -= pairs.diagonal()
    squares = np.cumsum([np.vecdot(left, left).sum(), *gains[::-1]], dtype=np.float64)[::-1]
    return np.sqrt(np.maximum(squares, 0) / left.size).take(counts, mode="clip")


def ladder(most: int, steps: int) -> list[int]:
    """At most `steps` counts from 1 to `most`, closer together where they are small."""
    return sorted({round(k) for k in np.geomspace(most, 1, steps)}) if most else []


def recall(space: FaceSpace, face: Array, visible: Array) -> Array:
    """Weights that fit the visible pixels alone.

    Least squares would answer a large gap with wild weights. So each is held to its usual size:
    w = (UUᵀ + s²Λ⁻¹)⁻¹ U(x − μ) over the visible pixels, where s² is the variance that face space
    leaves out (probabilistic PCA).
    """
    seen = visible.ravel()
    centred = (face - space.mean) / space.unit
    axes = space.axes[:, seen].astype(np.float64)
    # What is left out is smooth, not white noise, so it acts through few directions: about k.
    left_out = max(space.total_variance - space.eigenvalues.sum(), 1e-3 * space.total_variance)
    noise = left_out / max(10 * space.n_components, 1)
    system = axes @ axes.T + np.diag(noise / space.eigenvalues)
    return np.linalg.solve(system, axes @ centred.ravel()[seen])
