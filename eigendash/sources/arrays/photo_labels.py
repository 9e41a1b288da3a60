"""The names of photos, from tables of files and names."""

from collections.abc import Sequence
from dataclasses import replace

from eigendash.errors import EigendashError
from eigendash.faces.limits import LOCAL, Limits
from eigendash.faces.report import Note
from eigendash.sources.arrays.columns import Columns, is_text, lists_pictures, names_question
from eigendash.sources.arrays.headings import (
    heads_classes,
    heads_labels,
    heads_other_things,
    is_called_labels,
)
from eigendash.sources.arrays.keys import KeyIndex
from eigendash.sources.arrays.label_lists import list_for
from eigendash.sources.arrays.labels import (
    KeyedTable,
    LabelChoice,
    Labels,
    join,
    label_tables,
    place_of,
)
from eigendash.sources.arrays.table import Table, is_table, stem_of
from eigendash.sources.entries import Entry, about
from eigendash.words import listed

_MOST_TABLES = 100  # more than this means one table a photo, such as boxes or landmarks

_Named = dict[str, tuple[KeyedTable, list[str]]]  # tables with their names, by where those stand


def names_from_tables(
    files: Sequence[str],
    among: Sequence[Entry],
    choice: LabelChoice,
    encoding: str | None = None,
    limits: Limits = LOCAL,
) -> Labels:
    """Name photos from the table that the user chose, or else from those that lie among them.

    `files` are the photos' paths, in natural order, and `among` is every file of the source. If no
    table names the photos, the names are None. A note says why each table was not used.
    """
    if choice.file:
        with about(choice.file.name):
            choice, tables = choice.among_sheets(label_tables(choice.file, encoding, limits))
        unused: dict[str, str] = {}
    else:
        tables, unused = _tables_among(among, encoding, limits)
    index = KeyIndex(files if tables else ())
    named: _Named = {}
    headings: list[str] = []
    for table in tables:
        with about(str(table)):
            keyed = KeyedTable.of(table, index)
            picked = keyed and choice.pick(_candidates(keyed, choice), keyed.keys)
        if keyed and picked:
            named[place_of(table, picked[0])] = keyed, picked[1]
        elif keyed:
            headings += keyed.columns
            unused[str(table)] = f"None of its columns names people: {listed(keyed.columns)}."
        elif is_table(table.file):
            unused[str(table)] = f"None of its columns lists the photos, such as {files[0]}."
    if choice.file and not named:
        with about(choice.file.name):
            if headings:
                raise choice.not_found(headings)
            return _in_order(tables, files, choice)
    if choice and not named:
        raise choice.not_found(headings)
    labels = _joined(named, files, choice) if named else Labels(None, [])
    hint = "--labels FILE:COLUMN chooses a column."
    notes = [
        Note(f"No names come from {what}. {why}", "table", hint) for what, why in unused.items()
    ]
    noted = [*unused, *(table.file for table in tables if str(table) in unused)]
    return Labels(labels.names, [*labels.notes, *notes[:5]], [*labels.tables, *noted])


def _tables_among(
    entries: Sequence[Entry], encoding: str | None, limits: Limits
) -> tuple[list[Table], dict[str, str]]:
    """Read the tables among some files, and say why any cannot be used. Text may be a table too."""
    files = [e for e in entries if is_table(e.name) or e.name.lower().endswith(".txt")]
    tables, unused = [], {}
    if len(files) > _MOST_TABLES:
        if others := [e.name for e in files if is_table(e.name) and not _is_labels(e.name)]:
            unused[listed(others)] = "Of so many tables, only those called labels are read."
        files = [entry for entry in files if _is_labels(entry.name)][:_MOST_TABLES]
    for file in files:
        try:
            if not (sheets := [t for t in label_tables(file, encoding, limits) if len(t.cells)]):
                raise EigendashError("It is empty.")
            tables += sheets
        except EigendashError as error:
            if _is_labels(file.name) or (is_table(file.name) and error.code == "encoding"):
                raise error.about(file.name) from error
            if is_table(file.name):
                unused[file.name] = error.fact
    return tables, unused


def _is_labels(file: str) -> bool:
    return is_called_labels(stem_of(file))


def _candidates(keyed: KeyedTable, choice: LabelChoice) -> Columns:
    """Return the columns that may name people in a table that may also be a log or landmarks."""
    columns = keyed.columns
    if not any(map(str.isdigit, "".join(keyed.keys))) and not lists_pictures(keyed.keys):
        columns = {keyed.heading: keyed.keys} | columns  # the photos are named after the people
    if choice or (len(columns) == 1 and _is_labels(keyed.table.file)):
        return columns
    # A table that nobody chose must say that it names people, or else look like a list of them.
    is_prose = not is_table(keyed.table.file) and not _is_labels(keyed.table.file)
    likely = {
        heading: cells
        for heading, cells in columns.items()
        if (heads_labels(heading) or heads_classes(heading) or (is_text(cells) and not is_prose))
        and not heads_other_things(heading)
    }
    fewest = 2 if len(columns) == 1 else 3  # with fewer values, a column is a flag or a kind
    return (
        likely if any(heads_labels(h) or len(set(c)) >= fewest for h, c in likely.items()) else {}
    )


def _joined(named: _Named, files: Sequence[str], choice: LabelChoice) -> Labels:
    """Join every table to the photos. If two tables disagree, ask which one is meant."""
    try:
        with about(listed(str(keyed.table) for keyed, _ in named.values())):
            labels = join(list(named.values()), files)
    except EigendashError as error:
        if error.code != "two_names" or len(named) == 1:
            raise
        choices = []
        for place, (keyed, names) in named.items():
            parts = (choice.prefix or keyed.table.file, keyed.table.sheet, choice.column)
            given = _joined({place: (keyed, names)}, files, choice).names or []
            choices.append((place, ":".join(filter(None, parts)), given))
        fact = "Several tables give the same photos different names."
        raise names_question(fact, choices[:5], files) from error
    note = Note(f"Names come from {listed(named)}.", "names")
    return replace(labels, notes=[note, *labels.notes])


def _in_order(tables: list[Table], files: Sequence[str], choice: LabelChoice) -> Labels:
    """Read a bare list of names."""
    # People sort 10.png either before 2.png or after it, and a bare list does not say which.
    if list(files) != sorted(files) or all(table.cells.shape[1] != 1 for table in tables):
        raise EigendashError(
            f"None of its columns lists the photos. Add one of their paths, such as {files[0]}."
        )
    table, columns = list_for(tables, len(files))
    note = Note(f"Names come from {table}, in the order of the photos' paths.", "names")
    return Labels(choice.require(columns, files)[1], [note], [table.file])
