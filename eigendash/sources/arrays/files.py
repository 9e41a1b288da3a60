"""Loading faces from array files and tables: what holds the pixels, and what holds the names."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from eigendash.errors import EigendashError
from eigendash.faces.faceset import FaceSet
from eigendash.faces.limits import Limits
from eigendash.faces.report import Note, Skipped
from eigendash.faces.scale import GreyScale, finite_numbers
from eigendash.sources.arrays.array_labels import face_names, names_of_array
from eigendash.sources.arrays.colour import without_colour
from eigendash.sources.arrays.cues import faces_seen
from eigendash.sources.arrays.layout import FEWEST_PIXELS, Layout, choose_layout
from eigendash.sources.arrays.pixel_table import Pixels, read_pixel_table
from eigendash.sources.arrays.variables import (
    ARRAY_SUFFIXES,
    is_array_file,
    is_matlab_file,
    read_variables,
)
from eigendash.sources.entries import PHOTO_EXTENSION, Entry, Source
from eigendash.sources.options import LoadOptions
from eigendash.sources.photos.decode import decode
from eigendash.sources.tables.labels import LabelChoice, Labels
from eigendash.sources.tables.table import Table, is_label_file, is_table, read_tables, stem_of
from eigendash.types import Array, Grey
from eigendash.words import count

_MOST_PREVIEWS = 5
_LARGEST_LABEL_FILE = 1 << 16  # a larger file may hold pixels, whatever it is called


def array_files(files: Sequence[Entry], limits: Limits) -> list[Entry]:
    """Return the files that may hold pixels or labels, or none if no file may hold pixels."""
    sure = [e for e in files if e.name.lower().endswith(ARRAY_SUFFIXES) or is_table(e.name)]
    texts = [entry for entry in files if entry.name.lower().endswith((".txt", ".dat"))]
    if sure or len(texts) == len(files):
        return sure + texts
    with suppress(EigendashError):
        if len(files) == 1 and files[0].size <= limits.photo_bytes:
            return [entry for entry in files if is_array_file(entry.read())]
    return []


def sheet_files(files: Sequence[Entry], options: LoadOptions) -> list[Entry]:
    """Return the one picture of a source that is to be cut into tiles, with any tables."""
    pictures = [entry for entry in files if PHOTO_EXTENSION.search(entry.name)]
    if options.layout != "sheet" or len(pictures) != 1:
        return []
    return pictures + [entry for entry in files if is_table(entry.name)]


def outweigh_photos(arrays: Sequence[Entry], files: Sequence[Entry]) -> bool:
    """Return whether a source is an array with a few pictures beside it, such as previews."""
    pictures = [e.size for e in files if PHOTO_EXTENSION.search(e.name)]
    sizes = [entry.size for entry in arrays if not is_label_file(entry.name)]
    return len(pictures) <= _MOST_PREVIEWS and max(sizes, default=0) > sum(pictures)


def load_arrays(
    source: Source, files: Sequence[Entry], options: LoadOptions, limits: Limits
) -> FaceSet:
    """Load the faces in the largest of a source's files, each member of an `.npz` being one."""
    choice = LabelChoice.of(options.labels, source, files, options.encoding, limits)
    files = sheet_files(files, options) or array_files(files, limits)
    file = max([e for e in files if e is not choice.file] or files, key=_pixel_file_rank)
    others = [entry for entry in files if entry is not file]
    pixels = _read_pixels(file, options.encoding, limits)
    grey = without_colour(finite_numbers(pixels.values), options.shape, limits)
    layout = choose_layout(grey, options.shape, options.layout, from_matlab=pixels.is_matlab)
    images, notes = _grey_levels(layout, pixels.place, limits)
    if options.shape and not options.layout and all(faces_seen(layout.sample(3).swapaxes(1, 2))):
        hint = "--shape gives the width first, as in {1}x{0}.".format(*options.shape)
        notes.append(Note("At this shape the faces lie on their side.", "layout", hint))
    unused = [n for n, a in pixels.variables.items() if a.size > max(images[0].size, *a.shape)]
    labels = Labels()
    if options.names != "none":
        labels = names_of_array(pixels, layout, images, others, source, choice)
    unused[:0] = [entry.name for entry in others if entry.name not in labels.used]
    return FaceSet(
        images,
        np.array(labels.names or [""] * len(images), object),
        np.array(face_names(len(images)), object),
        skipped=tuple(Skipped(name, f"The faces come from {pixels.place}.") for name in unused),
        notes=(*notes, *labels.notes),
    )


def _pixel_file_rank(entry: Entry) -> tuple[bool, int, bool]:
    """Return a sort key by which the file that holds the pixels is the greatest."""
    # scikit-learn's sets hold the same pixels flat in `data`, and with their shape in `images`.
    is_images = stem_of(entry.name) == "images"
    return not is_label_file(entry.name) or entry.size > _LARGEST_LABEL_FILE, entry.size, is_images


def _read_pixels(file: Entry, encoding: str | None, limits: Limits) -> Pixels:
    """Read a picture, a table of pixels, or the largest array of a NumPy or MATLAB file."""
    limits.check_decoding(file.size)
    stem, data = stem_of(file.name), file.read()
    if PHOTO_EXTENSION.search(file.name):
        return Pixels(file.name, stem, decode(data, limits=limits).grey)
    if not is_array_file(data) and not file.name.lower().endswith(ARRAY_SUFFIXES):
        return read_pixel_table(read_tables(file.name, data, encoding, limits))
    variables = read_variables(stem, data, encoding, limits)
    name = max(variables, key=lambda each: _extent(variables[each]), default=stem)
    array = variables.pop(name, np.array(""))
    place = file.name if name == stem else f"{file.name}, variable {name}"
    if not _extent(array)[0]:
        raise EigendashError("It holds no array of pixels. Save faces of one size as one array.")
    pixels = Pixels(place, name, np.atleast_2d(array))
    if array.dtype.kind in "OU":  # as np.c_ leaves pixels that it joins to names
        rows = (row.tolist() for row in array.reshape(len(array), -1))
        pixels = read_pixel_table([Table.of_rows(place, "", rows, limits)])
    return replace(pixels, name=name, variables=variables, is_matlab=is_matlab_file(data))


def _extent(array: Array) -> tuple[int, int]:
    """Rank an array by its values, and then its axes. Text counts only if it spells pixels."""
    if array.dtype.kind not in "OU":
        return array.size, array.ndim
    rows = np.atleast_1d(array)
    values = sum(len(text.split()) for text in rows[-1:].flat)
    return (values * len(rows) if values >= FEWEST_PIXELS and len(rows) > 1 else 0), 0


def _grey_levels(layout: Layout, place: str, limits: Limits) -> tuple[Grey, list[Note]]:
    pixels = layout.stored
    limits.check_photos(len(layout))
    limits.check_faces(pixels.size)
    limits.check_decoding(pixels.nbytes + pixels.size * (1 if pixels.dtype == np.uint8 else 6))
    pixels = layout.faces()
    scale = GreyScale.of(pixels)
    fact = f"{place} is read as {count(len(layout), 'face')} in {layout}."
    notes = [Note(fact, "layout", "--layout and --shape overrule this.")]
    low, high = float(pixels.min()), float(pixels.max())
    if not scale.is_usual or low < 0 or high > scale.white:
        fact = (
            f"Its values run from {low:g} to {high:g}. "
            f"Black is taken to be {scale.black:g}, and white {scale.white:g}."
        )
        notes.append(Note(fact, "scale"))
    return scale.grey_levels(pixels), notes
