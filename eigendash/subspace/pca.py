"""Face space: the principal components of a set of faces."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from eigendash.errors import EigendashError
from eigendash.subspace.centred import Centred
from eigendash.subspace.solvers import LARGEST, decompose
from eigendash.types import Array, read_only


@dataclass(frozen=True, eq=False, repr=False)
class FaceSpace:
    """The mean face, and the directions in which faces differ from it most.

    `eigenfaces` is `(k, height, width)`, each of unit length with its largest pixel positive.
    `eigenvalues` are the variances along them, descending, divided by n - 1. `scale` is each
    pixel's standard deviation if the fit was standardised, else None.

    Methods take a stack of faces or a single one. Vectors of features work as well as faces.
    """

    mean: Array
    scale: Array | None
    eigenfaces: Array
    eigenvalues: Array
    total_variance: float

    @classmethod
    def fit(
        cls, images: ArrayLike, n_components: int | None = None, *, standardize: bool = False
    ) -> Self:
        """Fit `(n, height, width)` images. Null components are dropped, so k is below n."""
        images = np.asarray(images)
        if images.ndim < 2 or images.size == 0 or images.dtype.kind not in "buif":
            raise EigendashError(
                f"Images must be numbers of the shape (n, height, width), not {images.shape}."
            )
        n, shape = len(images), images.shape[1:]
        if n_components is None and min(n, images[0].size) > LARGEST:
            raise EigendashError(
                f"All the components of {n:,} faces this large would not fit in memory. "
                "Ask for a number of components, such as 200."
            )
        count = min(n - 1, images[0].size if n_components is None else _checked(n_components))
        data = Centred.of(images.reshape(n, -1), standardize=standardize)
        if not np.isfinite(data.mean).all():
            raise EigendashError("The images hold NaN or infinite values. Remove or fill them.")

        values, axes, total = decompose(data, count)
        # An eigenvector's sign is arbitrary; fixing it makes fits repeatable and comparable.
        for i in np.flatnonzero(axes.max(axis=1) < -axes.min(axis=1)):
            axes[i] *= -1
        return cls(
            mean=read_only(data.mean.reshape(shape)),
            scale=None if data.scale is None else read_only(data.scale.reshape(shape)),
            eigenfaces=read_only(axes.reshape(len(axes), *shape)),
            eigenvalues=read_only(values.astype(np.float64) / max(n - 1, 1)),
            total_variance=total / max(n - 1, 1),
        )

    def __repr__(self) -> str:
        return f"FaceSpace({self.n_components} components of shape {self.mean.shape})"

    @property
    def n_components(self) -> int:
        return len(self.eigenvalues)

    @property
    def axes(self) -> Array:
        """The eigenfaces as rows, `(k, pixels)`."""
        return self.eigenfaces.reshape(self.n_components, self.mean.size)

    @property
    def unit(self) -> Array | float:
        """The grey levels in one unit of each pixel of the fit."""
        return 1.0 if self.scale is None else self.scale

    @property
    def explained_variance_ratio(self) -> Array:
        """Each component's share of the total variance, whatever k is."""
        return self.eigenvalues / (self.total_variance or 1)

    def components_for(self, share: float) -> int | None:
        """How many components hold this share of the variance; None if more than were fitted."""
        enough = np.flatnonzero(np.cumsum(self.explained_variance_ratio) >= share - 1e-7)
        return int(enough[0]) + 1 if len(enough) else None

    def truncate(self, n_components: int) -> Self:
        """The leading components: a slice of this fit, with nothing copied."""
        k = _checked(n_components, least=0)
        return replace(self, eigenfaces=self.eigenfaces[:k], eigenvalues=self.eigenvalues[:k])

    def project(self, images: ArrayLike) -> Array:
        """Weights `(n, k)`: the dot product of each centred face with each eigenface."""
        data, stack = self._centred(images)
        weights = np.concatenate([block @ self.axes.T for block in data.rows()])
        return weights.reshape(*stack, self.n_components)

    def reconstruct(self, weights: ArrayLike) -> Array:
        """The mean plus the weighted eigenfaces, in grey levels and not clipped.

        Fewer than k weights use the leading eigenfaces.
        """
        weights = np.atleast_1d(np.asarray(weights, np.float32))
        if (k := weights.shape[-1]) > self.n_components:
            raise EigendashError(f"Got {k} weights for {self.n_components} eigenfaces.")
        faces = (weights @ self.axes[:k]).reshape(*weights.shape[:-1], *self.mean.shape)
        if self.scale is not None:
            faces *= self.scale
        faces += self.mean
        return faces

    def residual(self, images: ArrayLike) -> Array:
        """Distance from face space: the norm of face − reconstruction, in grey levels."""
        data, stack = self._centred(images)
        norms = []
        for block in data.rows():
            block -= block @ self.axes.T @ self.axes
            if data.scale is not None:
                block *= data.scale
            norms.append(np.sqrt(np.vecdot(block, block)))
        return np.concatenate(norms).reshape(stack)

    def locate(self, images: ArrayLike) -> tuple[Array, Array]:
        """The weights of a stack, and by Pythagoras how much of each face they leave out.

        This is quicker than `residual`, less exact near zero, and in the units of the fit.
        """
        data, axes = self._centred(images)[0], self.axes
        mean = (self.mean / self.unit).ravel()
        weights, squares = [], []
        # The mean is taken from the products, which spares a pass over every pixel.
        for block in data.uncentred():
            weights.append(block @ axes.T)
            squares.append(np.vecdot(block, block) - 2 * (block @ mean))
        centred = np.concatenate(weights) - self._mean_weights
        left = np.concatenate(squares) + np.vecdot(mean, mean) - np.vecdot(centred, centred)
        return centred, np.sqrt(np.maximum(left, 0))

    @cached_property
    def _mean_weights(self) -> Array:
        return self.axes @ (self.mean / self.unit).ravel()

    def _centred(self, images: ArrayLike) -> tuple[Centred, tuple[int, ...]]:
        images = np.asarray(images)
        if images.shape[-self.mean.ndim :] != self.mean.shape:
            raise EigendashError(
                f"This face space is for faces of shape {self.mean.shape}, not {images.shape}."
            )
        scale = None if self.scale is None else self.scale.ravel()
        data = Centred(images.reshape(-1, self.mean.size), self.mean.ravel(), scale)
        return data, images.shape[: -self.mean.ndim]


def affordable_components(images: Array) -> int | None:
    """All components (None) where that takes a second or two, else a bounded number."""
    return None if min(len(images), math.prod(images.shape[1:])) <= 1000 else 200


def _checked(n_components: int, least: int = 1) -> int:
    if not isinstance(n_components, int | np.integer) or n_components < least:
        raise EigendashError(
            f"The number of components must be a whole number from {least}, not {n_components!r}."
        )
    return int(n_components)
