"""Fitting a face space to a bounded sample of the enrolled faces, and projecting all of them."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np

from eigendash.cores import in_parts
from eigendash.detection.cropped import fit_to
from eigendash.faces.bundled import bundled_faces
from eigendash.progress import Progress
from eigendash.recognition.features import Features, Move
from eigendash.recognition.methods import BASELINES, Method
from eigendash.subspace.pca import FaceSpace
from eigendash.types import Array, Faces, Grey

SAMPLE = 3000  # the most faces that a face space is learned from
FEW_PEOPLE = 8  # A gallery of fewer people may span too little.
# People who have few photos are augmented with small changes of pose. Each change is made in both
# directions, for everybody with at most this many photos.
MOVES = {
    (0.08, 0.0, 0.0): 7,
    (0.15, 0.0, 0.0): 2,
    (0.0, 0.07, 0.0): 2,
    (0.0, 0.0, 0.12): 2,
    (0.1, 0.06, 0.0): 1,
    (0.1, -0.06, 0.0): 1,
}
AUGMENTED_ROWS = 1200  # No copies are made past this many rows in all.
STEP = 512  # faces between two reports of progress
TASK = "Learning the faces"

_Part = tuple[Grey, Move | None]


@dataclass(frozen=True, eq=False)
class Projection:
    """A face space, and where the enrolled photos and then their augmented copies lie in it.

    Attributes
    ----------
    space : FaceSpace
        The principal components of the features.
    weights : array of shape (rows, k)
        Each row's weights.
    residuals : array of shape (rows,)
        Each row's distance from face space.
    photos : int array of shape (rows,)
        The position of the photo that each row was made from.
    """

    space: FaceSpace
    weights: Array
    residuals: Array
    photos: Array

    @classmethod
    def fit(
        cls,
        features: Features,
        images: Grey,
        owners: Array,
        components: int | float,
        sample: int,
        progress: Progress,
        widen: bool = True,
    ) -> Self:
        """Fit a face space to at most `sample` of the faces, and project them all.

        Only with `widen` may the bundled faces supply components that these cannot.
        """
        n, method = len(images), features.method
        chosen = np.sort(_one_of_each_first(owners)[:sample])
        copies = _copies(owners) if n <= sample and is_augmented(method, owners) else []
        parts: list[_Part] = [(images[step], None) for step in _steps(chosen)]
        parts += [(images[photos], move) for photos, move in copies]
        if widen and is_widened(method, owners, components):
            parts.append((background(images.shape[1:], photo=5), None))
        rows = _described(features, parts, n, progress)
        space = FaceSpace.fit(
            rows, components, standardize=method.standardize, center=method.center
        )
        if features.filters:  # Its axes are long, and a gallery file keeps a byte for each number.
            rounded, steps = quantise(space.eigenfaces)
            space = replace(space, eigenfaces=rounded[:0])  # This frees the exact ones first.
            space = replace(space, eigenfaces=dequantise(rounded, steps))

        photos = np.concatenate([np.arange(n), *(photos for photos, _ in copies)])
        weights = np.empty((len(photos), space.n_components), np.float32)
        residuals = np.empty(len(photos), np.float32)
        done = np.concatenate([chosen, np.arange(n, len(photos))])
        weights[done], residuals[done] = space.locate(rows[: len(done)])
        del rows
        for i, step in enumerate(_steps(np.setdiff1d(np.arange(n), chosen))):
            progress(TASK, len(chosen) + i * STEP, n)
            weights[step], residuals[step] = locate(space, features, images[step])
        progress(TASK, n, n)
        return cls(space, weights, residuals, photos)


def is_augmented(method: Method, owners: Array) -> bool:
    """Return whether the method also learns from copies of the photos in slightly other poses.

    Fisherfaces needs them only if nobody has two photos, since it then sees no variation within
    a person, and its discriminant would merely whiten face space.
    """
    return method.has_filters or (method.name == "fisherfaces" and np.bincount(owners).max() == 1)


def is_widened(method: Method, owners: Array, components: int | float) -> bool:
    """Return whether the bundled faces supply the components that a few people's photos cannot.

    The textbook's methods learn from the gallery alone, unless that would leave no component.
    """
    if method.name in BASELINES:
        return False
    if method.name == "eigenfaces" or method.regularization == 0 or len(owners) == 1:
        return len(owners) - 1 <= method.drop
    return owners.max() + 1 < FEW_PEOPLE and len(owners) <= components


def locate(space: FaceSpace, features: Features, images: Faces) -> tuple[Array, Array]:
    """Return the weights and the residuals of faces."""
    parts = in_parts(lambda part: space.locate(features(np.asarray(images[part]))), len(images))
    weights, residuals = zip(*parts, strict=True)
    return np.concatenate(weights), np.concatenate(residuals)


def background(shape: tuple[int, ...], photo: int = 0) -> Grey:
    """Return the same one of each bundled person's ten photos, at this size."""
    faces = bundled_faces().images[photo::10]
    return np.stack([fit_to(face, (shape[0], shape[1])) for face in faces])


def quantise(axes: Array) -> tuple[Array, Array]:
    """Round the rows of a matrix to int8, and return those with the size of each row's step."""
    steps = np.maximum(axes.max(axis=1), -axes.min(axis=1))[:, None] / np.float32(127)
    rounded = np.empty(axes.shape, np.int8)
    for axis, step, out in zip(axes, steps, rounded, strict=True):  # All at once takes 200 MB more.
        out[:] = np.rint(axis / step)
    return rounded, steps


def dequantise(rounded: Array, steps: Array) -> Array:
    """Return the matrix that `quantise` rounded."""
    return rounded * steps


def _steps(photos: Array) -> list[Array]:
    return [photos[start : start + STEP] for start in range(0, len(photos), STEP)]


def _one_of_each_first(owners: Array) -> Array:
    """Shuffle the photos so that one of everybody comes before a second of anybody."""
    shuffled = np.random.default_rng(0).permutation(len(owners))
    by_person = shuffled[np.argsort(owners[shuffled], kind="stable")]
    counts = np.bincount(owners)
    turns = np.arange(len(owners)) - np.repeat(np.cumsum(counts) - counts, counts)
    return by_person[np.lexsort((shuffled[by_person], turns))]


def _copies(owners: Array) -> list[tuple[Array, Move]]:
    """Choose which photos to copy, and in which pose. Equal photo counts get equal copies."""
    photos, room, copies = np.bincount(owners)[owners], AUGMENTED_ROWS - len(owners), []
    for (yaw, pitch, zoom), most in MOVES.items():
        fitting = (count for count in range(most + 1) if 2 * (photos <= count).sum() <= room)
        chosen = np.flatnonzero(photos <= max(fitting, default=0))
        copies += [(chosen, (yaw, pitch, zoom)), (chosen, (-yaw, -pitch, -zoom))]
        room -= 2 * len(chosen)
    return [(chosen, move) for chosen, move in copies if len(chosen)]


def _described(features: Features, parts: list[_Part], total: int, progress: Progress) -> Array:
    """Return the features of all the parts in one array, which is filled in place."""
    empty = np.concatenate([features(faces[:0], move) for faces, move in parts])
    rows = np.empty((sum(len(faces) for faces, _ in parts), empty.shape[1]), empty.dtype)

    def describe(faces: Grey, move: Move | None, out: Array, part: slice) -> None:
        out[part] = features(faces[part], move)

    done = 0
    for faces, move in parts:
        progress(TASK, min(done, total - 1), total)
        in_parts(partial(describe, faces, move, rows[done : done + len(faces)]), len(faces), 32)
        done += len(faces)
    return rows
