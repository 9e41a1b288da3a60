"""Fixed embeddings, which need no gallery: the learned face space, or a function from outside."""

import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from eigendash.detection.framing import Framer
from eigendash.detection.pose import Pose
from eigendash.errors import EigendashError
from eigendash.faces.summary import spaced_indices
from eigendash.recognition.calibration import Prior
from eigendash.recognition.embedding_cache import EmbeddingCache
from eigendash.recognition.features import unit
from eigendash.recognition.learned import space as learned
from eigendash.recognition.learned.space import Embedded
from eigendash.recognition.methods import Method
from eigendash.recognition.projection import background
from eigendash.subspace.discriminant import group_means
from eigendash.types import Array, Faces, Grey

LEAST_FACENESS = -2.5  # the log-odds of showing a face below which a picture is no face
# The typical scores, in the learned face space, of strangers who share a camera.
STUDIO_PRIOR = Prior(level=0.046, spread=0.082, weight=8, slope=1.17)

_outside_lock = threading.Lock()  # A function from outside need not be safe on two threads.


@dataclass(frozen=True, eq=False)
class Embedder:
    """The learned face space, for faces that are framed in one way.

    Attributes
    ----------
    placement : Pose
        Where a face lies in the frame.
    cache : EmbeddingCache, optional
        Where to remember the embeddings, if the same faces will be embedded again.
    """

    placement: Pose
    cache: EmbeddingCache | None = None

    @staticmethod
    def of(method: Method, framer: Framer, cache: EmbeddingCache | None = None) -> "Embedder":
        """Return the method's own embedding if it has one, and otherwise the learned face space."""
        return embedder_at(method, framer.placement, framer.shape, cache)

    def __call__(self, images: Faces) -> Embedded:
        """Embed some faces."""
        rows = self._remembered(self.placement, self._embed, images)
        return Embedded(rows[:, :-2], rows[:, -2], rows[:, -1])

    def faceness(self, images: Faces) -> Array:
        """Return the log-odds that each picture shows a face, without embedding it."""
        return learned.learned_space().faceness(images, self.placement)

    def sees_faces(self, images: Grey) -> bool:
        """Return whether most of a set's pictures are faces, and not digits or the like."""
        sample = images[spaced_indices(len(images), 15)]
        return bool(np.median(self.faceness(sample)) > 0)

    def likeness(self, a: Array, b: Array) -> Array:
        """Return the score of each row of `a` with each row of `b`, as `(len(a), len(b))`."""
        return learned.likeness(a, b)

    def paired_likeness(self, a: Array, b: Array) -> Array:
        """Return the score of each row of `a` with the same row of `b`."""
        return learned.paired_likeness(a, b)

    def templates(self, embeddings: Array, owners: Array) -> Array:
        """Return one row for each person, which stands for all their photos."""
        return learned.templates(embeddings, owners)

    @property
    def prior(self) -> Prior:
        """How strangers score, before anything is known of the gallery."""
        return STUDIO_PRIOR

    def prior_given(self, own_scores: Array) -> Prior:
        """Return the prior for a gallery, given the scores between photos of one person.

        Those scores are about 0.2 in everyday photos and 0.5 in a studio, where strangers' scores
        also spread more. They show which a gallery is even if it holds a single person.
        """
        studio_like = np.clip(np.median(own_scores) - 0.33, -0.1, 0.15) if len(own_scores) else 0
        return replace(self.prior, spread=self.prior.spread * (1 + float(studio_like) / 2))

    def _remembered(self, key: Hashable, embed: Callable[[Faces], Array], images: Faces) -> Array:
        return self.cache.rows(key, embed, np.asarray(images)) if self.cache else embed(images)

    def _embed(self, images: Faces) -> Array:
        # A gallery file keeps half precision, and a gallery must score alike once it is saved.
        rows, faceness, residual = learned.learned_space().embed(images, self.placement)
        return np.column_stack([rows.astype(np.float16), faceness, residual])


@dataclass(frozen=True, eq=False, kw_only=True)
class OutsideEmbedder(Embedder):
    """A function from outside the package, whose rows are compared by cosine.

    Attributes
    ----------
    method : Method
        The function and its name.
    shape : (int, int)
        The height and width of the faces.
    """

    method: Method
    shape: tuple[int, int]

    def __call__(self, images: Faces) -> Embedded:
        rows = self._remembered(self.method, self._embed_outside, images)
        faceness = self._remembered(("faceness", self.placement), self.faceness, images)
        return Embedded(rows, faceness, np.zeros_like(faceness))

    def likeness(self, a: Array, b: Array) -> Array:
        return a @ b.T

    def paired_likeness(self, a: Array, b: Array) -> Array:
        return np.vecdot(a, b)

    def templates(self, embeddings: Array, owners: Array) -> Array:
        return unit(group_means(embeddings, owners))

    @cached_property
    def prior(self) -> Prior:
        """How the bundled people score with each other. They share a camera, so it is cautious."""
        rows = self(background(self.shape)).rows
        prior = Prior.of(self.likeness(rows, rows)[np.triu_indices(len(rows), 1)])
        return replace(prior, falling_weight=8)

    def prior_given(self, own_scores: Array) -> Prior:
        """Widen the prior if people have several photos, whose mean lies closer to everybody."""
        return replace(self.prior, spread=self.prior.spread * (1.2 if len(own_scores) else 1))

    def _embed_outside(self, images: Faces) -> Array:
        name, faces = self.method.name, np.array(images)  # The function may write to its input.
        assert self.method.embedding
        with _outside_lock:
            result = self.method.embedding(faces)
        try:
            rows = np.asarray(result, np.float32)
        except (TypeError, ValueError):
            rows = np.zeros(0, np.float32)
        if rows.ndim != 2 or len(rows) != len(faces) or not rows.size:
            raise EigendashError(
                f"{name} must return numbers of the shape (n, d), a row for each face. For "
                f"{len(faces):,} faces it returned {getattr(result, 'shape', type(result))}."
            )
        if not np.isfinite(rows).all():
            raise EigendashError(f"{name} returned NaN or infinite values.")
        return unit(rows)


def embedder_at(
    method: Method, placement: Pose, shape: tuple[int, int], cache: EmbeddingCache | None = None
) -> Embedder:
    """Return the embedder for faces of this shape that lie at this placement."""
    if not method.is_available:
        raise EigendashError(
            f"This gallery uses the method {method.name}, which is not part of eigendash. "
            "Nothing that a file names is imported.",
            code="missing_method",
            hint=f"Give it with --method {method.name}, or as method= in Python.",
        )
    if method.is_outside:
        return OutsideEmbedder(placement, cache, method=method, shape=shape)
    return Embedder(placement, cache)
