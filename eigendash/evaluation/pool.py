"""The photos that an evaluation draws on, with or without a face."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from eigendash.detection.framing import Framer
from eigendash.faces.duplicates import first_copies
from eigendash.faces.faceset import FaceSet
from eigendash.faces.photo import Photo
from eigendash.faces.report import Note
from eigendash.faces.summary import positions_by
from eigendash.gallery.enrolment import spelling
from eigendash.recognition.embedding_cache import EmbeddingCache
from eigendash.types import Array, read_only
from eigendash.words import listed, made_unique


@dataclass(frozen=True, eq=False)
class Pool:
    """A set's faces, followed by its photos in which none was found.

    Splits and pairs are positions in `files` and `labels`. Those from `len(faces)` on have no
    pixels: they can be probes, and every method then gets them wrong.

    Attributes
    ----------
    faces : FaceSet
        The photos that have a face.
    files, labels : ndarray of str
        Every photo's file, made unique, and its person.
    keep_duplicates : bool
        Whether identical pictures count as different photos.
    embeddings : EmbeddingCache
        The faces' rows in any fixed embedding, which are computed when they are first needed.
    """

    faces: FaceSet
    files: Array
    labels: Array
    keep_duplicates: bool = False
    embeddings: EmbeddingCache = field(default_factory=EmbeddingCache)

    @classmethod
    def of(cls, faces: FaceSet, **options: Any) -> Self:
        """Return the pool of one set. The options are `keep_duplicates` and `embeddings`."""
        return cls(faces, *_all_photos(faces, *_photos_without_face(faces)), **options)

    def with_probes(self, probes: FaceSet) -> Self:
        """Return a pool of these faces followed by probes, framed and spelt in the same way."""
        faces = self.faces
        files, labels = _photos_without_face(probes)
        if (probes.shape, probes.frame) != (faces.shape, faces.frame):
            framer = Framer.of(faces)
            views = [
                i if s is None else s for i, s in zip(probes.images, probes.surrounds, strict=True)
            ]
            framed = [framer.frame(Photo(view, view.shape[::-1])) for view in views]
            found = np.array([bool(each) for each in framed])
            images = np.array([each[0].image for each in framed if each], np.uint8)
            files, labels = [*files, *probes.files[~found]], [*labels, *probes.labels[~found]]
            probes = replace(probes.take(found), images=images.reshape(-1, *faces.shape))
        spelt = {name: name and spelling(faces, name) for name in {*probes.labels, *labels}}
        probes = replace(probes, labels=np.array([spelt[name] for name in probes.labels], object))
        faces = faces.extend(probes)
        all_files, all_labels = _all_photos(faces, files, [spelt[name] for name in labels])
        return replace(self, faces=faces, files=all_files, labels=all_labels)

    def __len__(self) -> int:
        return len(self.files)

    def has_face(self, photos: Array) -> Array:
        """Return whether a face was found in each of these photos."""
        return photos < len(self.faces)

    def shows(self, photos: Array, others: Array) -> Array:
        """Return whether each of these photos shows a person whom one of the others shows."""
        people = set(self.labels[others])
        return np.array([label in people for label in self.labels[photos]], bool)

    @cached_property
    def originals(self) -> Array:
        """For each photo, the first one with identical pixels, which is usually itself."""
        if self.keep_duplicates:
            return read_only(np.arange(len(self)))
        faceless = np.arange(len(self.faces), len(self))
        return read_only(np.append(first_copies(self.faces.images), faceless))

    @cached_property
    def usable(self) -> Array:
        """Whether each photo is named, is no copy, and does not also occur under another name."""
        ambiguous = self.originals[self.labels != self.labels[self.originals]]
        first = self.originals == np.arange(len(self))
        return read_only((self.labels != "") & first & ~np.isin(self.originals, ambiguous))

    def by_person(self, photos: Array) -> dict[str, Array]:
        """Group these photos by person, keeping their order."""
        return {person: photos[own] for person, own in positions_by(self.labels[photos]).items()}

    def left_out(self, why: str, photos: Array) -> list[Note]:
        """Return a note that lists these unused photos, or none if there are none."""
        files = listed(self.files[np.unique(photos).astype(int)])
        return [Note(f"Left out, {why}: {files}.", "left_out")] if files else []


def _photos_without_face(faces: FaceSet) -> tuple[list[str], list[str]]:
    """Return the files and the people of the photos in which no face was found."""
    skipped = [item for item in faces.skipped if item.code == "no_face"]
    return [item.file for item in skipped], [item.person for item in skipped]


def _all_photos(faces: FaceSet, files: list[str], labels: list[str]) -> tuple[Array, Array]:
    """Return the files and the people of these faces, followed by those of photos without one."""
    files = made_unique([*faces.files, *files])  # so that an exported table can be read back
    return read_only(np.array(files, object)), read_only(np.array([*faces.labels, *labels], object))
