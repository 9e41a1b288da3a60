"""From faces to embeddings in the learned face space, and the score between two embeddings.

`scripts/train_face_space.py` learns the statistics. An embedding has two parts. The identity part
lies along the directions in which people differ most and one person's photos differ least. The
nuisance part lies along the leading principal components, which mostly hold pose, light and camera.
"""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from eigendash.cores import in_parts
from eigendash.detection.align import refine_poses
from eigendash.detection.framing import PLACEMENT, SHAPE
from eigendash.detection.pose import Pose, cut
from eigendash.recognition.learned.descriptors import VIEWS, BlockSpaces, describe
from eigendash.recognition.learned.frontal import FLOWS, find_warps, inner_edges, smoothed, warped
from eigendash.subspace.discriminant import group_means
from eigendash.types import Array, Faces, Grey, read_only

STATISTICS = Path(__file__).with_name("face_space.npz")
IDENTITY = 240  # directions in each view
NUISANCE = 60
NUISANCE_PENALTY = 0.11
IDENTITY_SIZE = len(VIEWS) * IDENTITY
EMBEDDING_SIZE = len(VIEWS) * (IDENTITY + NUISANCE)
BATCH = 8  # faces whose channels fit in the processor's cache
PART = 128  # faces that one thread takes at a time
WELL_ALIGNED = 5.0  # the log-odds of showing a face above which a warp has surely found it

_SIGNS = np.where(np.arange(EMBEDDING_SIZE) < IDENTITY_SIZE, 1, -NUISANCE_PENALTY).astype("f4")


class Embedded(NamedTuple):
    """Some faces in a fixed embedding.

    Attributes
    ----------
    rows : array of shape (n, d)
        The embeddings.
    faceness : array of shape (n,)
        The log-odds that each picture shows a face.
    residual : array of shape (n,)
        The distance from the learned face space, or 0 in an embedding from outside.
    """

    rows: Array
    faceness: Array
    residual: Array


class LearnedSpace:
    """The statistics that turn a framed face into an embedding.

    Parameters
    ----------
    arrays : mapping of str to array
        The arrays of the statistics file, which docs/methods.md lists.
    """

    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self.arrays = arrays
        self.blocks = [
            BlockSpaces(*(arrays[f"{view}_{part}"] for part in ("mean", "axes", "variances")))
            for view in VIEWS
        ]

    def embed(self, faces: Faces, placement: Pose = PLACEMENT) -> Embedded:
        """Place faces in the learned space.

        Parameters
        ----------
        faces : uint8 array of shape (n, height, width)
            Faces that are framed alike.
        placement : Pose
            Where a face lies in that frame.

        Returns
        -------
        Embedded
            Its rows are what `likeness` compares.
        """
        parts = in_parts(lambda part: self._embed(faces[part], placement), len(faces), PART)
        return Embedded(*map(np.concatenate, zip(*parts, strict=True)))

    def faceness(self, faces: Faces, placement: Pose = PLACEMENT) -> Array:
        """Return the log-odds that each picture shows a face, as `embed` does but more quickly."""
        parts = in_parts(lambda part: self._aligned(faces[part], placement)[1], len(faces), PART)
        return np.concatenate(parts)

    def frontal(self, faces: Faces, placement: Pose = PLACEMENT) -> Grey:
        """Return the faces in the standard frame, each warped to look straight ahead."""
        framed = standard_frame(faces, placement)
        return warped(framed, find_warps(framed, self.arrays["stages"]))

    def locate(self, frontal: Grey) -> tuple[list[Array], Array]:
        """Return each view's weights, and the residuals, of faces that look straight ahead."""
        batches = [describe(frontal[at : at + BATCH]) for at in range(0, len(frontal), BATCH)]
        views = map(np.concatenate, zip(*batches, strict=True))
        weights, squares = zip(*map(BlockSpaces.project, self.blocks, views), strict=True)
        return list(weights), np.sqrt(np.maximum(sum(squares), 0))

    def _embed(self, faces: Faces, placement: Pose) -> Embedded:
        if not len(faces):
            return Embedded(np.zeros((0, EMBEDDING_SIZE), np.float32), *np.zeros((2, 0), "f4"))
        frontal, faceness = self._aligned(faces, placement)
        weights, residual = self.locate(frontal)
        views = [
            own @ self.arrays[f"{view}_projection"]
            for view, own in zip(VIEWS, weights, strict=True)
        ]
        identity = np.hstack([view[:, :IDENTITY] for view in views])
        nuisance = np.hstack([view[:, IDENTITY:] for view in views])
        # A common kind of face resembles many people, so its scores are scaled down. This does
        # the work of score normalisation against a cohort, with no cohort.
        commonness = identity**2 @ self.arrays["commonness"] + 1e-9
        identity = (
            _at_most_unit(identity) * ((np.vecdot(identity, identity) + 1e-9) / commonness)[:, None]
        )
        return Embedded(np.hstack([identity, _at_most_unit(nuisance)]), faceness, residual)

    def _aligned(self, faces: Faces, placement: Pose) -> tuple[Grey, Array]:
        """Return the frontal faces and their faceness, with a second try where the warp failed.

        A face that came cropped may lie beyond the warp's reach, but not beyond the finder's.
        """
        frontal = self.frontal(faces, placement)
        faceness = self._faceness(frontal)
        failed = np.flatnonzero(faceness < WELL_ALIGNED).tolist()
        poses = refine_poses([faces[i] for i in failed], placement, rough=True)
        moved = {i: pose for i, pose in zip(failed, poses, strict=True) if pose != placement}
        if moved:
            again = self.frontal([standard_frame([faces[i]], moved[i])[0] for i in moved])
            for i, face, odds in zip(moved, again, self._faceness(again), strict=True):
                if odds > faceness[i]:
                    frontal[i], faceness[i] = face, odds
        return frontal, faceness

    def _faceness(self, frontal: Grey) -> Array:
        return face_layout(frontal) @ self.arrays["faceness"]


@cache
def learned_space() -> LearnedSpace:
    """Return the learned face space that ships with the package."""
    with np.load(STATISTICS) as file:
        return LearnedSpace({name: read_only(file[name].astype(np.float32)) for name in file})


def likeness(a: Array, b: Array) -> Array:
    """Return the score of each embedding of `a` with each of `b`, as `(len(a), len(b))`.

    The score is about the cosine of the identity parts, less a share of that of the nuisance parts:
    a resemblance counts for less between photos that also share their pose, light and camera.
    """
    return (a * _SIGNS) @ b.T


def paired_likeness(a: Array, b: Array) -> Array:
    """Return the score of each embedding of `a` with the one in the same row of `b`."""
    return np.vecdot(a * _SIGNS, b)


def templates(embeddings: Array, owners: Array) -> Array:
    """Return each person's mean embedding, stretched back to the length of one of their photos."""
    means = group_means(embeddings, owners)
    identities = embeddings[:, :IDENTITY_SIZE], means[:, :IDENTITY_SIZE]
    squares, mean_squares = (np.vecdot(rows, rows)[:, None] for rows in identities)
    return means * np.sqrt((group_means(squares, owners) + 1e-12) / (mean_squares + 1e-12))


def standard_frame(faces: Faces, placement: Pose) -> Grey:
    """Return faces that lie at `placement` as the finder would have framed them."""
    if placement == PLACEMENT and faces[0].shape == SHAPE:
        return np.asarray(faces)
    return np.array([cut(face, placement @ PLACEMENT.inverse(), SHAPE) for face in faces])


def face_layout(frontal: Grey) -> Array:
    """Return the rows from which a linear classifier tells faces from other pictures."""
    return inner_edges(smoothed(frontal), np.zeros((len(frontal), FLOWS), np.float32))


def _at_most_unit(rows: Array) -> Array:
    """Shorten long rows to unit length, which is that of a typical face.

    Short rows stay short, so a face of which little can be trusted scores low with everybody.
    """
    return rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1)
