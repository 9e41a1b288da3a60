"""Principal components of faces."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from eigendash.types import Array


@dataclass(frozen=True, eq=False)
class FaceSpace:
    mean: Array
    scale: Array | None
    eigenfaces: Array
    eigenvalues: Array
    total_variance: float

    @classmethod
    def fit(cls, images: Array, n_components: int | None = None, *, standardize: bool = False) -> Self:
        x = images.reshape(len(images), -1).astype(np.float32)
        mean = x.mean(0)
        x -= mean
        values, vectors = np.linalg.eigh(x @ x.T)
        keep = np.flatnonzero(values > values[-1] * 1e-6)[::-1][:n_components]
        axes = (vectors[:, keep] / np.sqrt(values[keep])).T @ x
        shape = images.shape[1:]
        return cls(mean.reshape(shape), None, axes.reshape(-1, *shape), values[keep] / (len(x) - 1), 1.0)
