"""The names of an array's faces, from a label file or from what comes with the pixels."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from os import PathLike
from pathlib import Path

import numpy as np

from eigendash.errors import EigendashError
from eigendash.sources.arrays.layout import Layout
from eigendash.sources.arrays.own_labels import own_table, variable_columns, why_unnamed
from eigendash.sources.arrays.pixel_table import Pixels
from eigendash.sources.arrays.variables import ARRAY_SUFFIXES, read_variables
from eigendash.sources.entries import Entry, Source, about, file_entry
from eigendash.sources.tables.columns import (
    find_heading,
    is_serial,
    is_text,
    lists_pictures,
    names_in,
    names_question,
)
from eigendash.sources.tables.headings import labels_of, words_of
from eigendash.sources.tables.keys import KeyIndex
from eigendash.sources.tables.label_files import fitting, in_order, keyed, wrong_count
from eigendash.sources.tables.labels import LabelChoice, Labels, LabelTable, name_faces
from eigendash.sources.tables.table import (
    MOST_COLUMNS,
    Table,
    is_headed,
    is_label_file,
    is_table,
    stem_of,
)
from eigendash.types import Array, Grey
from eigendash.words import listed, natural_key

_COMPARED_FACES = 500
_LISTS = (*ARRAY_SUFFIXES, ".txt")


def face_names(count: int) -> list[str]:
    """Return what the faces of an array are called, in place of files."""
    return [f"face {i + 1}" for i in range(count)]


def names_of_array(
    pixels: Pixels,
    layout: Layout,
    faces: Grey,
    others: Sequence[Entry],
    source: Source,
    choice: LabelChoice,
) -> Labels:
    """Look in the source's label table, then with the pixels, and then in a file beside them."""
    variables, homes = _numpy_files(others, pixels, choice)
    pixels = replace(pixels, variables=variables | pixels.variables)
    own, keys = own_table(pixels, layout, homes), face_names(len(faces))
    used = [homes[n] for n in homes if n in own.columns or variables[n].dtype.kind in "OU"]
    others = [entry for entry in others if entry.name not in homes.values()]

    files, folder = [choice.file] if choice.file else [], ""
    if not files and not (choice.column and names_in(own.columns, choice.column)):
        files = _label_files(others, pixels.name)
    if not files:
        labels = name_faces([own if choice else _without_other_sets(own, pixels)], choice, keys)
        if labels.names:
            return replace(labels, used=used)
        if isinstance(source, str | PathLike) and (path := Path(source)).is_file():
            beside = [file_entry(p) for p in sorted(path.parent.iterdir()) if p != path]
            if files := _label_files(beside, stem_of(path.name)):
                folder = f"{path.parent}/"
    small = [entry for entry in others if entry.size < faces.size / 4]
    if files := files or [entry for entry in small if len(small) == 1 and is_table(entry.name)]:
        labels = _names_from_files(files, folder, replace(choice, file=files[0]), own, faces)
        return replace(labels, used=[*labels.used, *used])
    if choice:
        raise choice.not_found([own])
    return Labels(notes=why_unnamed(pixels, own, len(faces)))


def _numpy_files(
    files: Sequence[Entry], pixels: Pixels, choice: LabelChoice
) -> tuple[dict[str, Array], dict[str, str]]:
    """Read the smaller NumPy files, such as an `.npz` has, as variables, with the file of each."""
    variables: dict[str, Array] = {}
    homes: dict[str, str] = {}
    for file in [e for e in files if e.name.lower().endswith(".npy")][:MOST_COLUMNS]:
        if file.size < pixels.values.nbytes / 2 or is_label_file(file.name):
            with suppress(EigendashError):  # if it is named as the labels, it is read again
                variables |= (found := _variables(file, choice))
                homes |= dict.fromkeys(found, file.name)
    return variables, homes


def _variables(file: Entry, choice: LabelChoice) -> dict[str, Array]:
    choice.limits.check_decoding(20 * file.size)
    return read_variables(stem_of(file.name), file.read(), choice.encoding, choice.limits)


def _label_files(files: Sequence[Entry], pixels: str) -> list[Entry]:
    """Return the tables and arrays that are named as the labels of the stem `pixels`."""
    files = [e for e in files if is_table(e.name) or e.name.lower().endswith(_LISTS)]
    stems = labels_of(pixels, [stem_of(file.name) for file in files])
    return [file for file in files if stem_of(file.name) in stems]


def _without_other_sets(own: LabelTable, pixels: Pixels) -> LabelTable:
    """Keep only the variables that are named as these pixels' labels, such as `train_y`, if any."""
    called = labels_of(pixels.name, [name for name in pixels.variables if name in own.columns])
    others = pixels.variables.keys() - called if called else ()
    return replace(own, columns={h: cells for h, cells in own.columns.items() if h not in others})


def _names_from_files(
    files: Sequence[Entry], folder: str, choice: LabelChoice, own: LabelTable, faces: Grey
) -> Labels:
    """Name faces from label files: on a key that they share with the `own` table, or in order."""
    sheets, tables, count = [], [], len(faces)
    for file in files:
        with about(file.name):
            if not file.name.lower().endswith(ARRAY_SUFFIXES):
                sheets += choice.read(file)
            elif columns := variable_columns(variables := _variables(file, choice), count):
                places = {name: f"{file.name}, variable {name}" for name in columns}
                tables.append(LabelTable(file.name, "", columns, places=places))
            elif len(files) == 1:
                raise wrong_count(max((a.size for a in variables.values()), default=0), count)
    choice, sheets = choice.among_sheets(sheets)
    with about(listed(file.name for file in files)):
        keys, joined = _joined(sheets, own) or (face_names(count), [])
        if not joined:
            lists = [in_order(sheet, count) for sheet in sheets]
            tables = fitting([*tables, *lists], count)
            tables = [_ordered(t, choice, faces) if t in lists else t for t in tables]
    labels = name_faces(joined or tables, choice, keys, folder)
    if not labels.names:
        raise choice.not_found(joined or tables).about(files[0].name)
    return labels


def _joined(sheets: list[Table], own: LabelTable) -> tuple[list[str], list[LabelTable]] | None:
    """Return the faces' keys and the sheets that share them, if any do."""
    unique = {name: keys for name, keys in own.columns.items() if 2 * len(set(keys)) > len(keys)}
    for name, keys in sorted(unique.items(), key=lambda column: not lists_pictures(column[1])):
        index, tables = KeyIndex(keys), []
        for heading, table in filter(None, (keyed(sheet, index) for sheet in sheets)):
            # Numberings from 0 and from 1 overlap, but are not the same key.
            same_name = words_of(name) == words_of(heading) and is_headed(name)
            if is_text(keys) or same_name or len(dict(table.rows)) == len(keys):
                tables.append(replace(table, how=f", joined on {name}"))
        if tables:
            return keys, tables
    if files := next(filter(lists_pictures, unique.values()), None):
        for sheet in sheets:
            if other := next(filter(lists_pictures, sheet.cells.to_numpy().T.tolist()), None):
                raise EigendashError(
                    f"It lists files such as {other[-1]}, but the faces have keys such as "
                    f"{files[0]}. Give both the same keys."
                )
    return None


def _ordered(table: LabelTable, choice: LabelChoice, faces: Grey) -> LabelTable:
    """Sort a list as asked. If it numbers its rows out of order, ask, unless the faces fit it.

    Such a list may have been shuffled with the faces or without them.
    """
    columns, rows = table.columns, face_names(len(faces))
    if order := choice.column_and_order(columns)[1]:
        if order == "row":
            return table
        if not (key := find_heading(columns, order)):
            raise replace(choice, column=order).not_found([table])
        columns = {heading: _sorted_by(columns[key], cells) for heading, cells in columns.items()}
        return replace(table, columns=columns, how=f", in the order of its {key}")
    heading, names = choice.pick(table, rows) or ("", [])
    for key, keys in columns.items() if names else ():
        is_key = key != heading and is_serial([stem_of(each) for each in keys])
        if is_key and (by_key := _sorted_by(keys, names)) != names:
            lead = _agreement(by_key, faces) - _agreement(names, faces)
            choices = [
                ("the rows as they stand", choice.spell(f"{heading} by row"), names),
                (f"the rows sorted by {key}", choice.spell(f"{heading} by {key}"), by_key),
            ]
            if lead >= 0:
                fact = f"Its {key} is not in order, so the rows may not be in the faces' order."
                raise names_question(fact, choices[:: -1 if lead else 1], rows)
    return table


def _sorted_by(keys: list[str], cells: list[str]) -> list[str]:
    return [cells[i] for i in sorted(range(len(keys)), key=lambda i: natural_key(keys[i]))]


def _agreement(names: list[str], faces: Grey) -> int:
    """Count the faces that have the same name as the face that is most like them."""
    rows = faces[:_COMPARED_FACES].reshape(min(len(faces), _COMPARED_FACES), -1)
    rows = rows[:, :: 1 + rows.shape[1] // 2000].astype(np.float32)
    rows -= rows.mean(axis=0)
    similarity = rows @ rows.T / (np.linalg.norm(rows, axis=1) + 1e-6)
    np.fill_diagonal(similarity, -np.inf)
    return sum(names[i] == names[j] for i, j in enumerate(similarity.argmax(axis=1)))
