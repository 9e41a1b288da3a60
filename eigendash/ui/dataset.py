"""The data set on show, and cached results of the library's calls on it."""

import math
from collections.abc import Callable, Hashable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Self, TypeVar

import streamlit as st

from eigendash.detection.framing import Framer
from eigendash.detection.pose import Shape
from eigendash.faces.faceset import FaceSet
from eigendash.faces.summary import positions_by
from eigendash.gallery.gallery import Gallery
from eigendash.recognition.methods import Method
from eigendash.recognition.recogniser import EmbeddingRecogniser, Recogniser
from eigendash.subspace.pca import FaceSpace, affordable_components
from eigendash.teaching import facemap
from eigendash.teaching.holdout import Holdout
from eigendash.types import Array
from eigendash.ui.hosting import cache, gallery_folder, host, internals, resources, rooms
from eigendash.ui.hosting.store import Store
from eigendash.writing import safe_name

T = TypeVar("T")
DEFAULT_COMPONENTS = int(Method("eigenfaces").components or 1)


@dataclass(frozen=True, eq=False)
class OpenDataset:
    """A set of faces, where it is from, and the sidebar's settings. Every page is given one.

    Attributes
    ----------
    key : str
        Its name in a link, which says nothing of its content.
    store : Store
        Where its gallery is kept.
    original, revision : Gallery, hashable
        That gallery and the store's revision, as they were when the page began.
    faces : FaceSet
        The faces in use: the gallery's, or all of them but the held-out examples.
    components : int
        The number of eigenfaces in use.
    standardize : bool
        Whether each pixel is divided by its standard deviation.
    center : bool
        Whether the teaching pages subtract the mean face.
    colour : (int, int) or None
        The height and width at which the teaching pages fit the faces in colour, if they do.
    """

    key: str
    store: Store
    original: Gallery
    revision: Hashable
    faces: FaceSet
    components: int = DEFAULT_COMPONENTS
    standardize: bool = False
    center: bool = True
    colour: Shape | None = None

    @classmethod
    def of(cls, key: str, store: Store) -> Self:
        """Return the data set that a store holds now."""
        revision, original = store.revision, store.read()
        return cls(key, store, original, revision, original.faces)

    @property
    def title(self) -> str:
        """Its name in the sidebar."""
        return self.store.title

    @property
    def id(self) -> str:
        """A name for this very state of it, so that no button outlives what it acts on."""
        return f"{self.key}-{self.faces.digest[:16]}"

    @property
    def path(self) -> Path | None:
        """The file of a local gallery."""
        return self.store.path

    @property
    def file_name(self) -> str:
        """The name under which its gallery file is downloaded."""
        return safe_name(self.title) + gallery_folder.SUFFIX

    @property
    def withheld(self) -> bool:
        """Whether its faces are shown but not handed out."""
        return self.store.withheld

    @property
    def is_own(self) -> bool:
        """Whether this is the visitor's own gallery, which an edit changes in place."""
        return self.key.startswith(gallery_folder.OWN)

    @property
    def in_room(self) -> bool:
        """Whether these are a class room's faces, which are changed only on the Class Room page."""
        return self.key == rooms.DATASET

    @property
    def method(self) -> Method:
        """The method that identifies with it: the launcher's, if that names one, or its own."""
        return host.current().method or self.original.method

    @property
    def stored(self) -> Gallery | None:
        """The gallery of these faces with the fit that its file holds, if it has a file."""
        return self.original if self.path and self.faces is self.original.faces else None

    def cached(self, key: Hashable, compute: Callable[[], T], *uploads: object) -> T:
        """Return the result of a quick `compute`, which `key` and these faces must determine.

        If it depends on `uploads` too, it is kept no longer than they are.
        """
        return cache.results().get((self.original, *uploads), (self.faces.digest, key), compute)

    def cached_slow(
        self, key: Hashable, compute: Callable[[], T], doing: str, *uploads: object
    ) -> T:
        """Return the result of a slow `compute`, under a spinner that says what it is `doing`.

        Slow computations take turns on a hosted server, so `compute` must not start another.
        """

        def in_turn() -> T:
            with resources.one_at_a_time(is_large=not self.is_small):
                return compute()

        ready = cache.results().has((self.original, *uploads), (self.faces.digest, key))
        with nullcontext() if ready else _spinner(doing):
            return self.cached(key, in_turn, *uploads)

    def gallery(self, method: Method) -> Gallery:
        """Return the gallery of these faces under `method`, ready to identify."""
        doing = f"Fitting {method.name} to {len(self.faces):,} faces"
        if self.stored and method == self.stored.method:
            self.cached_slow("stored", partial(_fit, self.stored), doing)
            return self.stored
        unfitted = self.unfitted(method)
        return self.cached_slow(method, lambda: _prepared(unfitted), doing)

    def unfitted(self, method: Method) -> Gallery:
        """Return a gallery of these faces that shares its framer and embeddings with the others."""
        if self.faces is self.original.faces:
            return self.original.with_method(method)
        return self.cached("part", lambda: self.original.with_faces(self.faces)).with_method(method)

    @property
    def is_small(self) -> bool:
        """Whether all that the pages fit to these faces takes only a few seconds."""
        return len(self.faces) <= 500 and self.faces.images.size <= 5_000_000

    @property
    def images(self) -> Array:
        """The pictures that the teaching pages fit."""
        if (shape := self.colour) is None:
            return self.faces.images
        return self.cached(("colour", shape), lambda: self.faces.color_at(shape))

    @property
    def affordable_colour(self) -> Shape | None:
        """The size at which these faces can be fitted in colour, within the limit for portraits.

        It is the portraits' own if all the eigenfaces, of four bytes a value, fit in that limit.
        Otherwise it is the grey faces' size, or None if even those pictures would not fit.
        """
        faces, largest = self.faces, self.faces.portraits.largest
        if not (largest and faces.has_color):
            return None
        pixels = host.current().limits.portrait_bytes / (3 * len(faces))
        if 4 * math.prod(largest) <= pixels:
            return largest
        return faces.shape if math.prod(faces.shape) <= pixels else None

    @property
    def fit_key(self) -> Hashable:
        """A cache key for the settings that decide `full_space`."""
        return self.standardize, self.center, self.colour

    @property
    def most_components(self) -> int:
        """The largest number of eigenfaces that the sidebar offers."""
        n, pixels = len(self.faces), math.prod(self.images.shape[1:])
        if limit := affordable_components(self.images):
            return limit
        # With more faces than pixels, only the fit can tell how many directions have variance.
        return n - self.center if n <= pixels else self.full_space.n_components

    @property
    def full_space(self) -> FaceSpace:
        """The face space with all its components. Changing k only truncates it."""

        def fit() -> FaceSpace:
            most = affordable_components(self.images)
            return FaceSpace.fit(
                self.images, most, standardize=self.standardize, center=self.center
            )

        return self.cached_slow(("space", self.fit_key), fit, "Finding the eigenfaces")

    @property
    def space(self) -> FaceSpace:
        """The face space of the components in use."""
        return self.full_space.truncate(self.components)

    @property
    def weights(self) -> Array:
        """Every face's weights on the components in use, of shape (n, k)."""
        space = self.full_space
        weights = self.cached_slow(
            ("weights", self.fit_key), lambda: space.project(self.images), "Projecting"
        )
        return weights[:, : self.components]

    @property
    def window_space(self) -> FaceSpace:
        """The face space of small windows, which the face map searches with."""
        return self.cached_slow(
            "windows", lambda: facemap.window_space(self.faces), "Preparing the face map"
        )

    @property
    def positions(self) -> dict[str, list[int]]:
        """The positions of each person's faces. A face without a name goes by its file."""
        return self.cached("positions", lambda: positions_by(self.faces.identities))

    @property
    def framer(self) -> Framer:
        """The framer that cuts faces from a photo as these faces were cut."""
        return self.cached("framer", lambda: Framer.of(self.faces))

    @property
    def framing(self) -> Hashable:
        """A key for how faces are framed, which an edited copy of this set shares."""
        return self.faces.shape, self.faces.frame

    @property
    def usable_method(self) -> Method:
        """Its own method, or the default if that is from outside and was not given at launch."""
        return self.method if self.method.is_available else Method()

    @property
    def eigenfaces_method(self) -> Method:
        """Plain eigenfaces, under the sidebar's settings."""
        return Method(
            "eigenfaces", self.components, standardize=self.standardize, center=self.center
        )

    @property
    def holdout(self) -> Holdout:
        """These faces, split into enrolled ones and held-out examples."""
        return self.cached("holdout", lambda: Holdout.of(self.faces))

    @property
    def without_holdout(self) -> "OpenDataset":
        """This data set without the held-out examples, so that they can serve as probes."""
        return replace(self, faces=self.holdout.enrolled)

    @property
    def holdout_errors(self) -> tuple[list[int], Array, Array]:
        """Numbers of components, and the errors of rebuilding enrolled and held-out faces."""
        space = self.without_holdout.full_space
        return self.cached(("errors", self.fit_key), lambda: self.holdout.errors(space))


def _prepared(gallery: Gallery) -> Gallery:
    _fit(gallery)
    return gallery


def _fit(gallery: Gallery) -> Recogniser:
    """Fit all that a verdict may need, so that it is done in turn and not for a probe."""
    fit = gallery.prepare()
    if isinstance(fit, EmbeddingRecogniser) and fit.breaks_ties:
        _ = fit.tie_breaker
    return fit


def _spinner(doing: str) -> AbstractContextManager[object]:
    prefetching = internals.session_id() is None
    return nullcontext() if prefetching else st.spinner(doing, show_time=True)
