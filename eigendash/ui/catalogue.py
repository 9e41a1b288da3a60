"""The data sets that a visitor can open, and the store of each.

A local gallery is a file in the user's data folder. A hosted one is in the server's memory alone.
"""

import functools
import secrets
from dataclasses import replace
from itertools import count

from eigendash.errors import EigendashError
from eigendash.faces.duplicates import PictureIndex
from eigendash.faces.faceset import FaceSet
from eigendash.gallery.gallery import Gallery
from eigendash.progress import Progress, silent
from eigendash.ui import published
from eigendash.ui.dataset import OpenDataset
from eigendash.ui.hosting import gallery_folder, host, resources, rooms, visitor
from eigendash.ui.hosting.store import FileStore, Store
from eigendash.writing import safe_name

_file_store = functools.lru_cache(maxsize=4)(FileStore)  # Each holds its gallery in memory.


def titles() -> dict[str, str]:
    """Return the title of each data set that can be opened, by key. The first is the default."""
    me = visitor.current()
    return {
        **published.titles(),
        **{key: path.stem for key, path in gallery_folder.files().items()},
        **({rooms.DATASET: room.title} if (room := me.room) else {}),
        **{key: store.title for key, store in me.data.galleries.items()},
    }


def store_of(key: str, progress: Progress = silent) -> Store:
    """Return the store of the data set with this key."""
    me = visitor.current()
    if key in published.titles():
        return published.store(key, progress)
    if path := gallery_folder.files().get(key):
        return _file_store(path)
    if key == rooms.DATASET and (room := me.room):
        return room.store
    if key in me.data.galleries:
        return me.data.galleries[key]
    raise EigendashError("That gallery has been deleted in the meantime.")


def open_dataset(key: str, progress: Progress = silent) -> OpenDataset:
    """Return the data set with this key, as it is now."""
    return OpenDataset.of(key, store_of(key, progress))


def create(new: Store, *, replacing: object = None, progress: Progress = silent) -> str:
    """Keep a gallery as the visitor's own, under a title that is not in use, and return its key.

    `replacing` is what the visitor gives up for it, and so no longer counts against the budget.
    """
    if folder := host.current().folder:
        gallery_folder.make(folder)
        path = folder / (_unused(safe_name(new.title)) + gallery_folder.SUFFIX)
        gallery = new.read().with_method(host.current().method or new.read().method)
        with resources.one_at_a_time():
            if len(gallery.faces):
                gallery.prepare(progress)
            gallery.save(path)
        return gallery_folder.key_of(path)
    visitor.check_budget(new, replacing)
    key, new.title = gallery_folder.OWN + secrets.token_hex(4), _unused(new.title)
    visitor.current().data.galleries[key] = new
    return key


def exportable(dataset: OpenDataset) -> FaceSet:
    """Return the faces that may be downloaded. In a copy of the host's, only added ones may."""
    faces = dataset.faces
    if not dataset.withheld:
        return faces
    if not dataset.is_own:
        return faces.take([])
    hosts_faces = PictureIndex.of(published.store(published.SOURCE).read().faces)
    added = faces.take([hosts_faces.find(image) is None for image in faces.images])
    return replace(added, skipped=(), notes=())


def as_file(dataset: OpenDataset) -> bytes:
    """Return a gallery file of the data set's `exportable` faces."""
    return Gallery(exportable(dataset), dataset.method).to_bytes(fitted=False)


def remember(key: str) -> None:
    """Note the data set in use, for `last_used`."""
    me = visitor.current()
    if me.last_used != key and not host.current().source:
        gallery_folder.note("last-used", {key})
    me.last_used = key


def last_used() -> str:
    """Return the key of the data set to open when the address names none.

    It is the one that the visitor used last, locally even before a restart, or else the default.
    """
    saved = set() if host.current().source else gallery_folder.recall("last-used")
    available = titles()
    return next(
        key for key in (visitor.current().last_used, *saved, *available) if key in available
    )


def _unused(title: str) -> str:
    taken = {name.casefold() for name in titles().values()}
    names = (title if number == 1 else f"{title} {number}" for number in count(1))
    return next(name for name in names if name.casefold() not in taken)
