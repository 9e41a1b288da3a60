"""Arrays as pictures: colour scales, contact sheets and PNG."""

import io
from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageColor

from eigendash.figures import colours
from eigendash.types import Array, Grey


def clipped(image: Array) -> Grey:
    """Grey levels as a picture. This is the only place where anything is clipped."""
    return np.clip(np.rint(image), 0, 255).astype(np.uint8)


def signed(image: Array, *, colour: bool = False, limit: float | None = None) -> Grey:
    """Signed values, with zero in the middle of the scale and ± `limit` at its ends."""
    levels = clipped(127.5 + 127.5 * image / (limit or np.abs(image).max() or 1))
    return _scale(colours.DIVERGING)[levels] if colour else levels


def heat(image: Array, limit: float | None = None) -> Grey:
    """Values from zero up to `limit`, dark to bright."""
    return _scale(colours.SEQUENTIAL)[clipped(255.0 * image / (limit or image.max() or 1))]


def sheet(images: Sequence[Grey] | Grey, columns: int) -> Grey:
    """Pictures of one size laid edge to edge, row by row."""
    stack = np.asarray(images)
    rows = -(-len(stack) // columns)
    padded = np.zeros((rows * columns, *stack.shape[1:]), np.uint8)
    padded[: len(stack)] = stack
    height, width, *channels = stack.shape[1:]
    grid = padded.reshape(rows, columns, height, width, *channels).swapaxes(1, 2)
    return grid.reshape(rows * height, columns * width, *channels)


def shrunk(image: Grey, longest: int) -> Grey:
    """A copy in true proportions whose longer side is at most `longest`."""
    if max(image.shape[:2]) <= longest:
        return image
    picture = Image.fromarray(image)
    picture.thumbnail((longest, longest))
    return np.asarray(picture)


def png(image: Grey) -> bytes:
    buffer = io.BytesIO()
    Image.fromarray(image).save(buffer, "PNG", compress_level=1)
    return buffer.getvalue()


def _scale(stops: Sequence[str]) -> Grey:
    """256 colours that run through the stops."""
    channels = np.array([ImageColor.getrgb(stop) for stop in stops]).T
    places = np.linspace(0, 255, len(stops))
    return clipped(np.stack([np.interp(np.arange(256), places, c) for c in channels], axis=1))
