"""Loading faces from array files and tables: which file holds the pixels, and which the names."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from eigendash.errors import EigendashError
from eigendash.faces.faceset import FaceSet
from eigendash.faces.limits import Limits
from eigendash.faces.report import Note, Skipped
from eigendash.faces.scale import GreyScale, finite_numbers
from eigendash.sources.arrays.array_labels import face_names, name_faces
from eigendash.sources.arrays.colour import without_colour
from eigendash.sources.arrays.columns import lists_pictures
from eigendash.sources.arrays.content import BINARY_SUFFIXES, read_content
from eigendash.sources.arrays.cues import faces_seen
from eigendash.sources.arrays.headings import is_called_labels
from eigendash.sources.arrays.labels import LabelChoice, Labels
from eigendash.sources.arrays.layout import Layout, Shape, choose_layout
from eigendash.sources.arrays.table import is_table, stem_of
from eigendash.sources.arrays.variables import is_array_file
from eigendash.sources.entries import Entry
from eigendash.types import Grey
from eigendash.words import count

_PLAIN_TEXT = (".txt", ".dat")  # these hold pixels only in a source that has nothing else
_MOST_PREVIEWS = 5
_LARGEST_LABEL_FILE = 1 << 16  # a larger file may hold pixels, whatever it is called


def array_files(files: Sequence[Entry], limits: Limits) -> list[Entry]:
    """Return the files that may hold pixels or labels, or none if no file may hold pixels."""
    sure = [e for e in files if e.name.lower().endswith(BINARY_SUFFIXES) or is_table(e.name)]
    texts = [entry for entry in files if entry.name.lower().endswith(_PLAIN_TEXT)]
    if sure or len(texts) == len(files):
        return sure + texts
    with suppress(EigendashError):
        if len(files) == 1 and files[0].size <= limits.photo_bytes:
            return [entry for entry in files if is_array_file(entry.read())]
    return []


def outweigh_photos(tables: Sequence[Entry], files: Sequence[Entry]) -> bool:
    """Return whether a source is an array with a few pictures beside it, such as previews."""
    pictures = [entry.size for entry in files if lists_pictures([entry.name])]
    arrays = [entry.size for entry in tables if not is_called_labels(stem_of(entry.name))]
    return len(pictures) <= _MOST_PREVIEWS and max(arrays, default=0) > sum(pictures)


def load_arrays(
    files: Sequence[Entry],
    path: Path | None,
    choice: LabelChoice | None,
    *,
    shape: Shape | None,
    layout: str | None,
    encoding: str | None,
    limits: Limits,
) -> FaceSet:
    """Load the faces in the largest of some files, each member of an `.npz` being one.

    `path` is the source if it is one file on disk, which may have a label file beside it. With no
    `choice` of labels, not even an empty one, nobody is named.
    """
    candidates = [e for e in files if not choice or e is not choice.file] or files
    source = max(candidates, key=_pixel_file_rank)
    others = [entry for entry in files if entry is not source]
    content = read_content(source, others, encoding, limits)
    pixels = without_colour(finite_numbers(content.table.pixels), shape, limits)
    chosen = choose_layout(pixels, shape, layout, from_matlab=content.is_matlab)
    images, notes = _grey_levels(chosen, content.table.place, limits)
    if shape and not layout and all(faces_seen(chosen.sample(3).swapaxes(1, 2))):
        hint = f"--shape gives the width first, as in {shape[1]}x{shape[0]}."
        notes.append(Note("At this shape the faces lie on their side.", "layout", hint))
    labels = Labels(None, [])
    if choice is not None:
        labels = name_faces(content, chosen, images, others, path, choice, encoding, limits)
    reason = f"The faces come from {content.table.place}."
    unused = [entry.name for entry in others if entry.name not in labels.tables]
    unused += content.other_pictures(images[0].size)
    return FaceSet(
        images,
        np.array(labels.names or [""] * len(images), object),
        np.array(face_names(len(images)), object),
        skipped=tuple(Skipped(name, reason) for name in unused),
        notes=(*notes, *labels.notes),
    )


def _pixel_file_rank(entry: Entry) -> tuple[bool, int, bool]:
    """Return a sort key by which the file that holds the pixels is the greatest."""
    stem = stem_of(entry.name)
    # scikit-learn's sets hold the same pixels flat in `data`, and with their shape in `images`.
    is_images = stem == "images"
    return not is_called_labels(stem) or entry.size > _LARGEST_LABEL_FILE, entry.size, is_images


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
