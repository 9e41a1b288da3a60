"""From a photo to faces that are framed alike."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from PIL import Image, ImageOps

from eigendash.faces.decode import Photo
from eigendash.faces.detect import find_faces
from eigendash.faces.faceset import FaceSet
from eigendash.faces.pose import Box, Pose, Shape, cut, turn
from eigendash.types import Grey

LONGEST = 960
SHAPE = (112, 92)
PLACEMENT = Pose(46 + 62j, 80)


@dataclass(frozen=True, eq=False)
class Framed:
    """One face of a photo."""

    image: Grey
    box: Box | None = None
    surround: Grey | None = None


@dataclass(frozen=True, eq=False)
class Framer:
    """Frames photos as the faces of one set are framed."""

    shape: Shape
    kept: Grey | None = None

    @classmethod
    def detecting(cls) -> Self:
        return cls(SHAPE)

    @classmethod
    def of(cls, faces: FaceSet) -> Self:
        return cls(faces.shape, faces.images if faces.frame == "keep" else None)

    def frame(self, photo: Photo) -> list[Framed]:
        if self.kept is not None and photo.size[::-1] == self.shape:
            return [Framed(fit_to(photo.grey, self.shape))]
        found = []
        for pose in find_faces(photo.grey):
            full = pose.scaled(photo.size[0] / photo.grey.shape[1])
            x, y, side = full.centre.real, full.centre.imag, full.size
            box = round(x - side / 2), round(y - side / 2), round(side), round(side)
            view = pose @ PLACEMENT.scaled(self.shape[1] / 92).inverse()
            found.append(Framed(cut(photo.grey, view, self.shape), box))
        return found

    def frame_box(self, photo: Photo, box: Box, angle: float = 0) -> Framed:
        x, y, w, h = box
        pose = Pose(complex(x + w / 2, y + h / 2), w * turn(angle))
        pose = pose.scaled(photo.grey.shape[1] / photo.size[0])
        view = pose @ PLACEMENT.scaled(self.shape[1] / 92).inverse()
        return Framed(cut(photo.grey, view, self.shape), box)


def looks_cropped(sample: Sequence[Grey]) -> bool:
    return bool(np.median([max(grey.shape) for grey in sample]) <= 256)


def fit_to(grey: Grey, shape: Shape) -> Grey:
    """A cropped face at another size: scaled to cover the frame, never stretched."""
    if grey.shape == shape:
        return grey
    return np.asarray(ImageOps.fit(Image.fromarray(grey), shape[::-1], Image.Resampling.LANCZOS))
