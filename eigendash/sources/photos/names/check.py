"""The check of names against the faces. It never changes a name: it can only raise a question.

Two namings disagree about some pairs of photos, which one joins and the other parts. The faces
side with the first if most such pairs look like one person, and with the second if most do not.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from eigendash.faces.faceset import FaceSet
from eigendash.sources.photos.names.readings import Naming
from eigendash.types import Array

_GROUPS, _EACH = 12, 4  # Of each naming, so many people are sampled, with so many faces each.
# Shares of the way from a typical stranger's score to that of a face's best match, on the median.
_STRANGERS, _ONE_PERSON = 0.25, 0.4


class Pairs(NamedTuple):
    """The likeness of some faces, of shape (n, n) and NaN for no face, with its thresholds."""

    scores: Array
    same: float  # above this, `compare` says "the same person"
    likely: float  # above this, it says "probably the same person"
    sure: float  # as rare as `same`, for a stranger's best match among all these faces
    stranger: float  # what strangers may score if their photos share a camera, a pose or the light


Comparer = Callable[[FaceSet, Sequence[int]], Pairs]  # compares a set's faces at some positions


class Evidence:
    """Judges some namings by a sample of the faces, which `compare` scores by their positions.

    In each naming, the photos that gave no face come after the `faces` that did.
    """

    def __init__(
        self, namings: Sequence[Naming], faces: int, compare: Callable[[Sequence[int]], Pairs]
    ) -> None:
        self._faces = faces
        order = np.random.default_rng(0).permutation(faces)
        sampled = [_some_groups(naming.groups[order]) for naming in namings]
        self._sample = np.unique(order[np.concatenate([np.arange(min(faces, _GROUPS)), *sampled])])
        self._pairs = compare(self._sample.tolist())
        self._judged = ~np.isnan(self._pairs.scores) & ~np.eye(len(self._sample), dtype=bool)
        self._scores = np.where(self._judged, self._pairs.scores, -np.inf)
        self._best = float(np.median(self._scores.max(axis=1)))  # a face's typical best match

    def mixes(self, naming: Naming, other: Naming) -> bool:
        """Return whether most names hold several people, whom the other naming tells apart."""
        score, strangers = self._weigh(naming, other)
        pairs = self._pairs
        if np.isnan(strangers):
            # One name holds all, so the calibration must say what strangers would score. A few
            # photos of one person often score no more, so they get the benefit of the doubt.
            level = pairs.stranger * (1 - 2 / len(self._sample))
            return score < level + _STRANGERS * (self._best - pairs.stranger)
        # If nobody is seen twice, the best matches are strangers, and the threshold stands in.
        # Bursts of near-identical shots lift the best matches, so the threshold bounds them too.
        reach = max(self._best - strangers, pairs.same - pairs.stranger)
        return score - strangers < min(_STRANGERS * reach, pairs.likely - pairs.stranger)

    def splits(self, naming: Naming, other: Naming) -> bool:
        """Return whether most people have several names, which the other naming joins."""
        score, strangers = self._weigh(other, naming)
        level = self._pairs.stranger if np.isnan(strangers) else strangers
        least = self._pairs.likely - self._pairs.stranger
        return score - level > max(_ONE_PERSON * (self._best - level), least)

    def strays(self, naming: Naming) -> float:
        """Return the share of the faces whose best match is a sure one, under another name."""
        scores = self._scores
        elsewhere = ~self._joined(naming)[range(len(scores)), scores.argmax(axis=1)]
        return float((elsewhere & (scores.max(axis=1) > self._pairs.sure)).mean())

    def fit(self, naming: Naming) -> float:
        """Return the correlation, over pairs, between sharing a name and the faces' likeness."""
        joined = self._joined(naming)[self._judged]
        if joined.all() or not joined.any():
            return 0
        return float(np.corrcoef(joined, self._scores[self._judged])[0, 1])

    def _weigh(self, joining: Naming, parting: Naming) -> tuple[float, float]:
        """Return the median score of the pairs that only one naming joins, and of strangers.

        Both are NaN unless at least half of the faces are in such a pair.
        """
        first, second = joining.groups[: self._faces], parting.groups[: self._faces]
        both = np.unique(first * self._faces + second, return_inverse=True)[1]
        apart = self._judged & ~self._joined(parting)
        disputed, strangers = apart & self._joined(joining), apart & ~self._joined(joining)
        if not disputed.any() or (np.bincount(first)[first] > np.bincount(both)[both]).mean() < 0.5:
            return np.nan, np.nan
        level = np.median(self._scores[strangers]) if strangers.any() else np.nan
        return float(np.median(self._scores[disputed])), float(level)

    def _joined(self, naming: Naming) -> Array:
        own = naming.groups[self._sample]
        return own[:, None] == own


def _some_groups(groups: Array) -> Array:
    """Return the positions of the first few faces of the first few groups that have several."""
    shared = groups[np.bincount(groups)[groups] > 1]
    chosen = list(dict.fromkeys(shared.tolist()))[:_GROUPS]
    each = max(_EACH, _GROUPS * _EACH // max(len(chosen), 1))
    return np.array([i for g in chosen for i in np.flatnonzero(groups == g)[:each]], int)
