"""The one Undo: snapshots of a gallery or of a draft, each taken just before a change."""

import secrets
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from eigendash.faces.limits import MB
from eigendash.ui.hosting import cache

T = TypeVar("T")

MOST_STEPS = 30
MOST_BYTES = 20 * MB  # for all snapshots but the latest


@dataclass(frozen=True, eq=False)
class Step(Generic[T]):
    """A change, such as "the removal of 5 photos of Ada", with the state that came before it."""

    description: str
    snapshot: T
    id: str = field(default_factory=lambda: secrets.token_hex(4))


@dataclass(eq=False)
class History(Generic[T]):
    """The steps that Undo can take back, the latest last. It is falsy when there are none.

    Attributes
    ----------
    key : str or None
        The data set that they changed. It is None for a draft, and for a deleted gallery.
    revision : hashable
        The revision at which they left its store. At any other the snapshots are void, since one
        of them may hold a person who has been forgotten since.
    """

    key: str | None = None
    revision: Hashable = None
    steps: list[Step[T]] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.steps)

    def record(self, description: str, snapshot: T) -> None:
        """Add a step, and forget the oldest ones if they take too much memory."""
        self.steps = [*self.steps, Step(description, snapshot)][-MOST_STEPS:]
        while cache.size_of(self.steps, beyond=self.steps[-1]) > MOST_BYTES:
            del self.steps[0]

    @property
    def last_id(self) -> str:
        """The id of the step that Undo would take back, or "" if there is none."""
        return self.steps[-1].id if self.steps else ""
