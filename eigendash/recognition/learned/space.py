"""From faces to embeddings in the learned face space, and the score between two embeddings.

`scripts/train_face_space.py` learns the statistics. An embedding has two parts. The identity part
lies along the directions in which people differ most and one person's photos differ least. The
nuisance part lies along the leading principal components, which mostly hold pose, light and camera.
"""

from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from eigendash.cores import in_parts
from eigendash.detection.align import refine_poses
from eigendash.detection.framing import PLACEMENT, SHAPE
from eigendash.detection.pose import Pose, cut
from eigendash.recognition.features import unit
from eigendash.recognition.learned.descriptors import VIEWS, BlockSpaces, describe
from eigendash.recognition.learned.frontal import FLOWS, find_warps, inner_edges, smoothed, warped
from eigendash.subspace.discriminant import group_means
from eigendash.types import Array, Faces, Grey, read_only

STATISTICS = Path(__file__).with_name("face_space.npz")
IDENTITY = 320  # directions in each view
NUISANCE = 60
NUISANCE_PENALTY = 0.05
COHORT_SHARPNESS = 15  # The larger this is, the fewer of the nearest centres make up a cohort.
COHORT_WEIGHT = 1.15  # A mean of several centres is shorter than what their faces share.
CLEAR_VIEW = 0.8  # the mean trust of its blocks below which a face is partly hidden
IDENTITY_SIZE = len(VIEWS) * IDENTITY
EMBEDDING_SIZE = len(VIEWS) * (IDENTITY + NUISANCE)
BATCH = 8  # faces whose channels fit in the processor's cache
PART = 128  # faces that one thread takes at a time
WELL_ALIGNED = 7.0  # the log-odds of showing a face above which a warp has surely found it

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
        The arrays of the statistics file, by their names.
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

    def locate(self, frontal: Grey) -> tuple[list[Array], Array, Array]:
        """Return each view's weights, the residuals, and the mean trust, of frontal faces."""
        batches = [describe(frontal[at : at + BATCH]) for at in range(0, len(frontal), BATCH)]
        views = map(np.concatenate, zip(*batches, strict=True))
        weights, squares, trust = zip(*map(BlockSpaces.project, self.blocks, views), strict=True)
        return list(weights), np.sqrt(np.maximum(sum(squares), 0)), np.hstack(trust).mean(axis=1)

    def project(self, weights: Sequence[Array]) -> tuple[Array, Array]:
        """Return the identity parts, at unit length, and the nuisance parts of located faces."""
        views = [
            own @ self.arrays[f"{view}_projection"] - self.arrays[f"{view}_origin"]
            for view, own in zip(VIEWS, weights, strict=True)
        ]
        identity = np.hstack([view[:, :IDENTITY] for view in views])
        return unit(identity), np.hstack([view[:, IDENTITY:] for view in views])

    def cohort_normalised(self, identity: Array) -> Array:
        """Take from each face what it has in common with the faces that are most like it.

        Faces of a kind that the space has seldom seen all lie to one side, and so resemble each
        other. Each centre is the mean of many similar training faces, and carries no label.
        """
        centres = self.arrays["centres"]
        nearness = np.exp(COHORT_SHARPNESS * (identity @ centres.T) / self._centre_lengths)
        cohort = nearness / nearness.sum(axis=1, keepdims=True) @ centres
        return unit(identity - COHORT_WEIGHT * cohort)

    @cached_property
    def _centre_lengths(self) -> Array:
        return np.linalg.norm(self.arrays["centres"], axis=1)

    def _embed(self, faces: Faces, placement: Pose) -> Embedded:
        if not len(faces):
            return Embedded(np.zeros((0, EMBEDDING_SIZE), np.float32), *np.zeros((2, 0), "f4"))
        frontal, faceness = self._aligned(faces, placement)
        weights, residual, trust = self.locate(frontal)
        identity, nuisance = self.project(weights)
        # A face of which little can be seen is shortened, so that it scores low with everybody.
        seen = np.minimum(trust / CLEAR_VIEW, 1)[:, None] ** 2
        rows = np.hstack([seen * self.cohort_normalised(identity), nuisance])
        return Embedded(rows, faceness, residual)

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


def conditions(a: Array, b: Array) -> Array:
    """Return the products of the nuisance parts: about 0 for unrelated photos, and 1 for copies."""
    return np.vecdot(a[..., IDENTITY_SIZE:], b[..., IDENTITY_SIZE:])


def templates(embeddings: Array, owners: Array) -> Array:
    """Return each person's mean embedding, with both parts as long as they are in their photos."""
    return np.hstack(
        [
            unit(group_means(part, owners))
            * group_means(np.linalg.norm(part, axis=1, keepdims=True), owners)
            for part in np.hsplit(embeddings, [IDENTITY_SIZE])
        ]
    )


def standard_frame(faces: Faces, placement: Pose) -> Grey:
    """Return faces that lie at `placement` as the finder would have framed them."""
    if placement == PLACEMENT and faces[0].shape == SHAPE:
        return np.asarray(faces)
    return np.array([cut(face, placement @ PLACEMENT.inverse(), SHAPE) for face in faces])


def face_layout(frontal: Grey) -> Array:
    """Return the rows from which a linear classifier tells faces from other pictures."""
    return inner_edges(smoothed(frontal), np.zeros((len(frontal), FLOWS), np.float32))
