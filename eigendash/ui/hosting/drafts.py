"""Work that a visitor has not yet saved. It belongs to no widget, so it outlives a reload."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import PurePath

from eigendash.errors import Reading
from eigendash.faces.faceset import FaceSet
from eigendash.grouping.result import Grouping
from eigendash.grouping.sorting import Group, Sorting
from eigendash.loading import Loader, LoadOptions
from eigendash.recognition.methods import Method
from eigendash.sources.entries import Upload
from eigendash.ui.hosting.history import History


class Naming:
    """Groups of faces that a visitor is naming and correcting, with their Undo."""

    def __init__(self, grouping: Grouping) -> None:
        self.id = secrets.token_hex(4)
        self.sorting = Sorting(grouping)
        self.history = History[dict[int, Group]]()

    @classmethod
    def of(cls, grouping: Grouping, earlier: "Naming | None") -> "Naming":
        """Return a new naming, or else the earlier one, continued with more or fewer faces."""
        if earlier is None:
            return cls(grouping)
        earlier.sorting, earlier.history = Sorting(grouping, earlier.sorting), History()
        return earlier

    def edit(self, description: str, change: Callable[..., None], *arguments: object) -> None:
        """Call `change`, which is a method of `Sorting`, as a step to undo."""
        before = self.sorting.groups
        change(self.sorting, *arguments)
        if self.sorting.groups != before:
            self.history.record(description, before)

    def name(self, number: int, name: str) -> None:
        """Name a group. A name arrives piece by piece as it is typed, and all are one step."""
        description = f"the naming of group {number}"
        if self.history and self.history.steps[-1].description == description:
            self.sorting.name(number, name)
        else:
            self.edit(description, Sorting.name, number, name)

    def undo(self, step_id: str) -> None:
        """Take back the last step, unless a double click has done so already."""
        if self.history.last_id == step_id:
            self.sorting.groups = self.history.steps.pop().snapshot


@dataclass(frozen=True, eq=False)
class Draft:
    """An import that awaits confirmation.

    Attributes
    ----------
    source, options : list of Upload or str, LoadOptions
        What was read, and how.
    faces, method : FaceSet or None, Method
        The result, and the method of a saved gallery.
    problem : str
        Why there are no faces.
    readings : tuple of Reading
        The ways to choose from, if the source is ambiguous.
    naming : Naming or None
        The groups that the visitor is naming, in place of `faces`, if the photos have no names.
    loader : Loader or None
        What read the source. It keeps the faces that it found, for another reading of them.
    typed : dict
        The corrected names, the title and the text of the draft's other fields, by their keys.
    """

    source: list[Upload] | str
    options: LoadOptions
    faces: FaceSet | None = None
    method: Method = field(default_factory=Method)
    problem: str = ""
    readings: tuple[Reading, ...] = ()
    naming: Naming | None = None
    loader: Loader | None = None
    typed: dict[str, str] = field(default_factory=dict)
    id: str = field(default_factory=lambda: secrets.token_hex(4))

    @property
    def title(self) -> str:
        """The name to suggest for the gallery, taken from the folder or file."""
        if isinstance(self.source, str):
            return PurePath(self.source).stem or "My photos"
        first = PurePath(self.source[0].name)
        if len(first.parts) > 1:
            return first.parts[0]
        return first.stem if len(self.source) == 1 else "My photos"

    @property
    def has_work(self) -> bool:
        """Whether the visitor has typed anything or corrected groups."""
        return bool(self.typed or (self.naming and self.naming.sorting.is_edited))
