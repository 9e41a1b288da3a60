"""The changes that a visitor can make to a gallery, and their Undo.

Each is made to the gallery as the page showed it. If another tab or a command has changed that
gallery since, its store refuses the result.
"""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from eigendash.detection.framing import Framed
from eigendash.errors import EigendashError
from eigendash.faces.faceset import FaceSet
from eigendash.gallery.enrolment import copies_elsewhere, describe_copies
from eigendash.gallery.gallery import Gallery
from eigendash.ui import catalogue
from eigendash.ui.dataset import OpenDataset
from eigendash.ui.hosting import host, visitor
from eigendash.ui.hosting.history import History
from eigendash.ui.hosting.store import Store
from eigendash.words import count, listed

EXPLAINED = 5  # the most photos whose reasons for being left out are given


@dataclass(frozen=True)
class Done:
    """A finished change: what it did, and the data set and the person to show next, if any."""

    sentence: str
    key: str | None = None
    person: str | None = None


def enrol(dataset: OpenDataset, faces: Sequence[tuple[Framed, str]], name: str) -> Done:
    """Enrol faces, each given with its file, under `name`."""
    framed, files = zip(*faces, strict=True)
    return _enrolled(dataset, dataset.original.enroll_faces(name, framed, files), len(faces))


def enrol_people(dataset: OpenDataset, faces: FaceSet) -> Done:
    """Enrol faces under their own names, framing them again if need be."""
    gallery = dataset.original
    for name in faces.people:
        gallery = gallery.enroll(name, faces.take(faces.labels == name))
    return _enrolled(dataset, gallery, len(faces))


def rename(dataset: OpenDataset, positions: Sequence[int], name: str) -> Done:
    """Give some or all of one person's photos another name, which may be in use."""
    before, photos = dataset.faces, describe(dataset, positions)
    old = before.identities[positions[0]]
    if len(positions) == len(dataset.positions[old]):
        gallery = dataset.original.rename(old, name)
    else:
        gallery = dataset.original.name_faces(positions, name)
    person = gallery.faces.labels[positions[0]]
    if gallery.faces.people == before.people:
        return Done(f"Nothing was changed: the name is {person} already.")
    sentence = f"Renamed {photos} to {person}."
    if person in before.people:
        total = count(gallery.faces.people[person], "photo")
        sentence = f"Moved {photos} to {person}, who now has {total}."
    return _save(dataset, gallery, f"the renaming of {photos} to {person}", sentence, person)


def remove(dataset: OpenDataset, positions: Sequence[int]) -> Done:
    """Remove some or all of one person's photos."""
    faces, photos = dataset.faces, describe(dataset, positions)
    copies = copies_elsewhere(faces, positions)
    is_all = len(positions) == (faces.identities == faces.identities[positions[0]]).sum()
    gallery = dataset.original.remove([*positions, *copies] if is_all else positions)
    sentence = f"Removed {photos}. {describe_copies(faces, copies, removed=is_all)}"
    return _save(dataset, gallery, f"the removal of {photos}", sentence.strip())


def describe(dataset: OpenDataset, positions: Sequence[int]) -> str:
    """Return words for some of one person's photos, such as "5 photos of Ada"."""
    return f"{count(len(positions), 'photo')} of {dataset.faces.identities[positions[0]]}"


def delete(dataset: OpenDataset) -> Done:
    """Delete the visitor's gallery."""
    data = visitor.current().data
    gallery = f"the gallery {dataset.title}, with {count(len(dataset.faces), 'face')}"
    dataset.store.delete(dataset.revision)
    data.galleries.pop(dataset.key, None)
    data.hand_over_uploads(dataset.key, None)
    data.history = History()
    data.history.record(f"the deletion of {gallery}", _copy(dataset))
    return Done(f"Deleted {gallery}.")


def delete_unreadable(store: Store, revision: Hashable) -> Done:
    """Delete a file that cannot be opened, and so cannot be kept for Undo."""
    store.delete(revision)
    return Done(f"Deleted the gallery {store.title}.")


def undoable(dataset: OpenDataset) -> History[Store]:
    """Return the steps that Undo may offer while this data set is open."""
    data = visitor.current().data
    if data.history.key == dataset.key and data.history.revision != dataset.revision:
        data.history = History()
    return data.history if data.history.key in (dataset.key, None) else History()


def undo(dataset: OpenDataset, step_id: str) -> Done:
    """Bring back the snapshot from before the visitor's last change, which must have this id."""
    history = visitor.current().data.history
    if history.last_id != step_id:
        raise EigendashError("Nothing was changed, because that is no longer the last change.")
    step = history.steps[-1]
    faces = step.snapshot.read().faces
    if history.key is None:
        key = catalogue.create(step.snapshot, replacing=step)
    else:
        key = dataset.key
        history.revision = dataset.store.write(dataset.original.with_faces(faces), history.revision)
    history.steps.pop()
    restored = Counter(faces.identities) - Counter(dataset.faces.identities)
    return Done(f"Undid {step.description}.", key, next(iter(restored), None))


def _enrolled(dataset: OpenDataset, gallery: Gallery, given: int) -> Done:
    """Save a gallery in which the `given` number of faces were enrolled, and say which were not."""
    before, after = dataset.faces, gallery.faces
    gained = Counter(after.people) - Counter(before.people)
    refused = after.skipped[len(before.skipped) :]
    left_out = [f"Left out {item.file}: {item.reason}" for item in refused[:EXPLAINED]]
    if refused[EXPLAINED:]:
        left_out.append(f"Also left out {listed(item.file for item in refused[EXPLAINED:])}.")
    if repeats := given - gained.total() - len(refused):
        left_out.append(f"Left out {count(repeats, 'photo')} that the gallery has already.")
    if not gained:
        return Done(" ".join(["Nothing was added.", *left_out]))
    host.current().limits.check_photos(len(after) - (0 if dataset.is_own else len(before)))
    visitor.check_budget(after, replacing=before)
    first = next(iter(gained))
    people = first if len(gained) == 1 else count(len(gained), "person", "people")
    added = f"{count(gained.total(), 'face')} of {people}"
    sentence = " ".join([f"Enrolled {added}.", *left_out])
    return _save(dataset, gallery, f"the enrolment of {added}", sentence, first)


def _save(
    dataset: OpenDataset, gallery: Gallery, change: str, sentence: str, person: str | None = None
) -> Done:
    """Keep an edited gallery, as a new copy if the data set is shared, and as a step to undo."""
    if dataset.in_room:  # A private copy would outlive the room.
        raise EigendashError("Add or remove your photos on the Class Room page.")
    me, key, store = visitor.current(), dataset.key, catalogue.store_of(dataset.key)
    if dataset.is_own:
        history = undoable(dataset)
        revision = store.write(gallery, dataset.revision)
    else:
        copy = Store(
            f"{store.title} (my copy)", gallery.faces, gallery.method, withheld=store.withheld
        )
        history, key = History(), catalogue.create(copy)
        store = catalogue.store_of(key)
        revision = store.revision
        me.data.hand_over_uploads(dataset.key, key)
    me.data.history = History(key, revision, history.steps if history.key else [])
    me.data.history.record(f"{change}, in the gallery {store.title}", _copy(dataset))
    if visitor.allowance(me) < 0:
        me.data.history = History()
        sentence += " The server has no room to keep a copy, so this cannot be undone."
    return Done(sentence, key, person)


def _copy(dataset: OpenDataset) -> Store:
    """Return a snapshot of a data set, without any fit."""
    return Store(dataset.title, dataset.faces, dataset.original.method, withheld=dataset.withheld)
