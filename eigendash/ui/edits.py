"""The changes that a visitor can make to a gallery.

A change names the people and pictures that were on show, never their positions, since another tab
or a command may have edited the gallery since. If they are no longer as shown, it is refused.
"""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from eigendash.detection.framing import Framed
from eigendash.errors import EigendashError
from eigendash.faces.duplicates import PictureIndex
from eigendash.faces.faceset import FaceSet
from eigendash.gallery import enrolment
from eigendash.gallery.file import storage
from eigendash.gallery.gallery import Gallery
from eigendash.ui import catalogue
from eigendash.ui.hosting import visitor
from eigendash.ui.hosting.visitor_data import (
    DeletedGallery,
    HeldGallery,
    RemovedPhotos,
    RenamedPhotos,
)
from eigendash.words import count


class StaleError(EigendashError):
    """A change whose target is no longer what the page showed."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"Nothing was changed, because {cause}. The page now shows how it is.")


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
    key, before, after = _change(key, lambda gallery: gallery.enroll_faces(name, framed, files))
    gained = Counter(after.people) - Counter(before.people)
    if not gained:
        return Done(f"Nothing was added: {name.strip()} has these photos already.", key)
    ((person, added),) = gained.items()
    sentence = f"Enrolled {count(added, 'face')} under the name {person}."
    if repeats := len(faces) - added:
        sentence += f" Left out {count(repeats, 'repeated photo')}."
    return Done(sentence, key, person)


def enrol_people(key: str, faces: FaceSet) -> Done:
    """Enrol faces under their own names in the data set `key`, framing them again if need be."""

    def add_all(gallery: Gallery) -> Gallery:
        for name in faces.people:
            gallery = gallery.enroll(name, faces.take(faces.labels == name))
        return gallery

    key, before, after = _change(key, add_all)
    gained = Counter(after.people) - Counter(before.people)
    if not gained:
        return Done("Nothing was added: these photos are enrolled already.", key)
    first = next(iter(gained))
    people = first if len(gained) == 1 else count(len(gained), "person", "people")
    return Done(f"Enrolled {count(gained.total(), 'face')} of {people}.", key, first)


def rename(key: str, selection: Selection, name: str | Selection) -> Done:
    """Give the selected photos in the data set `key` another name, which may be in use.

    If `name` is a selection, they join its person, who must still have the photos that were shown.
    """

    def give_name(gallery: Gallery) -> Gallery:
        faces = gallery.faces
        new = name if isinstance(name, str) else faces.labels[name.find(faces)[0]]
        positions = selection.find(faces)
        spelt = _spelling(faces, positions, new)
        return gallery.with_faces(enrolment.named(faces, positions, spelt))

    data = visitor.current().data
    key, before, after = _change(key, give_name)
    first = selection.find(before)[0]
    old, person = before.labels[first], after.labels[first]
    if after.people == before.people:
        return Done(f"Nothing was changed: the name is {person} already.", key, person)
    skipped = frozenset(item.file for item in before.skipped if old and item.person == old)
    description = f"{selection} to {person}"
    data.remember(RenamedPhotos(description, key, selection.photos, old, person, skipped))
    if person in before.people:
        total = count(after.people[person], "photo")
        return Done(f"Moved {description}, who now has {total}.", key, person)
    return Done(f"Renamed {description}.", key, person)


def remove(key: str, selection: Selection) -> Done:
    """Remove the selected photos from the data set `key`, and keep them in memory for `undo`."""
    data = visitor.current().data
    key, before, after = _change(key, lambda g: g.remove(selection.find(g.faces)))
    positions = selection.find(before)
    removed = before.take(positions)
    data.remember(RemovedPhotos(str(selection), key, removed, positions, _present(removed, after)))
    return Done(f"Removed {selection}.", key)


def delete(key: str, digest: str) -> Done:
    """Delete the gallery `key` if its faces still have this digest, and keep it for `undo`."""
    data = visitor.current().data
    _check_exists(key)
    dataset = catalogue.open_dataset(key)
    if dataset.faces.digest != digest:
        raise StaleError(f"{dataset.title} has been edited in the meantime")
    catalogue.delete(dataset)
    data.hand_over_uploads(key, None)
    description = f"the gallery {dataset.title}, with {count(len(dataset.faces), 'face')}"
    held = HeldGallery(dataset.title, dataset.faces, dataset.method, dataset.withheld)
    data.history = [DeletedGallery(description, held)]
    return Done(f"Deleted {description}.", None)


def delete_unreadable(key: str, revision: tuple[int, ...]) -> Done:
    """Delete the file of a local gallery that cannot be opened, if it still has this revision."""
    path = catalogue.path_of(key)
    if path is None or catalogue.revision(path) != revision:
        raise StaleError("that file has been changed or deleted in the meantime")
    visitor.current().data.hand_over_uploads(key, None)
    storage.delete(path)
    return Done(f"Deleted the file {path.name}.", None)


def undo(change_id: str) -> Done:
    """Take back the visitor's last change, if that is still the one with this id."""
    history = visitor.current().data.history
    if not history or (last := history[-1]).id != change_id:
        raise StaleError("that change is no longer the last one")
    try:
        done = _undo_renaming(last) if isinstance(last, RenamedPhotos) else _undo_removal(last)
    except StaleError:
        history.pop()  # or it would bar the way to the earlier ones
        raise
    history.pop()
    return done


def _undo_renaming(renamed: RenamedPhotos) -> Done:
    def name_back(gallery: Gallery) -> Gallery:
        positions = Selection(renamed.new, renamed.photos, whole=False).find(gallery.faces)
        old = renamed.old and _spelling(gallery.faces, positions, renamed.old)
        faces = enrolment.named(gallery.faces, positions, old)
        skipped = tuple(
            replace(item, person=old) if item.file in renamed.skipped else item
            for item in faces.skipped
        )
        return gallery.with_faces(replace(faces, skipped=skipped))

    key, _, _ = _change(renamed.key, name_back)
    return Done(f"Undid the renaming of {renamed.description}.", key, renamed.old)


def _spelling(faces: FaceSet, positions: list[int], name: str) -> str:
    """Return a name as the other faces spell it, so that a person's own spelling can change."""
    person = faces.labels[positions[0]]
    whole = faces.people.get(person) == len(positions)
    return enrolment.spelling(faces, name, renaming=person if whole else None)


def _undo_removal(removal: RemovedPhotos | DeletedGallery) -> Done:
    sentence = f"Restored {removal.description}."
    if isinstance(removal, DeletedGallery):
        return Done(sentence, catalogue.create(removal.gallery, replacing=removal))
    key, before, after = _change(removal.key, lambda g: _restored(g, removal), removal)
    if again := len(before) + len(removal.faces) - len(after):
        sentence = f"Restored {removal.description}, except {again:,} enrolled again since."
    return Done(sentence, key, removal.faces.identities[0])


def _restored(gallery: Gallery, removal: RemovedPhotos) -> Gallery:
    """Put the removed faces back in their places, except any that were enrolled again."""
    faces, removed = gallery.faces, removal.faces
    if (faces.shape, faces.frame) != (removed.shape, removed.frame):
        raise StaleError("the gallery has been replaced in the meantime")
    present = _present(removed, faces)
    absent = [i for i in range(len(removed)) if removal.copy_stayed[i] or not present[i]]
    order = list(range(len(faces)))
    for appended, i in enumerate(absent, len(faces)):
        order.insert(removal.positions[i], appended)
    # Only their own skipped photos return, since the rest may name somebody forgotten since.
    theirs = enrolment.own_skipped(removed)
    skipped = (*faces.skipped, *(item for item in theirs if item not in faces.skipped))
    restored = faces.extend(removed.take(absent)).take(order)
    return gallery.with_faces(replace(restored, skipped=skipped))


def _present(wanted: FaceSet, faces: FaceSet) -> list[bool]:
    """Return, for each of the `wanted` faces, whether `faces` holds an identical picture."""
    found = map(PictureIndex.of(faces).find, wanted.images, wanted.surrounds)
    return [position is not None for position in found]


def _change(
    key: str, edit: catalogue.Edit, replacing: object = None
) -> tuple[str, FaceSet, FaceSet]:
    _check_exists(key)
    # Any use of Streamlit can abort this run for a newer click, so none comes after the edit.
    data = visitor.current().data
    edited, before, after = catalogue.change(catalogue.open_dataset(key), edit, replacing)
    data.hand_over_uploads(key, edited)  # the first edit of a built-in set continues in a copy
    return edited, before, after


def _check_exists(key: str) -> None:
    if key not in catalogue.titles():
        raise StaleError("that gallery has been deleted in the meantime")


def _fingerprint(faces: FaceSet, position: int) -> tuple[str, bytes]:
    return faces.files[position], hashlib.sha256(faces.images[position].tobytes()).digest()
