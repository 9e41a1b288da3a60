"""What a visitor has put into a file chooser, and whose it is."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Generic, NamedTuple, Self, TypeVar

T = TypeVar("T")


class Slot(NamedTuple):
    """One chooser of one data set.

    Attributes
    ----------
    chooser : str
        The chooser's key.
    dataset : str or None
        The data set's key, or None for files that belong to no data set.
    framing : hashable
        How that data set frames faces. A gallery file may be replaced by one that differs in this.
    """

    chooser: str
    dataset: str | None = None
    framing: Hashable = None

    @property
    def box(self) -> str:
        """The name by which the browser and the inbox know this chooser."""
        return repr(self)


@dataclass(frozen=True, eq=False)
class Uploaded(Generic[T]):
    """What one chooser holds.

    Attributes
    ----------
    files : dict
        The name of each file that was read, by a hash of its name and content.
    items : list
        What was made of those files.
    newest : int
        How many of the files came with the latest upload.
    refused : tuple
        The name of each file that was not used, with the reason.
    work : dict
        What a page has made of the items, by name. It stays when more files are added.
    """

    files: dict[int, str] = field(default_factory=dict)
    items: list[T] = field(default_factory=list)
    newest: int = 0
    refused: tuple[tuple[str, str], ...] = ()
    work: dict[str, Any] = field(default_factory=dict)

    @property
    def names(self) -> list[str]:
        """The names of the files that were read, in the order of their arrival."""
        return list(self.files.values())

    @property
    def id(self) -> str:
        """A name for these files, for the keys of widgets and of cached results."""
        return f"{hash(tuple(self.files)):x}"

    def refusing(self, files: Sequence[tuple[str, str]]) -> Self:
        """Return a copy that also lists these names and reasons as refused."""
        return replace(self, refused=tuple(dict.fromkeys([*self.refused, *files])))
