"""How high strangers score, learned by leaving enrolled people out."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from eigendash.faces.summary import evenly
from eigendash.recognition.matcher import Matcher
from eigendash.subspace.pca import FaceSpace
from eigendash.types import Array

FOLDS = 4
STRANGERS_A_FOLD = 200


@dataclass(frozen=True)
class Tail:
    """The highest scores of strangers: a share exp((start - s) / scale) of them pass s.

    So few strangers are at hand that the rare scores must be extrapolated. Real tails fall faster
    than this one, which errs towards naming nobody.
    """

    start: float
    scale: float

    @classmethod
    def of(cls, scores: Array) -> Self:
        """Fitted to the highest of these scores, each between two different people."""
        count = int(np.clip(scores.size // 50, min(30, scores.size // 4 + 1), 400))
        highest = np.partition(scores.ravel(), -count - 1)[-count - 1 :].astype(np.float64)
        scale = max(float((highest[1:] - highest[0]).mean()), 1e-6)
        return cls(float(highest[0]) + scale * math.log(count / scores.size), scale)

    def best_of(self, tries: int) -> "Tail":
        """For the best of so many scores."""
        return Tail(self.start + self.scale * math.log(tries), self.scale)

    def threshold(self, share: float) -> float:
        return self.start - self.scale * math.log(share)

    def translate(self, scores: Array, other: "Tail") -> Array:
        """The scores that are as rare under the other tail as these are under this one."""
        return other.start + (scores - self.start) * (other.scale / self.scale)


def leave_people_out(matcher: Matcher, weights: Array, residuals: Array) -> tuple[Tail, Array]:
    """One person's tail, and the strangers' residuals, from refitting without some of the people.

    `weights` and `residuals` place the matcher's rows in a face space that is wide enough to
    stand in for the faces themselves.
    """
    owners, photos, k = matcher.owners, matcher.photos, matcher.weights.shape[1]
    scores, left_over = [], []
    for fold in range(FOLDS):
        out = owners % FOLDS == fold
        strangers = np.flatnonzero(out[:photos])
        strangers = strangers[evenly(len(strangers), STRANGERS_A_FOLD)]
        # Directions that only the strangers gave must go, so the space shrinks with its faces.
        room = max(int(weights.shape[1] * (1 - out.mean())), 1)
        space = FaceSpace.fit(weights[~out], min(k, room))
        rest = Matcher.learn(
            matcher.method,
            space.project(weights[~out]),
            np.unique(owners[~out], return_inverse=True)[1],
            int((~out[:photos]).sum()),
            space.eigenvalues,
        )
        placed, beyond = space.locate(weights[strangers])
        scores.append(rest.score(placed)[0].ravel())
        left_over.append(np.hypot(beyond, residuals[strangers]))
    return Tail.of(np.concatenate(scores)), np.concatenate(left_over)
