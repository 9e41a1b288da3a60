"""Finding the faces of a source's photos, all framed in one way: as they came cropped, or anew."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from eigendash.detection.cropped import fit_to, looks_cropped
from eigendash.detection.framing import Framed, Framer
from eigendash.errors import EigendashError
from eigendash.faces.limits import LARGEST_SIDE, Limits
from eigendash.faces.photo import Photo
from eigendash.faces.report import Note
from eigendash.faces.summary import spaced_indices
from eigendash.progress import Progress
from eigendash.sources.archives import Entry
from eigendash.sources.photos.decode import stated_size
from eigendash.sources.photos.found import CONTACT_SHEET, PhotoFaces
from eigendash.sources.photos.reading import (
    Decoded,
    FramedPhoto,
    Searched,
    decode_to_frame,
    has_room_for_colour,
    process_files,
    read_photos,
)

# Some of a source's photos by their positions. One that is too large to be a crop is not decoded.
Sample = Mapping[int, Photo | None]

_SAMPLE = 24  # photos that decide whether a source is cropped
_BLACK = 10  # the median grey level of a frame taken with the lights off
_SIMILAR = 1.35  # crops of one set may differ by this factor in size and in proportions

_FITTED = "Faces of another size, scaled and trimmed to fit without stretching"
_FOUND = "Uncropped photos, whose faces were found and framed like the rest"


def sample_photos(files: Sequence[Entry], frame: str, limits: Limits) -> Sample:
    """Return a few photos from all over a source, or none if it holds no photo."""

    def look(_: str, data: bytes) -> Photo | None:
        if frame != "keep" and max(stated_size(data, limits)) > LARGEST_SIDE:
            return None
        return decode_to_frame(data, limits, colour=True)

    sample: dict[int, Photo | None] = {}
    spaced = spaced_indices(len(files), _SAMPLE).tolist()
    for positions in (spaced, sorted(set(range(len(files))).difference(spaced))):
        for i, photo in process_files([files[i] for i in positions], look, limits):
            if len(sample) == _SAMPLE:
                break
            if not isinstance(photo, EigendashError):
                sample[positions[i]] = photo
        if 4 * len(sample) >= len(spaced):
            break
    return sample


def find_in_files(
    files: Sequence[Entry],
    sample: Sample,
    frame: str,
    framer: Framer | None,
    limits: Limits,
    progress: Progress,
    searched: Searched | None,
) -> PhotoFaces:
    """Find every face, and frame it by `framer`, or as `frame` says or the sample suggests."""
    photos: list[Entry | Decoded] = list(files)
    for i, photo in sample.items():
        if photo:
            photos[i] = Decoded(files[i].name, partial(_itself, photo))
    colour = has_room_for_colour(len(files), limits)
    read = partial(read_photos, photos, colour=colour, limits=limits, progress=progress)
    if framer:
        return PhotoFaces.gather(read(framer.frame), framer.kind)
    small = [photo for photo in sample.values() if photo]
    may_be_cropped = frame == "auto" and 2 * len(small) > len(sample)
    if small and (frame == "keep" or (may_be_cropped and looks_cropped(small))):
        crops = _Crops(small, always=frame == "keep")
        limits.check_faces(len(files) // 2 * crops.shape[0] * crops.shape[1])  # before the work
        found = crops.gather(read(crops.frame))
    else:
        asked, are_large = frame != "auto", bool(sample) and not small
        found = find_in_photos(photos, limits, progress, searched, asked=asked, are_large=are_large)
    if colour or (small and all(photo.colour is None for photo in small)):
        return found
    return _with_notes(found, Note("There are too many photos to keep their colour.", "framing"))


def find_in_photos(
    photos: Sequence[Entry | Decoded],
    limits: Limits,
    progress: Progress,
    searched: Searched | None = None,
    *,
    asked: bool,
    are_large: bool = False,
) -> PhotoFaces:
    """Find and align every face of some uncropped photos."""
    framer = Framer.detecting()
    colour = has_room_for_colour(len(photos), limits)
    records = read_photos(
        photos, framer.frame, colour=colour, searched=searched, limits=limits, progress=progress
    )
    try:
        found = PhotoFaces.gather(records, "detect")
    except EigendashError as error:
        if error.code != "no_face":
            raise
        if are_large:
            raise EigendashError(f"{error} {CONTACT_SHEET}", code="no_face") from None
        hint = "If each picture is one cropped face, keep them whole with --frame keep."
        raise EigendashError(error.fact, code="no_face", hint=hint) from None
    return _with_notes(found, _framing_note(framer.shape, keep=False, asked=asked))


@dataclass(frozen=True)
class _Crops:
    """Takes cropped faces as they are, and frames any other photo to match them.

    With `always`, no face is searched for, and a photo that cannot be fitted is refused.
    """

    sample: Sequence[Photo]
    always: bool

    @cached_property
    def shape(self) -> tuple[int, int]:
        """The shape that most photos have, or else their median height and proportions."""
        sizes = [photo.size for photo in self.sample]
        (width, height), count = Counter(sizes).most_common(1)[0]
        if 2 * count <= len(sizes):
            height = sorted(h for _, h in sizes)[(len(sizes) - 1) // 2]
            width = round(height * float(np.median([w / h for w, h in sizes])))
        scale = min(1, LARGEST_SIDE / max(width, height))
        return max(1, round(height * scale)), max(1, round(width * scale))

    @cached_property
    def _are_uniform(self) -> bool:
        alike = sum(photo.size[::-1] == self.shape for photo in self.sample)
        return 4 * alike >= 3 * len(self.sample)

    @cached_property
    def _framer(self) -> Framer:
        crops = [photo for photo in self.sample if self._fits(photo)] or self.sample
        return Framer(self.shape, np.stack([fit_to(photo.grey, self.shape) for photo in crops]))

    def frame(self, photo: Photo) -> list[Framed]:
        grey, (height, width) = photo.grey, self.shape
        if not np.ptp(grey[len(grey) // 2]) and not np.ptp(grey):
            raise EigendashError("It is blank.", code="blank")
        if self._fits(photo):
            return [self._framer.whole(photo)]
        is_odd = self._are_uniform and not self._is_proportioned(photo)
        if self.always or (is_odd and np.median(grey[::8, ::8]) < _BLACK):
            raise EigendashError(
                f"At {photo.size[0]}x{photo.size[1]} it is not cropped like the other faces, "
                f"which are {width}x{height}.",
                code="not_cropped",
            )
        # It is framed just as it would be when identified, so that it matches itself.
        found = self._framer.frame(photo)
        return [self._framer.whole(photo)] if not found and looks_cropped([photo]) else found

    def gather(self, records: Iterator[FramedPhoto]) -> PhotoFaces:
        """Collect the faces, with a note on those that did not come cropped like the rest."""
        unusual: dict[str, list[str]] = {}

        def noted(photo: FramedPhoto) -> FramedPhoto:
            if photo.faces and photo.size != self.shape[::-1]:
                unusual.setdefault(_FOUND if photo.faces[0].box else _FITTED, []).append(photo.file)
            return photo

        found = PhotoFaces.gather(map(noted, records), "keep")
        notes = [files_note(remark, files) for remark, files in unusual.items()]
        return _with_notes(found, _framing_note(self.shape, keep=True, asked=self.always), *notes)

    def _fits(self, photo: Photo) -> bool:
        across, down = photo.size[0] / self.shape[1], photo.size[1] / self.shape[0]
        if self.always:
            return self._is_proportioned(photo) or not self._are_uniform
        # Among crops of one size, any that would need scaling may show more than a face.
        is_similar = min(across, down) == 1 if self._are_uniform else down <= _SIMILAR
        return is_similar and self._is_proportioned(photo)

    def _is_proportioned(self, photo: Photo) -> bool:
        stretch = photo.size[0] / self.shape[1] / (photo.size[1] / self.shape[0])
        return 1 / _SIMILAR <= stretch <= _SIMILAR


def files_note(remark: str, files: Sequence[str]) -> Note:
    """Return a note on how some photos were framed, with their number and an example."""
    return Note(f"{remark}: {len(files):,}, such as {files[0]}.", "framing")


def _itself(photo: Photo) -> Photo:
    return photo


def _with_notes(found: PhotoFaces, *notes: Note) -> PhotoFaces:
    return replace(found, faces=replace(found.faces, notes=(*found.faces.notes, *notes)))


def _framing_note(shape: tuple[int, int], keep: bool, asked: bool) -> Note:
    size = f"{shape[1]}x{shape[0]}"
    if asked:
        fact = "Photos are kept whole" if keep else "Faces are found and aligned"
        return Note(f"{fact} at {size}.", "framing")
    if keep:
        fact, other = "The photos look cropped, so they are kept", "detect"
    else:
        fact, other = "The photos look uncropped, so faces are found and aligned", "keep"
    return Note(f"{fact} at {size}.", "framing", f"--frame {other} overrules this.")
