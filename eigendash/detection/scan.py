"""A sliding-window scan of a whole picture for places that may hold a face."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from eigendash.detection.edges import CELL, DIRECTIONS, gradient_histograms
from eigendash.detection.pose import Pose, turn
from eigendash.detection.weights import Weights, classify
from eigendash.types import Array, Grey

TILTS = (-24, 0, 24)  # degrees, one for each filter
WINDOW = 8  # the side of the window, in cells
FACE_SIZE = 26  # the size of a face in the window, in pixels
_SCALE_STEP = 2**0.4
_MARGIN = 3 * CELL  # lets the window hang over the picture's edge
_MIN_FILTER_SCORE = -1.0
_PRIOR_SLOPE = 2.0
_FAINTEST_DETAIL = 0.03  # as a share of the picture's strongest edge
_REACH = 5  # cells around a region that its windows, and their normalisation, depend on

Region = tuple[float, float, float, float]  # left, top, right and bottom, as shares of a picture
_WHOLE = (0, 0, 1, 1)
_NEIGHBOURS = np.ones((3, 3), np.uint8)


def octaves_of(grey: Grey) -> list[Grey]:
    """Return the picture and copies of it, each half the size of the last."""
    import cv2

    octaves: list[Array] = [grey]
    while min(octaves[-1].shape) >= FACE_SIZE:
        octaves.append(cv2.resize(octaves[-1], None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))
    return octaves


def octave_for(reduction: float, octaves: list[Grey]) -> int:
    """Return the number of the smallest octave that is reduced by at most this factor."""
    return min(int(math.log2(max(reduction, 1))), len(octaves) - 1)


def scan(octaves: list[Grey], smallest: float, weights: Weights, min_score: float) -> list[Pose]:
    """Return the windows that the scan's classifier scores above `min_score`, best first."""
    grey, filters = octaves[0], weights["scan_filters"]
    features, places = filter_peaks(octaves, smallest, filters, _MIN_FILTER_SCORE, _detailed(grey))
    scores = classify(features, weights, "scan") + size_prior(abs(places[:, 1]), grey)
    best = np.argsort(-scores)[: np.count_nonzero(scores > min_score)]
    return [Pose(centre, axis) for centre, axis in places[best].tolist()]


def size_prior(sizes: ArrayLike, grey: Grey) -> Array:
    """Return the log-odds to add for windows of these sizes.

    A picture has many small windows and few large ones, so a small one needs more evidence.
    """
    return _PRIOR_SLOPE * np.log(np.clip(np.divide(sizes, np.sqrt(grey.size)), 0.08, 0.5) / 0.2)


def filter_peaks(
    octaves: list[Grey], smallest: float, filters: Array, min_score: float, region: Region = _WHOLE
) -> tuple[Array, Array]:
    """Find the local maxima of the linear filters' response that lie above `min_score`.

    Only the windows that overlap `region` are tried.

    Returns
    -------
    features : array of shape (windows, DIRECTIONS * WINDOW * WINDOW)
        The gradient histograms in each window.
    places : complex array of shape (windows, 2)
        The centre and the axis of each window's pose.
    """
    import cv2

    features = [np.empty((0, len(filters) - 1), np.float32)]
    peaks = [np.empty((0, 5), int)]  # the row, column and tilt of each, and its level's size
    for level in _pyramid(octaves, smallest):
        height, width = level.shape
        bottom, right = _MARGIN + -height % CELL, _MARGIN + -width % CELL
        padded = cv2.copyMakeBorder(level, _MARGIN, bottom, _MARGIN, right, cv2.BORDER_REPLICATE)
        across, down = _cell_span(region[0::2], width), _cell_span(region[1::2], height)
        part = padded[down[0] * CELL : down[1] * CELL, across[0] * CELL : across[1] * CELL]
        strips = _strips(gradient_histograms(part[None])[0])
        scores = _correlate(strips, filters)
        best = scores.max(axis=0)
        rows, columns = np.nonzero((best == cv2.dilate(best, _NEIGHBOURS)) & (best > min_score))
        if not len(rows):
            continue
        windows = strips[:, :, rows[:, None] + np.arange(WINDOW), columns[:, None]]
        features.append(windows.transpose(2, 0, 3, 1).reshape(len(rows), -1))
        found = np.empty((len(rows), 5), int)
        found[:, 0], found[:, 1], found[:, 3:] = rows + down[0], columns + across[0], level.shape
        found[:, 2] = scores[:, rows, columns].argmax(axis=0)
        peaks.append(found)
    return np.concatenate(features), _places(np.concatenate(peaks), octaves[0])


def _places(peaks: Array, grey: Grey) -> Array:
    """Return the centre and the axis, in the picture, of windows on the levels of its pyramid."""
    rows, columns, tilts, heights, widths = peaks.T
    x, y = ((index + WINDOW / 2) * CELL - _MARGIN for index in (columns, rows))
    centres = x * (grey.shape[1] / widths) + y * (1j * grey.shape[0] / heights)
    turns = np.array([turn(tilt) for tilt in TILTS])
    return np.column_stack([centres, FACE_SIZE * grey.shape[1] / widths * turns[tilts]])


def _detailed(grey: Grey) -> Region:
    """Return the part of a picture outside which there is only plain background."""
    import cv2

    small = cv2.pyrDown(cv2.pyrDown(grey))  # averages out the sensor's noise
    edges = cv2.morphologyEx(small, cv2.MORPH_GRADIENT, _NEIGHBOURS)
    is_detail = edges > _FAINTEST_DETAIL * edges.max()
    x, y, width, height = cv2.boundingRect(is_detail.view(np.uint8))
    rows, columns = small.shape
    return x / columns, y / rows, (x + width) / columns, (y + height) / rows


def _cell_span(shares: tuple[float, ...], length: int) -> tuple[int, int]:
    """Return the range of a padded level's cells that a region needs along one of its sides."""
    start, stop = (int(share * length + _MARGIN) // CELL for share in shares)
    return max(start - _REACH, 0), stop + 1 + _REACH


def _pyramid(octaves: list[Grey], smallest: float) -> Iterator[Array]:
    """Yield ever smaller copies, in which faces from `smallest` pixels up fit the window."""
    import cv2

    grey, scale = octaves[0], FACE_SIZE / smallest
    while min(grey.shape) * scale >= 0.6 * FACE_SIZE:
        size = round(grey.shape[1] * scale), round(grey.shape[0] * scale)
        yield cv2.resize(octaves[octave_for(1 / scale, octaves)], size)
        scale /= _SCALE_STEP


def _strips(cells: Array) -> Array:
    """Return each run of WINDOW cells in a row: `(DIRECTIONS, WINDOW, rows, columns)`."""
    columns = cells.shape[2] - WINDOW + 1
    return np.concatenate([cells[:, None, :, i : i + columns] for i in range(WINDOW)], axis=1)


def _correlate(strips: Array, filters: Array) -> Array:
    """Return each filter's score at each window, with shape `(filters, rows, columns)`."""
    height, columns = strips.shape[2:]
    rows = height - WINDOW + 1
    # One product scores every row of every filter; a window's rows are then added up.
    kernels = filters[:-1].reshape(DIRECTIONS, WINDOW, WINDOW, -1).transpose(1, 3, 0, 2)
    parts = kernels.reshape(-1, DIRECTIONS * WINDOW) @ strips.reshape(DIRECTIONS * WINDOW, -1)
    parts = parts.reshape(WINDOW, -1, height, columns)
    return sum((parts[i, :, i : i + rows] for i in range(WINDOW)), filters[-1][:, None, None])
