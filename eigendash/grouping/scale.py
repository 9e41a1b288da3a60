"""Putting an outside embedding's scores on the scale for which grouping's thresholds are set."""

import numpy as np

from eigendash.detection.cropped import fit_to
from eigendash.faces.bundled import bundled_faces
from eigendash.grouping.clustering import Likeness
from eigendash.recognition.embedding import Embedder, OutsideEmbedder
from eigendash.types import Array

# The scores that the bundled faces are given: the median of strangers, the median of true pairs,
# and the most for the closest 1 in 1,000 strangers. The first is lower than in the learned face
# space, because a network finds look-alikes among other people that the bundled ones lack.
STRANGERS, TRUE_PAIRS, LOOK_ALIKES = -0.05, 0.54, 0.25
_PHOTOS_EACH = 3  # of the ten that each bundled person has


def common_likeness(embedder: Embedder) -> Likeness:
    """Return an embedder's score on the scale of the learned face space.

    Cosines may lie anywhere: one network gives strangers 0 and another 0.85. The logarithm of the
    cosine distance differs between them mostly by a shift and a factor, which the bundled faces
    reveal.
    """
    if not isinstance(embedder, OutsideEmbedder):
        return embedder.likeness

    def closeness(a: Array, b: Array) -> Array:
        return -np.log(np.maximum(1 - embedder.likeness(a, b), 1e-7))

    known = bundled_faces()
    known = known.take(np.arange(len(known)) % 10 < _PHOTOS_EACH)
    rows = embedder(np.stack([fit_to(face, embedder.shape) for face in known.images])).rows
    pairs = np.triu_indices(len(rows), 1)
    scores, same = closeness(rows, rows)[pairs], np.equal.outer(known.labels, known.labels)[pairs]
    strangers, look_alikes = np.quantile(scores[~same], [0.5, 0.999]).tolist()
    # A weak embedding's true pairs lie among its look-alikes, so those must set its scale.
    unit = max(
        (float(np.median(scores[same])) - strangers) / (TRUE_PAIRS - STRANGERS),
        (look_alikes - strangers) / (LOOK_ALIKES - STRANGERS),
        1e-6,
    )
    return lambda a, b: np.minimum(STRANGERS + (closeness(a, b) - strangers) / unit, 1)
