"""The labels that come with an array's pixels: variables, columns, a header or an axis."""

from collections.abc import Mapping

import numpy as np

from eigendash.faces.report import Note
from eigendash.sources.arrays.layout import Layout
from eigendash.sources.arrays.pixel_table import Pixels
from eigendash.sources.tables.columns import Columns, tidy_labels
from eigendash.sources.tables.headings import is_called_labels, labels_of
from eigendash.sources.tables.label_files import wrong_count
from eigendash.sources.tables.labels import LabelTable
from eigendash.types import Array
from eigendash.words import listed


def own_table(pixels: Pixels, layout: Layout, files: dict[str, str]) -> LabelTable:
    """Gather all that has a value for each face. Some variables have `files` of their own."""
    people, photos = layout.stored.shape[:2]
    parts: dict[str, Array] = {}
    if layout.classes is not None:
        parts["the class column"] = layout.classes
    if people > 1 and layout.name != "sheet":
        parts["the axis of people"] = np.repeat(np.arange(people) + 1, photos)
    if layout.name.startswith("columns") and len(pixels.header) == len(layout):
        parts["the header"] = np.array(pixels.header, object)
    columns = variable_columns(pixels.variables | parts, len(layout))
    if layout.name.startswith("rows") and len(pixels.values) == len(layout):
        columns |= pixels.columns
    file = pixels.place.removesuffix(f", variable {pixels.name}")
    places = {name: f"{file}, variable {name}" for name in pixels.variables} | files
    places |= {name: f"{name} of {pixels.place}" for name in parts}
    return LabelTable(pixels.place, "", columns, places=places)


def why_unnamed(pixels: Pixels, own: LabelTable, count: int) -> list[Note]:
    """Say why nothing names the faces. Labels of the wrong number are refused instead."""
    for name in labels_of(pixels.name, list(pixels.variables)):
        array = pixels.variables[name]
        if array.dtype.kind not in "OU" and array.size not in (0, 1, count):
            raise wrong_count(array.size, count).about(own.place(name))
    why = f", because none of {listed(own.columns)} seems to name people" if own.columns else ""
    notes = [Note(f"Nobody is named{why}.", "names", "--labels takes a file or a column of names.")]
    if unread := listed(name for name, array in pixels.variables.items() if not array.size):
        fact = f"MATLAB's categorical, string and table classes cannot be read: {unread}."
        notes.insert(0, Note(f"{fact} Save labels as cellstr(labels), or as numbers.", "names"))
    return notes


def variable_columns(variables: Mapping[str, Array], count: int) -> Columns:
    """Return the variables that say something about each of `count` faces, as text.

    One may have a value for each face, a one-hot row for each, or the number of faces of each
    person. Class numbers are spelt out if another variable lists the people's names.
    """
    found = {name: _one_for_each(array, count) for name, array in variables.items()}
    columns = {name: tidy_labels(each.tolist()) for name, each in found.items() if each is not None}
    people = [
        tidy_labels(array.ravel().tolist())
        for name, array in variables.items()
        if array.dtype.kind in "OU" and array.size < count
        if is_called_labels(name) or name.endswith("classes")
    ]
    if len(people) != 1:
        return columns
    return {name: _spelt_out(name, numbers, people[0]) for name, numbers in columns.items()}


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


def _spelt_out(name: str, numbers: list[str], people: list[str]) -> list[str]:
    """Look up class numbers, which count from 1 in MATLAB and from 0 in Python."""
    first = 1 if str(len(people)) in numbers else 0
    by_number = {str(first + i): person for i, person in enumerate(people)}
    used = set(numbers) - {""}
    is_sure = used == set(by_number) or (is_called_labels(name) and used <= set(by_number))
    return [by_number.get(number, "") for number in numbers] if is_sure else numbers
