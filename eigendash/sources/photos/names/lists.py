"""The names of photos, from tables of files and names."""

from collections.abc import Sequence
from dataclasses import replace

from eigendash.errors import EigendashError
from eigendash.faces.report import Note
from eigendash.sources.entries import Entry, about
from eigendash.sources.tables.columns import is_text, lists_pictures
from eigendash.sources.tables.headings import heads_classes, heads_labels
from eigendash.sources.tables.keys import KeyIndex
from eigendash.sources.tables.label_files import fitting, in_order, keyed
from eigendash.sources.tables.labels import LabelChoice, Labels, LabelTable, name_faces
from eigendash.sources.tables.table import Table, is_label_file, is_table
from eigendash.words import listed, natural_key

_MOST_TABLES = 100  # more than this means one table a photo, such as boxes or landmarks


def names_from_tables(files: Sequence[str], among: Sequence[Entry], choice: LabelChoice) -> Labels:
    """Name the photos at these paths from the chosen table, or else from those `among` them.

    A note says why each other table was not used.
    """
    unused: dict[str, str] = {}
    if choice.file:
        with about(choice.file.name):
            choice, sheets = choice.among_sheets(choice.read(choice.file))
    else:
        sheets, unused = _sheets_among(among, choice)
    index, tables = KeyIndex(files if sheets else ()), []
    for sheet in sheets:
        if found := keyed(sheet, index):
            tables.append(_with_likely_columns(*found, choice))
            unused[str(sheet)] = f"None of its columns names people: {listed(found[1].columns)}."
        elif is_table(sheet.file):
            unused[str(sheet)] = f"None of its columns lists the photos, such as {files[0]}."
    if choice.file and not tables:
        with about(choice.file.name):
            tables = _bare_lists(sheets, files)
    labels = name_faces(tables, choice, files)
    if choice and not labels.names:
        error = choice.not_found(tables)
        raise error.about(choice.file.name) if choice.file else error
    unused = {table: why for table, why in unused.items() if table not in labels.used}
    hint = "--labels FILE:COLUMN chooses a column."
    notes = [Note(f"No names come from {it}. {why}", "table", hint) for it, why in unused.items()]
    noted = [*unused, *(sheet.file for sheet in sheets if str(sheet) in unused)]
    return replace(labels, notes=[*labels.notes, *notes[:5]], used=[*labels.used, *noted])


def _bare_lists(sheets: list[Table], files: Sequence[str]) -> list[LabelTable]:
    """Read lists of names without a key, whose rows follow the order of the photos' paths."""
    lists = [in_order(sheet, len(files)) for sheet in sheets if sheet.cells.shape[1] == 1]
    order = sorted(range(len(files)), key=files.__getitem__)
    # People sort 10.png either before 2.png or after it, and a bare list does not say which.
    if not lists or order != sorted(order, key=lambda i: natural_key(files[i])):
        raise EigendashError(
            f"None of its columns lists the photos. Add one of their paths, such as {files[0]}."
        )
    rows, how = [(files[i], [i]) for i in order], ", in the order of the photos' paths"
    return [replace(table, rows=rows, how=how) for table in fitting(lists, len(files))]


def _sheets_among(
    entries: Sequence[Entry], choice: LabelChoice
) -> tuple[list[Table], dict[str, str]]:
    """Read the tables among some files, and say why any cannot be used. Text may be a table too."""
    files = [e for e in entries if is_table(e.name) or e.name.lower().endswith(".txt")]
    sheets, unused = [], {}
    if len(files) > _MOST_TABLES:
        if others := [e.name for e in files if is_table(e.name) and not is_label_file(e.name)]:
            unused[listed(others)] = "Of so many tables, only those called labels are read."
        files = [entry for entry in files if is_label_file(entry.name)][:_MOST_TABLES]
    for file in files:
        try:
            if not (own := choice.read(file)):
                raise EigendashError("It is empty.")
            sheets += own
        except EigendashError as error:
            if is_label_file(file.name) or (is_table(file.name) and error.code == "encoding"):
                raise error.about(file.name) from error
            if is_table(file.name):
                unused[file.name] = error.fact
    return sheets, unused


def _with_likely_columns(key: str, table: LabelTable, choice: LabelChoice) -> LabelTable:
    """Keep the columns that may name people. A table that nobody chose may be a log instead."""
    columns, keys = table.columns, [key for key, _ in table.rows]
    if not any(map(str.isdigit, "".join(keys))) and not lists_pictures(keys):
        columns = {key: keys} | columns  # the photos are named after the people
    if not choice and not (len(columns) == 1 and is_label_file(table.file)):
        is_prose = not is_table(table.file) and not is_label_file(table.file)
        columns = {
            heading: cells
            for heading, cells in columns.items()
            if heads_labels(heading) or heads_classes(heading) or (is_text(cells) and not is_prose)
            if len(set(cells)) > 1 or heads_labels(heading)
        }
    return replace(table, columns=columns)
