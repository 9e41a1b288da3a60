"""The pictures that an appearance model works on: their size, their channels and sharpness."""

import cv2
import numpy as np
from numpy.typing import ArrayLike

from eigendash.appearance.warping import gradients, with_longer_side
from eigendash.detection.cropped import fit_to
from eigendash.faces.faceset import FaceSet
from eigendash.types import Array

LONGEST = 256  # pixels; larger faces are reduced to this


def frame_of(faces: FaceSet) -> tuple[int, ...]:
    """Return the shape of the pictures that a model of these faces works on."""
    largest = faces.portraits.largest
    frame = (*largest, 3) if largest and faces.has_color else faces.shape
    return *with_longer_side(frame, min(LONGEST, max(frame[:2]))), *frame[2:]


def conformed(picture: Array, frame: tuple[int, ...]) -> Array:
    """Return a picture at a model's size, and in its channels."""
    return fit_to(in_channels(picture, frame), (frame[0], frame[1]))


def in_channels(picture: Array, frame: tuple[int, ...]) -> Array:
    """Return a picture in grey or in RGB, as a model has its own."""
    if picture.ndim == len(frame):
        return picture
    return _grey(picture) if picture.ndim == 3 else np.dstack([picture] * 3)


def sharpness(picture: ArrayLike) -> float:
    """Measure how sharp a face is, as the mean squared gradient of its inner part.

    Parameters
    ----------
    picture : array of shape (height, width) or (height, width, 3)
        The face. A quarter is left out above, a sixth below and a fifth at each side.

    Returns
    -------
    float
        In squared grey levels a pixel.
    """
    grey = np.asarray(picture, np.float32)
    height, width = grey.shape[:2]
    inner = np.s_[height // 4 : height - height // 6, width // 5 : width - width // 5]
    return float(squared_gradient(grey if grey.ndim == 2 else _grey(grey))[inner].mean())


def squared_gradient(picture: Array) -> Array:
    """Return the squared length of each pixel's gradient."""
    across, down = gradients(picture)
    return across**2 + down**2


def _grey(picture: Array) -> Array:
    return cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)
