"""Face space: the principal components of a set of faces."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Integral, Real
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from eigendash.display import Displayable
from eigendash.errors import EigendashError, whole_number
from eigendash.subspace.centred import Centred
from eigendash.subspace.solvers import MAX_SQUARE_SIDE, decompose
from eigendash.types import Array, read_only

LEADING = 200  # components that are quick to fit however large the set is
CACHED_ROWS = 64  # faces that stay in the processor's cache as floats


@dataclass(frozen=True, eq=False, repr=False)
class FaceSpace(Displayable):
    """The mean face, and the directions in which faces differ from it most.

    Make one with `FaceSpace.fit`. The methods take a FaceSet, a stack of faces or a single face, as
    pictures or as rows. They return faces in the shape that was fitted. Below that is
    (height, width), but it may be (height, width, 3) for colour, or (pixels,) for rows.

    Attributes
    ----------
    mean : array of shape (height, width)
        The mean face, or zeros if the fit was not centred.
    scale : array of shape (height, width), or None
        Each pixel's standard deviation, if the fit was standardised.
    eigenfaces : array of shape (k, height, width)
        The principal components. Each has unit length, and its largest pixel is positive.
    eigenvalues : array of shape (k,)
        The variance along each eigenface, in descending order, with the divisor n - 1.
    total_variance : float
        The variance of the fitted faces, summed over all pixels. If the fit was not centred, this
        and the eigenvalues measure the spread about zero.
    n_faces : int or None
        The number of faces that were fitted, n. A gallery file does not keep it.
    is_centred : bool
        Whether the mean face was subtracted.
    """

    mean: Array
    scale: Array | None
    eigenfaces: Array
    eigenvalues: Array
    total_variance: float
    n_faces: int | None = None
    is_centred: bool = True

    @classmethod
    def fit(
        cls,
        images: ArrayLike,
        n_components: float | None = None,
        *,
        standardize: bool = False,
        center: bool = True,
    ) -> Self:
        """Find the principal components of some faces.

        Parameters
        ----------
        images : FaceSet, or array of shape (n, height, width), (n, height, width, 3) or (n, pixels)
            The faces.
        n_components : int or float, optional
            The most eigenfaces to keep; by default all. Those without variance are dropped, so
            centred faces give at most n - 1. A share between 0 and 1, such as 0.95, keeps the
            fewest that explain so much of the variance.
        standardize : bool, default=False
            Whether to divide each pixel by its standard deviation first.
        center : bool, default=True
            Whether to subtract the mean face. False gives the plain SVD of the faces.

        Returns
        -------
        FaceSpace
        """
        images = _as_array(images)
        if images.ndim < 2 or images.size == 0:
            raise EigendashError(
                f"Faces must have the shape (n, height, width) or (n, pixels), not {images.shape}."
            )
        data = Centred.of(images.reshape(len(images), -1), standardize=standardize, center=center)
        rank = min(len(images) - center, images[0].size)
        if n_components is None:
            if min(data.shape) > MAX_SQUARE_SIDE:
                raise EigendashError(
                    f"All the components of {len(images):,} faces this large would not fit in "
                    f"memory. Ask for a number of components, such as {LEADING}."
                )
            return cls._of(data, rank, images.shape[1:], center)
        check_components(n_components)
        if not is_share(n_components):
            return cls._of(data, min(int(n_components), rank), images.shape[1:], center)

        count = affordable_components(images) or rank
        while True:
            space = cls._of(data, min(count, rank), images.shape[1:], center)
            if (enough := space.components_for(n_components)) or count >= rank:
                return space.truncate(enough or count)
            count *= 3

    @classmethod
    def _of(cls, data: Centred, count: int, shape: tuple[int, ...], is_centred: bool) -> Self:
        values, axes, total = decompose(data, count)
        # An eigenvector's sign is arbitrary; fixing it makes fits repeatable and comparable.
        for i in np.flatnonzero(axes.max(axis=1) < -axes.min(axis=1)):
            axes[i] *= -1
        n = data.shape[0]
        return cls(
            mean=read_only(data.mean.astype(np.float32).reshape(shape)),
            scale=None if data.scale is None else read_only(data.scale.reshape(shape)),
            eigenfaces=read_only(axes.astype(np.float32, copy=False).reshape(len(axes), *shape)),
            eigenvalues=read_only(values.astype(np.float64) / max(n - 1, 1)),
            total_variance=total / max(n - 1, 1),
            n_faces=n,
            is_centred=is_centred,
        )

    def __repr__(self) -> str:
        return f"FaceSpace({self.n_components} components of shape {self.mean.shape})"

    @property
    def n_components(self) -> int:
        """The number of eigenfaces, k."""
        return len(self.eigenvalues)

    @property
    def axes(self) -> Array:
        """The eigenfaces as the rows of a matrix of shape `(k, pixels)`."""
        return self.eigenfaces.reshape(self.n_components, self.mean.size)

    @property
    def unit(self) -> Array | float:
        """What each centred pixel is divided by: `scale` if the fit was standardised, else 1."""
        return 1.0 if self.scale is None else self.scale

    @property
    def explained_variance_ratio(self) -> Array:
        """Each eigenface's share of the total variance. The shares do not depend on k."""
        return self.eigenvalues / (self.total_variance or 1)

    @property
    def singular_values(self) -> Array:
        """The singular values of the matrix whose rows are the fitted faces, less `mean`."""
        if self.n_faces is None:
            raise EigendashError("Singular values need the number of faces. Use FaceSpace.fit.")
        return np.sqrt(self.eigenvalues * max(self.n_faces - 1, 1))

    def components_for(self, share: float) -> int | None:
        """Count the eigenfaces that it takes to explain a share of the variance.

        Parameters
        ----------
        share : float
            The share, from 0 to 1.

        Returns
        -------
        int or None
            The count, or None if the fitted eigenfaces together explain less.
        """
        enough = np.flatnonzero(np.cumsum(self.explained_variance_ratio) >= share - 1e-7)
        return int(enough[0]) + 1 if len(enough) else None

    def truncate(self, n_components: int) -> Self:
        """Keep only the leading eigenfaces, without fitting again or copying.

        Parameters
        ----------
        n_components : int
            The most eigenfaces to keep.

        Returns
        -------
        FaceSpace
        """
        k = whole_number("The number of components", n_components, least=0)
        return replace(self, eigenfaces=self.eigenfaces[:k], eigenvalues=self.eigenvalues[:k])

    def project(self, images: ArrayLike) -> Array:
        """Compute weights: the dot product of each centred face with each eigenface.

        Parameters
        ----------
        images : array of shape (n, height, width) or (height, width)
            The faces.

        Returns
        -------
        array of shape (n, k) or (k,)
        """
        data, stack = self._centred(images)
        weights = np.concatenate([block @ self.axes.T for block in data.row_blocks()])
        return weights.reshape(*stack, self.n_components)

    def project_visible(self, face: ArrayLike, visible: ArrayLike) -> Array:
        """Estimate a face's weights from its visible pixels alone.

        Least squares would answer a large gap with wild weights, so each weight is also held to
        its usual size, as in probabilistic PCA. Over the visible pixels,
        w = (UUᵀ + s²Λ⁻¹)⁻¹ U(x − μ), where s² stands for the variance outside face space.

        Parameters
        ----------
        face : array of shape (height, width)
            The face. Its hidden pixels are ignored.
        visible : bool array of shape (height, width)
            True for the pixels that can be seen.

        Returns
        -------
        array of shape (k,)
            The weights. `reconstruct` turns them into a whole face.
        """
        face, visible = _as_array(face), np.asarray(visible, dtype=bool)
        if face.shape == (*visible.shape, 3):
            visible = np.stack([visible] * 3, axis=-1)
        if not face.size == visible.size == self.mean.size:
            raise EigendashError(
                f"The face and its visible pixels must both have the shape {self.mean.shape}, "
                f"not {face.shape} and {visible.shape}."
            )
        centred = self._centred(face)[0].block()[0]
        visible = visible.reshape(self.mean.size)
        axes = self.axes[:, visible].astype(np.float64)
        # The residual is smooth rather than white noise, so it acts through few directions.
        outside = max(self.total_variance - self.eigenvalues.sum(), 1e-3 * self.total_variance)
        noise = outside / max(10 * self.n_components, 1)
        system = axes @ axes.T + np.diag(noise / self.eigenvalues)
        return np.linalg.solve(system, axes @ centred[visible])

    def reconstruct(self, weights: ArrayLike) -> Array:
        """Rebuild faces as the mean plus the weighted eigenfaces.

        Parameters
        ----------
        weights : array of shape (n, k) or (k,)
            The weights. If there are fewer than k, they belong to the leading eigenfaces.

        Returns
        -------
        array of shape (n, height, width) or (height, width)
            The faces in grey levels, not clipped to 0 to 255.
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
        """Measure the distance from face space: the norm of a face minus its reconstruction.

        Parameters
        ----------
        images : array of shape (n, height, width) or (height, width)
            The faces.

        Returns
        -------
        array of shape (n,) or ()
            The distances in grey levels.
        """
        data, stack = self._centred(images)
        norms = []
        for block in data.row_blocks():
            block -= block @ self.axes.T @ self.axes
            if data.scale is not None:
                block *= data.scale
            norms.append(np.sqrt(np.vecdot(block, block)))
        return np.concatenate(norms).reshape(stack)

    def locate(self, images: ArrayLike) -> tuple[Array, Array]:
        """Compute weights and distances from face space in one pass, by Pythagoras' theorem.

        Parameters
        ----------
        images : array of shape (n, height, width)
            The faces.

        Returns
        -------
        weights : array of shape (n, k)
            As from `project`.
        distances : array of shape (n,)
            As from `residual`, but less exact near zero, and standardised if the fit was.
        """
        data, axes = self._centred(images)[0], self.axes
        mean = (self.mean / self.unit).ravel()
        weights, squares = [], []
        # Subtracting the mean's weights afterwards saves a pass over every pixel.
        for block in data.uncentred_row_blocks(max(self.n_components, CACHED_ROWS)):
            weights.append(block @ axes.T)
            squares.append(np.vecdot(block, block) - 2 * (block @ mean))
        centred = np.concatenate(weights) - self._mean_weights
        outside = np.concatenate(squares) + np.vecdot(mean, mean) - np.vecdot(centred, centred)
        return centred, np.sqrt(np.maximum(outside, 0))

    @cached_property
    def _mean_weights(self) -> Array:
        return self.axes @ (self.mean / self.unit).ravel()

    def _centred(self, images: ArrayLike) -> tuple[Centred, tuple[int, ...]]:
        """Return faces as centred rows, and the shape of their stack, which is () for one face."""
        images = _as_array(images)
        shape, size = self.mean.shape, self.mean.size
        # A row has no height or width to disagree with, so only its length must match.
        others = [(size,)] if len(shape) > 1 else [images.shape[-2:], images.shape[-3:]]
        for form in (shape, *others):
            if images.shape[-len(form) :] == form and math.prod(form) == size:
                scale = None if self.scale is None else self.scale.ravel()
                data = Centred(images.reshape(-1, size), self.mean.ravel(), scale)
                return data, images.shape[: -len(form)]
        raise EigendashError(f"This face space is for faces of shape {shape}, not {images.shape}.")


def affordable_components(images: Array) -> int | None:
    """Return how many components to fit by default: all (None) if that is quick, else 200."""
    return None if min(len(images), math.prod(images.shape[1:])) <= 1000 else LEADING


def is_share(n_components: object) -> bool:
    """Return whether a number of components is given as a share of the variance."""
    return isinstance(n_components, Real) and 0 < float(n_components) < 1


def check_components(n_components: object) -> None:
    """Refuse a number of components unless it is a count or a share of the variance."""
    is_count = isinstance(n_components, Integral) and int(n_components) >= 1
    if not (is_count or is_share(n_components)):
        raise EigendashError(
            "The number of components must be a whole number of at least 1, or a share of the "
            f"variance between 0 and 1, not {n_components!r}."
        )


def _as_array(images: ArrayLike) -> Array:
    """Return faces as an array of numbers, without copying them."""
    try:
        array = np.asarray(images)
    except ValueError as error:
        raise EigendashError("The faces must all have the same shape.") from error
    if array.dtype.kind not in "buif":
        raise EigendashError(
            f"Faces must be a FaceSet or an array of numbers, not this {type(images).__name__}."
        )
    return array
