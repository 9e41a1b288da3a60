"""Where a face is in a picture, and cutting it out from there."""

import cmath
import math
from dataclasses import dataclass

import numpy as np

from eigendash.types import Array

Box = tuple[int, int, int, int]  # x, y, width, height
Shape = tuple[int, int]  # height, width


@dataclass(frozen=True)
class Pose:
    """A similarity transform from a face's own coordinates to a picture's.

    Points are complex numbers x + iy, with y downwards and (0, 0) at the picture's corner. The
    face, from brow to chin, is the unit square about zero; its point z lies at `centre + axis * z`.

    Parameters
    ----------
    centre : complex
        The middle of the face in the picture.
    axis : complex
        The face's x axis in the picture. Its length is the size and its phase is the tilt.
    """

    centre: complex
    axis: complex

    @property
    def size(self) -> float:
        """The side of the face's square, in pixels."""
        return abs(self.axis)

    @property
    def tilt(self) -> float:
        """The rotation in degrees clockwise, from -180 to 180."""
        return math.degrees(cmath.phase(self.axis))

    def __matmul__(self, inner: "Pose") -> "Pose":
        """Return the transform that applies `inner` first and then this one."""
        return Pose(self.centre + self.axis * inner.centre, self.axis * inner.axis)

    def inverse(self) -> "Pose":
        """Return the transform from the picture's coordinates to the face's."""
        return Pose(-self.centre / self.axis, 1 / self.axis)

    def scaled(self, factor: float) -> "Pose":
        """Return the pose of the same face in a picture that is `factor` times as large."""
        return Pose(self.centre * factor, self.axis * factor)

    def distance(self, other: "Pose") -> float:
        """Return about how far this face's outline is from the other's, in the other's sizes."""
        return (abs(self.centre - other.centre) + abs(self.axis - other.axis) / 2) / other.size

    def overlaps(self, other: "Pose") -> bool:
        """Return whether the centre of either face lies within the other."""
        return abs(self.centre - other.centre) < max(self.size, other.size) / 2

    def box(self, start: complex, end: complex, shape: Shape) -> Box:
        """Return the upright box between two of the face's points, clipped to a picture's shape."""
        start, end = (self.centre + self.size * corner for corner in (start, end))
        left, right = (min(max(round(z.real), 0), shape[1]) for z in (start, end))
        top, bottom = (min(max(round(z.imag), 0), shape[0]) for z in (start, end))
        return left, top, right - left, bottom - top


def turn(degrees: float) -> complex:
    """Return the complex factor that turns an axis clockwise."""
    return cmath.rect(1, math.radians(degrees))


def cut(grey: Array, view: Pose, shape: Shape) -> Array:
    """Cut a shifted, scaled and rotated view out of a picture, without aliasing.

    Parameters
    ----------
    grey : array of shape (height, width), or (height, width, 3) in colour
        The picture. Beyond its edges, the edge pixels repeat.
    view : Pose
        Point z of the result shows the picture at `view.centre + view.axis * z`.
    shape : (int, int)
        The height and width of the result.

    Returns
    -------
    array of that shape, with the picture's dtype
    """
    import cv2

    height, width = shape
    # Warps interpolate but do not average, so the region is first shrunk by whole pixels to
    # under twice the size wanted, then warped at twice that size and halved.
    step = max(1, math.ceil(view.size / 2))
    if step > 1:
        step = min(step, *grey.shape[:2])
        corners = [view.centre + view.axis * complex(x, y) for x in (0, width) for y in (0, height)]
        top, bottom = _span([z.imag for z in corners], step, grey.shape[0])
        left, right = _span([z.real for z in corners], step, grey.shape[1])
        size = (right - left) // step, (bottom - top) // step
        grey = cv2.resize(grey[top:bottom, left:right], size, interpolation=cv2.INTER_AREA)
        view = Pose(view.centre - complex(left, top), view.axis).scaled(1 / step)
    oversampling = 2 if view.size > 1.2 else 1
    axis = view.axis / oversampling
    origin = view.centre + (axis - 1) * (0.5 + 0.5j)  # OpenCV counts from a pixel's middle
    matrix = np.array([[axis.real, -axis.imag, origin.real], [axis.imag, axis.real, origin.imag]])
    warped = cv2.warpAffine(
        grey,
        matrix,
        (width * oversampling, height * oversampling),
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )
    return cv2.resize(warped, (width, height), interpolation=cv2.INTER_AREA)


def _span(points: list[float], step: int, length: int) -> tuple[int, int]:
    """Return a range of whole steps, at least one, that covers the points inside the picture."""
    start = min(max(0, int(min(points)) - step), length - step)
    stop = min(length, int(max(points)) + 2 * step)
    return start, start + max(1, (stop - start) // step) * step
