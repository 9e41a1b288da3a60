"""The reconstruction error as a function of the number of eigenfaces."""

from collections.abc import Sequence

import numpy as np

from eigendash.subspace.pca import FaceSpace
from eigendash.types import Array


def error_curve(space: FaceSpace, images: Array, counts: Sequence[int]) -> Array:
    """Compute the reconstruction error with each of several numbers of eigenfaces.

    Parameters
    ----------
    space : FaceSpace
        The face space.
    images : array of shape (n, height, width)
        The faces to rebuild.
    counts : sequence of int
        The numbers of eigenfaces.

    Returns
    -------
    array of shape (len(counts),)
        The root mean square error over all the faces, in grey levels.
    """
    space = space.truncate(max(counts, default=0))
    weights = space.project(images)
    residuals = (images - space.reconstruct(weights)).reshape(len(images), -1)
    if space.scale is None:
        gains = np.square(weights).sum(axis=0)
    else:  # in grey levels, the eigenfaces are no longer orthogonal
        layers = space.axes * space.scale.ravel()
        pairs = (weights.T @ weights) * (layers @ layers.T)
        gains = 2 * (np.triu(pairs).sum(axis=1) + (residuals @ layers.T * weights).sum(axis=0))
        gains -= pairs.diagonal()
    # Summing backwards from the smallest residual keeps small errors exact.
    smallest = np.vecdot(residuals, residuals).sum()
    squares = np.cumsum([smallest, *gains[::-1]], dtype=np.float64)[::-1]
    return np.sqrt(np.maximum(squares, 0) / residuals.size).take(counts, mode="clip")


def rms(first: Array, second: Array) -> float:
    """Return the root mean square of the difference between two pictures, or two stacks."""
    difference = np.subtract(first, second, dtype=np.float32)
    return float(np.sqrt(np.mean(difference**2, dtype=np.float64)))


def ladder(most: int, steps: int) -> list[int]:
    """Return at most `steps` whole numbers from 1 to `most`, spaced logarithmically."""
    return sorted({round(k) for k in np.geomspace(most, 1, steps)}) if most else []
