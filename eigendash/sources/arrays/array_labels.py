"""The names of an array's faces, from a label file or from what comes with the pixels."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from eigendash.errors import EigendashError
from eigendash.faces.limits import Limits
from eigendash.faces.report import Note
from eigendash.sources.arrays.columns import (
    Columns,
    find_heading,
    is_serial,
    is_text,
    lists_pictures,
    names_question,
    tidy_labels,
)
from eigendash.sources.arrays.content import BINARY_SUFFIXES, Content, lists_among
from eigendash.sources.arrays.headings import labels_of, words_of
from eigendash.sources.arrays.keys import KeyIndex
from eigendash.sources.arrays.label_lists import list_for, wrong_count
from eigendash.sources.arrays.labels import (
    KeyedTable,
    LabelChoice,
    Labels,
    join,
    label_tables,
    place_of,
)
from eigendash.sources.arrays.layout import Layout
from eigendash.sources.arrays.table import Table, is_table, stem_of
from eigendash.sources.arrays.variables import is_array_file, read_variables
from eigendash.sources.entries import Entry, about, file_entry
from eigendash.types import Grey
from eigendash.words import listed, natural_key

_COMPARED_FACES = 500


def face_names(count: int) -> list[str]:
    """Return what the faces of an array are called, in place of files."""
    return [f"face {i + 1}" for i in range(count)]


def name_faces(
    content: Content,
    layout: Layout,
    faces: Grey,
    others: Sequence[Entry],
    path: Path | None,
    choice: LabelChoice,
    encoding: str | None,
    limits: Limits,
) -> Labels:
    """Look in the source's label table, then with the pixels, and then in a file beside them."""
    columns = content.columns(layout)
    rows = face_names(len(faces))
    tables = {entry.name: entry for entry in others if entry.name not in content.files.values()}
    file = choice.file
    if not file and not (choice.column and choice.pick(columns, rows)):
        file = _label_file(tables, content.name, choice)
    if not file:
        if picked := choice.pick(columns if choice else content.own(columns), rows):
            note = Note(f"Names come from {content.place_of(picked[0])}.", "names")
            return Labels(picked[1], [note], content.files_of(columns))
        file = _label_file(_beside(path), stem_of(path.name), choice) if path else None
    small = [entry for entry in tables.values() if entry.size < faces.size / 4]
    if not file and len(small) == 1 and is_table(small[0].name):
        file = small[0]
    if file:
        with about(file.name):
            choice = replace(choice, file=file)
            labels = _names_from_file(file, choice, columns, faces, encoding, limits)
        return replace(labels, tables=[*labels.tables, *content.files_of(columns)])
    if choice:
        raise choice.not_found(list(columns))
    content.check_labels(len(faces))
    why = f", because none of {listed(columns)} seems to name people" if columns else ""
    note = Note(f"Nobody is named{why}.", "names", "--labels takes a file or a column of names.")
    return Labels(None, [*content.notes(), note])


def _beside(path: Path) -> dict[str, Entry]:
    """Return the tables and array files in the same folder as a file, by their paths."""
    return {
        str(other): file_entry(other)
        for other in sorted(path.parent.iterdir())
        if other != path
        and (is_table(other.name) or other.name.lower().endswith((*BINARY_SUFFIXES, ".txt")))
    }


def _label_file(files: dict[str, Entry], pixels: str, choice: LabelChoice) -> Entry | None:
    """Return the one of these files that is named as the labels of the stem `pixels`, if any."""
    stems = labels_of(pixels, [stem_of(file.name) for file in files.values()])
    likely = [name for name, file in files.items() if stem_of(file.name) in stems]
    if len(likely) > 1:
        fact = (
            f"{' and '.join(files[name].name for name in likely[:5])} could each hold its labels."
        )
        values = [f"{name}:{choice.column}".removesuffix(":") for name in likely[:5]]
        raise names_question(fact, [(n, v, []) for n, v in zip(likely, values, strict=False)], [])
    return files[likely[0]] if likely else None


def _names_from_file(
    file: Entry,
    choice: LabelChoice,
    columns: Columns,
    faces: Grey,
    encoding: str | None,
    limits: Limits,
) -> Labels:
    """Name faces from a label file: on a key that it shares with their `columns`, or row by row."""
    limits.check_decoding(20 * file.size)
    rows = face_names(len(faces))
    if is_array_file(data := file.read()):
        variables = read_variables(stem_of(file.name), data, encoding, limits)
        if not (lists := lists_among(variables, len(faces))):
            raise wrong_count(max((v.size for v in variables.values()), default=0), len(faces))
        heading, names = choice.require(lists, rows)
        place = file.name if len(variables) == 1 else f"{file.name}, variable {heading}"
        return Labels(names, [Note(f"Names come from {place}.", "names")], [file.name])

    choice, tables = choice.among_sheets(label_tables(file, encoding, limits))
    keys = {name: cells for name, cells in columns.items() if 2 * len(set(cells)) > len(cells)}
    for key in sorted(keys, key=lambda name: not lists_pictures(keys[name])):
        if keyed := _keyed_on(key, keys[key], tables):
            heading, names = choice.require(keyed.columns, keyed.keys)
            joined = join([(keyed, names)], keys[key])
            fact = f"Names come from {place_of(keyed.table, heading)}, joined on {key}."
            return replace(joined, notes=[Note(fact, "names"), *joined.notes])

    table, lists = list_for(tables, len(faces))
    own, other = (next(filter(lists_pictures, side.values()), None) for side in (keys, lists))
    if own and other:
        raise EigendashError(
            f"It lists files such as {other[0]}, but the faces have keys such as {own[0]}. "
            "Give both the same keys."
        )
    column, order = choice.column, ""
    if not find_heading(lists, column):
        column, _, order = column.partition(" by ")
    heading, names = replace(choice, column=column).require(lists, rows)
    place = place_of(table, heading) if len(lists) > 1 else str(table)
    if not order:
        _check_order(names, lists, faces, choice.spell(heading))
    elif order != "row":
        if not (key := find_heading(lists, order) or ""):
            raise replace(choice, column=order).not_found(list(lists))
        names, place = _sorted_by(lists[key], names), f"{place}, in the order of its {key}"
    return Labels(names, [Note(f"Names come from {place}.", "names")], [file.name])


def _keyed_on(heading: str, keys: list[str], tables: list[Table]) -> KeyedTable | None:
    """Return the table that shares a key. Numberings from 0 and from 1 overlap, but share none."""
    index = KeyIndex(keys)
    for keyed in filter(None, (KeyedTable.of(table, index) for table in tables)):
        is_headed = not re.fullmatch(r"column \d+", heading)
        same_heading = is_headed and words_of(heading) == words_of(keyed.heading)
        own, other = ({stem_of(key).lstrip("0") for key in side} for side in (keys, keyed.keys))
        if is_text(keys) or same_heading or own == other:
            return keyed
    return None


def _sorted_by(keys: list[str], names: list[str]) -> list[str]:
    return [names[i] for i in sorted(range(len(keys)), key=lambda i: natural_key(keys[i]))]


def _check_order(names: list[str], columns: Columns, faces: Grey, option: str) -> None:
    """Ask about a table whose rows are numbered out of order, unless the faces fit it as it stands.

    Such a table may have been shuffled with the faces or without them.
    """
    for heading, keys in columns.items():
        is_key = is_serial([stem_of(key) for key in keys]) and tidy_labels(keys) != names
        if is_key and (by_key := _sorted_by(keys, names)) != names:
            lead = _agreement(by_key, faces) - _agreement(names, faces)
            choices = [
                ("the rows as they stand", f"{option} by row", names),
                (f"the rows sorted by {heading}", f"{option} by {heading}", by_key),
            ]
            if lead >= 0:
                fact = f"Its {heading} is not in order, so the rows may not be in the faces' order."
                raise names_question(fact, choices[:: -1 if lead else 1], face_names(len(names)))


def _agreement(names: list[str], faces: Grey) -> int:
    """Count the faces that have the same name as the face that is most like them."""
    rows = faces[:_COMPARED_FACES].reshape(min(len(faces), _COMPARED_FACES), -1)
    rows = rows[:, :: 1 + rows.shape[1] // 2000].astype(np.float32)
    rows -= rows.mean(axis=0)
    similarity = rows @ rows.T / (np.linalg.norm(rows, axis=1) + 1e-6)
    np.fill_diagonal(similarity, -np.inf)
    return sum(names[i] == names[j] for i, j in enumerate(similarity.argmax(axis=1)))
