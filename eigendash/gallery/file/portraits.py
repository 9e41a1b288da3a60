"""The colour portraits as two arrays of the gallery file: their sizes, and their JPEG files."""

import numpy as np

from eigendash.errors import LimitError
from eigendash.faces.limits import Limits
from eigendash.faces.portraits import Jpeg, Portraits
from eigendash.types import Array


def to_arrays(portraits: Portraits) -> dict[str, Array]:
    """Return the arrays that store these portraits."""
    jpegs = portraits.jpegs()
    sizes = [(*jpeg.shape[:2], len(jpeg.data)) if jpeg else (0, 0, 0) for jpeg in jpegs]
    return {
        "portrait_sizes": np.array(sizes, np.uint32).reshape(-1, 3),
        "portraits": np.frombuffer(b"".join(jpeg.data for jpeg in jpegs if jpeg), np.uint8),
    }


def from_arrays(arrays: dict[str, Array], count: int, longest: int, limits: Limits) -> Portraits:
    """Return the portraits of `count` faces, still compressed, with no side above `longest`."""
    sizes, data = arrays["portrait_sizes"], arrays["portraits"]
    if (sizes.shape, sizes.dtype.kind, data.ndim, data.dtype) != ((count, 3), "u", 1, np.uint8):
        raise ValueError("These arrays are not portraits.")
    if (side := int(sizes[:, :2].max(initial=0))) > longest:
        raise LimitError(f"A portrait of {side:,} pixels a side is past the limit of {longest:,}.")
    # Without a budget, a gallery may grow past the memory that all its portraits would take.
    if limits.decode_bytes:
        limits.check_decoding(sum(3 * height * width for height, width, _ in sizes.tolist()))
    jpegs, start = [], 0
    for height, width, length in sizes.tolist():
        file = data[start : start + length].tobytes()
        jpegs.append(Jpeg(file, (height, width, 3)) if height * width * length else None)
        start += length
    if start != len(data):
        raise ValueError("The portraits and their sizes disagree.")
    return Portraits.of(jpegs)
