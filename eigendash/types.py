"""Type aliases for arrays, and two small conversions that every layer uses."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Grey = NDArray[np.uint8]  # One grey image (height, width), or a stack (n, height, width).
Colour = NDArray[np.uint8]  # One RGB image (height, width, 3), or a stack of them.
Faces = Grey | Sequence[Grey]  # A stack, or a list that need not be copied into one.


def read_only(array: Array) -> Array:
    """Return a view of the array that cannot be written to, and so is safe to share."""
    view = array.view()
    view.flags.writeable = False
    return view


def clipped(image: Array) -> Grey:
    """Round grey levels and clip them to 0-255, as the last step before an image is shown."""
    return np.clip(np.rint(image), 0, 255).astype(np.uint8)
