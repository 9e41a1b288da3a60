"""Covers that hide one part of a face, placed where that part really is."""

import numpy as np
from PIL import Image

from eigendash.detection.detect import find_faces
from eigendash.detection.framing import Framer
from eigendash.detection.pose import Pose
from eigendash.errors import EigendashError
from eigendash.faces.faceset import FaceSet
from eigendash.types import Array, Grey, clipped

# Top, bottom, left and right in the face's own coordinates, which run from -0.5 to 0.5 between
# brow and chin. The eyes are at a height of -0.11, and the mouth at 0.28.
COVERS = {
    "eyes": (-0.22, 0.0, -np.inf, np.inf),
    "mouth": (0.17, 0.42, -0.28, 0.28),
    "one side": (-np.inf, np.inf, -np.inf, 0.0),
    "lower half": (0.04, np.inf, -np.inf, np.inf),
    "upper half": (-np.inf, 0.04, -np.inf, np.inf),
}
OF_ANY_PICTURE = ("one side", "lower half", "upper half")


def visible_pixels(face: Grey, cover: str, faces: FaceSet) -> Array:
    """Return the pixels of a face that stay visible when one part of it is covered.

    Parameters
    ----------
    face : uint8 array of shape (height, width) or (height, width, 3)
        The face to cover.
    cover : {"eyes", "mouth", "one side", "lower half", "upper half"}
        The part to hide.
    faces : FaceSet
        The set that the face is framed like. If the face itself cannot be made out, the cover
        goes where that part usually is in this set.

    Returns
    -------
    bool array of the face's shape
        False under the cover, so that `face * visible` is the covered face.
    """
    if cover not in COVERS:
        raise EigendashError(f"The cover must be one of {', '.join(COVERS)}, not {cover!r}.")
    top, bottom, left, right = COVERS[cover]
    pose = _pose_of(face, faces)
    rows, columns = np.indices(face.shape)[:2] + 0.5
    points = (columns + 1j * rows - pose.centre) / pose.axis
    x, y = points.real, points.imag
    return ~((top <= y) & (y < bottom) & (left <= x) & (x < right))


def _pose_of(face: Grey, faces: FaceSet) -> Pose:
    """Return where the face lies in its frame. In a cropped set, that differs from face to face."""
    grey = np.asarray(Image.fromarray(clipped(face)).convert("L"))
    if faces.frame == "keep" and (found := find_faces(grey, max(face.shape) / 3, upright=True)):
        return found[0]
    return Framer.of(faces).placement.scaled(len(face) / faces.shape[0])  # a portrait is larger
