"""The check of names against the faces. It never changes a name: it can only raise a question.

Each pair of some sampled faces speaks for or against sharing a name. A naming's support is the sum
over the pairs that it joins, and the faces contradict a naming if another has clearly more.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from eigendash.faces.faceset import FaceSet
from eigendash.sources.photos.names.paths import Naming
from eigendash.types import Array

_GROUPS, _EACH = 10, 4  # Of each naming, so many people are sampled, with so many faces each.
# Two faces are alike beyond this share of the way from a stranger's score to a best match's.
_ALIKE = 0.3


class Pairs(NamedTuple):
    """The scores between some faces, of shape (n, n), with NaN for a picture that is no face.

    `allowance` is the most of each score that a shared camera, pose or light may explain. The other
    fields are margins above it.
    """

    scores: Array
    allowance: Array
    likely: float  # `compare` says "probably the same person"
    same: float  # it says "the same person"
    sure: float  # as rare as `same`, for a stranger's best match among all these faces


Comparer = Callable[[FaceSet, Sequence[int]], Pairs]  # compares a set's faces at some positions


class Evidence:
    """What a sample of the faces says of a naming, and of the others that it is set against."""

    def __init__(
        self, naming: Naming, others: Sequence[Naming], faces: FaceSet, comparer: Comparer
    ) -> None:
        self._naming, self._count = naming, len(faces)
        order = np.random.default_rng(0).permutation(len(faces))
        sampled = [_some_groups(each.groups[order]) for each in (naming, *others)]
        self._sample = np.unique(np.concatenate([order[:_GROUPS], *(order[i] for i in sampled)]))
        self._pairs = comparer(faces, self._sample.tolist())
        self._judged = ~np.isnan(self._pairs.scores) & ~np.eye(len(self._sample), dtype=bool)
        self._votes = self._pair_votes()

    def support(self, naming: Naming) -> float:
        """Return the sum of the votes of the pairs that share a name. Naming nobody gives 0."""
        return float(np.triu(self._votes * self._joined(naming)).sum())

    def lead(self, other: Naming) -> float:
        """Return how much more support another naming has, if it regroups most of the faces."""
        own, rival = self._naming.groups[: self._count], other.groups[: self._count]
        both = np.unique(own * self._count + rival, return_inverse=True)[1]
        sizes = [np.bincount(groups)[groups] for groups in (own, rival, both)]
        regrouped = np.mean(sizes[0] + sizes[1] > 2 * sizes[2])
        if regrouped < 0.5 or not self._judged.any():
            return -np.inf
        return self.support(other) - self.support(self._naming)

    def strays(self, naming: Naming) -> float:
        """Return the share of the faces whose best match is a sure one, under another name."""
        margins = np.where(self._judged, self._pairs.scores - self._pairs.allowance, -np.inf)
        elsewhere = ~self._joined(naming)[range(len(margins)), margins.argmax(axis=1)]
        return float(np.mean(elsewhere & (margins.max(axis=1) > self._pairs.sure)))

    def _pair_votes(self) -> Array:
        """Return how far each pair is from being alike, as a vote of at most 1."""
        pairs, judged = self._pairs, self._judged
        if not judged.any():
            return np.zeros(judged.shape)
        # The allowance is a bound, and a typical stranger gains about half of it.
        scores = np.where(judged, pairs.scores - pairs.allowance / 2, -np.inf)
        stranger = np.median(pairs.allowance[judged]) / 2
        if (parted := judged & ~self._joined(self._naming)).any():
            stranger = min(stranger, np.median(scores[parted]))
        best = np.median(scores.max(axis=1)[judged.any(axis=1)])
        # The best matches are too low if nobody is seen twice, and too high in bursts of shots.
        alike = stranger + min(_ALIKE * max(best - stranger, pairs.likely), pairs.likely)
        return np.where(judged, np.minimum((scores - alike) / pairs.likely, 1), 0)

    def _joined(self, naming: Naming) -> Array:
        own = naming.groups[self._sample]
        return own[:, None] == own


def _some_groups(groups: Array) -> Array:
    """Return the positions of the first few faces of the first few groups that have several."""
    shared = groups[np.bincount(groups)[groups] > 1]
    chosen = list(dict.fromkeys(shared.tolist()))[:_GROUPS]
    each = max(_EACH, _GROUPS * _EACH // max(len(chosen), 1))
    return np.array([i for g in chosen for i in np.flatnonzero(groups == g)[:each]], int)
