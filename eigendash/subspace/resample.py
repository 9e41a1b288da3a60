"""Resizing, blurring and posing stacks of faces."""

from functools import lru_cache

import numpy as np

from eigendash.types import Array


def resize(images: Array, shape: tuple[int, ...]) -> Array:
    """Return grey or colour faces at another `(height, width)`, as float32 and without aliasing."""
    if images.ndim == 4:
        return np.stack([resize(images[..., c], shape) for c in range(images.shape[3])], axis=-1)
    rows, columns = map(_tent, images.shape[1:], shape)
    result = np.empty((len(images), *shape), np.float32)
    for start in range(0, len(images), 8):  # a few at a time stay in the processor's cache
        result[start : start + 8] = rows @ images[start : start + 8].astype(np.float32) @ columns.T
    return result


def scaled_to(shape: tuple[int, ...], longest: int) -> tuple[int, int]:
    """Shrink a `(height, width)` in proportion, if need be, until no side is above `longest`."""
    factor = min(longest / max(shape[:2]), 1)
    height, width = (max(round(side * factor), 1) for side in shape[:2])
    return height, width


def blur(images: Array, sigma: float) -> Array:
    """Return the faces under a Gaussian blur of `sigma` pixels."""
    rows, columns = (_bell(size, sigma) for size in images.shape[1:])
    return rows @ images @ columns.T


def posed(images: Array, yaw: float, pitch: float, zoom: float) -> Array:
    """Simulate a small change of pose. Each amount is a share of the face's size.

    A turn to the side or a nod slides the middle of a face, which is nearest, and not its rim.
    """
    height, width = images.shape[1:]
    y, x = np.indices((height, width))
    down, across = (y + 0.5) / height - 0.5, (x + 0.5) / width - 0.5
    middle = np.exp(-(across**2) / 0.11 - (down - 0.08) ** 2 / 0.36)
    nose = np.exp(-(across**2) / 0.2 - (down - 0.08) ** 2 / 0.15)
    top, v = np.divmod(np.clip(y + height * (pitch * nose + zoom * down), 0, height - 1.001), 1)
    left, u = np.divmod(np.clip(x + width * (yaw * middle + zoom * across), 0, width - 1.001), 1)
    corners = {0: (1 - v) * (1 - u), 1: (1 - v) * u, width: v * (1 - u), width + 1: v * u}
    pixels, at = images.reshape(-1, height * width), (top * width + left).astype(int)
    return np.sum([pixels[:, at + i] * share.astype("f4") for i, share in corners.items()], axis=0)


@lru_cache(maxsize=32)
def _tent(old: int, new: int) -> Array:
    """Return the matrix that resamples one side with a triangle filter."""
    centres = (np.arange(new) + 0.5) * old / new - 0.5
    distance = np.abs(centres[:, None] - np.arange(old)) / max(old / new, 1)
    return _averaging(np.maximum(1 - distance, 0))


@lru_cache(maxsize=32)
def _bell(size: int, sigma: float) -> Array:
    """Return the matrix that blurs one side with a Gaussian."""
    distance = np.abs(np.arange(size)[:, None] - np.arange(size)) / sigma
    return _averaging(np.exp(-(distance**2) / 2) * (distance < 4))


def _averaging(weights: Array) -> Array:
    return (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32)
