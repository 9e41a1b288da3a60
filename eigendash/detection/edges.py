"""Histograms of oriented gradients (Dalal and Triggs 2005), the finder's only features."""

from functools import lru_cache

import numpy as np

from eigendash.subspace.orientations import EDGE_TUNING
from eigendash.types import Array

CELL = 4  # the side of a histogram's cell, in pixels
DIRECTIONS = len(EDGE_TUNING)
_PIXELS_PER_PASS = 20_000  # so that their directions fit in the processor's cache

# A square root evens out light and shadow. The offset keeps it from amplifying noise in black.
_GAMMA = np.sqrt(np.arange(256, dtype=np.float32) + 4)


def gradient_histograms(pictures: Array) -> Array:
    """Return the strength of the gradients in each direction, for each cell of each picture.

    Strengths are relative to the surrounding cells, so that lighting and contrast matter little.

    Parameters
    ----------
    pictures : uint8 array of shape (n, height, width)
        The height and the width must be multiples of `CELL`.

    Returns
    -------
    float32 array of shape (n, DIRECTIONS, height / CELL, width / CELL)
    """
    import cv2

    n, height, width = pictures.shape
    # OpenCV filters one picture at a time, so the stack goes through as one tall picture. Zeros
    # along each border keep its parts from running into each other.
    light = cv2.LUT(pictures.reshape(-1, width), _GAMMA).ravel()
    dx, dy, length = gradients = np.empty((3, light.size), np.float32)
    np.subtract(light[2:], light[:-2], out=dx[1:-1])
    np.subtract(light[2 * width :], light[: -2 * width], out=dy[width:-width])
    slopes = gradients[:2].reshape(2, n, height, width)
    slopes[:, :, :: height - 1] = slopes[:, :, :, :: width - 1] = 0
    # cv2.magnitude rounds by where its arrays lie in memory, so its results would not repeat.
    np.sqrt(np.einsum("ij,ij->j", gradients[:2], gradients[:2], out=length), out=length)
    halved = np.empty((DIRECTIONS, n * height // 2, width // 2), np.float32)
    rows = max(_PIXELS_PER_PASS // width // 2, 1)
    for top in range(0, halved.shape[1], rows):
        strip = gradients[:, 2 * top * width : 2 * (top + rows) * width]
        binned = (EDGE_TUNING @ strip).reshape(-1, width)
        cv2.threshold(binned, 0, 0, cv2.THRESH_TOZERO, binned)
        small = cv2.resize(binned, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        halved[:, top : top + rows] = small.reshape(DIRECTIONS, -1, width // 2)
    cells: Array = cv2.pyrDown(halved.reshape(-1, width // 2))
    cells = cells.reshape(DIRECTIONS, n, height // CELL, width // CELL)
    mean = cells.sum(axis=0) / DIRECTIONS
    local_mean = _blur_matrix(cells.shape[2]) @ mean @ _blur_matrix(cells.shape[3]).T
    cells /= local_mean + np.float32(0.003)
    return np.sqrt(cells, out=cells).swapaxes(0, 1)


@lru_cache(maxsize=128)
def _blur_matrix(length: int) -> Array:
    """Return the matrix that averages each cell with those within about two of it."""
    at = np.arange(length, dtype=np.float32)
    weights = np.exp(-((at - at[:, None]) ** 2) / 8)
    weights[weights < 1e-3] = 0
    return weights / weights.sum(axis=1, keepdims=True)
