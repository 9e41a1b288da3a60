"""How high strangers score, learned by leaving enrolled people out."""

from dataclasses import dataclass, replace
from statistics import NormalDist
from typing import Self

import numpy as np

from eigendash.faces.summary import evenly
from eigendash.recognition.matcher import Matcher
from eigendash.subspace.pca import FaceSpace
from eigendash.types import Array

FOLDS = 4
TWINS = 1e-6  # the chance that any two strangers score as high as those taken for one person
STRANGERS_A_FOLD = 200


@dataclass(frozen=True)
class Tail:
    """The highest scores of strangers, as the upper end of a normal distribution.

    So few strangers are at hand that the rare scores must be extrapolated. A stranger gets `tries`
    scores, and the best counts.
    """

    centre: float
    spread: float
    tries: float = 1

    @classmethod
    def of(cls, scores: Array, skip: int = 0) -> Self:
        """Fitted to the highest scores after the first `skip`, each between two people."""
        count = int(np.clip(scores.size // 20, min(30, scores.size // 2 + 1), 1000)) + 3 * skip
        highest = -np.sort(np.partition(-scores.ravel(), count - 1)[:count]).astype(np.float64)
        expected = [_deviations((rank + 0.5) / scores.size) for rank in range(count)]
        spread, centre = np.polyfit(expected[skip:], highest[skip:], 1)
        return cls(float(centre), max(float(spread), 1e-6))

    @classmethod
    def between(cls, scores: Array, first: Array, second: Array) -> Self:
        """As `of`, without pairs of people so alike that they must be one under two names."""
        rough = cls.of(scores, skip=min(scores.size // 50, 400))
        pairs = np.minimum(first, second) * (max(first.max(), second.max()) + 1)
        pairs += np.maximum(first, second)
        twins = pairs[scores > rough.threshold(TWINS / scores.size)]
        others = scores[~np.isin(pairs, twins)]
        return cls.of(others if others.size > 0.9 * scores.size else scores)

    def raised(self, deviations: float) -> Self:
        return replace(self, centre=self.centre + float(deviations) * self.spread)

    def best_of(self, tries: float) -> Self:
        return replace(self, tries=tries)

    def threshold(self, share: float) -> float:
        return self.centre + self.spread * _deviations(share / self.tries)

    def translate(self, scores: Array, other: Self) -> Array:
        """The scores that are about as rare under the other tail as these are under this one."""
        (low, high), (to_low, to_high) = (
            (tail.threshold(0.01), tail.threshold(0.001)) for tail in (self, other)
        )
        return to_low + (scores - low) * ((to_high - to_low) / (high - low))


def _deviations(share: float) -> float:
    """How far above its mean a normal variable lies this rarely."""
    return -NormalDist().inv_cdf(max(share, 1e-300))


def leave_people_out(
    matcher: Matcher, weights: Array, residuals: Array, named: Array
) -> tuple[Tail, Array]:
    """One person's tail, and the strangers' residuals, from refitting without some of the people.

    `weights` and `residuals` place the matcher's rows in a face space that is wide enough to
    stand in for the faces themselves.
    """
    owners, photos, k = matcher.owners, matcher.photos, matcher.weights.shape[1]
    people = np.unique(owners[:photos][named])
    scores, pairs, left_over = [], [], []
    for fold in range(FOLDS):
        out = np.isin(owners, people[fold::FOLDS])
        strangers = np.flatnonzero(out[:photos])
        strangers = strangers[evenly(len(strangers), STRANGERS_A_FOLD)]
        # Directions that only the strangers gave must go, so the space shrinks with its faces.
        room = max(int(weights.shape[1] * (1 - out.mean())), 1)
        space = FaceSpace.fit(weights[~out], min(k, room))
        staying, renumbered = np.unique(owners[~out], return_inverse=True)
        rest = Matcher.learn(
            matcher.method,
            space.project(weights[~out]),
            renumbered,
            int((~out[:photos]).sum()),
            space.eigenvalues,
        )
        placed, beyond = space.locate(weights[strangers])
        left_over.append(np.hypot(beyond, residuals[strangers]))
        sure = np.isin(staying, people)
        scores.append(rest.score(placed, left_over[-1])[0][:, sure].ravel())
        pairs.append(np.reshape(np.meshgrid(staying[sure], owners[strangers]), (2, -1)))
    # Few people tell the tail badly, and too low a threshold costs more than too high a one.
    tail = Tail.between(np.concatenate(scores), *np.hstack(pairs))
    return tail.raised(2 / np.sqrt(len(people))), np.concatenate(left_over)
