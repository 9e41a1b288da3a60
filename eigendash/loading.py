"""`load`, which hands each kind of source to its reader."""

from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

import numpy as np

from eigendash.detection.framing import Framer
from eigendash.errors import EigendashError
from eigendash.faces.duplicates import without_duplicates
from eigendash.faces.faceset import FaceSet
from eigendash.faces.limits import LOCAL, Limits
from eigendash.faces.summary import spaced_indices
from eigendash.gallery.file.container import is_gallery, read_faces
from eigendash.progress import Progress, silent
from eigendash.sources.arrays.files import load_arrays
from eigendash.sources.builtin import BUILT_IN, load_built_in
from eigendash.sources.entries import Entry, Source, Upload, about, is_excluded, title
from eigendash.sources.files import find_in_source, open_files
from eigendash.sources.options import FRAMES, LAYOUTS, LoadOptions
from eigendash.sources.photos.found import PhotoFaces
from eigendash.sources.photos.names.check import Pairs
from eigendash.sources.photos.names.naming import with_names
from eigendash.sources.photos.reading import Searched
from eigendash.sources.photos.subjects import (
    DOMINANT,
    detect_in,
    largest_faces,
    with_right_subjects,
)
from eigendash.sources.reframing import reframe
from eigendash.sources.tables.labels import LabelChoice

__all__ = ["BUILT_IN", "FRAMES", "LAYOUTS", "LoadOptions", "Loader", "load"]

_PLACED = 7  # cropped faces that show where in the frame all of them lie


def load(
    source: Source = "att",
    *,
    exclude: Sequence[str] = (),
    names: str | None = None,
    frame: str = "auto",
    labels: str | PathLike[str] | Upload | None = None,
    shape: tuple[int, int] | None = None,
    layout: str | None = None,
    encoding: str | None = None,
    size: tuple[int, int] | None = None,
    crop: str | None = None,
    keep_duplicates: bool = False,
    framer: Framer | None = None,
    limits: Limits = LOCAL,
    progress: Progress = silent,
) -> FaceSet:
    """Load the faces of a source. What the options leave open is decided from its content.

    Parameters
    ----------
    source : str, path or sequence of Upload
        The name of a built-in set; a photo, folder, archive, array file or gallery file; or
        uploaded files.
    exclude : sequence of str
        Glob patterns of files to leave out.
    names : str, optional
        Where photos' names come from: a pattern such as "*/{name}/*" or "{name}_*", or "folders",
        "files", "source", "paths" or "none". Names that are asked for are never questioned.
    frame : {"auto", "keep", "detect"}
        Whether to keep each picture whole, or to detect and align its face.
    labels : str, path or Upload, optional
        A table of names, the column or variable that holds them, or both as "FILE:COLUMN".
    shape : (int, int), optional
        The width and height of an array's images.
    layout : str, optional
        How the images lie in an array: one of LAYOUTS.
    encoding : str, optional
        The encoding of a table's text and of an old archive's file names. The default is UTF-8.
    size : (int, int), optional
        The width and height to scale the faces to. They are never stretched.
    crop : {"close"}, optional
        Crop each face from the brows to the chin, without the hair and the head's outline.
    keep_duplicates : bool
        Whether to keep every copy of a picture that occurs more than once.
    framer : Framer, optional
        Frames the photos as probes of another set, taking the largest face of each.
    limits : Limits
        The bounds on the source's size.
    progress : callable
        Called with a task's name, the steps done and the steps in all.

    Returns
    -------
    FaceSet
        The faces. Its `notes` say what was decided, and `skipped` lists the unusable files.

    Raises
    ------
    EigendashError
        If the source cannot be used. An AmbiguousError lists the possible readings.
    """
    options = LoadOptions(
        exclude, names, frame, labels, shape, layout, encoding, size, crop, keep_duplicates
    )
    return Loader(source, limits, framer).load(options, progress)


class Loader:
    """Loads one source, as often as its options change, and searches its photos only once.

    Attributes
    ----------
    found : PhotoFaces or None
        Every face of the photos that were last read. None if the source holds no photos.
    searched : dict or None
        The faces of each uncropped photo, by its content. Give the same dictionary to the loader
        of a source that has grown, and it searches only the new photos.
    """

    def __init__(
        self,
        source: Source,
        limits: Limits = LOCAL,
        framer: Framer | None = None,
        searched: Searched | None = None,
    ) -> None:
        _check_source(source)
        self.source, self.limits, self.framer, self.searched = source, limits, framer, searched
        self.found: PhotoFaces | None = None
        self._found_for: object = None

    def load(self, options: LoadOptions, progress: Progress = silent) -> FaceSet:
        """Return one face of each photo, under its name, as `load` does."""
        source, limits = self.source, self.limits
        if not _is_framed(source):
            with open_files(source, options, limits) as files:
                faces = self._load_files(files, options, progress)
            faces = faces if options.keep_duplicates else without_duplicates(faces)
        else:
            faces = _framed_faces(source, limits, progress)
            with about(title(source)):
                faces = _apply_options(faces, source, options, limits, progress)
        with about(title(source)):
            return reframe(faces, options.size, close=options.crop == "close", limits=limits)

    def every_face(self, options: LoadOptions, progress: Progress = silent) -> PhotoFaces:
        """Return all the faces of each photo, without names."""
        if not _is_framed(self.source):
            with open_files(self.source, options, self.limits) as files:
                if found := self._find(files, options, progress):
                    return found
        unnamed = replace(options, names="none", labels=None, keep_duplicates=True)
        return PhotoFaces.of(self.load(unnamed, progress))

    def _find(
        self, files: Sequence[Entry], options: LoadOptions, progress: Progress
    ) -> PhotoFaces | None:
        asked = options.frame, options.shape, options.layout, [(f.name, f.modified) for f in files]
        if asked != self._found_for:
            self.found = self._found_for = None
            self.found = find_in_source(
                files, options, self.framer, self.limits, progress, self.searched
            )
            self._found_for = asked
        return self.found

    def _load_files(
        self, files: Sequence[Entry], options: LoadOptions, progress: Progress
    ) -> FaceSet:
        source, limits = self.source, self.limits
        if not (found := self._find(files, options, progress)):
            progress("Reading the array", 0, 0)
            faces = load_arrays(source, files, options, limits)
            return detect_in(faces, limits, progress) if options.frame == "detect" else faces
        faces, taken = largest_faces(found, 0 if self.framer else DOMINANT)
        faces = _named(faces, source, files, options, limits)
        return faces if self.framer else with_right_subjects(faces, found, taken, _comparer)


def _check_source(source: Source) -> None:
    if not isinstance(source, str | PathLike):
        if not isinstance(source, Sequence) or not all(isinstance(s, Upload) for s in source):
            raise EigendashError(
                "A source is one path or name. For arrays, use FaceSet.from_arrays."
            )
    elif not str(source):
        raise EigendashError(f"The source is blank. Give a path, or one of {', '.join(BUILT_IN)}.")


def _is_framed(source: Source) -> bool:
    """Return whether a source is a built-in set or a gallery file, whose faces come framed."""
    if not isinstance(source, str | PathLike):
        return len(source) == 1 and is_gallery(source[0].data)
    with about(title(source)):
        if not Path(source).is_file():
            return isinstance(source, str) and source in BUILT_IN and not Path(source).exists()
    return is_gallery(source)


def _framed_faces(source: Source, limits: Limits, progress: Progress) -> FaceSet:
    if isinstance(source, str | PathLike) and Path(source).is_file():
        return read_faces(source, limits=limits)
    with about(title(source)):
        if isinstance(source, str | PathLike):
            return load_built_in(str(source), progress)
        limits.check_sent(len(source[0].data))
        return read_faces(source[0].data, limits=limits)


def _named(
    faces: FaceSet, source: Source, files: Sequence[Entry], options: LoadOptions, limits: Limits
) -> FaceSet:
    table = LabelChoice.of(options.labels, source, files, options.encoding, limits)
    return with_names(faces, source, files, options.names, table, _comparer)


def _comparer(faces: FaceSet, positions: Sequence[int]) -> Pairs:
    """Score some of these faces with each other, as `compare` does."""
    from eigendash.recognition.calibration import CALIBRATION, DEFAULT_STRANGERS, LIKELY_STRANGERS
    from eigendash.recognition.embedding import LEAST_FACENESS, Embedder

    some = faces.take(positions)
    few = some.take(spaced_indices(len(some), _PLACED))
    embedder = Embedder(Framer.of(few).placement)
    rows, faceness, _ = embedder(some.images)
    is_face = faceness >= LEAST_FACENESS  # Pictures of other things can all score alike.
    scores = np.where(np.outer(is_face, is_face), embedder.likeness(rows, rows), np.nan)
    allowance = CALIBRATION.allowance(embedder.conditions(rows[:, None], rows))
    rates = LIKELY_STRANGERS, DEFAULT_STRANGERS, DEFAULT_STRANGERS / len(rows)
    return Pairs(scores, allowance, *(float(CALIBRATION.threshold(0, rate)) for rate in rates))


def _apply_options(
    faces: FaceSet, source: Source, options: LoadOptions, limits: Limits, progress: Progress
) -> FaceSet:
    """Exclude, rename and reframe a built-in set or a gallery."""
    options.refuse_array_options()
    if globs := options.exclude:
        skipped = tuple(item for item in faces.skipped if not is_excluded(item.file, globs))
        faces = faces.take([not is_excluded(file, globs) for file in faces.files])
        faces = replace(faces, skipped=skipped)
        if not len(faces):
            raise EigendashError("Excluding those files leaves none of its faces. Exclude less.")
    if (options.names or options.labels) and len(faces):
        faces = _named(faces, source, (), options, limits)
    if options.frame == "detect" and faces.frame == "keep":
        return detect_in(faces, limits, progress)
    return faces
