"""The result of grouping: which faces show one person."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from os import PathLike
from typing import TYPE_CHECKING, Any

import numpy as np

from eigendash.errors import EigendashError
from eigendash.faces.faceset import FaceSet
from eigendash.faces.people import unify_spellings
from eigendash.grouping.folders import write_folders
from eigendash.progress import Progress, silent
from eigendash.recognition.embedding import Embedder
from eigendash.sources.entries import Source
from eigendash.sources.options import LoadOptions
from eigendash.sources.photos.found import PhotoFaces
from eigendash.types import Array
from eigendash.words import count, unused_name
from eigendash.writing import safe_name

if TYPE_CHECKING:
    import pandas as pd

COLUMNS = ("file", "group", "x", "y", "width", "height")


@dataclass(frozen=True, eq=False, repr=False)
class Grouping:
    """Every face of some photos, sorted by person. `eigendash.group` makes it.

    Attributes
    ----------
    faces : FaceSet
        The faces, in the order of their photos. Its `skipped` lists the files that gave none.
    groups : list of list of int
        The positions of the faces of each person who was seen more than once, largest group first.
        The first has the number 1.
    alone : list of int
        The positions of the faces that are in no group.
    names : dict of int to str, or None
        The name of each group that is a person of the gallery, by its number. Such a group may
        have a single face. None if no gallery was given.
    """

    found: PhotoFaces
    groups: list[list[int]]
    alone: list[int]
    embeddings: Array = field(kw_only=True)
    embedder: Embedder = field(kw_only=True)
    names: dict[int, str] | None = None
    source: Source | None = None  # It is None unless the faces came from photos' files.
    options: LoadOptions = field(default_factory=LoadOptions)

    def __repr__(self) -> str:
        return f"Grouping({self.summary})"

    @property
    def faces(self) -> FaceSet:
        """The faces, in the order of their photos."""
        return self.found.faces

    @property
    def paths(self) -> list[str]:
        """Each face's file, after the folder or archive that the caller named."""
        if not isinstance(self.source, str | PathLike):
            return list(self.faces.files)
        given = os.fspath(self.source)
        if self.faces.files[0] == os.path.basename(given) and os.path.isfile(given):  # noqa: PTH113, PTH119
            return [given] * len(self.faces)
        # Joined as text, since a Path would drop the `./` that the caller wrote.
        return [os.path.join(given, file) for file in self.faces.files]  # noqa: PTH118

    @property
    def summary(self) -> str:
        """A phrase such as "12 faces: 10 in 3 groups, and 2 alone"."""
        faces, groups = count(len(self.faces), "face"), count(len(self.groups), "group")
        if not self.groups:
            return f"{faces}, with nobody seen twice"
        if not self.alone:
            return f"{faces} in {groups}"
        grouped = len(self.faces) - len(self.alone)
        return f"{faces}: {grouped:,} in {groups}, and {len(self.alone):,} alone"

    @cached_property
    def numbers(self) -> list[int | None]:
        """The number of each face's group, from 1, or None if the face is alone."""
        numbers = {face: number for number, group in enumerate(self.groups, 1) for face in group}
        return [numbers.get(face) for face in range(len(self.faces))]

    def records(self) -> list[dict[str, Any]]:
        """Describe each face as `eigendash group --json` does.

        Returns
        -------
        list of dict
            Each has the `file`, the `box` as [x, y, width, height] or None, and the `group`.
            With a gallery it also has the `person`, or None.
        """
        each = zip(self.paths, self.found.boxes, self.numbers, strict=True)
        records = [{"file": f, "box": box and list(box), "group": group} for f, box, group in each]
        if self.names is not None:
            for record, number in zip(records, self.numbers, strict=True):
                record["person"] = self.names.get(number or 0)
        return records

    @property
    def columns(self) -> tuple[str, ...]:
        """The headings of `rows`."""
        return COLUMNS if self.names is None else (*COLUMNS, "person")

    def rows(self) -> list[tuple[Any, ...]]:
        """Describe each face as `eigendash group --csv` does.

        Returns
        -------
        list of tuple
            The cells of each face under `columns`. None is an empty cell.
        """
        cells = (r | dict(zip(COLUMNS[2:], r["box"] or (), strict=False)) for r in self.records())
        return [tuple(map(row.get, self.columns)) for row in cells]

    def to_frame(self) -> "pd.DataFrame":
        """Return the `rows` as a table.

        Returns
        -------
        pandas.DataFrame
        """
        import pandas as pd

        frame = pd.DataFrame(self.rows(), columns=list(self.columns))
        return frame.astype(dict.fromkeys(COLUMNS[1:], "Int64"))

    def named(self, names: Mapping[int, str]) -> FaceSet:
        """Name some groups, and return their faces for `Gallery.fit`.

        Parameters
        ----------
        names : mapping of int to str
            A name for each group's number. Groups that share a name become one person.

        Returns
        -------
        FaceSet
            The faces of these groups alone.
        """
        for number, name in names.items():
            if number not in range(1, len(self.groups) + 1):
                there = f"They run from 1 to {len(self.groups):,}." if self.groups else ""
                raise EigendashError(f"There is no group {number!r}. {there}".strip())
            if not isinstance(name, str) or not name.strip():
                raise EigendashError(f"Group {number} needs a name, not {name!r}.")
        labels = unify_spellings([names.get(number or 0, "") for number in self.numbers])
        return self.faces.with_labels(labels).take(np.array(labels) != "")

    def write_folders(self, folder: str | PathLike[str], *, progress: Progress = silent) -> None:
        """Copy each group's photos to a folder of its own, which `load` takes its name from.

        From a photo of several people, each gets a portrait that shows them alone. Faces that are
        in no group are left out. Either all the files are written, or none.

        Parameters
        ----------
        folder : str or path
            A new or empty folder, which gets the folders `person 1`, `person 2` and so on, or
            those of the `names`.
        progress : callable
            Called with a task's name, the steps done and the steps in all.
        """
        names, digits, taken = self.names or {}, len(str(len(self.groups))), set[str]()
        # The gallery's people come first, since one of them may be called `person 1`.
        folders = {
            unused_name(safe_name(names.get(number, f"person {number:0{digits}}")), taken): group
            for number, group in sorted(enumerate(self.groups, 1), key=lambda g: g[0] not in names)
        }
        write_folders(self.found, self.source, self.options, folders, folder, progress)
