"""Face alignment by supervised descent (Xiong and De la Torre 2013).

Each stage describes the patch under the current estimate by its gradient histograms. A linear
regression predicts the shift, scale and rotation that lead to the face, and a classifier with one
hidden layer scores whether there is a face at all. `scripts/train_finder.py` learns both.
"""

import cmath
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from eigendash.detection.edges import gradient_histograms
from eigendash.detection.pose import Pose, cut
from eigendash.detection.weights import Weights, affine, bundled_weights, classify
from eigendash.types import Array, Grey

_BATCH = 64  # patches whose gradients fit in the processor's cache


@dataclass(frozen=True)
class Stage:
    """One stage of alignment.

    Parameters
    ----------
    name : str
        The prefix of the stage's matrices among the weights.
    side : int
        The side of the square patch that it looks at, in pixels.
    face_size : float
        The size of the face in that patch, in pixels.
    """

    name: str
    side: int
    face_size: float

    def describe(self, greys: Sequence[Grey] | Grey, poses: Sequence[Pose]) -> Array:
        """Return a row of features for each picture, from the patch under its pose."""
        return _features(self.patches(greys, poses))

    def patches(self, greys: Sequence[Grey] | Grey, poses: Sequence[Pose]) -> Grey:
        """Return the patch of each picture that lies under its pose."""
        shape = self.side, self.side
        return np.array(
            [cut(g, pose @ self._from_patch, shape) for g, pose in zip(greys, poses, strict=True)]
        )

    def move(self, poses: Sequence[Pose], features: Array, weights: Weights) -> list[Pose]:
        """Return each pose moved one step towards the face that its features show."""
        steps = affine(features, weights[f"{self.name}_step"])
        return [pose @ step for pose, step in zip(poses, as_poses(steps), strict=True)]

    def score(self, features: Array, weights: Weights) -> Array:
        """Return the log-odds that each row of features shows a face."""
        return classify(features, weights, self.name)

    @cached_property
    def _from_patch(self) -> Pose:
        # The patch is centred a little below the face's centre, to take in the mouth and chin.
        return (Pose(self.side * (0.5 + 0.5j), self.face_size) @ Pose(-0.04j, 1)).inverse()


ROUGH = Stage("rough", 32, 26)
CLOSE = Stage("close", 44, 40)
FINE = Stage("fine", 52, 56)

# Each step goes only part of the way, so it takes several to settle on one pose from any start.
SETTLING_STAGES = (CLOSE, FINE, FINE, FINE)
_MIN_REFINED_SCORE = -1.0
_MAX_REFINED_DISTANCE = 0.4  # in face sizes; further away it is some other face


def refine_poses(
    greys: Sequence[Grey] | Grey, start: Pose | Sequence[Pose], *, rough: bool = False
) -> list[Pose]:
    """Align faces whose place is already known approximately.

    Parameters
    ----------
    greys : sequence of uint8 arrays of shape (height, width)
        The pictures, such as a stack of cropped faces.
    start : Pose or sequence of Pose
        Where the face is thought to be: one pose for all pictures, or one for each.
    rough : bool, default=False
        Whether a start may be off by more than about a tenth of the face, as a drawn box may.

    Returns
    -------
    list of Pose
        The aligned pose in each picture, or its starting pose if no face is made out near it.
    """
    starts = [start] * len(greys) if isinstance(start, Pose) else list(start)
    stages = (ROUGH,) * 3 * rough + (CLOSE, CLOSE, *SETTLING_STAGES)
    refined = []
    for first in range(0, len(starts), _BATCH):
        batch = slice(first, first + _BATCH)
        poses, scores = align(greys[batch], starts[batch], stages)
        for pose, origin, score in zip(poses, starts[batch], scores, strict=True):
            is_near = pose.distance(origin) < _MAX_REFINED_DISTANCE * (1 + rough / 2)
            refined.append(pose if is_near and score > _MIN_REFINED_SCORE else origin)
    return refined


def align(
    greys: Sequence[Grey] | Grey, poses: list[Pose], stages: Sequence[Stage]
) -> tuple[list[Pose], Array]:
    """Move each pose through the stages. Return the new poses, and the log-odds of a face there."""
    poses = settle(greys, poses, stages)
    scores = []
    for stage in (CLOSE, FINE):
        patches = stage.patches(greys, poses)
        # A face is as much a face in a mirror, while a chance likeness often is not.
        features = _features(np.concatenate([patches, patches[:, :, ::-1]]))
        scores.append(stage.score(features, bundled_weights()).reshape(2, -1))
    return poses, np.mean(scores, axis=(0, 1))


def settle(greys: Sequence[Grey] | Grey, poses: list[Pose], stages: Sequence[Stage]) -> list[Pose]:
    """Return each pose after one step of each of the stages."""
    for stage in stages:
        poses = stage.move(poses, stage.describe(greys, poses), bundled_weights())
    return poses


def as_poses(steps: Array) -> list[Pose]:
    """Convert rows of x, y, log scale and rotation in radians to poses."""
    return [Pose(complex(x, y), cmath.exp(complex(s, r))) for x, y, s, r in steps.tolist()]


def _features(patches: Grey) -> Array:
    batches = (patches[start : start + _BATCH] for start in range(0, len(patches), _BATCH))
    return np.concatenate([gradient_histograms(b).reshape(len(b), -1) for b in batches])
