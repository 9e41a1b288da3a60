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
from eigendash.gallery.file.container import is_gallery, read_faces
from eigendash.progress import Progress, silent
from eigendash.sources.arrays.layout import LAYOUTS
from eigendash.sources.builtin import BUILT_IN, load_built_in
from eigendash.sources.entries import Entry, Source, Upload, about, is_excluded, title
from eigendash.sources.files import label_file, load_files
from eigendash.sources.naming import with_names
from eigendash.sources.options import FRAMES, NAMES, LoadOptions
from eigendash.sources.photos.framing import detect_in
from eigendash.sources.photos.names.evidence import Compare
from eigendash.sources.reframing import reframe
from eigendash.types import Array

__all__ = ["BUILT_IN", "FRAMES", "LAYOUTS", "NAMES", "LoadOptions", "load"]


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
        Where photos' names come from: "folders", "files", "none", or a field of their paths
        such as "folder:1" or "file:1..2".
    frame : {"auto", "keep", "detect"}
        Whether to keep each picture whole, or to detect and align its face.
    labels : str, path or Upload, optional
        A table of names. For an array, this may also be the name of a column or variable.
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
    _check_source(source)
    faces = _framed_faces(source, limits, progress)
    if faces is None:
        faces = load_files(
            source, options, comparer=_comparer, framer=framer, limits=limits, progress=progress
        )
        faces = faces if keep_duplicates else without_duplicates(faces)
    else:
        with about(title(source)):
            faces = _apply_options(faces, options, label_file(options, source), limits, progress)
    with about(title(source)):
        return reframe(faces, options.size, close=crop == "close", limits=limits)


def _check_source(source: Source) -> None:
    if not isinstance(source, str | PathLike):
        if not isinstance(source, Sequence) or not all(isinstance(s, Upload) for s in source):
            raise EigendashError(
                "A source is one path or name. For arrays, use FaceSet.from_arrays."
            )
    elif not str(source):
        raise EigendashError(f"The source is blank. Give a path, or one of {', '.join(BUILT_IN)}.")


def _framed_faces(source: Source, limits: Limits, progress: Progress) -> FaceSet | None:
    """Return the faces of a built-in set or a gallery file, or None for any other source."""
    with about(title(source)):
        if not isinstance(source, str | PathLike):
            limits.check_sent(sum(len(upload.data) for upload in source))
            alone = len(source) == 1 and is_gallery(source[0].data)
            return read_faces(source[0].data, limits=limits) if alone else None
        if isinstance(source, str) and source in BUILT_IN and not Path(source).exists():
            return load_built_in(source, progress)
        if not Path(source).is_file():
            return None
    return read_faces(source, limits=limits) if is_gallery(source) else None


def _comparer(faces: FaceSet) -> Compare:
    """Return a function that scores some of these faces with each other in the learned space."""
    framer = Framer.of(faces)
    embeddings: dict[int, Array] = {}

    def compare(positions: Sequence[int]) -> Array:
        from eigendash.recognition.embedding import LEAST_FACENESS
        from eigendash.recognition.learned.space import learned_space, likeness

        if new := [i for i in positions if i not in embeddings]:
            rows, faceness, _ = learned_space().embed(faces.images[new], framer.placement)
            rows[faceness < LEAST_FACENESS] = 0  # Pictures of other things can all score alike.
            embeddings.update(zip(new, rows, strict=True))
        rows = np.array([embeddings[i] for i in positions])
        return likeness(rows, rows)

    return compare


def _apply_options(
    faces: FaceSet, options: LoadOptions, table: Entry | None, limits: Limits, progress: Progress
) -> FaceSet:
    """Exclude, rename and reframe a built-in set or a gallery. `table` is any label file."""
    options.refuse_array_options()
    if globs := options.exclude:
        skipped = tuple(item for item in faces.skipped if not is_excluded(item.file, globs))
        faces = faces.take([not is_excluded(file, globs) for file in faces.files])
        faces = replace(faces, skipped=skipped)
        if not len(faces):
            raise EigendashError("Excluding those files leaves none of its faces. Exclude less.")
    if (options.names or table) and len(faces):
        faces = with_names(faces, options, table=table, comparer=_comparer, limits=limits)
    if options.frame == "detect" and faces.frame == "keep":
        return detect_in(faces, limits, progress)
    return faces
