"""Framing: cutting the faces out of a photo at the size and position that a set uses."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, Self

import numpy as np

from eigendash.detection.align import refine_poses
from eigendash.detection.cropped import cropped_like, fit_to, placement_of, poses_in
from eigendash.detection.pose import Box, Pose, Shape, cut, turn
from eigendash.errors import EigendashError
from eigendash.faces.faceset import FaceSet
from eigendash.faces.photo import Photo
from eigendash.faces.pictures import in_color
from eigendash.types import Array, Colour, Grey, read_only

LONGEST = 1600  # pixels; faces keep enough detail in a photo whose longer side is reduced to this

# Saved galleries hold faces cut by these numbers: to change them is to change the file format.
SHAPE = (112, 92)
PLACEMENT = Pose(46 + 60j, 90)
SURROUND_SHAPE = (144, 144)
SURROUND_PLACEMENT = Pose(72 + 76j, 84)

_LARGEST_DOUBLED = 128  # pixels; the portrait of a frame up to this size has twice its detail
_COVER = 128  # the grey that hides a neighbour's face


@dataclass(frozen=True, eq=False)
class Framed:
    """One face of a photo, cut out.

    Attributes
    ----------
    image : uint8 array of shape (height, width)
        The face, upright and in the set's frame.
    box : (x, y, width, height) or None
        Where it lies in the full-size photo. None if the photo came cropped.
    surround : uint8 array or None
        The upright face with a margin, to show it. None if the photo came cropped.
    angle : float
        Its tilt in the photo, in degrees clockwise from -180 to 180.
    portrait : uint8 array of shape (rows, columns, 3) or None
        The same frame in RGB, at up to twice the detail. None unless the photo is in colour.
    """

    image: Grey
    box: Box | None = None
    surround: Grey | None = None
    angle: float = 0
    portrait: Colour | None = None

    @property
    def picture(self) -> Array:
        """The best picture of the face: its portrait if it has one, and else its image."""
        return self.image if self.portrait is None else self.portrait

    def color_at(self, shape: Shape) -> Colour:
        """Return the face in RGB at a given size. Without a portrait it stays grey.

        Parameters
        ----------
        shape : (int, int)
            The height and width.

        Returns
        -------
        ndarray of uint8, shape (height, width, 3)
        """
        return in_color(self.picture, shape)


@dataclass(frozen=True, eq=False)
class Framer:
    """Cuts faces out of photos in the way that one set's faces are framed.

    Parameters
    ----------
    shape : (int, int)
        The height and width of the set's faces.
    kept : uint8 array of shape (n, height, width), optional
        The set's faces, if they came cropped. New faces are then placed where these lie.
    scaled_from : (int, int), optional
        The height and width at which they came, if they have been scaled since.
    """

    shape: Shape
    kept: Grey | None = None
    scaled_from: Shape | None = None

    @classmethod
    def detecting(cls) -> Self:
        """Return the framer for a new set of uncropped photos."""
        return cls(SHAPE)

    @classmethod
    def of(cls, faces: FaceSet) -> Self:
        """Return the framer for probes of a set, and for faces to be added to it.

        Parameters
        ----------
        faces : FaceSet
            The set whose size and placement new faces must share.

        Returns
        -------
        Framer
        """
        return cls(faces.shape, faces.images if faces.frame == "keep" else None, faces.scaled_from)

    @property
    def kind(self) -> Literal["keep", "detect"]:
        """The `frame` of a FaceSet whose faces this framer has cut."""
        return "detect" if self.kept is None else "keep"

    @cached_property
    def placement(self) -> Pose:
        """The pose that a face is given in the frame."""
        if self.kept is None or not len(self.kept):
            height, width = self.shape
            usual = PLACEMENT.scaled(height / SHAPE[0])
            return Pose(complex(width / 2, usual.centre.imag), usual.axis)
        return placement_of(self.kept)

    def frame(self, photo: Photo) -> list[Framed]:
        """Find, align and cut out every face of a photo.

        Parameters
        ----------
        photo : Photo
            The decoded photo.

        Returns
        -------
        list of Framed
            The faces, largest first. A photo that is cropped like the set's faces is the face.
        """
        grey = photo.grey
        crops = [] if self.kept is None else [self.shape, self.scaled_from or self.shape]
        if photo.size[::-1] in crops:
            return [self.whole(photo)]
        poses = poses_in(photo)
        if any(cropped_like(grey.shape, poses, c, self.shape, self.placement) for c in crops):
            return [self.whole(photo)]
        return [self._cut(photo, pose, among=poses) for pose in poses]

    def frame_box(
        self, photo: Photo, box: Box, angle: float = 0, *, align: bool = False, alone: bool = False
    ) -> Framed:
        """Cut out the face in a box that was placed by hand.

        Parameters
        ----------
        photo : Photo
            The decoded photo.
        box : (x, y, width, height)
            The face from brow to chin, in the pixels of the full-size photo.
        angle : float, default=0
            The face's tilt in degrees clockwise.
        align : bool, default=False
            Whether to align the face as a found one is. If no face is made out near the box, the
            box is used as it is.
        alone : bool, default=False
            Whether the photo is known to show nobody else. Otherwise it is searched for other
            faces, which are covered in the surround and the portrait.

        Returns
        -------
        Framed
            The face, with the box and the angle that it was cut by.
        """
        x, y, width, height = box
        inside = -width < x < photo.size[0] and -height < y < photo.size[1]
        if not (inside and min(width, height) >= 1 and math.isfinite(width + height + angle)):
            raise EigendashError(
                f"The box {list(box)} covers none of this {photo.size[0]}x{photo.size[1]} photo. "
                "Draw it around the face."
            )
        drawn = Pose(complex(x + width / 2, y + height / 2), (width + height) / 2 * turn(angle))
        start = drawn.scaled(1 / _enlargement(photo))
        pose = refine_poses([photo.grey], start, rough=True)[0] if align else start
        found = [] if alone else poses_in(photo)
        others = [other for other in found if abs(other.centre - pose.centre) > pose.size / 2]
        return self._cut(photo, pose, box if pose == start else None, others)

    def whole(self, photo: Photo) -> Framed:
        """Take a photo that came cropped as the face.

        Parameters
        ----------
        photo : Photo
            The decoded photo.

        Returns
        -------
        Framed
            The photo, scaled and trimmed to the frame. Its portrait is never enlarged to double.
        """
        image = fit_to(photo.grey, self.shape)
        if photo.colour is None:
            return Framed(image)
        doubled = _portrait_shape(self.shape)
        shape = doubled if len(photo.colour) >= doubled[0] else self.shape
        return Framed(image, portrait=_unless_grey(fit_to(photo.colour, shape)))

    def _cut(
        self, photo: Photo, pose: Pose, box: Box | None = None, among: Sequence[Pose] = ()
    ) -> Framed:
        image = cut(photo.grey, pose @ self.placement.inverse(), self.shape)
        neighbours = [other for other in among if other is not pose]
        surround = _cut_alone(photo.grey, pose, neighbours, SURROUND_PLACEMENT, SURROUND_SHAPE)
        portrait = None
        if photo.colour is not None:
            shape = _portrait_shape(self.shape)
            placement = self.placement.scaled(shape[0] / self.shape[0])
            portrait = _unless_grey(_cut_alone(photo.colour, pose, neighbours, placement, shape))
        return Framed(read_only(image), box or _box(pose, photo), surround, pose.tilt, portrait)


def _portrait_shape(shape: Shape) -> Shape:
    return (2 * shape[0], 2 * shape[1]) if max(shape) <= _LARGEST_DOUBLED else shape


def _unless_grey(portrait: Colour) -> Colour | None:
    """Return the portrait, or None if it is a grey picture that was stored in three channels."""
    sample = portrait[::4, ::4]
    return read_only(portrait) if (sample != sample[..., :1]).any() else None


def _cut_alone(
    picture: Array, pose: Pose, neighbours: Sequence[Pose], placement: Pose, shape: Shape
) -> Array:
    """Cut out a face so that it lies at `placement`, and cover its neighbours' faces.

    The result is saved, and must not keep somebody who was never enrolled or is forgotten.
    """
    view = pose @ placement.inverse()
    face = cut(picture, view, shape)
    for other in neighbours:
        face[_covered_by(view.inverse() @ other, shape) & ~_covered_by(placement, shape)] = _COVER
    return read_only(face)


def _covered_by(face: Pose, shape: Shape) -> Array:
    """Return a mask of the pixels of a picture on which a face at this pose lies."""
    x, y, width, height = face.box(-0.5 - 0.5j, 0.5 + 0.5j, shape)
    mask = np.zeros(shape, bool)
    mask[y : y + height, x : x + width] = True
    return mask


def _enlargement(photo: Photo) -> float:
    """Return how many times larger the full-size photo is than its decoded pixels."""
    return max(photo.size) / max(photo.grey.shape)


def _box(pose: Pose, photo: Photo) -> Box:
    """Return the upright square around a face, clipped to the full-size photo."""
    return pose.scaled(_enlargement(photo)).box(-0.5 - 0.5j, 0.5 + 0.5j, photo.size[::-1])
