"""What one array file or table holds: its pixels, and whatever else may name the faces."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np

from eigendash.errors import EigendashError
from eigendash.faces.limits import Limits
from eigendash.faces.report import Note
from eigendash.sources.arrays.columns import Columns, lists_pictures, tidy_labels
from eigendash.sources.arrays.headings import is_called_labels, labels_of
from eigendash.sources.arrays.label_lists import wrong_count
from eigendash.sources.arrays.labels import MOST_COLUMNS, place_of
from eigendash.sources.arrays.layout import FEWEST_PIXELS, Layout
from eigendash.sources.arrays.pixel_table import PixelTable, read_pixel_table
from eigendash.sources.arrays.table import Table, read_tables, stem_of
from eigendash.sources.arrays.variables import is_array_file, is_matlab_file, read_variables
from eigendash.sources.entries import Entry
from eigendash.sources.photos.decode import decode
from eigendash.types import Array
from eigendash.words import listed

BINARY_SUFFIXES = (".npy", ".mat")
_HEADER, _CLASSES, _PEOPLE = "the header", "the class column", "the axis of people"


@dataclass(frozen=True)
class Content:
    """The pixels of a file, and the other variables in it or in the NumPy files that come with it.

    `name` is the pixels' variable, or else the file's stem. `files` has the NumPy file that each
    variable comes from, if it is another.
    """

    file: str
    name: str
    table: PixelTable
    variables: dict[str, Array] = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)
    is_matlab: bool = False

    def columns(self, layout: Layout) -> Columns:
        """Return every list that has a value for each face."""
        variables = dict(self.variables)
        people, photos = layout.stored.shape[:2]
        if layout.classes is not None:
            variables[_CLASSES] = layout.classes
        if people > 1 and layout.name != "sheet":
            variables[_PEOPLE] = np.repeat(np.arange(people) + 1, photos)
        columns = lists_among(variables, len(layout))
        if layout.name.startswith("rows") and len(self.table.pixels) == len(layout):
            columns |= self.table.columns
        elif layout.name.startswith("columns") and len(self.table.header) == len(layout):
            columns[_HEADER] = self.table.header
        return columns

    def own(self, columns: Columns) -> Columns:
        """Keep only the pixels' own labels, such as `train_y` for `train_x`, if they have any."""
        own = labels_of(self.name, [name for name in self.variables if name in columns])
        others = self.variables.keys() - own if own else ()
        return {name: cells for name, cells in columns.items() if name not in others}

    def place_of(self, heading: str) -> str:
        """Return the words by which a note says where one of the columns stands."""
        if heading in (_HEADER, _CLASSES, _PEOPLE):
            return f"{heading} of {self.table.place}"
        if heading in self.variables:
            return self.files.get(heading) or f"{self.file}, variable {heading}"
        return place_of(self.table.place, heading)

    def files_of(self, columns: Columns) -> list[str]:
        """Return the NumPy files that gave these columns, or the names of the people in them."""
        texts = [name for name, array in self.variables.items() if array.dtype.kind in "OU"]
        return [file for name, file in self.files.items() if name in columns or name in texts]

    def other_pictures(self, pixels: int) -> list[str]:
        """Return the file's other variables that are large enough to hold faces of this size."""
        own = {name: array for name, array in self.variables.items() if name not in self.files}
        return [name for name, array in own.items() if array.size > max(pixels, *array.shape)]

    def check_labels(self, count: int) -> None:
        """Refuse a variable that is named as the labels, but has too many numbers or too few."""
        for name in labels_of(self.name, list(self.variables)):
            array = self.variables[name]
            if array.dtype.kind not in "OU" and array.size not in (0, 1, count):
                raise wrong_count(array.size, count).about(self.files.get(name, name))

    def notes(self) -> list[Note]:
        """Return a note on the variables that could not be read, if there are any."""
        unread = listed(name for name, array in self.variables.items() if not array.size)
        fact = (
            f"MATLAB's categorical, string and table classes cannot be read: {unread}. "
            "Save labels as cellstr(labels), or as numbers."
        )
        return [Note(fact, "names")] if unread else []


def read_content(
    file: Entry, others: Sequence[Entry], encoding: str | None, limits: Limits
) -> Content:
    """Read a table of pixels, a picture, or the largest array of a NumPy or MATLAB file."""
    name = stem_of(file.name)
    variables: dict[str, Array] = {}
    files: dict[str, str] = {}
    for other in [e for e in others if e.name.lower().endswith(".npy")][:MOST_COLUMNS]:
        if other.size < file.size / 2 or is_called_labels(stem_of(other.name)):
            with suppress(EigendashError):  # if it is named as the labels, it is read again
                limits.check_decoding(20 * other.size)
                found = read_variables(stem_of(other.name), other.read(), encoding, limits)
                variables |= found
                files |= dict.fromkeys(found, other.name)
    limits.check_decoding(file.size)
    data = file.read()
    if lists_pictures([file.name]):
        return Content(file.name, name, PixelTable(file.name, decode(data, limits=limits).grey))
    if not is_array_file(data) and not file.name.lower().endswith(BINARY_SUFFIXES):
        table = read_pixel_table(read_tables(file.name, data, encoding, limits))
        return Content(file.name, name, table, variables, files)
    own = read_variables(name, data, encoding, limits)
    name = max(own, key=lambda each: _extent(own[each]), default=name)
    pixels = own.pop(name, np.array(""))
    place = file.name if name == stem_of(file.name) else f"{file.name}, variable {name}"
    if not _extent(pixels)[0]:
        raise EigendashError("It holds no array of pixels. Save faces of one size as one array.")
    if pixels.dtype.kind in "OU":  # as np.c_ leaves pixels that it joins to names
        rows = (row.tolist() for row in pixels.reshape(len(pixels), -1))
        table = read_pixel_table([Table.of_rows(place, "", rows, limits)])
    else:
        table = PixelTable(place, np.atleast_2d(pixels))
    return Content(file.name, name, table, variables | own, files, is_matlab_file(data))


def lists_among(variables: Mapping[str, Array], count: int) -> Columns:
    """Return the variables that say something about each of `count` faces, as text.

    One may have a value for each face, a one-hot row for each, or the number of faces of each
    person. Class numbers are spelt out if another variable lists the people's names.
    """
    found = {name: _one_for_each(array, count) for name, array in variables.items()}
    lists = {name: tidy_labels(each.tolist()) for name, each in found.items() if each is not None}
    people = [
        tidy_labels(array.ravel().tolist())
        for name, array in variables.items()
        if array.dtype.kind in "OU" and array.size < count and _lists_people(name)
    ]
    if len(people) != 1:
        return lists
    return {name: _spelt_out(name, values, people[0]) for name, values in lists.items()}


def _extent(array: Array) -> tuple[int, int]:
    """Rank an array by its values, and then its axes. Text counts only if it spells pixels."""
    if array.dtype.kind not in "OU":
        return array.size, array.ndim
    rows = np.atleast_1d(array)
    values = sum(len(text.split()) for text in rows[-1:].flat)
    return (values * len(rows) if values >= FEWEST_PIXELS and len(rows) > 1 else 0), 0


def _one_for_each(array: Array, count: int) -> Array | None:
    is_numeric = array.dtype.kind in "buif"
    if array.size == max(array.shape, default=1):
        values = array.ravel()
        if len(values) == count:
            return values
        are_counts = is_numeric and 1 < len(values) < count and values.min() >= 1
        if are_counts and values.sum() == count and not (values % 1).any():
            return np.repeat(np.arange(len(values)) + 1, values.astype(int))
    elif is_numeric and array.ndim == 2:
        for rows in (array, array.T):
            if len(rows) == count and (np.count_nonzero(rows, axis=1) == 1).all():
                return rows.argmax(axis=1)
    return None


def _lists_people(name: str) -> bool:
    return is_called_labels(name) or name.endswith("classes")


def _spelt_out(name: str, numbers: list[str], people: list[str]) -> list[str]:
    """Look up class numbers, which count from 1 in MATLAB and from 0 in Python."""
    first = 1 if str(len(people)) in numbers else 0
    by_number = {str(first + i): person for i, person in enumerate(people)}
    used = set(numbers) - {""}
    is_sure = used == set(by_number) or (is_called_labels(name) and used <= set(by_number))
    return [by_number.get(number, "") for number in numbers] if is_sure else numbers
