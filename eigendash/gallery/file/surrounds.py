"""The surrounds as two arrays of the gallery file: their shapes, and their pixels.

In a colour gallery the pixels are packed without loss, which saves more than the portraits take.
A grey gallery, which may be far larger, keeps them raw, since that is quicker to open.
"""

import zlib
from collections.abc import Sequence

import numpy as np

from eigendash import cores
from eigendash.types import Array, Grey, read_only

_MOST_EXPANSION = 8  # since a Huffman code spends at least a bit on each pixel
_RAW = -15  # Without a header or checksum, streams can be packed apart and then joined.
_PART = 1 << 19  # pixels that one thread packs at a time


def to_arrays(surrounds: Sequence[Grey | None], *, packed: bool) -> dict[str, Array]:
    """Return the arrays that store these surrounds."""
    each = [np.empty((0, 0), np.uint8) if s is None else s for s in surrounds]
    shapes = np.array([surround.shape for surround in each], np.uint32).reshape(-1, 2)
    pixels = np.concatenate([np.empty(0, np.uint8), *(surround.ravel() for surround in each)])
    stored = {"packed_surrounds": _pack(pixels)} if packed else {"surrounds": pixels}
    return {"surround_shapes": shapes, **stored}


def size_of(arrays: dict[str, Array], count: int, longest: int) -> int:
    """Return the stated bytes of the surrounds of `count` faces, with no side above `longest`."""
    shapes = arrays["surround_shapes"]
    if shapes.shape != (count, 2) or shapes.dtype.kind != "u" or shapes.max(initial=0) > longest:
        raise ValueError("These are not the shapes of surrounds.")
    return int(shapes.prod(axis=1, dtype=np.int64).sum())


def from_arrays(arrays: dict[str, Array], size: int) -> tuple[Grey | None, ...]:
    """Return the surrounds, which must take the `size` that `size_of` gave."""
    packed = arrays.get("packed_surrounds")
    pixels = arrays["surrounds"] if packed is None else _unpack(packed, size)
    if (pixels.shape, pixels.dtype) != ((size,), np.uint8):
        raise ValueError("The surrounds and their shapes disagree.")
    surrounds, start = [], 0
    for height, width in arrays["surround_shapes"].tolist():
        end = start + height * width
        surrounds.append(pixels[start:end].reshape(height, width) if end > start else None)
        start = end
    return tuple(surrounds)


def _pack(pixels: Grey) -> Array:
    """Return the step from each pixel to the next as a raw deflate stream."""

    def deflated(start: int) -> bytes:
        packer = zlib.compressobj(wbits=_RAW, strategy=zlib.Z_HUFFMAN_ONLY)
        return packer.compress(steps[start : start + _PART].data) + packer.flush(zlib.Z_SYNC_FLUSH)

    steps = np.diff(pixels, prepend=np.uint8(0))
    with cores.pool() as threads:
        parts = [
            *threads.map(deflated, range(0, len(steps), _PART)),
            zlib.compress(b"", wbits=_RAW),
        ]
    return np.frombuffer(b"".join(parts), np.uint8)


def _unpack(packed: Array, size: int) -> Grey:
    if size > _MOST_EXPANSION * packed.nbytes:
        raise ValueError("So few bytes cannot hold these surrounds.")
    try:
        steps = zlib.decompressobj(_RAW).decompress(packed.data, size + 1)  # 0 means no limit
    except zlib.error as error:
        raise ValueError("The packed surrounds are no deflate stream.") from error
    return read_only(np.cumsum(np.frombuffer(steps, np.uint8), dtype=np.uint8))
