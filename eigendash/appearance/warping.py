"""Warping pictures by flows.

A flow has the shape (rows, columns, 2). It gives each point of a coarse grid over the picture a
displacement across and down, as a share of the picture's longer side, so it suits any resolution.
"""

from functools import lru_cache

import cv2
import numpy as np

from eigendash.detection.pose import Shape
from eigendash.types import Array, clipped

INVERSION_STEPS = 12
INVERSION_RATE = 0.6  # whole steps would diverge where a flow stretches the picture twofold


def with_longer_side(shape: tuple[int, ...], side: int) -> Shape:
    """Return the height and width of a picture once its longer side has this length."""
    scale = side / max(shape[:2])
    return max(1, round(shape[0] * scale)), max(1, round(shape[1] * scale))


def resized(picture: Array, shape: tuple[int, ...]) -> Array:
    """Return a picture or a flow at another height and width."""
    if picture.shape[:2] == shape[:2]:
        return picture
    method = cv2.INTER_AREA if shape[0] < len(picture) else cv2.INTER_LINEAR
    return cv2.resize(picture, (shape[1], shape[0]), interpolation=method)


def warp(picture: Array, flow: Array, *, sharp: bool = False) -> Array:
    """Return the picture whose point x shows this one's point x + flow(x).

    Cubic interpolation keeps it `sharp`, and takes longer. Beyond its edges it is mirrored.
    """
    height, width = picture.shape[:2]
    in_pixels = np.multiply(flow, max(height, width), dtype=np.float32)
    sources = _points(height, width) + resized(in_pixels, picture.shape)
    method = cv2.INTER_CUBIC if sharp else cv2.INTER_LINEAR
    return cv2.remap(picture, sources, None, method, borderMode=cv2.BORDER_REFLECT)


def inverse(flow: Array) -> Array:
    """Return the flow that undoes this one, by fixed-point iteration."""
    back = -flow
    for _ in range(INVERSION_STEPS):
        back -= INVERSION_RATE * then(back, flow)
    return back


def then(first: Array, second: Array) -> Array:
    """Return the flow that moves each point by `first`, and from there by `second`."""
    return first + warp(second, first)


def blend(shape: Array, layers: list[tuple[Array, Array]]) -> Array:
    """Warp each (picture, its own shape) straight to `shape`, and add them up."""
    back = inverse(shape)
    warped = (warp(np.asarray(p, np.float32), then(back, own), sharp=True) for p, own in layers)
    return clipped(np.sum(list(warped), axis=0))


def gradients(picture: Array) -> tuple[Array, Array]:
    """Return how fast a picture of floats changes across and down, by central differences."""
    across, down = (cv2.Sobel(picture, -1, x, 1 - x, ksize=1, scale=0.5) for x in (1, 0))
    return across, down


@lru_cache(16)
def _points(height: int, width: int) -> Array:
    return np.dstack(np.meshgrid(np.arange(width), np.arange(height))).astype(np.float32)
