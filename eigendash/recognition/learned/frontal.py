"""Warping a framed face so that it looks straight ahead.

Framing settles a face's position, size and tilt. A head that is turned or nodding still has its
eyes, nose and mouth in other places. A warp is a weighted sum of eight smooth flows, and supervised
descent (Xiong and De la Torre 2013) finds the weights: each stage looks at the edges of the face as
it is warped so far, and a linear map gives the correction.
"""

from functools import cache

import numpy as np

from eigendash.detection.framing import PLACEMENT, SHAPE
from eigendash.subspace.orientations import cell_sums, edge_channels, logarithms
from eigendash.subspace.resample import blur
from eigendash.types import Array, Grey

FLOWS = 8

# The pixels of a framed face, as (first, last, step) down and across. The stages see only the inner
# face at half the size, since hair and background say nothing of where the features lie.
Grid = tuple[tuple[float, float, float], tuple[float, float, float]]
WHOLE: Grid = ((0, SHAPE[0], 1), (0, SHAPE[1], 1))
INNER: Grid = ((22.5, 106, 2), (8.5, 84, 2))


def find_warps(faces: Grey, stages: Array) -> Array:
    """Return the weights of the flows that turn each face to the front: `(n, FLOWS)`.

    Each of the `stages` maps `inner_edges` to a correction of the weights.
    """
    smooth, warps = smoothed(faces), np.zeros((len(faces), FLOWS), np.float32)
    for stage in stages:
        warps += inner_edges(smooth, warps) @ stage
    return warps


def warped(faces: Grey, warps: Array, grid: Grid = WHOLE) -> Grey:
    """Return the pixels of each face under its warp, on a grid."""
    import cv2

    flows, at_rest = _flows(grid)
    maps = (warps[:, None] @ flows).reshape(len(faces), *at_rest.shape) + at_rest
    result = np.empty((len(faces), *at_rest.shape[1:]), np.uint8)
    for face, (x, y), out in zip(faces, maps, result, strict=True):
        cv2.remap(face, x, y, cv2.INTER_LINEAR, out, cv2.BORDER_REPLICATE)
    return result


def smoothed(faces: Grey) -> Grey:
    """Return the faces blurred enough to be sampled at every second pixel."""
    return gaussian_blur(faces, 0.7, radius=2)


def gaussian_blur(pictures: Array, sigma: float, radius: int = 3) -> Array:
    """Blur each picture of a stack, in one call to OpenCV."""
    import cv2

    last = pictures.shape[1] - 1
    reflected_rows = last - abs(last - abs(np.arange(-radius, last + radius + 1)))
    padded = pictures.take(reflected_rows, axis=1)
    tall = cv2.GaussianBlur(padded.reshape(-1, padded.shape[2]), (2 * radius + 1,) * 2, sigma)
    return tall.reshape(padded.shape)[:, radius:-radius]


def inner_edges(smooth: Grey, warps: Array) -> Array:
    """Return a row for each face: the edges of its warped inner part, and a 1 for the bias."""
    channels = edge_channels(logarithms(warped(smooth, warps, INNER)))
    cells = cell_sums(channels, cell=4, rows=10, columns=9)
    cells /= (blur(cells.mean(axis=1), 2) + np.float32(0.01))[:, None]
    return np.hstack([np.sqrt(cells).reshape(len(smooth), -1), np.ones((len(smooth), 1), "f4")])


@cache
def _flows(grid: Grid) -> tuple[Array, Array]:
    """Return how far each flow moves the grid's points in x and y, and where they lie at rest."""
    rows, columns = np.meshgrid(*(np.arange(*side) for side in grid), indexing="ij")
    x = (columns + 0.5 - PLACEMENT.centre.real) / PLACEMENT.size
    y = (rows + 0.5 - PLACEMENT.centre.imag) / PLACEMENT.size

    def bump(middle: float, width: float, height: float) -> Array:
        return np.exp(-((x / width) ** 2) - ((y - middle) / height) ** 2)

    # When a head turns, its nearest parts move furthest. A weight of 1 is a flow's usual size.
    nose, zero, one = bump(0.1, 0.13, 0.16), np.zeros_like(x), np.ones_like(x)
    flows = [
        (0.035 * one, zero),  # shift sideways
        (zero, 0.035 * one),  # shift down
        (0.06 * x, 0.06 * y),  # zoom
        (-0.07 * y, 0.07 * x),  # tilt
        (0.1 * (bump(0.1, 0.38, 0.7) + 0.45 * nose - 0.8), zero),  # turn to the side
        (zero, 0.06 * (bump(0.05, 0.45, 0.4) + 0.5 * nose - 0.8)),  # nod
        (0.03 * x, -0.03 * y),  # widen
        (0.03 * y, zero),  # shear
    ]
    in_pixels = np.reshape(flows, (FLOWS, -1)) * PLACEMENT.size
    return in_pixels.astype(np.float32), np.array([columns, rows], np.float32)
