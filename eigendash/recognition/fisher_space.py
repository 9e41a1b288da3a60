"""The Fisherfaces of a set of named faces, as pictures with their eigenvalues."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from eigendash.errors import EigendashError
from eigendash.faces.faceset import FaceSet
from eigendash.progress import silent
from eigendash.recognition.methods import Method
from eigendash.recognition.projection import SAMPLE
from eigendash.recognition.subspace_model import SubspaceModel
from eigendash.subspace.discriminant import fisher_directions
from eigendash.types import Array, read_only


@dataclass(frozen=True, eq=False, repr=False)
class FisherSpace:
    """The directions in which people differ most, relative to how each person's photos differ.

    They solve S_B v = λ S_W v within face space, where S_B is the scatter between people and S_W
    the scatter within them, with any regularisation added. Make one with `FisherSpace.fit`.

    Attributes
    ----------
    mean : array of shape (height, width)
        The mean face.
    fisherfaces : array of shape (d, height, width)
        The directions v, scaled so that vᵀ S_W v = 1. Each one's largest pixel is positive.
    eigenvalues : array of shape (d,)
        The ratio λ of the scatter between people to that within them, in descending order.
    """

    mean: Array
    fisherfaces: Array
    eigenvalues: Array

    @classmethod
    def fit(
        cls,
        faces: FaceSet,
        components: int | float | None = None,
        discriminants: int | None = None,
        *,
        regularization: float | None = None,
    ) -> Self:
        """Find the Fisherfaces that the method "fisherfaces" learns from some faces.

        Parameters
        ----------
        faces : FaceSet
            The faces of at least two named people. Faces without a name are left out.
        components : int or float, default=150
            The eigenfaces to work within: a count, or a share of the variance.
        discriminants : int, optional
            The most Fisherfaces to keep. There is one fewer than there are people.
        regularization : float, default=0.01
            The share of the total scatter that is added to S_W. The textbook adds none.

        Returns
        -------
        FisherSpace
        """
        if not isinstance(faces, FaceSet) or len(faces.people) < 2:
            raise EigendashError("Fisherfaces need a FaceSet with at least two named people.")
        method = Method(
            "fisherfaces", components, discriminants=discriminants, regularization=regularization
        )
        named = faces.take(faces.named)
        owners = np.unique(named.labels, return_inverse=True)[1]
        return cls.of(SubspaceModel.fit(named.images, owners, method, SAMPLE, silent), faces.shape)

    @classmethod
    def of(cls, model: SubspaceModel, shape: tuple[int, ...]) -> Self:
        """Return the Fisherfaces of a fit of that method to the plain pixels of faces."""
        matcher, space = model.matcher, model.space
        owners = matcher.owners[matcher.photos]
        values, directions = fisher_directions(matcher.embed(matcher.weights), owners)
        axes = directions @ np.asarray(matcher.matrix).T @ space.axes
        axes[axes.max(axis=1) < -axes.min(axis=1)] *= -1
        mean = space.reconstruct(matcher.centre).reshape(shape)
        return cls(read_only(mean), read_only(axes.reshape(-1, *shape)), read_only(values))

    def __repr__(self) -> str:
        return f"FisherSpace({len(self.eigenvalues)} Fisherfaces of shape {self.mean.shape})"

    def project(self, images: FaceSet | ArrayLike) -> Array:
        """Compute the dot product of each centred face with each Fisherface.

        Parameters
        ----------
        images : FaceSet, or array of shape (n, height, width) or (height, width)
            The faces.

        Returns
        -------
        array of shape (n, d) or (d,)
        """
        images = np.asarray(images)
        if images.shape[-2:] != self.mean.shape:
            raise EigendashError(
                f"These Fisherfaces are for faces of shape {self.mean.shape}, not {images.shape}."
            )
        return np.tensordot(images - self.mean, self.fisherfaces, axes=((-2, -1), (1, 2)))
