"""People who can be recognised: their faces, a method, and the file that keeps them."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from eigendash.detection.framing import Framed, Framer
from eigendash.detection.pose import Pose
from eigendash.display import Displayable
from eigendash.errors import EigendashError
from eigendash.faces.faceset import FaceSet
from eigendash.faces.limits import LOCAL, Limits
from eigendash.gallery import enrolment
from eigendash.gallery.comparison import Comparison, compare_probes
from eigendash.gallery.file import container, storage, stored
from eigendash.gallery.match import DEFAULT_TOP, Match, check_options, match_probes
from eigendash.gallery.probes import OnePhoto, Photos, Probe, read_probes
from eigendash.gallery.suspects import Suspects, find_suspects
from eigendash.progress import Progress, silent
from eigendash.recognition.calibration import DEFAULT_STRANGERS
from eigendash.recognition.embedding import Embedder, holds_faces
from eigendash.recognition.embedding_cache import EmbeddingCache
from eigendash.recognition.methods import LEARNED, Method, MethodLike
from eigendash.recognition.projection import SAMPLE
from eigendash.recognition.recogniser import Recogniser, numbered
from eigendash.recognition.templates import Templates
from eigendash.writing import real_path


class Gallery(Displayable):
    """Enrolled faces and the method that recognises them.

    A gallery never changes: each edit returns a new one. Making or editing one is cheap, since
    the method is fitted only when it is first needed. `Gallery.fit` fits it at once.

    Parameters
    ----------
    faces : FaceSet
        The faces and their names.
    method : str, Method or callable, default="learned"
        A method, or an embedding function from `(n, height, width)` uint8 faces to `(n, d)` floats.
    sample : int, default=3000
        The most faces to learn a face space from, which bounds the memory of a fit.
    """

    def __init__(
        self, faces: FaceSet, method: MethodLike = LEARNED, *, sample: int = SAMPLE
    ) -> None:
        if not isinstance(faces, FaceSet):
            raise EigendashError(
                f"A gallery is made of a FaceSet, not {type(faces).__name__!r}. "
                "Use eigendash.load(source) or FaceSet.from_arrays(images, labels)."
            )
        self.faces = faces
        self.method = Method.of(method)
        self.sample = sample
        self._fit: Recogniser | None = None
        self._framer = Framer.of(faces)
        self._placement: Pose | None = None  # where the faces lay when they were embedded
        self._fitting = threading.Lock()
        self._revisions: dict[Path, str] = {}  # the files that this gallery grew from

    def __repr__(self) -> str:
        return f"Gallery({self.faces!r}, {self.method.name!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        data = self.to_bytes(fitted=self._fit is not None)  # A lock cannot be pickled.
        load = partial(Gallery.load, fitted=True, method=self.method.embedding)
        return load, (data,), {"sample": self.sample}

    @classmethod
    def fit(
        cls,
        faces: FaceSet,
        method: MethodLike = LEARNED,
        *,
        progress: Progress = silent,
        **options: Any,
    ) -> "Gallery":
        """Make a gallery that is ready to identify.

        Parameters
        ----------
        faces : FaceSet
            The faces and their names.
        method : str, Method or callable, default="learned"
            A method, or an embedding function.
        progress : callable, optional
            A function of `(task, done, total)`.
        **options
            The fields of `Method`, such as `components`.

        Returns
        -------
        Gallery
        """
        gallery = cls(faces, Method.of(method, **options))
        gallery.prepare(progress)
        return gallery

    def prepare(self, progress: Progress = silent) -> Recogniser:
        """Fit the method now, unless it is fitted already.

        Parameters
        ----------
        progress : callable, optional
            A function of `(task, done, total)`.

        Returns
        -------
        Recogniser
            The fit.
        """
        faces = self.faces
        if not len(faces):
            raise EigendashError("This gallery is empty. Enrol somebody first.")
        with self._fitting:
            if self._fit is None:
                self._fit = Recogniser.fit(
                    faces.images,
                    faces.identities,
                    self.method,
                    named=faces.named,
                    framer=self.framer,
                    placement=self.embedder.placement,
                    sample=self.sample,
                    cache=self._embeddings,
                    progress=progress,
                )
            return self._fit

    @property
    def recogniser(self) -> Recogniser:
        """The fitted method."""
        return self.prepare()

    @property
    def framer(self) -> Framer:
        """What frames a photo as this gallery's faces are framed."""
        return self._framer

    @property
    def embedder(self) -> Embedder:
        """The fixed embedding in which this gallery compares faces that are not enrolled."""
        self._placement = self._placement or self.framer.placement
        return Embedder.of(self.method, self.framer, self._placement)

    @property
    def holds_faces(self) -> bool:
        """Whether its pictures are faces, and not digits or the like."""
        return holds_faces(self.framer, len(set(self.faces.identities)), self._placement)

    def identify(
        self,
        photos: Photos,
        *,
        top: int = DEFAULT_TOP,
        strangers: float = DEFAULT_STRANGERS,
        encoding: str | None = None,
        limits: Limits = LOCAL,
        progress: Progress = silent,
    ) -> list[Match]:
        """Say who each face in some photos is. A bad photo gives the verdict "error".

        Parameters
        ----------
        photos : path, bytes, array, Pillow image, FaceSet, or several of these
            A path may be that of a photo, a folder or an archive.
        top : int, default=3
            How many candidates to list for each face.
        strangers : float, default=0.01
            The share of strangers who may be given a name.
        encoding : str, optional
            The encoding of an old archive's file names.
        limits : Limits, optional
            The largest input to accept.
        progress : callable, optional
            A function of `(task, done, total)`.

        Returns
        -------
        list of Match
            One for each face, largest first within a photo, and one for each photo without any.
        """
        options: dict[str, Any] = {"encoding": encoding, "limits": limits, "progress": progress}
        return list(self.stream(photos, top=top, strangers=strangers, color=True, **options))

    def stream(
        self,
        photos: Photos,
        *,
        top: int = DEFAULT_TOP,
        strangers: float = DEFAULT_STRANGERS,
        encoding: str | None = None,
        limits: Limits = LOCAL,
        progress: Progress = silent,
        color: bool = False,
    ) -> Iterator[Match]:
        """Identify photos a batch at a time, so that memory stays bounded.

        Parameters
        ----------
        photos, top, strangers, encoding, limits, progress
            As in `identify`.
        color : bool, default=False
            Whether each match keeps its probe's colour portrait, as those of `identify` do. It
            takes time and memory, and changes no verdict.

        Yields
        ------
        Match
        """
        check_options(top=top, strangers=strangers)
        self.prepare(progress)
        batches = read_probes(
            photos, self.framer, encoding=encoding, colour=color, limits=limits, progress=progress
        )
        for batch in batches:
            yield from self.match_probes(batch, top=top, strangers=strangers)

    def read(
        self,
        photos: Photos,
        *,
        encoding: str | None = None,
        limits: Limits = LOCAL,
        progress: Progress = silent,
    ) -> list[Probe]:
        """Find and frame the faces in some photos, without identifying them.

        Parameters
        ----------
        photos, encoding, limits, progress
            As in `identify`.

        Returns
        -------
        list of Probe
            One for each photo, with its `faces` or its `error`.
        """
        batches = read_probes(
            photos, self.framer, encoding=encoding, limits=limits, progress=progress
        )
        return [probe for batch in batches for probe in batch]

    def match_probes(
        self,
        probes: Sequence[Probe],
        *,
        top: int = DEFAULT_TOP,
        strangers: float = DEFAULT_STRANGERS,
    ) -> list[Match]:
        """Identify photos that are framed already.

        Parameters
        ----------
        probes : sequence of Probe
            What `read` returned.
        top, strangers
            As in `identify`.

        Returns
        -------
        list of Match
        """
        check_options(top=top, strangers=strangers)
        return match_probes(probes, self.faces, self.recogniser, top=top, strangers=strangers)

    def match(
        self,
        framed: Sequence[Framed],
        file: str = "photo",
        *,
        top: int = DEFAULT_TOP,
        strangers: float = DEFAULT_STRANGERS,
    ) -> list[Match]:
        """Identify the faces that `framer` has cut from one photo.

        Parameters
        ----------
        framed : sequence of Framed
            The faces.
        file : str, default="photo"
            What the matches call the photo.
        top, strangers
            As in `identify`.

        Returns
        -------
        list of Match
        """
        return self.match_probes([Probe(file, tuple(framed))], top=top, strangers=strangers)

    def compare(
        self,
        a: OnePhoto,
        b: OnePhoto,
        *,
        strangers: float = DEFAULT_STRANGERS,
        limits: Limits = LOCAL,
    ) -> Comparison:
        """Say whether two photos show the same person, who need not be enrolled.

        Parameters
        ----------
        a, b : path, bytes, array or Pillow image
            The photos. The largest face of each is compared.
        strangers : float, default=0.01
            The share of pairs of different people that may pass as one.
        limits : Limits, optional
            The largest input to accept.

        Returns
        -------
        Comparison
        """
        check_options(strangers=strangers)
        probes = self.read([a, b], limits=limits)
        if len(probes) != 2:
            raise EigendashError(f"A comparison takes two photos, not {len(probes):,}.")
        return self.compare_probes(*probes, strangers=strangers)

    def compare_probes(
        self, a: Probe, b: Probe, *, strangers: float = DEFAULT_STRANGERS
    ) -> Comparison:
        """Compare two photos that are framed already.

        Parameters
        ----------
        a, b : Probe
            What `read` returned.
        strangers : float, default=0.01
            As in `compare`.

        Returns
        -------
        Comparison
        """
        return compare_probes(a, b, self.embedder, strangers=strangers)

    def suspects(self, progress: Progress = silent) -> Suspects:
        """Look for photos that seem misfiled, and for names that seem to be one person.

        `name_faces` or `remove` mends the first kind, and `rename` the second.

        Parameters
        ----------
        progress : callable, optional
            A function of `(task, done, total)`.

        Returns
        -------
        Suspects
        """
        faces = self.faces
        if faces.named.sum() < 2 or not (self.method.is_outside or self.holds_faces):
            return Suspects()
        if not (templates := self._fit and self._fit.templates):
            photos = self.embedder(faces.images, self._embeddings, progress)
            templates = Templates(self.embedder, photos, numbered(faces.identities)[1], faces.named)
        return find_suspects(faces, templates)

    def enroll(
        self,
        name: str,
        photos: Photos,
        *,
        face: int | None = None,
        encoding: str | None = None,
        limits: Limits = LOCAL,
        progress: Progress = silent,
    ) -> "Gallery":
        """Return a new gallery with more photos of a new or a known person.

        An unusable photo raises an error, unless a folder or an archive merely contains it. Then
        it is listed in `faces.skipped`.

        Parameters
        ----------
        name : str
            The person. A name that differs from a known one only in case or spacing is that one.
        photos, encoding, limits, progress
            As in `identify`.
        face : int, optional
            Which face to take from a photo of several. The largest is 1.

        Returns
        -------
        Gallery
        """
        name = enrolment.spelling(self.faces, name)
        probes = self.read(photos, encoding=encoding, limits=limits, progress=progress)
        return self._enroll(name, probes, face)

    def enroll_faces(self, name: str, framed: Sequence[Framed], files: Sequence[str]) -> "Gallery":
        """Return a new gallery with more faces, which are framed already.

        Parameters
        ----------
        name : str
            The person, as in `enroll`.
        framed : sequence of Framed
            The faces.
        files : sequence of str
            The name of each face's photo.

        Returns
        -------
        Gallery
        """
        probes = [Probe(file, (face,)) for face, file in zip(framed, files, strict=True)]
        return self._enroll(name, probes, None)

    def forget(self, name: str) -> "Gallery":
        """Return a new gallery without a person's faces, or anything fitted from them.

        A picture of theirs that is also filed under another name goes too.

        Parameters
        ----------
        name : str
            The person, spelt exactly.

        Returns
        -------
        Gallery
        """
        return self.remove(enrolment.traces(self.faces, name))

    def remove(self, positions: ArrayLike) -> "Gallery":
        """Return a new gallery without some faces.

        Parameters
        ----------
        positions : array-like of int or bool
            Their positions in `faces`, or a mask.

        Returns
        -------
        Gallery
        """
        # All is fitted anew, so the file is that of a gallery which never held those faces.
        return self._unfitted(enrolment.without(self.faces, positions), self.method)

    def rename(self, old: str, new: str) -> "Gallery":
        """Return a new gallery with a person renamed.

        Parameters
        ----------
        old, new : str
            The names. If `new` is in use, the two people are merged.

        Returns
        -------
        Gallery
        """
        positions = enrolment.positions(self.faces, old)
        renaming = self.faces.labels[positions[0]]
        return self._name_faces(positions, enrolment.spelling(self.faces, new, renaming=renaming))

    def name_faces(self, positions: Sequence[int], name: str) -> "Gallery":
        """Return a new gallery in which some faces have another name.

        Parameters
        ----------
        positions : sequence of int
            Their positions in `faces`.
        name : str
            A new or a known person.

        Returns
        -------
        Gallery
        """
        return self._name_faces(positions, enrolment.spelling(self.faces, name))

    def relabel(self, labels: Iterable[str]) -> "Gallery":
        """Return a new gallery in which every face is named anew.

        Parameters
        ----------
        labels : iterable of str
            A name for each face, or "" to leave it unnamed.

        Returns
        -------
        Gallery
        """
        return self.with_faces(self.faces.with_labels(labels))

    def with_faces(self, faces: FaceSet) -> "Gallery":
        """Return a new gallery of other faces under the same method.

        Parameters
        ----------
        faces : FaceSet
            The faces. Those that this gallery has embedded are not embedded again.

        Returns
        -------
        Gallery
        """
        gallery, old = self._unfitted(faces, self.method), self.faces
        has_old = np.array_equal(faces.images[: len(old)], old.images)
        if has_old and len(faces) == len(old):  # Only the names differ.
            gallery._embeddings, gallery._placement = self._embeddings, self._placement
            people, owners = numbered(faces.identities)
            if self._fit and all(owners == self._fit.owners) and all(faces.named == old.named):
                gallery._fit = replace(self._fit, people=people)
            return gallery
        gallery._embeddings = self._embeddings.of(faces.images)
        if has_old and len(faces) < 2 * len(old):  # A few more hardly move where faces lie.
            gallery._placement = self._placement or self.framer.placement
        return gallery

    def with_method(self, method: MethodLike) -> "Gallery":
        """Return a new gallery of the same faces under another method.

        Parameters
        ----------
        method : str, Method or callable
            A method, or an embedding function.

        Returns
        -------
        Gallery
        """
        gallery = self._unfitted(self.faces, method)
        gallery._framer = self._framer
        gallery._embeddings, gallery._placement = self._embeddings, self._placement
        return gallery

    @classmethod
    def load(
        cls,
        file: container.File,
        *,
        method: MethodLike | None = None,
        limits: Limits = LOCAL,
        fitted: bool | None = None,
    ) -> "Gallery":
        """Open a gallery file.

        Parameters
        ----------
        file : path or bytes
            The file, or its content.
        method : callable, optional
            The embedding function, if the gallery was made with one from outside. Without it the
            faces load and can be edited, but nobody can be identified.
        limits : Limits, optional
            The largest file to accept.
        fitted : bool, optional
            Whether to use the fit that the file stores. By default the fit in bytes is never read:
            they may be an upload, and only fitting again shows that a fit belongs to its faces.

        Returns
        -------
        Gallery
        """
        fitted = not isinstance(file, bytes) if fitted is None else fitted
        contents = container.read(file, limits=limits, fitted=fitted)
        gallery = cls(contents.faces, stored.method_of(contents, file, method))
        gallery._fit = stored.recogniser_of(contents, gallery.method)
        if gallery._fit and (templates := gallery._fit.templates):
            gallery._placement = templates.embedder.placement
        if not isinstance(file, bytes):
            gallery._revisions[real_path(file)] = contents.revision
        return gallery

    def to_bytes(self, *, fitted: bool = True) -> bytes:
        """Return the content of the gallery file.

        Parameters
        ----------
        fitted : bool, default=True
            Whether to store the fit. Without it the file is smaller, and opens more slowly.

        Returns
        -------
        bytes
        """
        return b"".join(self._encode(fitted)[0])

    def save(self, path: str | PathLike[str], overwrite: bool = False) -> None:
        """Write the gallery file, whole or not at all.

        Parameters
        ----------
        path : path
            The file.
        overwrite : bool, default=False
            Whether to replace a file that this gallery was not loaded from, or that has changed
            since.
        """
        revisions = None if overwrite else self._revisions
        stored.check_replaceable(path, revisions)  # before the fit, which may be long
        pieces, revision = self._encode(fitted=True)
        with storage.locked(path):
            stored.check_replaceable(path, revisions)
            storage.replace(path, pieces)
            self._revisions[real_path(path)] = revision

    @classmethod
    def update(
        cls,
        path: str | PathLike[str],
        change: Callable[["Gallery"], "Gallery"],
        *,
        method: MethodLike | None = None,
        progress: Progress = silent,
    ) -> "Gallery":
        """Wait for other writers, and then change a gallery file as it is by that time.

        Parameters
        ----------
        path : path
            The file.
        change : callable
            A function from the gallery in the file to the one that replaces it.
        method : callable, optional
            As in `load`.
        progress : callable, optional
            A function of `(task, done, total)`.

        Returns
        -------
        Gallery
            The changed gallery.
        """
        if not os.path.isfile(path):  # noqa: PTH113
            cls.load(path)  # It says what is wrong, and no lock is left beside a missing file.
        with storage.locked(path):
            before = cls.load(path, method=method)
            if (gallery := change(before)) is not before:
                pieces, revision = gallery._encode(fitted=True, progress=progress)
                storage.replace(path, pieces)
                gallery._revisions[real_path(path)] = revision
            return gallery

    @cached_property
    def _embeddings(self) -> EmbeddingCache:
        """The enrolled faces' alone. A stored fit supplies them once they are needed."""
        cache = EmbeddingCache()
        if self._fit and (templates := self._fit.templates):
            templates.embedder.remember(self.faces.images, templates.photos, cache)
        return cache

    def _unfitted(self, faces: FaceSet, method: MethodLike) -> "Gallery":
        """Return a gallery that may replace this one's files, and reuses none of its work."""
        gallery = Gallery(faces, method, sample=self.sample)
        gallery._revisions = dict(self._revisions)
        return gallery

    def _name_faces(self, positions: Sequence[int], name: str) -> "Gallery":
        return self.with_faces(enrolment.named(self.faces, positions, name))

    def _enroll(self, name: str, probes: list[Probe], face: int | None) -> "Gallery":
        if not probes:
            raise EigendashError(f"There are no photos of {name}. Give at least one.")
        done = enrolment.enrol(self.faces, self.framer, name, probes, face)
        if done.failure:
            raise done.failure
        return self.with_faces(replace(done.faces, skipped=done.faces.skipped + done.skipped))

    def _encode(
        self, fitted: bool, progress: Progress = silent
    ) -> tuple[list[bytes | memoryview], str]:
        can_fit = fitted and len(self.faces) and self.method.is_available
        recogniser = self.prepare(progress) if can_fit else None
        return container.encode(stored.contents_of(self.faces, self.method, recogniser))
