"""A visitor's galleries, uploads and drafts, kept in one object so that all can be discarded."""

from dataclasses import dataclass, field
from typing import Any

from eigendash.ui.hosting.drafts import Draft
from eigendash.ui.hosting.history import History
from eigendash.ui.hosting.inbox import Inbox
from eigendash.ui.hosting.store import Store
from eigendash.ui.hosting.uploaded import Slot, Uploaded


@dataclass
class VisitorData:
    """What one visitor has brought. It is falsy when it holds no photo.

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
    history : History
        The latest changes to one gallery, for Undo.
    typed : dict
        The text of each field that has not been submitted, by the field's key.
    """

    galleries: dict[str, Store] = field(default_factory=dict)
    draft: Draft | None = None
    uploads: dict[Slot, Uploaded[Any]] = field(default_factory=dict)
    inbox: Inbox = field(default_factory=Inbox)
    history: History[Store] = field(default_factory=History)
    typed: dict[str, str] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.galleries or self.draft or self.uploads or self.inbox or self.history)

    def hand_over_uploads(self, key: str, new_key: str | None) -> None:
        """Move the uploads of the data set `key` to `new_key`, or discard them if that is None."""
        for slot in [slot for slot in self.uploads if slot.dataset == key]:
            uploaded = self.uploads.pop(slot)
            if new_key:
                self.uploads[slot._replace(dataset=new_key)] = uploaded
