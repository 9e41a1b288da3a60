"""Array names used throughout."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Grey = NDArray[np.uint8]  # one picture (height, width), or a stack (n, height, width)


def read_only(array: Array) -> Array:
    """A view that cannot be written to, so that values can be shared between visitors."""
    view = array.view()
    view.flags.writeable = False
    return view


def clipped(image: Array) -> Grey:
    """Grey levels as a picture. Nothing is clipped before this last step."""
    return np.clip(np.rint(image), 0, 255).astype(np.uint8)
