"""A visitor's galleries, uploads and drafts, kept in one object so that all can be discarded."""

import secrets
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Any

from eigendash.errors import Reading
from eigendash.faces.faceset import FaceSet
from eigendash.grouping.sorting import Sorting
from eigendash.loading import Loader, LoadOptions
from eigendash.recognition.methods import Method
from eigendash.sources.entries import Upload
from eigendash.ui.hosting.inbox import Inbox
from eigendash.ui.hosting.uploaded import Slot, Uploaded


def _new_id() -> str:
    return secrets.token_hex(4)


@dataclass(frozen=True, eq=False)
class HeldGallery:
    """A gallery in memory. `withheld` means that the host's faces in it cannot be downloaded."""

    title: str
    faces: FaceSet
    method: Method
    withheld: bool = False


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
    sorting : Sorting or None
        The groups that the visitor is naming, in place of `faces`, if the photos have no names.
    recognised : dict
        The name that a gallery suggests for each of those faces, by the gallery's digest.
    loader : Loader or None
        What read the source. It keeps the faces that it found, for another reading of them.
    """

    source: list[Upload] | str
    options: LoadOptions
    faces: FaceSet | None = None
    method: Method = field(default_factory=Method)
    problem: str = ""
    readings: tuple[Reading, ...] = ()
    sorting: Sorting | None = None
    recognised: dict[str, list[str]] = field(default_factory=dict)
    loader: Loader | None = None
    id: str = field(default_factory=_new_id)

    @property
    def title(self) -> str:
        """The name to suggest for the gallery, taken from the folder or file."""
        if isinstance(self.source, str):
            return PurePath(self.source).stem or "My photos"
        first = PurePath(self.source[0].name)
        if len(first.parts) > 1:
            return first.parts[0]
        return first.stem if len(self.source) == 1 else "My photos"


@dataclass(frozen=True, eq=False)
class RemovedPhotos:
    """Faces that were removed from a gallery, kept so that the removal can be undone.

    Attributes
    ----------
    description : str
        What was removed, such as "5 photos of Ada".
    key : str
        The data set that they were removed from.
    faces : FaceSet
        The removed faces.
    positions : list of int
        Where they were in the gallery.
    copy_stayed : list of bool
        For each, whether an identical picture stayed in the gallery.
    """

    description: str
    key: str
    faces: FaceSet
    positions: list[int]
    copy_stayed: list[bool]
    id: str = field(default_factory=_new_id)


@dataclass(frozen=True, eq=False)
class DeletedGallery:
    """A whole gallery that was deleted, kept so that the deletion can be undone."""

    description: str
    gallery: HeldGallery
    id: str = field(default_factory=_new_id)


@dataclass(frozen=True, eq=False)
class RenamedPhotos:
    """Faces that were given another name, kept so that a renaming or a merge can be undone.

    Attributes
    ----------
    description : str
        What was renamed, such as "5 photos of Ada to Grace".
    key : str
        The data set that they are in.
    photos : tuple
        Each photo's file and the digest of its pixels.
    old, new : str
        Their names. The old one is "" if they had none.
    skipped : frozenset of str
        The old person's files that gave no face.
    """

    description: str
    key: str
    photos: tuple[tuple[str, bytes], ...]
    old: str
    new: str
    skipped: frozenset[str]
    id: str = field(default_factory=_new_id)


@dataclass
class VisitorData:
    """What one visitor has brought. Like a container, it is falsy when empty.

    Attributes
    ----------
    galleries : dict
        Hosted galleries, by the key of the data set. Local ones are files instead.
    draft : Draft or None
        The import that awaits confirmation.
    uploads : dict
        What each file chooser holds, by data set and chooser.
    inbox : Inbox
        The files that no chooser has read yet.
    history : list
        The changes that Undo can take back, the latest last.
    """

    galleries: dict[str, HeldGallery] = field(default_factory=dict)
    draft: Draft | None = None
    uploads: dict[Slot, Uploaded[Any]] = field(default_factory=dict)
    inbox: Inbox = field(default_factory=Inbox)
    history: list[RemovedPhotos | DeletedGallery | RenamedPhotos] = field(default_factory=list)

    def __bool__(self) -> bool:
        return any(vars(self).values())

    def remember(self, change: RemovedPhotos | RenamedPhotos) -> None:
        """Keep a change for Undo. Of removed faces, only the latest stay in memory."""
        if isinstance(change, RemovedPhotos):
            while not all(isinstance(each, RenamedPhotos) for each in self.history):
                del self.history[0]
        self.history.append(change)

    def hand_over_uploads(self, key: str, new_key: str | None) -> None:
        """Move the uploads of the data set `key` to `new_key`, or discard them if that is None."""
        for slot in [slot for slot in self.uploads if slot.dataset == key]:
            uploaded = self.uploads.pop(slot)
            if new_key:
                self.uploads[slot._replace(dataset=new_key)] = uploaded
