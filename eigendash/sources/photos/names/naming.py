"""Naming the people in photos, from a table of labels or from their paths."""

from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

import numpy as np

from eigendash.errors import AmbiguousError, EigendashError
from eigendash.faces.faceset import FaceSet
from eigendash.faces.people import name_key
from eigendash.faces.report import Note
from eigendash.sources.archives import Entry
from eigendash.sources.entries import Source, without_suffixes
from eigendash.sources.photos.names.check import Comparer
from eigendash.sources.photos.names.lists import names_from_tables
from eigendash.sources.photos.names.paths import Naming, Paths
from eigendash.sources.photos.names.pattern import KEYWORDS
from eigendash.sources.photos.names.question import check_column, check_paths, with_reading
from eigendash.sources.tables.headings import heads_classes, heads_labels
from eigendash.sources.tables.labels import LabelChoice, Labels
from eigendash.sources.tables.table import is_headed

# Skipped files with these codes are photos of somebody. Others may be any kind of file.
_PHOTO_CODES = ("no_face", "several_faces", "blank", "not_cropped", "damaged", "duplicate")


def with_names(
    faces: FaceSet,
    source: Source,
    among: Sequence[Entry],
    names: str | None,
    table: LabelChoice,
    comparer: Comparer,
) -> FaceSet:
    """Name faces as `names` or `table` asks, or else by the rule, with the files `among` them."""
    if table and names not in (None, "none"):
        raise EigendashError(
            "Names cannot come from both a table and the paths.",
            code="names",
            hint="Leave out --labels or --names.",
        )
    faceless = [item.file for item in faces.skipped if item.code in _PHOTO_CODES]
    paths = paths_of([*faces.files, *faceless], source)
    if names:
        naming = paths.named_by(names)
        named = Labels(naming.labels, _notes(naming, paths.files, asked=True))
    elif table:
        named = names_from_tables(paths.files, among, table)
    else:
        named = _by_rule(paths, among, table, faces, comparer)
    owners = dict(zip(faceless, named.names[len(faces) :], strict=True))
    skipped = tuple(
        replace(item, person=owners.get(item.file, ""))
        for item in faces.skipped
        if item.file not in named.used
    )
    earlier = [note for note in faces.notes if note.code != "names"]
    return replace(
        faces,
        labels=np.array(named.names[: len(faces)], object),
        skipped=skipped,
        notes=(*earlier[:1], *named.notes, *earlier[1:]),
    )


def _by_rule(
    paths: Paths, among: Sequence[Entry], unchosen: LabelChoice, faces: FaceSet, comparer: Comparer
) -> Labels:
    """Take the names from a table among the photos, or else from the paths, and check them."""
    naming, are_crops = paths.named_by("paths"), faces.frame == "keep"
    try:
        listed = names_from_tables(paths.files, among, unchosen)
    except AmbiguousError as question:
        raise with_reading(question, naming, paths.files) if naming.people else question from None
    if not listed.names:
        if not (are_crops and paths.are_classes(naming)):
            check_paths(naming, paths, faces, comparer)
        notes = [*_notes(naming, paths.files, asked=False), *listed.notes]
        return Labels(naming.labels, notes, listed.used)
    if not heads_labels(heading := listed.heading):
        column = Naming(heading, listed.names, "labels")
        may_be_classes = are_crops and (heads_classes(heading) or not is_headed(heading))
        check_column(column, naming, paths.files, faces, comparer, may_be_classes=may_be_classes)
    return listed


def paths_of(files: Sequence[str], source: Source) -> Paths:
    """Return the paths of a source's photos, with what the source itself is called."""
    if isinstance(source, str | PathLike):
        path = Path(source).resolve()
        return Paths(files, path.name if path.is_dir() else without_suffixes(path.name))
    first, slash, _ = source[0].name.partition("/")
    return Paths(files, first if slash else without_suffixes(first) if len(source) == 1 else "")


def _notes(naming: Naming, files: Sequence[str], asked: bool) -> list[Note]:
    """Say how the paths named the people. A pattern that matches no path is refused."""
    if naming.value == "none":
        return [Note("Nobody is named, as asked.", "names")]
    if not naming.people and naming.value not in KEYWORDS:
        raise EigendashError(
            f"The pattern {naming.value} matches none of its paths, such as {files[0]}.",
            code="names",
            hint="Write the path with {name} in place of the name, and * for each other part.",
        )
    if not naming.people:
        fact = "Nobody is named, since the paths hold no names. To name people, give each a folder."
        return [Note(fact, "names", "`eigendash group SOURCE -o FOLDER` makes those folders.")]
    file, name = naming.example(files)
    origin = "the file names" if name_key(name) in name_key(file.rpartition("/")[2]) else ""
    is_folder = name_key(name) in map(name_key, file.split("/")[:-1])
    origin = "the folders" if is_folder else origin or "the paths"
    hint = "" if asked else "--names overrules this."
    notes = [Note(f"Names come from {origin}: {file} is {name}.", "names", hint)]
    if unnamed := naming.labels.count(""):
        notes.append(
            Note(f"Photos whose path names nobody are left unnamed: {unnamed:,}.", "names")
        )
    return notes
