"""The scale of a set's pixel values, found once and then applied to any of its faces."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from eigendash.errors import EigendashError
from eigendash.types import Array, Grey

# Each usual value of white, with the least that a set's bright pixels must reach to be on it.
_USUAL_WHITES = {1: 0.25, 255: 32, 65535: 16384}
OVERSHOOT = 0.02  # resampling can leave values this share of the range beyond black or white
_STRAY_SHARE = 0.001
_SAMPLE_SIZE = 50_000
_LARGEST = 1e30  # sums of larger values overflow float32


@dataclass(frozen=True)
class GreyScale:
    """The values that stand for black and for white, which become the grey levels 0 and 255."""

    black: float = 0
    white: float = 255

    @classmethod
    def of(cls, values: ArrayLike) -> Self:
        """Find the scale of a whole set's pixels, in any shape, ignoring a few stray values.

        Values that fill 0-1, 0-255 or 0-65535 are on that scale. Any other range, such as a small
        or a signed one, runs from its lowest value to its highest.
        """
        pixels = finite_numbers(values)
        low, high = _range_without_strays(pixels)
        for white, dimmest in _USUAL_WHITES.items():
            if low >= -OVERSHOOT * white and dimmest <= high <= (1 + OVERSHOOT) * white:
                return cls(0, white)
        # The darkest and brightest pixels set the scale, unless they lie far beyond the others.
        reach = (high - low) / 2 or np.inf
        black = float(pixels[pixels >= np.float64(low - reach)].min())
        brightest = float(pixels[pixels <= np.float64(high + reach)].max())
        return cls(black, brightest) if brightest > black else cls()

    @property
    def is_usual(self) -> bool:
        """Whether the scale is 0-1 or 0-255."""
        return self.black == 0 and self.white in (1, 255)

    def grey_levels(self, values: ArrayLike) -> Grey:
        """Return values on this scale as grey levels. Those beyond it become black or white."""
        pixels = finite_numbers(values)
        if pixels.dtype == np.uint8 and self == GreyScale():
            return pixels.copy()
        levels = np.subtract(pixels, self.black, dtype=np.float32)
        levels *= 255 / (self.white - self.black)
        return np.rint(levels, out=levels).clip(0, 255, out=levels).astype(np.uint8, order="C")


def finite_numbers(values: ArrayLike) -> Array:
    """Return pixel values as an array, or raise an EigendashError unless all are finite numbers."""
    try:
        pixels = np.atleast_1d(values)
    except ValueError as error:
        raise EigendashError("The images differ in size. Give them all one size.") from error
    if pixels.size == 0 or pixels.dtype.kind not in "buif":
        raise EigendashError("Images must be an array of numbers, with at least one face.")
    is_float = pixels.dtype.kind == "f"
    if is_float and not -_LARGEST < float(pixels.min()) <= float(pixels.max()) < _LARGEST:
        raise EigendashError("Some pixel values are missing or infinite. Fill them in.")
    return pixels


def _range_without_strays(pixels: Array) -> tuple[float, float]:
    if pixels.size > _SAMPLE_SIZE:
        pixels = pixels.flat[np.random.default_rng(0).integers(pixels.size, size=_SAMPLE_SIZE)]
    ordered = np.sort(pixels.astype(np.float64), axis=None)
    strays = min(1 + int(_STRAY_SHARE * len(ordered)), (len(ordered) - 1) // 2)
    return float(ordered[strays]), float(ordered[-1 - strays])
