"""Histograms of the orientations of edges and lines, as in SIFT (Lowe 2004).

Faces come in as `(n, height, width)`. A face becomes eight channels, one for each orientation, and
each channel is summed in small cells.
"""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from eigendash.types import Array, Grey

CHANNELS = 8
BLOCK = 4  # cells along each side of a block
BLOCK_STRIDE = 2  # cells from one block to the next
BAND = 5  # rows of cells that are summed in one product

# The channel that each channel becomes in the mirror image.
MIRRORED_EDGES = (4, 3, 2, 1, 0, 7, 6, 5)
MIRRORED_LINES = (0, 3, 2, 1, 4, 7, 6, 5)

_ANGLES = np.arange(CHANNELS) * 2 * np.pi / CHANNELS
# Applied to (dx, dy, length), each row is positive only for gradients near its own direction.
EDGE_TUNING = np.array([[np.cos(a), np.sin(a), -np.cos(_ANGLES[1])] for a in _ANGLES], np.float32)
# Applied to (dxx, dyy, 4 dxy), each row gives the curvature across a line, less half the mean one.
_CURVATURES = np.array([[3, -1, 0], [1, 1, 1], [-1, 3, 0], [1, 1, -1]], np.float32) / 4
_LINE_TUNING = np.vstack([_CURVATURES, -_CURVATURES])
# In logarithms a change of light is added, not multiplied. The offset keeps noise in black small.
_LOGARITHMS = np.log(np.arange(256, dtype=np.float32) + 6)


def logarithms(faces: Grey) -> Array:
    """Return the logarithm of each grey level."""
    import cv2

    return cv2.LUT(faces.reshape(-1, faces.shape[2]), _LOGARITHMS).reshape(faces.shape)


def edge_channels(faces: Array) -> Array:
    """Return the strength of the gradient in each of eight directions.

    The result is `(n, CHANNELS, height - 2, width - 2)`, since the outermost pixels have none.
    """
    n, height, width = faces.shape
    gradients = np.empty((n, 3, height - 2, width - 2), np.float32)
    dx = np.subtract(faces[:, 1:-1, 2:], faces[:, 1:-1, :-2], out=gradients[:, 0])
    dy = np.subtract(faces[:, 2:, 1:-1], faces[:, :-2, 1:-1], out=gradients[:, 1])
    np.sqrt(dx * dx + dy * dy, out=gradients[:, 2])
    return _rectified(EDGE_TUNING, gradients)


def line_channels(faces: Array) -> Array:
    """Return the strength of dark lines and of bright lines, each in four directions.

    The result has the same shape as that of `edge_channels`.
    """
    n, height, width = faces.shape
    middle, slope = faces[:, 1:-1, 1:-1], faces[:, 2:] - faces[:, :-2]
    twice, curvatures = middle + middle, np.empty((n, 3, height - 2, width - 2), np.float32)
    np.subtract(faces[:, 1:-1, 2:] + faces[:, 1:-1, :-2], twice, out=curvatures[:, 0])
    np.subtract(faces[:, 2:, 1:-1] + faces[:, :-2, 1:-1], twice, out=curvatures[:, 1])
    np.subtract(slope[:, :, 2:], slope[:, :, :-2], out=curvatures[:, 2])
    return _rectified(_LINE_TUNING, curvatures)


def cell_sums(channels: Array, cell: float, rows: int, columns: int) -> Array:
    """Sum each channel in a grid of square cells, giving `(n, CHANNELS, rows, columns)`.

    The grid is centred on the picture.
    """
    n, _, height, width = channels.shape
    down = np.empty((n, CHANNELS, rows, width), np.float32)
    for cells, pixels, shares in _bands(height, cell, rows):
        np.matmul(shares, channels[:, :, pixels], out=down[:, :, cells])
    across = down.reshape(-1, width) @ _shares(width, cell, columns).T
    return across.reshape(n, CHANNELS, rows, columns)


def symmetric_blocks(cells: Array, mirrored: tuple[int, ...]) -> Array:
    """Return a RootSIFT descriptor for each block of the left half: `(n, blocks, 128)`.

    Each is the mean of a block and of its mirror image on the right. A turn of the head and light
    from one side change the two in opposite ways, so the mean changes less than either.
    """
    roots = np.sqrt(cells).reshape(len(cells), -1)
    sides = roots.take(_block_cells(*cells.shape[2:], mirrored), axis=1)
    sides *= (0.5 / np.sqrt(np.vecdot(sides, sides) + 2.5e-10))[..., None]
    return sides[:, 0] + sides[:, 1]


@cache
def _block_cells(rows: int, columns: int, mirrored: tuple[int, ...]) -> Array:
    """Return which cells make up each left block and its mirror image: `(2, blocks, 128)`."""
    cells = np.arange(CHANNELS * rows * columns).reshape(CHANNELS, rows, columns)
    windows = sliding_window_view([cells, cells[mirrored, :, ::-1]], (BLOCK, BLOCK), (2, 3))
    windows = windows[:, :, ::BLOCK_STRIDE, ::BLOCK_STRIDE]
    left = windows[:, :, :, : (windows.shape[3] + 1) // 2]
    return np.moveaxis(left, 1, 3).reshape(2, -1, CHANNELS * BLOCK**2)


def _rectified(tuning: Array, derivatives: Array) -> Array:
    import cv2

    n, count, height, width = derivatives.shape
    channels = (tuning @ derivatives.reshape(n, count, height * width)).reshape(-1, width)
    cv2.threshold(channels, 0, 0, cv2.THRESH_TOZERO, channels)  # np.maximum is much slower.
    return channels.reshape(n, CHANNELS, height, width)


@cache
def _shares(length: int, cell: float, count: int) -> Array:
    """Return how much each pixel along one side counts in each cell: less the further off it is."""
    centres = (np.arange(count) - (count - 1) / 2) * cell + (length - 1) / 2
    return np.maximum(1 - np.abs(np.arange(length) - centres[:, None]) / cell, 0).astype(np.float32)


@cache
def _bands(length: int, cell: float, count: int) -> list[tuple[slice, slice, Array]]:
    """Split `_shares` into a few cells at a time, with the pixels that count in them.

    Most of its entries are zero, and multiplying by those would take most of the time.
    """
    shares, bands = _shares(length, cell, count), []
    for cells in (slice(first, first + BAND) for first in range(0, count, BAND)):
        reached = np.flatnonzero(shares[cells].any(axis=0))
        pixels = slice(reached[0], reached[-1] + 1)
        bands.append((cells, pixels, shares[cells, pixels].copy()))
    return bands
