"""How well faces are rebuilt from their weights: with few of them, or from a part of the face."""

from collections.abc import Sequence

import numpy as np

from eigendash.subspace.pca import FaceSpace
from eigendash.types import Array


def error_curve(space: FaceSpace, images: Array, counts: Sequence[int]) -> Array:
    """The root mean square error in grey levels, with each ascending number of components."""
    weights = space.project(images)
    left = (images - space.mean).reshape(len(images), -1)
    scale = 1 if space.scale is None else space.scale.ravel()
    errors, done = [], 0
    for k in counts:
        left -= weights[:, done:k] @ space.axes[done:k] * scale
        errors.append(np.sqrt(np.vecdot(left, left).mean() / left.shape[1]))
        done = k
    return np.array(errors)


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
    centred = (face - space.mean) / (1 if space.scale is None else space.scale)
    axes = space.axes[:, seen].astype(np.float64)
    # What is left out is smooth, not white noise, so it acts through few directions: about k.
    left_out = max(space.total_variance - space.eigenvalues.sum(), 1e-3 * space.total_variance)
    noise = left_out / max(10 * space.n_components, 1)
    system = axes @ axes.T + np.diag(noise / space.eigenvalues)
    return np.linalg.solve(system, axes @ centred.ravel()[seen])
