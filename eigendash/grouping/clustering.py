"""Agglomerative clustering of faces by person, with a threshold that adapts to the photos.

The linkage is average linkage: two groups score the mean of the scores between their faces. No one
threshold suits all photos, since strangers before one camera score as high as one person does on
different days. So each merge has its own. It starts as the calibration of verdicts would set it,
knowing nothing of the other photos. It is lowered if those show that strangers here score low.

SciPy's `linkage` takes neither such thresholds nor constraints, and needs 800 MB for 10,000 faces.
Here only nearest neighbours are tried, so memory grows in step with the faces.
"""

import heapq
import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import Self

import numpy as np

from eigendash.faces.summary import spaced_indices
from eigendash.progress import Progress, silent
from eigendash.recognition.calibration import CALIBRATION, DEFAULT_STRANGERS
from eigendash.recognition.embedding import Embedder
from eigendash.types import Array

# Scores are on the scale of the learned face space.
LEAST = 0.115  # No two groups merge below this.
LIFT = 2.2  # A shared camera lifts the strangers' median, and their highest scores this much more.
HEAVY_TAIL = 1.12  # The rare high scores lie this much further out than a normal curve's.
COHESION_SHARE = 0.45  # Two groups must score this share of the mean score within them.
SINGLE_WEIGHT = 2  # What holds for single faces counts as much as the cohesion of this many.
SURE_SHARE = 0.55  # the share of the calibration's margin that large groups still need
LOWEST_SHARE = 0.68  # The other photos can lower a threshold to this share of the calibration's.
PRIOR_PAIRS = 15  # The calibration counts as much as the scores of this many pairs of strangers.
SHARED_PHOTOS = 0.1  # One person may be seen twice in this share of their photos, as in a mirror.
LIKELY_SHARE = 0.7  # A merge that reaches this share of its threshold is suggested to the user.

NEIGHBOURS = 8  # the groups with which each is tried in one pass
_STRANGERS_SAMPLED, _FACES_SAMPLED = 1000, 50
_SCORES_AT_ONCE = 2_000_000


@dataclass
class _Group:
    """Faces of one person. `cohesion` is the mean score between them."""

    faces: list[int]
    photos: set[int]
    mean: Array
    cohesion: float = 0

    def absorb(self, other: "_Group", score: float) -> None:
        m, n = len(self.faces), len(other.faces)
        total = self.cohesion * m * (m - 1) + other.cohesion * n * (n - 1) + 2 * score * m * n
        self.cohesion = total / ((m + n) * (m + n - 1))
        self.mean = (m * self.mean + n * other.mean) / (m + n)
        self.faces += other.faces
        self.photos |= other.photos

    def is_seen_with(self, other: "_Group") -> bool:
        fewer = min(len(self.photos), len(other.photos))
        return len(self.photos & other.photos) > SHARED_PHOTOS * fewer


@dataclass(frozen=True)
class _Thresholds:
    """The scores that merges need among some number of `groups`.

    The scores between those groups suggest what two `single` faces need, and the `least` that any
    two groups need. `trust` rises from 0 to 1 with the number of those scores.
    """

    embedder: Embedder
    groups: int = 1
    single: float = 0
    least: float = 0
    trust: float = 0

    @classmethod
    def among(cls, groups: Sequence[_Group], embeddings: Array, embedder: Embedder) -> Self:
        """Take the scores between faces of different groups for those of strangers."""
        # Large groups are sampled the most, since stray faces often belong to one of them.
        faces = np.array([(face, i) for i, group in enumerate(groups) for face in group.faces])
        sample, owners = faces[spaced_indices(len(faces), _STRANGERS_SAMPLED)].T
        scores = embedder.common_likeness(embeddings[sample], embeddings[sample])
        # Quantiles ignore how high the few true pairs among them are.
        median, upper = np.quantile(scores[owners[:, None] < owners], [0.5, 0.9]).tolist()
        deviate, pairs = NormalDist().inv_cdf, math.comb(len(groups), 2)
        reach = HEAVY_TAIL * deviate(DEFAULT_STRANGERS / len(groups)) / deviate(0.1)
        single, least = median + reach * (upper - median), LEAST + LIFT * max(median, 0)
        return cls(embedder, len(groups), single, least, pairs / (pairs + PRIOR_PAIRS))

    def for_merging(self, a: _Group, b: _Group) -> float:
        links = len(a.faces) + len(b.faces) - 2
        cohesion = (len(a.faces) - 1) * a.cohesion + (len(b.faces) - 1) * b.cohesion

        conditions = self.embedder.conditions(a.mean, b.mean)
        # Average linkage does not stretch a mean as a template does, so size counts for little.
        allowance = CALIBRATION.allowance(conditions, cohesion / max(links, 1), min(1 + links, 3))
        noise = math.sqrt((1 / len(a.faces) + 1 / len(b.faces)) / 2)  # It is 1 for single faces.
        margin = CALIBRATION.threshold(0, DEFAULT_STRANGERS, self.groups)
        calibrated = float(allowance + margin * (SURE_SHARE + (1 - SURE_SHARE) * noise))

        seen = (SINGLE_WEIGHT * self.single + COHESION_SHARE * cohesion) / (SINGLE_WEIGHT + links)
        lowest = max(seen, self.least, LOWEST_SHARE * calibrated)
        return calibrated - self.trust * max(calibrated - lowest, 0)


def cluster_faces(
    embeddings: Array, embedder: Embedder, photos: Array, progress: Progress = silent
) -> list[list[int]]:
    """Sort faces by person.

    Parameters
    ----------
    embeddings : array of shape (n, d)
        A row for each face.
    embedder : Embedder
        What made them.
    photos : array of int, shape (n,)
        The photo of each face. Two faces of one photo never share a group.
    progress : callable
        Called with a task's name, the steps done and the steps in all.

    Returns
    -------
    list of list of int
        The positions of each person's faces, largest group first. Groups of one are included.
    """
    groups = [_Group([i], {photo}, embeddings[i]) for i, photo in enumerate(photos.tolist())]
    # The first pass is cautious. It leaves fewer true pairs among those taken for strangers.
    groups = _merge_neighbours(groups, _Thresholds(embedder, len(groups)), progress)
    before = np.inf
    while 1 < len(groups) < before:
        before, thresholds = len(groups), _Thresholds.among(groups, embeddings, embedder)
        groups = _merge_neighbours(groups, thresholds, progress)

    people = []
    for group in groups:
        ranked = most_typical_first(embeddings, embedder, group.faces)
        best_in_photo = {photos[face]: face for face in reversed(ranked)}
        kept = set(best_in_photo.values())
        people += [sorted(kept), *([face] for face in ranked if face not in kept)]
    return sorted(people, key=lambda faces: (-len(faces), faces[0]))


def most_typical_first(embeddings: Array, embedder: Embedder, faces: Sequence[int]) -> list[int]:
    """Return a group's faces in falling order of their score with the group's mean."""
    rows = embeddings[list(faces)]
    scores = embedder.common_likeness(rows.mean(axis=0, keepdims=True), rows)[0]
    return [faces[i] for i in np.argsort(-scores, kind="stable")]


def likely_people(
    embeddings: Array,
    embedder: Embedder,
    groups: Sequence[Sequence[int]],
    people: Sequence[Sequence[int]],
) -> list[list[int]]:
    """Return, for each group, the positions of the `people` it nearly merges with, best first."""
    if not (groups and people):
        return [[] for _ in groups]

    def summary(faces: Sequence[int]) -> _Group:
        rows = embeddings[[faces[i] for i in spaced_indices(len(faces), _FACES_SAMPLED)]]
        scores = embedder.common_likeness(rows, rows)[np.triu_indices(len(rows), 1)]
        return _Group(list(faces), set(), rows.mean(axis=0), scores.sum() / max(len(scores), 1))

    asked, known = list(map(summary, groups)), list(map(summary, people))
    threshold = _Thresholds(embedder).for_merging
    return [
        [
            i
            for i in np.argsort(-row)[:NEIGHBOURS].tolist()
            if row[i] >= LIKELY_SHARE * threshold(group, known[i])
        ]
        for group, row in zip(
            asked, embedder.common_likeness(_means(asked), _means(known)), strict=True
        )
    ]


def split_in_two(embeddings: Array, faces: Sequence[int]) -> list[int]:
    """Return the smaller part of a group that is cut across its first principal component."""
    from scipy.sparse.linalg import svds

    centred = embeddings[list(faces)].astype(float)
    centred -= centred.mean(axis=0)
    if not centred.any():
        return [faces[-1]]
    side = svds(centred, k=1, rng=0)[0][:, 0] > 0
    return np.compress(side if 2 * side.sum() <= len(side) else ~side, faces).tolist()


def _merge_neighbours(
    groups: list[_Group], thresholds: _Thresholds, progress: Progress
) -> list[_Group]:
    """Merge neighbouring groups that pass their threshold, the highest score first."""
    from scipy.cluster.hierarchy import DisjointSet

    embedder = thresholds.embedder
    queue = _neighbours(_means(groups), embedder, progress)
    heapq.heapify(queue)
    merged = DisjointSet(range(len(groups)))
    while queue:
        negated, i, j = heapq.heappop(queue)
        if merged.connected(i, j):
            continue
        a, b = groups[merged[i]], groups[merged[j]]
        score = _score(a, b, embedder)
        if score < thresholds.for_merging(a, b) or a.is_seen_with(b):
            continue
        if score < -negated - 1e-5:  # One of them has grown since, so another pair may be better.
            heapq.heappush(queue, (-score, i, j))
            continue
        merged.merge(i, j)
        root = groups[merged[i]]
        root.absorb(b if root is a else a, score)
    return [group for i, group in enumerate(groups) if merged[i] == i]


def _neighbours(
    means: Array, embedder: Embedder, progress: Progress
) -> list[tuple[float, int, int]]:
    """Return each row's best pairs that could merge, as the negated score and two positions."""
    pairs: dict[tuple[int, int], float] = {}
    step, kept = 1 + _SCORES_AT_ONCE // len(means), min(NEIGHBOURS + 1, len(means))
    for start in range(0, len(means), step):
        block = embedder.common_likeness(means[start : start + step], means)
        nearest = np.argpartition(block, -kept)[:, -kept:]
        for i, (scores, others) in enumerate(zip(block, nearest.tolist(), strict=True), start):
            for j in others:
                if j != i and scores[j] >= LEAST:
                    pairs[min(i, j), max(i, j)] = float(scores[j])
        progress("Grouping faces", start + len(block), len(means))
    return [(-score, i, j) for (i, j), score in pairs.items()]


def _means(groups: Sequence[_Group]) -> Array:
    return np.stack([group.mean for group in groups])


def _score(a: _Group, b: _Group, embedder: Embedder) -> float:
    return float(embedder.common_likeness(a.mean[None], b.mean[None])[0, 0])
