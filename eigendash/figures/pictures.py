"""Captioned pictures of faces, eigenfaces and reconstructions."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np
from PIL import Image, ImageColor, ImageDraw

from eigendash.detection.pose import Box
from eigendash.faces.faceset import FaceSet
from eigendash.faces.summary import positions_by
from eigendash.figures import colours, tiles
from eigendash.subspace.pca import FaceSpace
from eigendash.subspace.resample import scaled_to
from eigendash.types import Array, Grey, clipped
from eigendash.words import count

if TYPE_CHECKING:
    from eigendash.evaluation.pool import Pool
    from eigendash.evaluation.ranking import Mistake

NO_NAME = "No name"
LONGEST = 1200  # pixels; no picture is shown larger
Run = tuple[str, list[int]]  # a person, and the positions of some of their faces


@dataclass(frozen=True, eq=False)
class Picture:
    """An image with its caption. It is encoded once, so a cached picture is quick to draw again.

    The `image` is grey or RGB. `note` is the smaller text after the `title`, and `accent` is the
    colour of a frame that ties the picture to a chart.
    """

    image: Grey
    title: str
    note: str = ""
    accent: str = ""

    @cached_property
    def url(self) -> str:
        """The picture as a data URL, with no loss that shows."""
        return tiles.fine_url(tiles.shrunk(self.image, LONGEST))

    @cached_property
    def thumbnail_url(self) -> str:
        """A small, lossy copy as a data URL."""
        return tiles.data_url(tiles.shrunk(self.image, 200), exact=False)


@dataclass(frozen=True, eq=False)
class Strip(Picture):
    """Faces side by side under one caption, to be shown `width` pixels wide in all."""

    width: int = 0

    @classmethod
    def of(cls, faces: Grey, title: str, note: str, each: int) -> Self:
        """Return a strip of these faces, to be shown `each` pixels wide apiece."""
        return cls(tiles.sheet(faces, len(faces)), title, note, width=each * len(faces))

    @classmethod
    def of_set(cls, faces: FaceSet, title: str, note: str, each: int) -> Self:
        """Return a strip of a set's faces, in colour where they have it."""
        return cls.of(stack(faces, round(2.5 * each)), title, note, each)

    @cached_property
    def url(self) -> str:
        """The strip as a lossy data URL, at twice its size on the page, for sharp screens."""
        longest = min(self.width * max(self.image.shape) // self.image.shape[1], LONGEST)
        return tiles.data_url(tiles.shrunk(self.image, 2 * longest), exact=False)


def face(faces: FaceSet, position: int, note: str | None = None, accent: str = "") -> Picture:
    """Return the face at `position`, captioned with its person and `note`, or else its file."""
    note = faces.files[position] if note is None else note
    return Picture(faces.picture(position), faces.labels[position] or NO_NAME, note, accent)


def stack(faces: FaceSet, longest: int) -> Grey:
    """Return the faces in one array: in colour, at most `longest` a side, if any has a portrait."""
    largest = faces.portraits.largest
    return faces.color_at(scaled_to(largest, longest)) if largest else faces.images


def mistake(pool: "Pool", made: "Mistake") -> list[Picture]:
    """Return the probe, the photo that it was taken for, and the right person's nearest photo."""
    parts = {
        "the probe": (made.probe, colours.PINK),
        "wrong match": (made.match, colours.ORANGE),
        "right person": (made.own, colours.BLUE),
    }
    return [face(pool.faces, at, n, colour) for n, (at, colour) in parts.items() if at is not None]


def runs(faces: FaceSet, longest: int = 12) -> list[Run]:
    """Return each person's positions, split evenly into runs of at most `longest`."""
    return [
        (person, part.tolist())
        for person, positions in positions_by(faces.labels).items()
        for part in np.array_split(positions, math.ceil(len(positions) / longest))
    ]


def strips(faces: FaceSet, shown: Iterable[Run]) -> list[Strip]:
    """Return a captioned strip for each run of faces."""

    def note(person: str, size: int) -> str:
        total = faces.people.get(person, size)
        return count(size, "photo") if size == total else f"{size} of {total:,} photos"

    face_width = 46 if len(faces) > 60 else 92
    return [
        Strip.of_set(faces[run], person or NO_NAME, note(person, len(run)), face_width)
        for person, run in shown
    ]


def means_and_photos(
    faces: FaceSet, images: Grey, people: Sequence[str], most: int = 6
) -> list[Strip]:
    """Return a strip for each person: the mean of their `images`, then up to `most` of them."""
    positions, shown = positions_by(faces.labels), []
    for person in people:
        own = images[positions[person]]
        run = np.concatenate([clipped(own.mean(axis=0, dtype=np.float32))[None], own[:most]])
        photos = "that photo" if len(run) == 2 else f"{len(run) - 1} of them"
        note = f"the mean of {count(faces.people[person], 'photo')}, then {photos}"
        shown.append(Strip.of(run, person, note, 72))
    return shown


def origin(space: FaceSpace) -> Picture:
    """Return the picture whose weights are all zero: the mean face, if the fit was centred."""
    return Picture(clipped(space.mean), "The mean face" if space.is_centred else "Zero")


def eigenfaces(space: FaceSpace, which: Iterable[int], *, colour: bool) -> list[Picture]:
    """Return the eigenfaces `which`, each captioned with its share of the variance."""
    shares = space.explained_variance_ratio
    return [
        Picture(tiles.signed(space.eigenfaces[i], colour=colour), f"{i + 1}", percent(shares[i]))
        for i in which
    ]


def moved_along(space: FaceSpace, component: int, deviations: Sequence[float]) -> list[Picture]:
    """Return the mean face moved along one eigenface by each number of standard deviations."""
    weights = np.zeros((len(deviations), component + 1))
    weights[:, component] = np.array(deviations) * np.sqrt(space.eigenvalues[component])
    return [
        Picture(clipped(image), f"{signed_number(far, 'g')} σ" if far else "The mean")
        for image, far in zip(space.reconstruct(weights), deviations, strict=True)
    ]


def weighted_eigenfaces(space: FaceSpace, weights: Array, most: int) -> list[Picture]:
    """Return the first `most` eigenfaces, each captioned with a face's weight on it."""
    return [
        Picture(
            tiles.signed(image, colour=True),
            f"× {signed_number(weight).lstrip('+')}",
            f"eigenface {i}",
        )
        for i, (image, weight) in enumerate(zip(space.eigenfaces[:most], weights, strict=False), 1)
    ]


def reconstructions(
    space: FaceSpace, weights: Array, counts: Sequence[int], errors: Array
) -> list[Picture]:
    """Return a face rebuilt from each of `counts` of its weights, captioned with the error."""
    return [
        Picture(clipped(space.reconstruct(weights[:k])), f"k = {k}", f"error {error:.1f}")
        for k, error in zip(counts, errors, strict=True)
    ]


def marked(image: Grey, pixels: Sequence[tuple[int, int]]) -> Grey:
    """Return a face with a coloured ring around each of these (row, column) pixels."""
    large = tiles.enlarged(image, factor := max(1, 256 // max(image.shape)))
    result = np.array(Image.fromarray(large).convert("RGB"))
    y, x = np.indices(result.shape[:2]) + 0.5
    for (row, column), colour in zip(pixels, colours.SERIES, strict=False):
        away = np.hypot(y - (row + 0.5) * factor, x - (column + 0.5) * factor) / len(result)
        result[abs(away - 0.04) < 0.02] = 255
        result[abs(away - 0.04) < 0.013] = ImageColor.getrgb(colour)
    return result


def boxed(scene: Grey, box: Box) -> Grey:
    """Return a grey picture with a box drawn on it."""
    (x, y, width, height), picture = box, Image.fromarray(scene).convert("RGB")
    thickness = max(scene.shape) // 150 + 1
    ImageDraw.Draw(picture).rectangle((x, y, x + width, y + height), None, colours.PINK, thickness)
    return np.asarray(picture)


def with_row_bands(image: Grey) -> Grey:
    """Return a face with its rows tinted in four bands, which show again in the data matrix."""
    palette = np.array([ImageColor.getrgb(colour) for colour in colours.SERIES[:4]])
    return tiles.tinted(image, palette[np.arange(len(image)) * 4 // len(image), None], 0.4)


def data_matrix(images: Grey, chosen: int, rows: int = 25, columns: int = 900) -> Grey:
    """Return a picture of the data matrix around the `chosen` row, which is banded and thicker."""
    start = max(0, min(chosen - rows // 2, len(images) - rows))
    shown = np.linspace(0, images[0].size - 1, columns).astype(int)
    matrix = np.repeat(images[start : start + rows, ..., None], 3, axis=3)
    matrix[chosen - start] = with_row_bands(images[chosen])
    thickness = np.where(np.arange(len(matrix)) == chosen - start, 36, 8)
    return matrix.reshape(len(matrix), -1, 3)[:, shown].repeat(thickness, axis=0)


def percent(share: float) -> str:
    """Return a share from 0 to 1 as a percentage."""
    return f"{100 * share:{percent_format(share)}} %"


def percent_format(share: float) -> str:
    """Return the format of a share's percentage, which has a second decimal below 1 %."""
    return ".2f" if share < 0.01 else ".1f"


def signed_number(value: float, form: str = ",.0f") -> str:
    """Return a number in the format `form`, with a plus or a true minus sign."""
    return format(value, "+" + form).replace("-", "−")
