"""The centred data matrix X of PCA, with one image in each row."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from eigendash.errors import EigendashError
from eigendash.types import Array

BLOCK = 1 << 24  # values that are converted to float32 at a time


@dataclass(frozen=True)
class Centred:
    """The matrix X, computed in blocks because in float32 it is four times the size of the images.

    Parameters
    ----------
    pixels : array of shape (n, pixels)
        The images as rows, before centring.
    mean : array of shape (pixels,)
        What is subtracted from each row. X has its precision.
    scale : array of shape (pixels,), optional
        What each centred row is divided by.
    """

    pixels: Array
    mean: Array
    scale: Array | None = None

    @classmethod
    def of(cls, pixels: Array, *, standardize: bool = False, center: bool = True) -> Self:
        """Centre the rows by their own mean, and optionally give each column unit variance."""
        mean = pixels.mean(axis=0, dtype=np.float64).astype(np.float32)
        if not np.isfinite(mean).all():
            raise EigendashError("The images hold NaN or infinite values. Remove or fill them.")
        scale = None
        if standardize:
            spread = cls(pixels, mean).spread()
            scale = np.where(spread > 0, spread, np.float32(1))  # a constant pixel is left alone
        # Without centring, the first eigenvalue is so large that float32 would lose the last ones.
        return cls(pixels, mean if center else np.zeros(len(mean), np.float64), scale)

    @property
    def shape(self) -> tuple[int, int]:
        """The number of images and the number of pixels in each."""
        return len(self.pixels), len(self.mean)

    def spread(self) -> Array:
        """Return each column's standard deviation."""
        squares = sum(np.square(block).sum(axis=0, dtype=np.float64) for block in self.row_blocks())
        return np.sqrt(squares / max(len(self.pixels) - 1, 1)).astype(np.float32)

    def block(self, rows: slice = slice(None), columns: slice = slice(None)) -> Array:
        """Return a part of X as a new array."""
        block = np.subtract(self.pixels[rows, columns], self.mean[columns], dtype=self.mean.dtype)
        if self.scale is not None:
            block /= self.scale[columns]
        return block

    def row_blocks(self) -> Iterator[Array]:
        """Yield all of X, some rows at a time."""
        return map(self.block, self._row_slices(max(BLOCK // 4 // len(self.mean), 1)))

    def uncentred_row_blocks(self, rows: int) -> Iterator[Array]:
        """Yield scaled rows that still include the mean. Each block overwrites the one before."""
        if self.pixels.dtype == np.float32 and self.scale is None:
            yield self.pixels
            return
        buffer = np.empty(self.pixels[:rows].shape, np.float32)
        for part in self._row_slices(rows):
            block = buffer[: len(self.pixels[part])]
            block[:] = self.pixels[part]
            yield block if self.scale is None else np.divide(block, self.scale, out=block)

    def _row_slices(self, rows: int) -> Iterator[slice]:
        return (slice(start, start + rows) for start in range(0, max(len(self.pixels), 1), rows))
