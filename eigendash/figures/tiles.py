"""Arrays as pictures: colour scales, contact sheets and PNG."""

import base64
import io
import math
from collections.abc import Sequence
from functools import cache

import numpy as np
from PIL import Image, ImageColor

from eigendash.figures import colours
from eigendash.types import Array, Grey, clipped

TINY = 32  # pixels on the shorter side


def signed(image: Array, *, colour: bool = False, limit: float | None = None) -> Grey:
    """Return signed values as a picture, with zero mid-scale and ± `limit` at the ends.

    The scale is blue to orange if `colour`. Values in RGB keep their own colours instead.
    """
    shades = clipped(127.5 + 127.5 * image / (limit or np.abs(image).max() or 1))
    return _scale(colours.DIVERGING)[shades] if colour and image.ndim == 2 else shades


def signed_key(image: Array, *, colour: bool = True) -> str:
    """Return the words that say how to read the picture that `signed` makes of these values."""
    if image.ndim == 3:
        return "mid-grey is zero, and a tint is more of that colour"
    return "orange is positive, blue negative" if colour else "white is positive, black negative"


def levels(image: Array) -> str:
    """Return the name of the unit that a grey or RGB picture's values have."""
    return "colour levels" if image.ndim == 3 else "grey levels"


def heat(image: Array) -> Grey:
    """Return values from zero up as a picture that runs from dark to bright."""
    image = np.atleast_3d(image).mean(axis=2)
    return _scale(colours.SEQUENTIAL)[clipped(255.0 * image / (image.max() or 1))]


def tinted(face: Grey, colour: Grey, strength: Array | float = 0.5) -> Grey:
    """Return a picture blended with a colour, by a `strength` from 0 to 1."""
    share = np.asarray(strength)[..., None]
    return clipped((1 - share) * np.atleast_3d(face) + share * colour)


def is_tiny(image: Array) -> bool:
    """Return whether a picture is so small that each of its pixels should show as a square."""
    return min(image.shape[:2]) <= TINY


def enlarged(image: Grey, factor: int) -> Grey:
    """Return a picture with each pixel repeated as a square, so that a browser cannot blur it."""
    return image.repeat(factor, axis=0).repeat(factor, axis=1)


def sheet(images: Sequence[Grey] | Grey, columns: int, blank: int = 0) -> Grey:
    """Return pictures of one size as a single one, laid edge to edge in rows of `columns`."""
    stack = np.asarray(images)
    rows = math.ceil(len(stack) / columns)
    padded = np.full((rows * columns, *stack.shape[1:]), blank, np.uint8)
    padded[: len(stack)] = stack
    height, width, *channels = stack.shape[1:]
    grid = padded.reshape(rows, columns, height, width, *channels).swapaxes(1, 2)
    return grid.reshape(rows * height, columns * width, *channels)


def shrunk(image: Grey, longest: int) -> Grey:
    """Return a picture in true proportions whose longer side is at most `longest`."""
    if max(image.shape[:2]) <= longest:
        return image
    picture = Image.fromarray(image)
    picture.thumbnail((longest, longest))
    return np.asarray(picture)


def png(image: Grey) -> bytes:
    """Return a picture as a PNG file."""
    buffer = io.BytesIO()
    Image.fromarray(image).save(buffer, "PNG", compress_level=1)
    return buffer.getvalue()


def data_url(image: Grey, *, exact: bool = True) -> str:
    """Return a picture as a data URL: PNG if `exact` or tiny, or else the smaller JPEG."""
    if exact or is_tiny(image):
        return "data:image/png;base64," + base64.b64encode(png(image)).decode()
    return _jpeg_url(image, quality=82)


def fine_url(image: Grey) -> str:
    """Return a picture as a data URL: PNG if it is grey, or else a fine JPEG a fifth as large."""
    if image.ndim == 2 or is_tiny(image):
        return data_url(image)
    return _jpeg_url(image, quality=90, subsampling=0)


def _jpeg_url(image: Grey, **options: int) -> str:
    buffer = io.BytesIO()
    Image.fromarray(image).save(buffer, "JPEG", **options)
    return "data:image/jpeg;base64," + base64.b64encode(buffer.getvalue()).decode()


@cache
def _scale(stops: Sequence[str]) -> Grey:
    """Return 256 colours that run through the stops."""
    channels = np.array([ImageColor.getrgb(stop) for stop in stops]).T
    places = np.linspace(0, 255, len(stops))
    return clipped(np.stack([np.interp(np.arange(256), places, c) for c in channels], axis=1))
