"""Reading a file, folder, archive or uploads: as photos if there are any, or else as an array."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import TypeGuard

from eigendash.detection.framing import Framer
from eigendash.faces.faceset import FaceSet
from eigendash.faces.limits import Limits
from eigendash.progress import Progress
from eigendash.sources.archives import Entry
from eigendash.sources.arrays.files import array_files, load_arrays, outweigh_photos
from eigendash.sources.arrays.labels import LabelChoice
from eigendash.sources.arrays.table import is_packed_table, is_table
from eigendash.sources.entries import (
    PHOTO_EXTENSION,
    Source,
    about,
    entries,
    title,
)
from eigendash.sources.options import LoadOptions
from eigendash.sources.photos.found import PhotoFaces
from eigendash.sources.photos.framing import find_in_files, sample_photos


def load_array_files(
    source: Source, files: Sequence[Entry], options: LoadOptions, limits: Limits
) -> FaceSet:
    """Return the faces and names in a source that holds an array or a table of pixels."""
    is_file = isinstance(source, str | PathLike) and not _is_folder(source)
    return load_arrays(
        _sheet_picture(files, options) or array_files(files, limits),
        Path(str(source)) if is_file else None,
        None if options.names == "none" else LabelChoice.of(options.labels, source, files),
        shape=options.shape,
        layout=options.layout,
        encoding=options.encoding,
        limits=limits,
    )


def find_in_source(
    files: Sequence[Entry],
    options: LoadOptions,
    framer: Framer | None,
    limits: Limits,
    progress: Progress,
) -> PhotoFaces | None:
    """Find every face of a source's photos, or return None if it holds an array instead."""
    arrays = array_files(files, limits)
    if (arrays and outweigh_photos(arrays, files)) or _sheet_picture(files, options):
        return None
    sample = sample_photos(files, options.frame, limits)
    if arrays and not sample:
        return None
    options.refuse_array_options()
    return find_in_files(files, sample, options.frame, framer, limits, progress)


@contextmanager
def open_files(source: Source, options: LoadOptions, limits: Limits) -> Iterator[list[Entry]]:
    """Yield a source's files, and name the source in any error that is raised meanwhile."""
    listing = entries(
        source,
        limits=limits,
        exclude=options.exclude,
        encoding=options.encoding,
        keep_packed=is_packed_table,
    )
    with listing as files, about(title(source)):
        yield files


def _sheet_picture(files: Sequence[Entry], options: LoadOptions) -> list[Entry]:
    """Return the one picture of a source that is to be cut into tiles, with any tables."""
    pictures = [entry for entry in files if PHOTO_EXTENSION.search(entry.name)]
    if options.layout != "sheet" or len(pictures) != 1:
        return []
    return pictures + [entry for entry in files if is_table(entry.name)]


def _is_folder(source: Source) -> TypeGuard[str | PathLike[str]]:
    return isinstance(source, str | PathLike) and Path(source).is_dir()
