"""Reading a file, folder, archive or uploads: as photos if there are any, or else as an array."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from eigendash.detection.framing import Framer
from eigendash.faces.limits import Limits
from eigendash.progress import Progress
from eigendash.sources.archives import Entry
from eigendash.sources.arrays.files import array_files, outweigh_photos, sheet_files
from eigendash.sources.entries import Source, about, entries, title
from eigendash.sources.options import LoadOptions
from eigendash.sources.photos.found import PhotoFaces
from eigendash.sources.photos.framing import find_in_files, sample_photos
from eigendash.sources.photos.reading import Searched
from eigendash.sources.tables.table import is_packed_table


def find_in_source(
    files: Sequence[Entry],
    options: LoadOptions,
    framer: Framer | None,
    limits: Limits,
    progress: Progress,
    searched: Searched | None,
) -> PhotoFaces | None:
    """Find every face of a source's photos, or return None if it holds an array instead."""
    arrays = array_files(files, limits)
    if (arrays and outweigh_photos(arrays, files)) or sheet_files(files, options):
        return None
    sample = sample_photos(files, options.frame, limits)
    if arrays and not sample:
        return None
    options.refuse_array_options()
    return find_in_files(files, sample, options.frame, framer, limits, progress, searched)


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
