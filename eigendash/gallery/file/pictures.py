"""The surrounds and the portraits as arrays of the gallery file: an index, and their files."""

import math
from itertools import accumulate, pairwise

import numpy as np

from eigendash.errors import LimitError
from eigendash.faces.pictures import Compressed, Pictures
from eigendash.types import Array

_CHANNELS = {"surround": (), "portrait": (3,)}


def to_arrays(kind: str, pictures: Pictures) -> dict[str, Array]:
    """Return the arrays that store the pictures of one kind: "surround" or "portrait"."""
    files = pictures.compressed()
    index = [(*f.shape[:2], len(f.data), f.checksum) if f else (0, 0, 0, 0) for f in files]
    return {
        f"{kind}_index": np.array(index, np.uint32).reshape(-1, 4),
        f"{kind}_files": np.frombuffer(b"".join(file.data for file in files if file), np.uint8),
    }


def from_arrays(kind: str, arrays: dict[str, Array], longest: int) -> tuple[Pictures, int]:
    """Return the pictures of one kind, still compressed, and the bytes that they decode to."""
    index = arrays[f"{kind}_index"]
    _check_sides(index[:, :2], longest)
    files = _split(arrays[f"{kind}_files"], index[:, 2].tolist())
    pictures = [
        Compressed(file.tobytes(), (height, width, *_CHANNELS[kind]), checksum)
        if height * width * length
        else None
        for file, (height, width, length, checksum) in zip(files, index.tolist(), strict=True)
    ]
    return Pictures(pictures), sum(math.prod(p.shape) for p in pictures if p)


def surrounds_of_version_1(arrays: dict[str, Array], longest: int) -> tuple[Pictures, int]:
    """Return the surrounds that a file of version 1 holds as raw pixels, and their bytes."""
    shapes, pixels = arrays["surround_shapes"], arrays["surrounds"]
    _check_sides(shapes, longest)
    parts = _split(pixels, [height * width for height, width in shapes.tolist()])
    each = zip(parts, shapes, strict=True)
    return Pictures(p.reshape(shape) if len(p) else None for p, shape in each), pixels.nbytes


def _check_sides(sides: Array, longest: int) -> None:
    if sides.dtype.kind != "u":
        raise ValueError("These are not the sides of pictures.")
    if (side := int(sides.max(initial=0))) > longest:
        raise LimitError(f"A picture of {side:,} pixels a side is past the limit of {longest:,}.")


def _split(data: Array, lengths: list[int]) -> list[Array]:
    if (data.shape, data.dtype) != ((sum(lengths),), np.uint8):
        raise ValueError("The pictures and their lengths disagree.")
    return [data[start:end] for start, end in pairwise(accumulate(lengths, initial=0))]
