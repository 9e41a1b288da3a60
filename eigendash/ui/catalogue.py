"""The data sets that a visitor can open, and where their galleries are kept.

A local gallery is a file in the user's data folder. A hosted one is in the server's memory alone.
"""

import secrets
from collections.abc import Callable
from dataclasses import replace
from itertools import count
from pathlib import Path

from eigendash.errors import EigendashError
from eigendash.faces.duplicates import PictureIndex
from eigendash.faces.faceset import FaceSet
from eigendash.gallery.file import storage
from eigendash.gallery.gallery import Gallery
from eigendash.loading import BUILT_IN
from eigendash.progress import Progress, silent
from eigendash.recognition.methods import Method
from eigendash.sources import builtin
from eigendash.ui import published
from eigendash.ui.dataset import OpenDataset
from eigendash.ui.hosting import (
    address,
    cache,
    gallery_folder,
    host,
    resources,
    rooms,
    visitor,
)
from eigendash.ui.hosting.visitor_data import HeldGallery
from eigendash.writing import safe_name

Edit = Callable[[Gallery], Gallery]


def titles() -> dict[str, str]:
    """Return the title of each data set that can be opened, by key. The first is the default."""
    me = visitor.current()
    return {
        **published.titles(),
        **{key: path.stem for key, path in gallery_folder.files().items()},
        **({rooms.DATASET: room.title} if (room := me.room) else {}),
        **{key: held.title for key, held in me.data.galleries.items()},
    }


def must_download(key: str) -> bool:
    """Return whether opening this data set would start a download."""
    return key in BUILT_IN and key != published.source_key() and not builtin.is_downloaded(key)


def is_own(dataset: OpenDataset) -> bool:
    """Return whether this is the visitor's own gallery, which an edit changes in place."""
    return dataset.key not in (*BUILT_IN, published.SOURCE, rooms.DATASET)


def open_dataset(key: str, progress: Progress = silent) -> OpenDataset:
    """Return the data set with this key, which must be one of `titles`.

    The method that the launcher names, if any, takes the place of the data set's own.
    """
    dataset = _open(key, progress)
    return replace(dataset, method=host.current().method or dataset.method)


def revision(path: Path) -> tuple[int, ...]:
    """Return a value that changes whenever the file does."""
    try:
        status = path.stat()
    except OSError:
        return ()
    return status.st_mtime_ns, status.st_size, status.st_ino


def create(held: HeldGallery, *, replacing: object = None, progress: Progress = silent) -> str:
    """Keep a new gallery under a title that is not in use, and return its key.

    `replacing` is what the visitor gives up for it, and so no longer counts against the budget.
    """
    if folder := host.current().folder:
        gallery_folder.make(folder)
        path = folder / (_unused(safe_name(held.title)) + gallery_folder.SUFFIX)
        gallery = Gallery(held.faces, host.current().method or held.method)
        with resources.one_at_a_time():
            if len(held.faces):
                gallery.prepare(progress)
            gallery.save(path)
        return gallery_folder.key_of(path)
    key = f"own-{secrets.token_hex(4)}"
    visitor.check_budget(held, replacing)
    visitor.current().data.galleries[key] = replace(held, title=_unused(held.title))
    return key


def change(
    dataset: OpenDataset, edit: Edit, replacing: object = None
) -> tuple[str, FaceSet, FaceSet]:
    """Edit the visitor's gallery, or a new copy of a data set that is not theirs.

    Parameters
    ----------
    dataset : OpenDataset
        The data set to edit.
    edit : callable
        Takes the gallery as it is now, and returns the edited one. A file is locked meanwhile.
    replacing : object
        What the visitor gives up for the edit, as for `create`.

    Returns
    -------
    key : str
        The data set that holds the result.
    before, after : FaceSet
        The faces that `edit` was given, and those that it returned.
    """
    if dataset.in_room:  # a private copy would outlive the room
        raise EigendashError("Add or remove your photos on the Class Room page.", code="in_room")
    before = dataset.faces
    if dataset.path and dataset.stored:

        def edit_file(gallery: Gallery) -> Gallery:
            nonlocal before
            before = gallery.faces
            return edit(gallery)

        method = _launched_function(dataset.stored.method)
        with resources.one_at_a_time():
            after = Gallery.update(dataset.path, edit_file, method=method).faces
    else:
        after = edit(Gallery(before, dataset.method)).faces
        host.current().limits.check_photos(len(after) - (0 if is_own(dataset) else len(before)))
        edited = HeldGallery(dataset.title, after, dataset.method, dataset.withheld)
        if not is_own(dataset):
            return create(replace(edited, title=f"{dataset.title} (my copy)")), before, after
        galleries = visitor.current().data.galleries
        visitor.check_budget(edited, replacing=[galleries[dataset.key], replacing])
        galleries[dataset.key] = edited
        if after.take(range(min(len(before), len(after)))).digest == before.digest:
            return dataset.key, before, after  # Faces were only added, so the fits can grow.
    cache.results().drop(dataset.owner)  # a removed person must not live on in an old fit
    return dataset.key, before, after


def delete(dataset: OpenDataset) -> None:
    """Delete the visitor's gallery, and all that was computed from it."""
    visitor.current().data.galleries.pop(dataset.key, None)
    if dataset.path:
        storage.delete(dataset.path)
    cache.results().drop(dataset.owner)


def exportable(dataset: OpenDataset) -> FaceSet:
    """Return the faces that may be downloaded. In a copy of the host's, only added ones may."""
    faces = dataset.faces
    if not dataset.withheld:
        return faces
    if not is_own(dataset):
        return faces.take([])
    hosts_faces = PictureIndex.of(published.open_dataset(published.SOURCE).faces)
    added = faces.take([hosts_faces.find(image) is None for image in faces.images])
    return replace(added, skipped=(), notes=())


def as_file(dataset: OpenDataset) -> bytes:
    """Return a gallery file of the data set's `exportable` faces."""
    return Gallery(exportable(dataset), dataset.method).to_bytes(fitted=False)


def file_name(dataset: OpenDataset) -> str:
    """Return the name under which the data set's gallery file is downloaded."""
    return safe_name(dataset.title) + gallery_folder.SUFFIX


def path_of(key: str) -> Path | None:
    """Return the file of a local gallery, even a damaged one, or None for any other data set."""
    return gallery_folder.files().get(key)


def remember(key: str) -> None:
    """Note the data set in use, for `last_used`."""
    me = visitor.current()
    if me.last_used != key and not host.current().source:
        gallery_folder.write_last_used(key)
    me.last_used = key


def last_used() -> str:
    """Return the key of the data set to open when the address names none.

    It is the one that the visitor used last, locally even before a restart, or else the default.
    """
    saved = None if host.current().source else gallery_folder.read_last_used()
    available = titles()
    return next(key for key in (visitor.current().last_used, saved, *available) if key in available)


def choose(key: str) -> None:
    """Make this the data set on show, from the next time that the sidebar is drawn."""
    address.write("data", key)


def _open(key: str, progress: Progress) -> OpenDataset:
    me = visitor.current()
    if key in published.titles():
        return published.open_dataset(key, progress)
    if held := me.data.galleries.get(key):
        return OpenDataset(
            key, held.title, held.faces, held.method, owner=me.token, withheld=held.withheld
        )
    if path := path_of(key):
        stored = cache.results().get(key, revision(path), lambda: _load(path))
        return OpenDataset(
            key, path.stem, stored.faces, stored.method, owner=key, path=path, stored=stored
        )
    if key == rooms.DATASET and (room := me.room):
        owner, faces = room.cache_owner, room.faces
        return OpenDataset(key, room.title, faces, owner=owner, withheld=True, in_room=True)
    raise EigendashError("That data set has just been removed.")


def _load(path: Path) -> Gallery:
    gallery = Gallery.load(path)
    method = _launched_function(gallery.method)
    return Gallery.load(path, method=method) if method else gallery


def _launched_function(saved: Method) -> Method | None:
    """Return the launcher's method from outside, if it is the one that a gallery was saved with."""
    method = host.current().method
    return method if method and method.is_outside and method.name == saved.name else None


def _unused(title: str) -> str:
    taken = {name.casefold() for name in titles().values()}
    names = (title if number == 1 else f"{title} {number}" for number in count(1))
    return next(name for name in names if name.casefold() not in taken)
