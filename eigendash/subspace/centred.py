"""The data matrix X: one centred image a row."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from eigendash.types import Array

BLOCK = 1 << 24  # values that are converted to float32 at a time


@dataclass(frozen=True)
class Centred:
    """X, made a block at a time: in float32 it is four times the size of the images."""

    pixels: Array
    mean: Array
    scale: Array | None = None

    @classmethod
    def of(cls, pixels: Array, *, standardize: bool = False) -> Self:
        # Sums of grey levels are exact in uint32, and several times as quick as in float64.
        total = pixels.sum(axis=0, dtype=np.uint32 if pixels.dtype == np.uint8 else np.float64)
        data = cls(pixels, (total / len(pixels)).astype(np.float32))
        if not standardize:
            return data
        spread = data.spread()
        # A constant pixel is all zeros once centred, and stays so.
        return cls(pixels, data.mean, np.where(spread > 0, spread, np.float32(1)))

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.pixels), len(self.mean)

    def spread(self) -> Array:
        """Each column's standard deviation."""
        squares = sum(np.square(block).sum(axis=0, dtype=np.float64) for block in self.rows())
        return np.sqrt(squares / max(len(self.pixels) - 1, 1)).astype(np.float32)

    def block(self, rows: slice = slice(None), columns: slice = slice(None)) -> Array:
        block = self.pixels[rows, columns].astype(np.float32)
        block -= self.mean[columns]
        if self.scale is not None:
            block /= self.scale[columns]
        return block

    def rows(self) -> Iterator[Array]:
        return map(self.block, _parts(*self.shape, BLOCK // 4))

    def uncentred(self) -> Iterator[Array]:
        """Rows with their mean still in, each block in the memory of the one before."""
        if self.pixels.dtype == np.float32 and self.scale is None:
            yield self.pixels
            return
        parts = list(_parts(*self.shape, BLOCK // 16))
        memory = np.empty(self.pixels[parts[0]].shape, np.float32)
        for part in parts:
            block = memory[: len(self.pixels[part])]
            block[:] = self.pixels[part]
            yield block if self.scale is None else np.divide(block, self.scale, out=block)


def _parts(length: int, across: int, size: int) -> Iterator[slice]:
    step = max(size // across, 1)
    return (slice(start, start + step) for start in range(0, max(length, 1), step))
