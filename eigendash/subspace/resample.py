"""Resizing, blurring and turning stacks of faces."""

import numpy as np

from eigendash.types import Array


def resize(images: Array, shape: tuple[int, ...]) -> Array:
    """The faces at another `(height, width)`, as float32, smoothed so that nothing aliases."""
    rows, columns = map(_tent, images.shape[1:], shape)
    return rows @ images.astype(np.float32, copy=False) @ columns.T


def scaled_to(shape: tuple[int, ...], longest: int) -> tuple[int, int]:
    """The `(height, width)` in these proportions with no side above `longest`; never enlarged."""
    height, width = (max(round(side * min(longest / max(shape), 1)), 1) for side in shape)
    return height, width


def blur(images: Array, sigma: float) -> Array:
    """A Gaussian blur of `sigma` pixels."""
    rows, columns = (_bell(size, sigma) for size in images.shape[1:])
    return rows @ images @ columns.T


def turned(images: Array, amount: float) -> Array:
    """Heads turned a little: the middle of each face slides sideways by this share of its width."""
    height, width = images.shape[1:]
    y, x = np.indices((height, width))
    bulge = np.exp(
        -(((x + 0.5) / width - 0.5) ** 2) / 0.11 - ((y + 0.5) / height - 0.58) ** 2 / 0.36
    )
    source = np.clip(x + amount * width * bulge, 0, width - 1.001)
    left, share = source.astype(int), (source % 1).astype(np.float32)
    return images[:, y, left] * (1 - share) + images[:, y, left + 1] * share


def _tent(old: int, new: int) -> Array:
    centres = (np.arange(new) + 0.5) * old / new - 0.5
    distance = np.abs(centres[:, None] - np.arange(old)) / max(old / new, 1)
    return _averaging(np.maximum(1 - distance, 0))


def _bell(size: int, sigma: float) -> Array:
    distance = np.abs(np.arange(size)[:, None] - np.arange(size)) / sigma
    return _averaging(np.exp(-(distance**2) / 2) * (distance < 4))


def _averaging(weights: Array) -> Array:
    return (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32)
