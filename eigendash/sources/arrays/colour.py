"""Finding the colour channels of an array, and turning them into grey."""

import math

import numpy as np

from eigendash.faces.limits import Limits
from eigendash.sources.photos.decode import LUMA
from eigendash.types import Array

_SHORTEST_COLOUR_ROW = 3 * 16 * 16
_SAME_EDGES = 0.8  # the correlation between two channels' steps; two photos of a person have less


def without_colour(array: Array, shape: tuple[int, int] | None, limits: Limits) -> Array:
    """Return an array of pictures in grey, without any axes of length 1 after the first."""
    array = array.reshape(len(array), *([side for side in array.shape[1:] if side > 1] or [1]))
    if array.ndim == 2:
        channels = _channels_of_rows(array, shape and math.prod(shape))
        if channels is None and _has_long_smooth_columns(array):
            channels = _channels_of_rows(array.T, shape and math.prod(shape))
            channels = None if channels is None else channels.swapaxes(0, 1)
    else:
        axes = [i for i in range(array.ndim - 1, 0, -1) if array.shape[i] in (3, 4)]
        moved = (np.moveaxis(array, axis, -1) for axis in axes if array.ndim > 3 or axis == 2)
        channels = next(filter(_share_edges, moved), None)
    if channels is None:
        return array
    limits.check_decoding(array.nbytes + 6 * array.size)
    return channels[..., :3] @ np.array(LUMA, np.float32)


def _channels_of_rows(rows: Array, pixels: int | None) -> Array | None:
    """Return rows of flattened colour pictures as (faces, pixels, 3), or None if they are grey."""
    length = rows.shape[1]
    if length != 3 * pixels if pixels else length % 3 or length < _SHORTEST_COLOUR_ROW:
        return None
    planes = rows.reshape(len(rows), 3, -1).swapaxes(1, 2)  # as MATLAB flattens them
    if _share_edges(planes):
        return planes
    # As NumPy flattens them, a value is more like the next pixel's than the next channel's, unless
    # all three channels are equal.
    triples = rows.reshape(len(rows), -1, 3)
    to_pixel, to_channel = (np.abs(np.diff(_sample(triples), axis=i)).mean() for i in (1, 2))
    return triples if pixels or to_pixel < 0.8 * to_channel or to_channel == 0 < to_pixel else None


def _has_long_smooth_columns(array: Array) -> bool:
    """Return whether values differ less down the columns than along the rows, as pixels would."""
    corner = array[:_SHORTEST_COLOUR_ROW, :50].astype(np.float64)
    down, across = (np.abs(np.diff(corner, axis=axis)).sum() for axis in (0, 1))
    return len(array) >= _SHORTEST_COLOUR_ROW and down < across


def _share_edges(channels: Array) -> bool:
    """Return whether the planes along the last axis have their edges in the same places."""
    red, green, blue = np.diff(_sample(channels[..., :3]), axis=1).reshape(-1, 3).T
    norm = np.linalg.norm
    return bool(green.any()) and all(
        other @ green >= _SAME_EDGES * norm(other) * norm(green) for other in (red, blue)
    )


def _sample(array: Array) -> Array:
    return array[:: 1 + len(array) // 12].astype(np.float64)
