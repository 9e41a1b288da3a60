"""The faces as evidence between two ways of grouping the photos.

Two groupings disagree about some pairs of photos. The better one joins pairs that look alike,
and the other joins pairs that do not. Only a few such pairs are ever compared.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from eigendash.faces.faceset import FaceSet
from eigendash.types import Array

Compare = Callable[[Sequence[int]], Array]  # the likeness of the faces at some positions, (n, n)
Comparer = Callable[[FaceSet], Compare]

_PAIRS = 16  # disputed pairs that are compared, where there are this many
_NEGLIGIBLE = 0.1  # a side with under this share of the other side's pairs is ignored

# Scores in the learned face space. Strangers average 0 in everyday photos and 0.05 in one studio,
# and photos of one person 0.2 and 0.5. So a set's own pairs give both levels where they can.
_HIGHEST_STRANGERS = 0.065
_LEAST_GAP = 0.2  # by which photos of one person exceed strangers
_BEST_PAIRS = 0.7  # this quantile of the joined pairs is one person, even if groups are mixed
_BOUNDARY = 0.3  # of the way from strangers to one person
_HIGHEST_BOUNDARY = 0.22  # strangers seldom score more
_PEOPLE_NOISE, _PAIR_NOISE = 0.02, 0.04  # how much a score varies with the people, and the photos


class Resemblance(NamedTuple):
    """The mean score between groups and within them, and the faces and groups that were sampled.

    `within` is None if no group has two faces.
    """

    between: float
    within: float | None
    faces: int
    groups: int


class Evidence:
    """Compares groupings of a set's faces by a sample of them, which grows as it is needed.

    Parameters
    ----------
    compare : callable
        Returns the likeness of the faces at some positions with each other.
    count : int
        The number of faces.
    """

    def __init__(self, compare: Compare, count: int) -> None:
        self._compare, self._count = compare, count
        self._random = np.random.default_rng(0)
        self._sample: list[int] = []

    def support(self, first: Array, second: Array) -> float:
        """Measure how strongly the faces favour one grouping over another.

        Parameters
        ----------
        first, second : ndarray of int, shape (photos,)
            For each photo, the position of the first in its group. Photos that gave no face
            come last.

        Returns
        -------
        float
            Above 1 if `first` is clearly better, and between 0 and 1 if it is probably better.
        """
        first, second = first[: self._count], second[: self._count]
        both = np.unique(first * len(first) + second, return_inverse=True)[1]
        # For each face, the number of others that only this grouping joins it with.
        partners = [np.bincount(own)[own] - np.bincount(both)[both] for own in (first, second)]
        most = max(count.sum() for count in partners)
        if not most:
            return 0
        first_joins, second_joins = (count.sum() > _NEGLIGIBLE * most for count in partners)
        if first_joins:
            self._extend_sample(first, second, partners[0])
        if second_joins:
            self._extend_sample(second, first, partners[1])

        scores = self._compare(self._sample)
        in_first, in_second = self._joined(first), self._joined(second)
        boundary = _boundary(scores, in_first, in_second)
        people = both[self._sample]
        strengths = []
        if first_joins:
            strengths.append(_excess(scores, in_first & ~in_second, people, boundary))
        if second_joins:
            strengths.append(-_excess(scores, in_second & ~in_first, people, boundary))
        return min(strengths)

    def resemblance(self, groups: Array) -> Resemblance | None:
        """Measure how alike the faces of different groups are, and those of one group.

        Parameters
        ----------
        groups : ndarray of int, shape (photos,)
            As for `support`.

        Returns
        -------
        Resemblance or None
            None unless at least two groups have a face.
        """
        groups = groups[: self._count]
        sizes = np.bincount(groups)[groups]
        if (sizes == len(groups)).all():
            return None
        self._extend_sample(groups, np.arange(len(groups)), sizes - 1)
        self._extend_sample(np.zeros_like(groups), groups, len(groups) - sizes)
        scores, own = self._compare(self._sample), groups[self._sample]
        within = scores[self._joined(groups)]
        return Resemblance(
            float(scores[own[:, None] != own].mean()),
            float(within.mean()) if len(within) else None,
            len(own),
            len(np.unique(own)),
        )

    def _extend_sample(self, joined: Array, parted: Array, partners: Array) -> None:
        """Sample enough pairs that are in one group of `joined` but not of `parted`."""
        if _independent(self._joined(joined) & ~self._joined(parted)) >= _PAIRS:
            return
        chosen = self._random.permutation(np.flatnonzero(partners))
        if len(chosen) > 2 * _PAIRS:
            chosen = chosen[: 2 * _PAIRS]
            for k, i in enumerate(chosen[:_PAIRS]):
                others = np.flatnonzero((joined == joined[i]) & (parted != parted[i]))
                chosen[_PAIRS + k] = self._random.choice(others)
        self._sample = sorted({*self._sample, *chosen.tolist()})

    def _joined(self, groups: Array) -> Array:
        """Return a mask of the pairs of sampled faces that are in one group."""
        own = groups[self._sample]
        return (own[:, None] == own) & ~np.eye(len(own), dtype=bool)


def _boundary(scores: Array, in_first: Array, in_second: Array) -> float:
    """Return the score that separates photos of one person from photos of two."""
    apart = np.triu(~in_first & ~in_second, 1)
    least_alike = apart if apart.any() else in_first | in_second
    strangers = min(np.median(scores[least_alike]), _HIGHEST_STRANGERS)
    kinds = (in_first & in_second, in_first & ~in_second, in_second & ~in_first)
    one_person = max(np.quantile(scores[pairs], _BEST_PAIRS) for pairs in kinds if pairs.any())
    gap = max(one_person - strangers, _LEAST_GAP)
    return float(min(strangers + _BOUNDARY * gap, _HIGHEST_BOUNDARY))


def _excess(scores: Array, pairs: Array, people: Array, boundary: float) -> float:
    """Return how far some pairs' median lies above the boundary, in units of its uncertainty."""
    # Two people who look alike do so in all their photos, so more photos of them do not help.
    pairs_of_people = len(np.unique(people[pairs.any(axis=1)])) / 2
    uncertainty = _PEOPLE_NOISE / pairs_of_people**0.5 + _PAIR_NOISE / _independent(pairs) ** 0.5
    # The mean would be lifted by the few pairs in a mixed album that do show one person.
    return float((np.median(scores[pairs]) - boundary) / uncertainty)


def _independent(pairs: Array) -> float:
    """Count independent pairs. Pairs that share a face are not, so each face counts as half."""
    return int(np.count_nonzero(pairs.any(axis=1))) / 2
