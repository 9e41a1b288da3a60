"""Cutting a set's faces again, at another size or more closely, as published experiments do."""

from dataclasses import replace

import numpy as np

from eigendash.detection.align import refine_poses
from eigendash.detection.cropped import fit_to, same_proportions
from eigendash.detection.framing import SURROUND_PLACEMENT, Framer
from eigendash.detection.pose import Pose, Shape, cut
from eigendash.faces.faceset import FaceSet
from eigendash.faces.limits import Limits
from eigendash.faces.pictures import Pictures
from eigendash.faces.report import Note
from eigendash.types import Grey

# The close crop runs from the brows to the chin, and leaves out the hair and the head's outline.
CLOSE_SHAPE = (72, 64)
_CLOSE_PLACEMENT = Pose(32 + 31j, 90)


def reframe(
    faces: FaceSet, size: tuple[int, int] | None, *, close: bool, limits: Limits
) -> FaceSet:
    """Return the faces at a given (width, height), and cropped closely if `close` is set."""
    shape = size[::-1] if size else CLOSE_SHAPE if close else faces.shape
    if not len(faces) or (shape == faces.shape and not close):
        return faces
    limits.check_faces(len(faces) * shape[0] * shape[1])
    scaled_from = None
    if close:
        images = _cut_again(faces, _close_placement(shape), shape)
    elif faces.frame == "detect":
        images = _cut_again(faces, Framer(shape).placement, shape)
    else:
        images = np.array([fit_to(image, shape) for image in faces.images])
        # Probes are trimmed in one step, which repeats two only if the second trims nothing.
        earlier = faces.scaled_from if same_proportions(shape, faces.shape) else None
        scaled_from = earlier or faces.shape
    change = "cropped from the brows to the chin, at" if close else "scaled to"
    note = Note(f"The faces are then {change} {shape[1]}x{shape[0]}.", "framing")
    # A close crop counts as kept, so that a probe is placed where these faces lie.
    frame = "keep" if close else faces.frame
    notes = (*faces.notes, note)
    grey = replace(faces, portraits=Pictures())  # a portrait has the old framing
    return replace(grey, images=images, frame=frame, notes=notes, scaled_from=scaled_from)


def _close_placement(shape: Shape) -> Pose:
    """Return the pose at which the close crop covers a frame of this shape."""
    scale = max(shape[0] / CLOSE_SHAPE[0], shape[1] / CLOSE_SHAPE[1])
    centred = Pose(-complex(*CLOSE_SHAPE[::-1]) / 2, 1) @ _CLOSE_PLACEMENT
    return Pose(complex(*shape[::-1]) / 2, scale) @ centred


def _cut_again(faces: FaceSet, placement: Pose, shape: Shape) -> Grey:
    """Cut out each face so that it lies at `placement`, from its surround if it has one."""
    poses = [SURROUND_PLACEMENT] * len(faces)
    if cropped := [i for i, surround in enumerate(faces.surrounds) if surround is None]:
        aligned = refine_poses(faces.images[cropped], Framer.of(faces).placement)
        for i, pose in zip(cropped, aligned, strict=True):
            poses[i] = pose
    return np.array(
        [
            cut(image if surround is None else surround, pose @ placement.inverse(), shape)
            for image, surround, pose in zip(faces.images, faces.surrounds, poses, strict=True)
        ]
    )
