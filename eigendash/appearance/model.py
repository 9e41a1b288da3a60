"""The appearance model: each face as a shape and a shape-free texture, with a PCA of each."""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from eigendash.appearance.correspondence import Correspondence, each
from eigendash.appearance.pictures import conformed, frame_of, in_channels, squared_gradient
from eigendash.appearance.warping import blend, resized, warp
from eigendash.errors import EigendashError, whole_number
from eigendash.faces.faceset import FaceSet, as_grey_levels, chosen_positions
from eigendash.faces.summary import spaced_indices
from eigendash.progress import Progress, silent
from eigendash.subspace.pca import FaceSpace
from eigendash.types import Array, clipped, read_only

Face = int | ArrayLike  # a position in the model's set, or a picture that is framed like its faces


class Appearance(NamedTuple):
    """A shape and a texture, or the difference between two of each.

    Attributes
    ----------
    shape : array of shape (rows, columns, 2)
        On a coarse grid over the mean face, how far each point lies across and down in this face,
        as a share of the picture's longer side.
    texture : array of shape (height, width) or (height, width, 3)
        The face's pixels, warped to the mean shape.
    """

    shape: Array
    texture: Array


@dataclass(frozen=True, eq=False, repr=False)
class AppearanceModel:
    """The principal components of faces' shapes and of their textures (Cootes et al. 2001).

    Make one with `AppearanceModel.fit`. A method's `face` is a position in the fitted set, or any
    picture that is framed like its faces. Pictures come back as uint8, in RGB if the set has color.

    Attributes
    ----------
    faces : FaceSet
        The fitted set.
    shape_space, texture_space : FaceSpace
        The principal components of the shapes and of the textures, which are called modes.
    joint_space : FaceSpace
        The principal components of the weights on both, since shape and texture vary together.
    """

    faces: FaceSet
    shape_space: FaceSpace
    texture_space: FaceSpace
    joint_space: FaceSpace
    _shape_unit: float  # the change of pixels that one unit of shape brings
    _correspondence: Correspondence
    _shapes: dict[int, Array]  # by position, for the faces that were fitted
    _sample: int

    @classmethod
    def fit(
        cls,
        faces: FaceSet,
        n_components: int = 40,
        *,
        sample: int | None = None,
        progress: Progress = silent,
    ) -> Self:
        """Match every face to the mean, and find the modes of shape and of texture.

        Parameters
        ----------
        faces : FaceSet
            The faces. Their colour portraits are used if the set has color.
        n_components : int, default=40
            The most modes to keep of each kind.
        sample : int, optional
            The most faces to fit, and to average at a time. They are evenly spaced in the set.
        progress : callable
            Called with a task's name, the steps done and the steps in all.

        Returns
        -------
        AppearanceModel
        """
        if not isinstance(faces, FaceSet) or not len(faces):
            raise EigendashError(
                "An appearance model needs a FaceSet with faces. For arrays, use "
                "FaceSet.from_arrays."
            )
        n_components = whole_number("The number of components", n_components)
        sample = len(faces) if sample is None else whole_number("The sample", sample)
        positions, frame = spaced_indices(len(faces), sample).tolist(), frame_of(faces)
        pictures = [conformed(faces.picture(position), frame) for position in positions]
        correspondence, shapes = Correspondence.fit(pictures, progress)
        progress("Finding the modes of shape and texture", 0, 0)
        textures = each(partial(warp, sharp=True), pictures, shapes)
        shape_space = FaceSpace.fit(shapes, n_components)
        texture_space = FaceSpace.fit(textures, n_components)
        unit = _shape_unit(texture_space.mean, shapes[0])
        weights = np.hstack([unit * shape_space.project(shapes), texture_space.project(textures)])
        # A column of zeros lets faces that are all alike, and so have no modes, be fitted too.
        joint_space = FaceSpace.fit(np.pad(weights, ((0, 0), (0, 1))), n_components)
        fitted = dict(zip(positions, read_only(shapes), strict=True))
        spaces = shape_space, texture_space, joint_space
        return cls(faces, *spaces, unit, correspondence, fitted, sample)

    def __repr__(self) -> str:
        shapes, textures = self.shape_space.n_components, self.texture_space.n_components
        return f"AppearanceModel({shapes} modes of shape, {textures} of texture)"

    @property
    def mean(self) -> Array:
        """The sharp mean face: the mean of the faces once each is warped to the mean shape."""
        return clipped(self.texture_space.mean)

    @property
    def positions(self) -> list[int]:
        """The positions of the faces that were fitted: all of them, unless a sample was."""
        return list(self._shapes)

    def picture(self, face: Face) -> Array:
        """Return a face as the model sees it, at the size and in the colours of `mean`."""
        if isinstance(face, int | np.integer):
            picture = self.faces.picture(self._position(int(face)))
        else:
            picture = as_grey_levels(face)
            if picture.ndim < 2 or picture.shape[2:] not in ((), (3,)):
                raise EigendashError(
                    "A face is a position in the set, or a picture of the shape (height, width) "
                    f"or (height, width, 3), not {picture.shape}."
                )
        return conformed(picture, self.texture_space.mean.shape)

    def split(self, face: Face) -> Appearance:
        """Take a face apart into its shape and its texture. `render` puts them together again."""
        picture, shape = self._located(face)
        return Appearance(shape, warp(picture, shape, sharp=True).astype(np.float32))

    def render(self, shape: Array, texture: Array) -> Array:
        """Draw a texture in a shape, both as in an `Appearance`."""
        return blend(shape, [(texture, np.zeros_like(shape))])

    def average(self, which: ArrayLike | slice = slice(None), *, aligned: bool = True) -> Array:
        """Draw the mean of some faces.

        Parameters
        ----------
        which : slice, or array-like of int or bool
            The faces, as an index into the set. By default all of them.
        aligned : bool, default=True
            Whether to draw their mean texture in their mean shape, or just average their pixels.

        Returns
        -------
        array of uint8
        """
        if aligned:
            return self.render(*self._mean_of(which))
        return clipped(each(self.picture, self._members(which)).mean(axis=0, dtype=np.float32))

    def morph(self, start: Face, end: Face, position: float) -> Array:
        """Draw a face between two others, in both shape and texture.

        Parameters
        ----------
        start, end : int or array
            The two faces.
        position : float
            From 0 at `start` to 1 at `end`.

        Returns
        -------
        array of uint8
        """
        (first, first_shape), (second, second_shape) = self._located(start), self._located(end)
        rest, share = np.float32(1 - position), np.float32(position)
        layers = [(rest * first, first_shape), (share * second, second_shape)]
        return blend(rest * first_shape + share * second_shape, layers)

    def direction(self, group: ArrayLike | slice, other: ArrayLike | slice) -> Appearance:
        """Subtract one group's mean from another's, to give a direction for `move`.

        Parameters
        ----------
        group, other : slice, or array-like of int or bool
            The faces to move towards and away from, as indexes into the set.

        Returns
        -------
        Appearance
        """
        return Appearance(*map(np.subtract, self._mean_of(group), self._mean_of(other)))

    def borrow(self, direction: Appearance, mean: ArrayLike) -> Appearance:
        """Carry another model's direction over to this one, whose faces must be framed alike.

        Parameters
        ----------
        direction : Appearance
            The other model's direction.
        mean : array
            The other model's mean face.

        Returns
        -------
        Appearance
        """
        to_other, frame = self._located(mean)[1], self.texture_space.mean.shape
        shape = resized(direction.shape, to_other.shape)
        texture = resized(in_channels(direction.texture, frame), frame)
        return Appearance(warp(shape, to_other), warp(texture, to_other))

    def move(
        self, face: Face, direction: Appearance, amount: float = 1, *, texture: float = 1
    ) -> Array:
        """Draw a face with a direction added to its shape and its texture.

        Parameters
        ----------
        face : int or array
            The face.
        direction : Appearance
            A difference, such as `direction` returns.
        amount : float, default=1
            How many times to add it. A negative amount takes it away.
        texture : float, default=1
            The share of the direction's texture that is added along with its shape. Less keeps
            what cannot be warped into place, such as teeth, from being painted on.

        Returns
        -------
        array of uint8
        """
        (picture, shape), times = self._located(face), np.float32(amount)
        layers = [(picture, shape), (times * texture * direction.texture, np.zeros_like(shape))]
        return blend(shape + times * direction.shape, layers)

    def project(self, face: Face) -> Array:
        """Return a face's weights in `joint_space`, each of which sets both shape and texture."""
        shape, texture = self.split(face)
        shape_weights = self._shape_unit * self.shape_space.project(shape)
        both = np.concatenate([shape_weights, self.texture_space.project(texture), [0]])
        return self.joint_space.project(both)

    def reconstruct(self, weights: ArrayLike) -> Array:
        """Draw the face with these weights in `joint_space`, or with only the leading ones."""
        both, modes = self.joint_space.reconstruct(weights)[:-1], self.shape_space.n_components
        shape = self.shape_space.reconstruct(both[:modes] / self._shape_unit)
        return self.render(shape, self.texture_space.reconstruct(both[modes:]))

    def random_face(self, seed: int | None = None, spread: float = 0.7) -> Array:
        """Draw a face with normally distributed weights.

        Parameters
        ----------
        seed : int, optional
            The same seed gives the same face.
        spread : float, default=0.7
            The weights' standard deviations, as a share of those in the set. At 1, many faces
            have patches of hair and background that belong to nobody.

        Returns
        -------
        array of uint8
        """
        deviations = spread * np.sqrt(self.joint_space.eigenvalues)
        return self.reconstruct(np.random.default_rng(seed).normal(0, deviations))

    def _located(self, face: Face) -> tuple[Array, Array]:
        """Return a face's picture and its shape."""
        picture = self.picture(face)
        if isinstance(face, int | np.integer) and int(face) in self._shapes:
            return picture, self._shapes[int(face)]
        return picture, self._correspondence.flow_of(picture)

    def _mean_of(self, which: ArrayLike | slice) -> Appearance:
        positions = self._members(which)
        if positions == self.positions:
            return Appearance(self.shape_space.mean, self.texture_space.mean)
        shape, texture = np.zeros_like(self.shape_space.mean), 0 * self.texture_space.mean
        for parts in map(self.split, positions):
            shape += parts.shape
            texture += parts.texture
        return Appearance(shape / len(positions), texture / len(positions))

    def _members(self, which: ArrayLike | slice) -> list[int]:
        """Return the positions of a group, or of as many of them as the sample allows."""
        positions = chosen_positions(len(self.faces), which)
        if not len(positions):
            raise EigendashError("The group has no faces. Choose at least one.")
        return positions[spaced_indices(len(positions), self._sample)].tolist()

    def _position(self, position: int) -> int:
        if not -len(self.faces) <= position < len(self.faces):
            raise EigendashError(f"There is no face {position} in a set of {len(self.faces):,}.")
        return position


def _shape_unit(mean: Array, shape: Array) -> float:
    """Return about how far the mean's pixels move, in norm, when its shape moves by a norm of 1."""
    return max(mean.shape[:2]) * float(np.sqrt(squared_gradient(mean).sum() / shape.size)) or 1.0
