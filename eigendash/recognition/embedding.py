"""Fixed embeddings, which need no gallery: the learned face space, or a function from outside."""

import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np

from eigendash.detection.framing import Framer
from eigendash.detection.pose import Pose
from eigendash.errors import EigendashError
from eigendash.faces.summary import are_blank, spaced_indices
from eigendash.progress import Progress, silent
from eigendash.recognition.calibration import CALIBRATION
from eigendash.recognition.embedding_cache import EmbeddingCache, Results
from eigendash.recognition.features import unit
from eigendash.recognition.learned import space as learned
from eigendash.recognition.learned.space import Embedded
from eigendash.recognition.methods import Method
from eigendash.recognition.projection import STEP
from eigendash.recognition.scale import CosineScale
from eigendash.subspace.discriminant import group_means
from eigendash.types import Array, Faces

LEAST_FACENESS = -2.5  # the log-odds of showing a face below which a picture is no face
ASSUMED_CONDITIONS = 0.5  # With this, two single photos must score above the bundled look-alikes.
TASK = "Describing the faces"

_outside_lock = threading.Lock()  # A function from outside need not be safe on two threads.


@dataclass(frozen=True, eq=False)
class Embedder:
    """The learned face space, for faces that lie at one `placement` in their frame."""

    placement: Pose

    @staticmethod
    def of(method: Method, framer: Framer, placement: Pose | None = None) -> "Embedder":
        """Return the method's own embedding if it has one, and otherwise the learned face space.

        The faces are framed by `framer`, and by default lie at its placement.
        """
        if not method.is_available:
            raise EigendashError(
                f"This gallery uses the method {method.name}, which is not part of eigendash. "
                "Nothing that a file names is imported.",
                code="missing_method",
                hint=f"Give it with --method {method.name}, or as method= in Python.",
            )
        placement = placement or framer.placement
        if method.is_outside:
            return OutsideEmbedder(placement, method, framer.shape)
        return Embedder(placement)

    def __call__(
        self, images: Faces, cache: EmbeddingCache | None = None, progress: Progress = silent
    ) -> Embedded:
        """Embed one or more faces, or those of them that the cache has not seen."""
        return Embedded(*_results(self._embed, images, cache, self.placement, progress))

    def remember(self, images: Faces, embedded: Embedded, cache: EmbeddingCache) -> None:
        """Put the embeddings that a gallery file holds into an empty cache."""
        cache.results(self.placement, lambda _: embedded, images)

    def faceness(self, images: Faces) -> Array:
        """Return the log-odds that each picture shows a face, without embedding it."""
        return learned.learned_space().faceness(images, self.placement)

    def likeness(self, a: Array, b: Array) -> Array:
        """Return the score of each row of `a` with each row of `b`, as `(len(a), len(b))`."""
        return learned.likeness(a, b)

    def paired_likeness(self, a: Array, b: Array) -> Array:
        """Return the score of each row of `a` with the same row of `b`."""
        return learned.paired_likeness(a, b)

    def conditions(self, a: Array, b: Array) -> Array:
        """Return how alike the pose, light and camera are, for rows that broadcast together."""
        return learned.conditions(a, b)

    def templates(self, embeddings: Array, owners: Array) -> Array:
        """Return one row for each person, which stands for all their photos."""
        return learned.templates(embeddings, owners)

    def template_lift(self, embeddings: Array, owners: Array) -> Array:
        """Return how much each template lifts strangers' scores above what is calibrated."""
        return np.zeros(owners.max() + 1, np.float32)

    def to_learned_scale(self, scores: Array) -> Array:
        """Return scores on the scale of the learned face space, for which thresholds are set."""
        return scores

    def from_learned_scale(self, scores: Array) -> Array:
        """Undo `to_learned_scale`."""
        return scores

    def common_likeness(self, a: Array, b: Array) -> Array:
        """Return `likeness` on the scale of the learned face space."""
        return self.to_learned_scale(self.likeness(a, b))

    def pair_threshold(self, conditions: Array, strangers: float) -> Array:
        """Return the score that two single photos need, if nothing else is known of them."""
        allowance = CALIBRATION.allowance(conditions)
        return self.from_learned_scale(CALIBRATION.threshold(allowance, strangers))

    def _embed(self, images: Faces) -> Results:
        # A gallery file keeps half precision, and a gallery must score alike once it is saved.
        rows, faceness, residual = learned.learned_space().embed(images, self.placement)
        return rows.astype(np.float16).astype(np.float32), faceness, residual


@dataclass(frozen=True, eq=False)
class OutsideEmbedder(Embedder):
    """The function of a `method` from outside, for faces of one `shape`. Rows score by cosine."""

    method: Method
    shape: tuple[int, int]

    def __call__(
        self, images: Faces, cache: EmbeddingCache | None = None, progress: Progress = silent
    ) -> Embedded:
        method, judged = self.method, ("faceness", self.placement)
        [rows] = _results(lambda x: (_embed_outside(method, x),), images, cache, method, progress)
        [faceness] = _results(lambda x: (self.faceness(x),), images, cache, judged, silent)
        return Embedded(rows, faceness, np.zeros_like(faceness))

    def remember(self, images: Faces, embedded: Embedded, cache: EmbeddingCache) -> None:
        cache.results(self.method, lambda _: (embedded.rows,), images)
        cache.results(("faceness", self.placement), lambda _: (embedded.faceness,), images)

    def likeness(self, a: Array, b: Array) -> Array:
        return a @ b.T

    def paired_likeness(self, a: Array, b: Array) -> Array:
        return np.vecdot(a, b)

    def conditions(self, a: Array, b: Array) -> Array:
        """Such a function tells nothing of the conditions, so some likeness is assumed."""
        return np.full(np.broadcast_shapes(a.shape, b.shape)[:-1], ASSUMED_CONDITIONS)

    def templates(self, embeddings: Array, owners: Array) -> Array:
        return unit(group_means(embeddings, owners))

    def template_lift(self, embeddings: Array, owners: Array) -> Array:
        """The scale is for single photos, and a mean at unit length is closer to everybody."""
        stretch = 1 / (np.linalg.norm(group_means(embeddings, owners), axis=1) + 1e-9)
        return (stretch - 1) * self.from_learned_scale(np.zeros(1))

    def to_learned_scale(self, scores: Array) -> Array:
        return _scale_of(self.method, self.shape).to_learned(scores)

    def from_learned_scale(self, scores: Array) -> Array:
        return _scale_of(self.method, self.shape).from_learned(scores)


def holds_faces(framer: Framer, classes: int, placement: Pose | None = None) -> bool:
    """Return whether a framer's set, of so many classes, is of faces and not of digits or the like.

    Those come cropped and have several classes, so one doubtful photo cannot pass for them. And
    three quarters of them are more likely no face than a face.
    """
    if framer.kept is None or classes < 2:
        return True
    sample = framer.kept[spaced_indices(len(framer.kept), 15)]
    faceness = Embedder(placement or framer.placement).faceness(sample)
    return bool(np.quantile(faceness, 0.75) >= 0)


def are_faces(images: Faces, faceness: Array) -> Array:
    """Return which of some pictures show a face, given their log-odds of doing so."""
    return (faceness >= LEAST_FACENESS) & ~are_blank(images)


def _embed_outside(method: Method, images: Faces) -> Array:
    name, faces = method.name, np.array(images)  # The function may write to its input.
    assert method.embedding
    with _outside_lock:
        result = method.embedding(faces)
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


@lru_cache(4)
def _scale_of(method: Method, shape: tuple[int, int]) -> CosineScale:
    return CosineScale.of(partial(_embed_outside, method), shape)


def _results(
    embed: Callable[[Faces], Results],
    images: Faces,
    cache: EmbeddingCache | None,
    key: Hashable,
    progress: Progress,
) -> Results:
    """Return `embed(images)`, computed a step at a time for the faces that the cache lacks."""

    def in_steps(faces: Faces) -> Results:
        results: Results = ()
        for first in range(0, max(len(faces), 1), STEP):
            progress(TASK, first, len(faces))
            step = embed(faces[first : first + STEP])
            # They are filled in place, since joining the steps would take twice the memory.
            results = results or tuple(np.empty((len(faces), *a.shape[1:]), a.dtype) for a in step)
            for whole, part in zip(results, step, strict=True):
                whole[first : first + STEP] = part
        progress(TASK, len(faces), len(faces))
        return results

    return cache.results(key, in_steps, images) if cache else in_steps(images)
