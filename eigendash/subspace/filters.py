"""PCANet's features: learned filters, the signs of their responses, and block histograms.

After Chan et al. 2015. Faces come in as `(n, height, width)` floats, in whole cells.
"""

import math
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Self

import numpy as np
from numpy.lib.stride_tricks import as_strided, sliding_window_view

from eigendash.subspace.lighting import gaussian_window
from eigendash.types import Array

SIDE = 5
FIRST, SECOND = 3, 8  # filters in each stage
SLOPES = 2  # the two leading filters measure slopes, which follow the light; stage one skips them
BINS = 512  # the commonest patterns of signs; the rest add size and nothing else
CELL = 8
AREA = 4096  # pixels of a face, about
MIRROR = 0.5  # a face counts with so much of its mirror image, so pose and light lean less
FLAT = 1e-5  # smaller responses are rounding, and must not set a bit
PATTERNS = FIRST << SECOND
_BITS = 1 << np.arange(SECOND, dtype=np.uint8)


def working_shape(shape: tuple[int, ...]) -> tuple[int, int]:
    """The size in whole cells that is nearest to AREA in these proportions."""
    tall = np.clip(shape[0] / shape[1], 1 / 4, 4) ** 0.5
    height, width = (round(AREA**0.5 * side / CELL) * CELL for side in (tall, 1 / tall))
    return height, width


@dataclass(frozen=True, eq=False)
class Filters:
    """Two stages of filters, each `(count, SIDE, SIDE)`: the leading eigenvectors of patches.

    A first filter and the signs of the second ones make a pattern. Those in `bins` are counted.
    """

    first: Array
    second: Array
    bins: Array

    @classmethod
    def learn(cls, faces: Array) -> Self:
        first = _principal_patches(faces, SLOPES + FIRST)[SLOPES:]
        responses = respond(first, faces.swapaxes(0, 1)).transpose(1, 2, 0, 3)
        second = _principal_patches(responses.reshape(-1, *responses.shape[2:]), SECOND)
        every = cls(first, second, np.arange(PATTERNS))
        counts = sum(every._cells(face).sum(axis=(0, 1)) for face in _padded(faces))
        common = np.argsort(-(counts + np.take(counts, every._mirrored)), kind="stable")[:BINS]
        return cls(first, second, np.union1d(common, every._mirrored[common]))

    def histograms(self, faces: Array, *, window: bool = False) -> Array:
        """Each face as one vector of unit length: how often each pattern of signs occurs where."""
        n, height, width = faces.shape
        shape = height // CELL - 1, width // CELL - 1, len(self.bins)
        out = np.empty((n, *shape), np.float32)
        for face, blocks in zip(_padded(faces), out, strict=True):
            cells = self._cells(face)
            cells = cells[1:] + cells[:-1]
            np.sqrt(cells[:, 1:] + cells[:, :-1], out=blocks)
            blocks += MIRROR * blocks.take(self._mirrored, axis=2)[:, ::-1]
            if window:
                blocks *= gaussian_window(shape[:2])[..., None]
            blocks /= np.linalg.norm(blocks) or 1
        return out.reshape(n, math.prod(shape))

    def _cells(self, padded: Array) -> Array:
        """How often each pattern occurs in each cell of one face."""
        height, width = (side - 2 * (SIDE - 1) for side in padded.shape)
        responses = respond(self.second, respond(self.first, padded[:, None])[:, :, 0])
        signs = (responses > FLAT).view(np.uint8).reshape(height, SECOND, FIRST * width)
        places = _first_bins(height, width) + np.einsum("s,ysx->yx", _BITS, signs)
        counts = np.bincount(places.ravel(), minlength=height * width // CELL**2 * PATTERNS)
        return counts.reshape(height // CELL, -1, PATTERNS).take(self.bins, axis=2).astype("f4")

    @cached_property
    def _mirrored(self) -> Array:
        """The bin that each bin becomes in the mirror image, where odd filters change sign."""
        first, second = ((f * f[..., ::-1]).sum((1, 2)) < 0 for f in (self.first, self.second))
        flips = (first[:, None] ^ second) @ (1 << np.arange(SECOND))
        return np.searchsorted(self.bins, self.bins ^ flips[self.bins >> SECOND])


def respond(filters: Array, pictures: Array) -> Array:
    """Each filter's response to each picture, wherever it fits inside.

    Pictures lie side by side as `(height, pictures, width)`, and give `(height, filters, pictures,
    width)`. With each row laid out at every sideways shift, the patches of one row of pixels are
    one run of memory, and none need be copied.
    """
    height, count, width = np.subtract(pictures.shape, (SIDE - 1, 0, SIDE - 1)).tolist()
    shifted = np.ascontiguousarray(sliding_window_view(pictures, width, axis=2).swapaxes(1, 2))
    strides = *shifted.strides[:2], shifted.itemsize
    patches = as_strided(shifted, (height, SIDE * SIDE, count * width), strides)
    return (filters.reshape(len(filters), -1) @ patches).reshape(height, -1, count, width)


def _padded(faces: Array) -> Array:
    return np.pad(faces, ((0, 0), (SIDE - 1,) * 2, (SIDE - 1,) * 2), "edge")


@cache
def _first_bins(height: int, width: int) -> Array:
    """For each first filter and pixel, where its patterns start in the histograms of all cells."""
    y, first, x = np.indices((height, FIRST, width))
    cells = y // CELL * (width // CELL) + x // CELL
    return (cells * PATTERNS + (first << SECOND)).reshape(height, -1)


def _principal_patches(pictures: Array, count: int) -> Array:
    windows = sliding_window_view(pictures, (SIDE, SIDE), (1, 2))[:, ::3, ::3]
    patches = windows.reshape(-1, SIDE * SIDE).astype(np.float64)
    patches -= patches.mean(axis=1, keepdims=True)
    scatter = patches.T @ patches
    # With mirrored patches counted too, every filter is even or odd from left to right.
    flip = np.arange(SIDE * SIDE).reshape(SIDE, SIDE)[:, ::-1].ravel()
    filters = np.linalg.eigh(scatter + scatter[flip][:, flip])[1].T[::-1][:count]
    signs = np.sign(filters @ np.arange(1.0, SIDE * SIDE + 1) ** 0.5)  # repeatable
    return (filters * signs[:, None]).reshape(count, SIDE, SIDE).astype(np.float32)
