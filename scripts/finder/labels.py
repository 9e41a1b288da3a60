"""Model-made labels of where the face lies in each LFW photo.

LFW's photos are roughly aligned. A regression that learns to undo random displacements of them
also tells how far each photo is from the average, so applying it sharpens the labels. This is done
for the whole face, and then for the nose, whose offset tells how far the head is turned.
"""

import numpy as np

from eigendash.detection.align import CLOSE, FINE, Stage
from eigendash.detection.pose import Pose
from eigendash.types import Array, Grey
from scripts.finder.models import displaced, fit_steps

# The mean pose in LFW's central 160x160 pixels. It defines what a pose means, and saved galleries
# hold faces that were cut by that meaning.
MEAN_POSE = Pose(80.5 + 81.1j, 119.5)
_NOSE = Stage("nose", 24, 68)


def label_poses(photos: Grey, random: np.random.Generator) -> list[Pose]:
    """Return the pose of the face in each of LFW's photos."""
    poses = _congeal(photos, [MEAN_POSE] * len(photos), CLOSE, (0.04, 0.04, 0.08, 0.08), random)
    return _congeal(photos, poses, FINE, (0.025, 0.025, 0.05, 0.05), random)


def label_yaws(photos: Grey, poses: list[Pose], random: np.random.Generator) -> Array:
    """Return how far each head is turned to the right, in deviations."""
    starts = [pose @ Pose(0.04j, 1) for pose in poses]
    noses = _congeal(photos, starts, _NOSE, (0.03, 0.03, 0, 0), random)
    yaws = np.array([(a.inverse() @ b).centre.real for a, b in zip(starts, noses, strict=True)])
    return (yaws - yaws.mean()) / yaws.std()


def _congeal(
    photos: Grey,
    poses: list[Pose],
    stage: Stage,
    spread: tuple[float, ...],
    random: np.random.Generator,
) -> list[Pose]:
    """Move each pose until its patch looks like the others, without moving their mean."""
    for _ in range(3):
        steps = random.normal(0, spread, (len(poses), 4))
        matrix = fit_steps(stage.describe(photos, displaced(poses, steps)), steps, shrinkage=2)
        for _ in range(2):
            features = stage.describe(photos, poses)
            matrix[-1] = -features.mean(axis=0) @ matrix[:-1]
            poses = stage.move(poses, features, {f"{stage.name}_step": matrix})
    return poses
