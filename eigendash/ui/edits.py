"""The changes that a visitor can make to a gallery.

A change names the people and pictures that were on show, never their positions, since another tab
or a command may have edited the gallery since. If they are no longer as shown, it is refused.
"""

import hashlib
from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from eigendash.detection.framing import Framed
from eigendash.errors import EigendashError
from eigendash.faces.faceset import FaceSet
from eigendash.gallery.gallery import Gallery
from eigendash.ui import catalogue
from eigendash.ui.dataset import OpenDataset
from eigendash.ui.hosting import host, visitor
from eigendash.ui.hosting.history import History, StaleError
from eigendash.ui.hosting.store import Edit, Store
from eigendash.words import count, listed

LISTED = 5  # the most photos whose reasons for being left out are given in one sentence


@dataclass(frozen=True)
class Done:
    """A finished change.

    Attributes
    ----------
    sentence : str
        What it did, for the visitor to read.
    key : str or None
        The data set to show next, or None if it was deleted.
    person : str or None
        The person whom the Edit tab selects next.
    """

    sentence: str
    key: str | None
    person: str | None = None


@dataclass(frozen=True)
class Selection:
    """Some or all of one person's photos, as a page showed them.

    Attributes
    ----------
    person : str
        Whose photos they are. A face without a name goes by its file.
    photos : tuple
        Each photo's file and the digest of its pixels.
    whole : bool
        Whether they were all of that person's photos.
    """

    person: str
    photos: tuple[tuple[str, bytes], ...]
    whole: bool

    @classmethod
    def of(cls, faces: FaceSet, positions: Sequence[int]) -> Self:
        """Return the selection of the faces at these positions, which must be one person's."""
        person = faces.identities[positions[0]]
        whole = len(positions) == np.count_nonzero(faces.identities == person)
        return cls(person, tuple(_fingerprint(faces, i) for i in positions), bool(whole))

    def __str__(self) -> str:
        return f"{count(len(self.photos), 'photo')} of {self.person}"

    @property
    def id(self) -> str:
        """A digest for the keys of widgets, so that no widget outlives what it acts on."""
        return hashlib.sha256(ascii(self).encode()).hexdigest()[:16]

    def find(self, faces: FaceSet) -> list[int]:
        """Return the positions of these photos in `faces`, or raise a `StaleError`."""
        theirs = np.flatnonzero(faces.identities == self.person).tolist()
        if not theirs:
            raise StaleError(f"{self.person} has been renamed or removed in the meantime")
        missing, found = Counter(self.photos), []
        for position in theirs:
            if missing[photo := _fingerprint(faces, position)]:
                missing[photo] -= 1
                found.append(position)
        if missing.total() or (self.whole and found != theirs):
            raise StaleError(f"the photos of {self.person} have changed in the meantime")
        return found


def enrol(key: str, name: str, faces: Sequence[tuple[Framed, str]]) -> Done:
    """Enrol faces, each given with its file, under `name` in the data set `key`."""
    framed, files = zip(*faces, strict=True)
    return _enrol(key, lambda gallery: gallery.enroll_faces(name, framed, files), len(faces))


def enrol_people(key: str, faces: FaceSet) -> Done:
    """Enrol faces under their own names in the data set `key`, framing them again if need be."""

    def add_all(gallery: Gallery) -> Gallery:
        for name in faces.people:
            gallery = gallery.enroll(name, faces.take(faces.labels == name))
        return gallery

    return _enrol(key, add_all, len(faces))


def rename(key: str, selection: Selection, name: str | Selection) -> Done:
    """Give the selected photos in the data set `key` another name, which may be in use.

    If `name` is a selection, they join its person, who must still have the photos that were shown.
    """

    def give_name(gallery: Gallery) -> Gallery:
        faces = gallery.faces
        new = name if isinstance(name, str) else faces.labels[name.find(faces)[0]]
        positions = selection.find(faces)
        if selection.whole:
            return gallery.rename(selection.person, new)
        return gallery.name_faces(positions, new)

    change = _Change(key, give_name)
    before, after = change.before, change.after
    person = after.labels[selection.find(before)[0]]
    if after.people == before.people:
        return Done(f"Nothing was changed: the name is {person} already.", change.key, person)
    sentence = f"Renamed {selection} to {person}."
    if person in before.people:
        total = count(after.people[person], "photo")
        sentence = f"Moved {selection} to {person}, who now has {total}."
    return change.done(sentence, f"the renaming of {selection} to {person}", person)


def remove(key: str, selection: Selection) -> Done:
    """Remove the selected photos from the data set `key`."""
    change = _Change(key, lambda gallery: gallery.remove(selection.find(gallery.faces)))
    return change.done(f"Removed {selection}.", f"the removal of {selection}")


def delete(key: str, revision: Hashable, *, readable: bool = True) -> Done:
    """Delete the gallery `key` if it still has this revision. An unreadable one has no Undo."""
    data, store = visitor.current().data, catalogue.store_of(key)
    if store.revision != revision:
        raise StaleError(f"{store.title} has been changed in the meantime")
    history, description = History[Store](), f"the gallery {store.title}"
    if readable:
        gallery = store.read()
        description += f", with {count(len(gallery.faces), 'face')}"
        history.record(f"the deletion of {description}", _snapshot(store, gallery))
    store.delete()
    data.galleries.pop(key, None)
    data.hand_over_uploads(key, None)
    data.history = history
    return Done(f"Deleted {description}.", None)


def undoable(dataset: OpenDataset) -> History[Store]:
    """Return the steps that Undo may offer while this data set is open."""
    data = visitor.current().data
    if data.history.key not in (dataset.key, None):
        return History()
    if data.history.key and data.history.left_as != (dataset.revision, dataset.faces.digest):
        data.history = History()
    return data.history


def undo(step_id: str) -> Done:
    """Bring back the snapshot from before the visitor's last change, which must have this id."""
    history = visitor.current().data.history
    step = history.last(step_id)
    faces, person = step.snapshot.read().faces, None
    if (key := history.key) is None:
        key = catalogue.create(step.snapshot, replacing=step)
    else:
        store = catalogue.store_of(key)

        def restore(gallery: Gallery) -> Gallery:
            nonlocal person
            if history.left_as != (store.revision, gallery.faces.digest):
                raise StaleError(f"{store.title} has been changed elsewhere since")
            person = next(iter(Counter(faces.identities) - Counter(gallery.faces.identities)), None)
            return gallery.with_faces(faces)

        store.update(restore)
        history.left_as = store.revision, faces.digest
    history.steps.pop()
    return Done(f"Undid {step.description}.", key, person)


class _Change:
    """An edit that has been made to the visitor's gallery, or to a new copy of a shared one.

    Attributes
    ----------
    key : str
        The data set that holds the result.
    before, after : FaceSet
        The faces that the edit was given, and those that it returned.
    refused : tuple of Skipped
        The photos that it could not enrol.
    """

    def __init__(self, key: str, edit: Edit) -> None:
        # Any use of Streamlit can abort this run for a newer click, so none comes after the edit.
        self._visitor = visitor.current()
        dataset = catalogue.open_dataset(key)
        if dataset.in_room:  # A private copy would outlive the room.
            raise EigendashError("Add or remove your photos on the Class Room page.")
        store = dataset.store if dataset.is_own else _snapshot(dataset.store, dataset.source)

        def checked(gallery: Gallery) -> Gallery:
            self.before, self._snapshot = gallery.faces, _snapshot(store, gallery)
            self._found_as = store.revision, gallery.faces.digest
            edited = edit(gallery)
            if len(edited.faces) > len(gallery.faces):
                shared = 0 if dataset.is_own else len(gallery.faces)
                host.current().limits.check_photos(len(edited.faces) - shared)
                visitor.check_budget(edited.faces, replacing=gallery.faces)
            self.refused = edited.faces.skipped[len(gallery.faces.skipped) :]
            return gallery if edited.faces.digest == gallery.faces.digest else edited

        self.key, self.after = key, store.update(checked).faces
        if not dataset.is_own and self.after is not self.before:
            store.title += " (my copy)"
            self.key = catalogue.create(store)
            store = catalogue.store_of(self.key)
            self._visitor.data.hand_over_uploads(key, self.key)
        self._store = store

    def done(self, sentence: str, description: str, person: str | None = None) -> Done:
        """Keep the change as a step to undo, and return its outcome."""
        data, store = self._visitor.data, self._store
        if (data.history.key, data.history.left_as) != (self.key, self._found_as):
            data.history = History(self.key)
        data.history.left_as = store.revision, self.after.digest
        data.history.record(f"{description} in {store.title}", self._snapshot)
        if visitor.allowance(self._visitor) < 0:
            data.history = History()
            sentence += " The server has no room to keep a copy, so this cannot be undone."
        return Done(sentence, self.key, person)


def _enrol(key: str, edit: Edit, given: int) -> Done:
    """Enrol the `given` number of faces by `edit`, and say which of them were left out."""
    change = _Change(key, edit)
    gained = Counter(change.after.people) - Counter(change.before.people)
    refused = change.refused
    left_out = [f"Left out {item.file}: {item.reason}" for item in refused[:LISTED]]
    if refused[LISTED:]:
        left_out.append(f"Also left out {listed(item.file for item in refused[LISTED:])}.")
    if repeats := given - gained.total() - len(refused):
        left_out.append(f"Left out {count(repeats, 'photo')} that the gallery has already.")
    if not gained:
        return Done(" ".join(["Nothing was added.", *left_out]), change.key)
    first = next(iter(gained))
    people = first if len(gained) == 1 else count(len(gained), "person", "people")
    added = f"{count(gained.total(), 'face')} of {people}"
    sentence = " ".join([f"Enrolled {added}.", *left_out])
    return change.done(sentence, f"the enrolment of {added}", first)


def _snapshot(store: Store, gallery: Gallery) -> Store:
    """Return a copy in memory of a store that holds this gallery, without any fit."""
    return Store(store.title, gallery.faces, gallery.method, withheld=store.withheld)


def _fingerprint(faces: FaceSet, position: int) -> tuple[str, bytes]:
    return faces.files[position], hashlib.sha256(faces.images[position].tobytes()).digest()
