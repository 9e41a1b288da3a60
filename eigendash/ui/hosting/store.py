"""Where a data set's gallery is kept: in memory, as a room's is too, or in a file."""

import threading
from collections.abc import Callable, Hashable
from pathlib import Path

import numpy as np

from eigendash.detection.framing import SHAPE
from eigendash.faces.faceset import FaceSet
from eigendash.gallery.file import storage
from eigendash.gallery.gallery import Gallery
from eigendash.recognition.methods import LEARNED, MethodLike
from eigendash.ui.hosting import cache, host, resources

Edit = Callable[[Gallery], Gallery]
NO_FACES = FaceSet(np.empty((0, *SHAPE), np.uint8), np.empty(0), np.empty(0), frame="detect")


class Store:
    """A gallery in memory, which each edit replaces.

    `withheld` means that its faces are shown but not handed out, as the host's and a room's are.
    """

    path: Path | None = None

    def __init__(
        self, title: str, faces: FaceSet, method: MethodLike = LEARNED, *, withheld: bool = False
    ) -> None:
        self.title, self.withheld = title, withheld
        self._gallery = Gallery(faces, method, sample=host.current().fit_sample)
        self._lock = threading.RLock()
        self._revision: Hashable = object()

    @property
    def revision(self) -> Hashable:
        """A value that changes with every edit, even one that brings back an earlier state."""
        return self._revision

    def read(self) -> Gallery:
        """Return the gallery as it is now. It owns the cached results that come from it."""
        return self._gallery

    def update(self, edit: Edit) -> Gallery:
        """Wait for other writers, and replace the gallery with what `edit` makes of it."""
        with self._lock:
            edited = edit(self._gallery)
            return edited if edited is self._gallery else self._keep(edited, object())

    def delete(self) -> None:
        """Discard the faces, and all that was computed from them."""
        with self._lock:
            self._keep(Gallery(NO_FACES), object())

    def _keep(self, gallery: Gallery, revision: Hashable) -> Gallery:
        before, self._gallery, self._revision = self._gallery, gallery, revision
        # After an arrival, pages that are still being drawn may finish with the old results.
        if len(gallery.faces) <= len(before.faces):
            cache.results().drop(before)
        return gallery


class FileStore(Store):
    """A gallery in a file, which other tabs and commands may change too."""

    path: Path

    def __init__(self, path: Path) -> None:
        super().__init__(path.stem, NO_FACES)
        self.path = path

    @property
    def revision(self) -> Hashable:
        try:
            status = self.path.stat()
        except OSError:
            return None
        return status.st_mtime_ns, status.st_size, status.st_ino

    def read(self) -> Gallery:
        with self._lock:
            if (revision := self.revision) != self._revision:
                self._keep(self._load(), revision)
            return self._gallery

    def update(self, edit: Edit) -> Gallery:
        method = self.read().method.embedding
        with resources.one_at_a_time():
            edited = Gallery.update(self.path, edit, method=method)
        self.read()
        return edited

    def delete(self) -> None:
        storage.delete(self.path)
        super().delete()

    def _load(self) -> Gallery:
        """Load the file, with the launcher's method from outside if it was saved with that one."""
        gallery, launched = Gallery.load(self.path), host.current().method
        if launched and launched.is_outside and launched.name == gallery.method.name:
            return Gallery.load(self.path, method=launched)
        return gallery
