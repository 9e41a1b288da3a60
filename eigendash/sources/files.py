"""Reading a file, folder, archive or uploads: as photos if there are any, or else as an array."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TypeGuard

from eigendash.detection.framing import Framer
from eigendash.errors import EigendashError
from eigendash.faces.faceset import FaceSet
from eigendash.faces.limits import Limits
from eigendash.progress import Progress
from eigendash.sources.archives import Entry
from eigendash.sources.arrays.files import array_files, load_arrays, outweigh_photos
from eigendash.sources.arrays.label_files import label_file_beside
from eigendash.sources.arrays.table import is_packed_table
from eigendash.sources.entries import Source, Upload, about, entries, file_entry, title
from eigendash.sources.options import LoadOptions
from eigendash.sources.photos.found import PhotoFaces
from eigendash.sources.photos.framing import find_in_files, sample_photos


def load_array_files(
    source: Source, files: Sequence[Entry], options: LoadOptions, limits: Limits
) -> FaceSet:
    """Return the faces and names in a source that holds an array or a table of pixels."""
    table = _find_label_file(options, source, files)
    return load_arrays(
        array_files(files, limits),
        label_file=table,
        label_column=None if table or options.labels is None else str(options.labels),
        beside=partial(_label_file_beside, source),
        named=options.names != "none",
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
    if arrays and outweigh_photos(arrays, files):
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


def label_file(options: LoadOptions, source: Source, files: Sequence[Entry] = ()) -> Entry | None:
    """Return the label file that the options ask for, if they ask for one. It must exist."""
    table = _find_label_file(options, source, files)
    if table is None and options.labels is not None:
        raise EigendashError(f"The label file {options.labels} was not found. Check its name.")
    return table


def _find_label_file(options: LoadOptions, source: Source, files: Sequence[Entry]) -> Entry | None:
    """Look for the label file. With uploads, its name never means a path on the server."""
    labels = options.labels
    if labels is None:
        return None
    if isinstance(labels, Upload):
        return labels.entry
    if isinstance(source, str | PathLike) and Path(labels).exists():
        return file_entry(Path(labels))
    return next((entry for entry in files if entry.name == str(labels)), None)


def _is_folder(source: Source) -> TypeGuard[str | PathLike[str]]:
    return isinstance(source, str | PathLike) and Path(source).is_dir()


def _label_file_beside(source: Source) -> Entry | None:
    if not isinstance(source, str | PathLike) or _is_folder(source):
        return None
    path = label_file_beside(Path(source))
    return file_entry(path) if path else None
