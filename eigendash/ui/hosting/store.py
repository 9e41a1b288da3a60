"""Where a data set's gallery is kept: in memory, as a room's is too, or in a file."""

import threading
from collections.abc import Hashable
from pathlib import Path

import numpy as np

from eigendash.detection.framing import SHAPE
from eigendash.errors import EigendashError
from eigendash.faces.faceset import FaceSet
from eigendash.gallery.file import storage
from eigendash.gallery.gallery import Gallery
from eigendash.recognition.methods import LEARNED, MethodLike
from eigendash.ui.hosting import cache, host, resources

NO_FACES = FaceSet(np.empty((0, *SHAPE), np.uint8), np.empty(0), np.empty(0), frame="detect")


class Store:
    """A gallery in memory, which each edit replaces.

    A writer gives the revision that it read, and is refused if somebody else has written since.
    `withheld` means that the faces are shown but not handed out, as the host's and a room's are.
    """

    path: Path | None = None

    def __init__(
        self, title: str, faces: FaceSet, method: MethodLike = LEARNED, *, withheld: bool = False
    ) -> None:
        self.title, self.withheld = title, withheld
        self._gallery = Gallery(faces, method, sample=host.current().fit_sample)
        self._revision: Hashable = object()
        self._lock = threading.RLock()

    @property
    def revision(self) -> Hashable:
        """A value that changes with every edit, even one that brings back an earlier state."""
        return self._revision

    def read(self) -> Gallery:
        """Return the gallery as it is now. It owns the cached results that come from it."""
        return self._gallery

    def write(self, gallery: Gallery, revision: Hashable) -> Hashable:
        """Replace the gallery of this revision, and return the new revision."""
        with self._lock:
            self._check(revision)
            self._keep(gallery, object())
            return self._revision

    def delete(self, revision: Hashable) -> None:
        """Discard the gallery of this revision, and all that was computed from it."""
        self.write(Gallery(NO_FACES), revision)

    def _check(self, revision: Hashable) -> None:
        if revision != self.revision:
            raise EigendashError(
                f"Nothing was changed, because {self.title} has been changed elsewhere in the "
                "meantime. The page now shows how it is."
            )

    def _keep(self, gallery: Gallery, revision: Hashable) -> None:
        before, self._gallery, self._revision = self._gallery, gallery, revision
        # After an arrival, pages that are still being drawn may finish with the old results.
        if len(gallery.faces) <= len(before.faces):
            cache.results().drop(before)


class FileStore(Store):
    """A gallery in a file, which commands may change too."""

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

    def write(self, gallery: Gallery, revision: Hashable) -> Hashable:
        with self._lock, resources.one_at_a_time():
            self._check(revision)
            gallery.save(self.path)  # It checks again, once it has locked the file.
            is_still_ours = self.read().faces.digest == gallery.faces.digest
            return self._revision if is_still_ours else object()

    def delete(self, revision: Hashable) -> None:
        with self._lock:
            self._check(revision)
            storage.delete(self.path)
            self._keep(Gallery(NO_FACES), object())

    def _load(self) -> Gallery:
        """Load the file, with the launcher's method from outside if it was saved with that one."""
        gallery, launched = Gallery.load(self.path), host.current().method
        if launched and launched.is_outside and launched.name == gallery.method.name:
            return Gallery.load(self.path, method=launched)
        return gallery
