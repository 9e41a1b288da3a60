"""Confidence intervals for trials that are clustered by person."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from eigendash.types import Array, read_only

TAIL = 0.025  # The probability on each side of a 95 % interval.
PRIOR_WEIGHT = 0.5  # The weight of an unseen worst-case person, as in Jeffreys' prior.


@dataclass(frozen=True)
class Estimate:
    """A share, or a difference of shares, with its 95 % confidence interval.

    Attributes
    ----------
    value : float
        What was measured.
    low, high : float
        The ends of the interval.
    """

    value: float
    low: float
    high: float

    def __float__(self) -> float:
        return self.value

    def __str__(self) -> str:
        return f"{100 * self.value:.1f} % ({100 * self.low:.1f} to {100 * self.high:.1f})"

    @property
    def excludes_zero(self) -> bool:
        """Whether a difference is beyond chance."""
        return self.low > 0 or self.high < 0

    def record(self, name: str) -> dict[str, object]:
        """Return the value under `name`, and the interval, for JSON."""
        return {name: self.value, "interval": [self.low, self.high]}

    def in_points(self) -> str:
        """Return a difference as text, in percentage points."""
        return f"{100 * self.value:+.1f} ({100 * self.low:+.1f} to {100 * self.high:+.1f})"


@dataclass(frozen=True, eq=False)
class ClusteredSample:
    """The dependence between trials.

    Repeated splits probe the same photos again, and one person's photos succeed or fail together.
    Only people are independent, so they are the units of every interval.

    Attributes
    ----------
    people : ndarray of shape (trials, 2)
        The numbers of each trial's two people, which are equal where it has only one.
    strata : ndarray of shape (trials,)
        Each trial's class. Classes count equally towards a share, whatever their sizes.
    distinct : int
        How many different photos or pairs were tried.
    """

    people: Array
    strata: Array
    distinct: int

    @classmethod
    def of(cls, photos: Array, labels: Array, classes: Array | None = None) -> Self:
        """Describe trials by their photos or pairs of photos, which are positions in `labels`."""
        pairs = np.column_stack([photos, photos]) if photos.ndim == 1 else np.sort(photos, axis=1)
        people = _numbered(_numbered(labels)[pairs])
        strata = np.zeros(len(pairs), int) if classes is None else _numbered(classes)
        return cls(read_only(people), read_only(strata), len(np.unique(pairs, axis=0)))

    @property
    def weights(self) -> Array:
        """The weight of each trial in a share. The weights add up to 1."""
        sizes = np.bincount(self.strata)
        return 1 / (len(sizes) * sizes[self.strata])

    def share(self, hits: Array) -> Estimate:
        """Estimate the share of trials that succeed.

        The interval is never narrower than Clopper and Pearson's for the distinct trials.
        """
        share = float(self._class_means(hits).mean())
        trials = self.distinct / len(hits) / np.square(self.weights).sum()
        low = min(self._lower_bound(hits), _beta_quantile(trials * share, trials * (1 - share) + 1))
        fewest_misses = min(
            self._lower_bound(~hits), _beta_quantile(trials * (1 - share), trials * share + 1)
        )
        return Estimate(share, low, 1 - fewest_misses)

    def difference(self, hits: Array, other_hits: Array) -> Estimate:
        """Estimate the gain of one method over another, paired trial by trial."""
        gains = hits.astype(float) - other_hits
        low, high = (2 * self._lower_bound((1 + sign * gains) / 2) - 1 for sign in (1, -1))
        return Estimate(float(self._class_means(gains).mean()), low, -high)

    def _lower_bound(self, values: Array) -> float:
        """Return the lower confidence bound for the mean of values that lie between 0 and 1.

        This is the Bayesian bootstrap over people, approximated by the beta distribution with its
        mean and variance. A small sample often holds nobody who is hard to recognise, and then its
        variance is too low. So the prior adds half a person who scores 0.
        """
        means, weights = self._class_means(values), self.weights
        seen, parts = means.mean(), self._by_person(weights)
        people = parts.sum() / np.square(parts).sum()  # Kish's effective number
        spread = people * np.square(self._by_person(weights * (values - means[self.strata]))).sum()
        total = people + PRIOR_WEIGHT
        mean = people * seen / total
        squares = people * (spread + (seen - mean) ** 2) + PRIOR_WEIGHT * mean**2
        if not squares:
            return 0.0
        size = mean * (1 - mean) * total * (total + 1) / squares - 1
        return _beta_quantile(size * mean, size * (1 - mean))

    def _class_means(self, values: Array) -> Array:
        return np.bincount(self.strata, values) / np.bincount(self.strata)

    def _by_person(self, values: Array) -> Array:
        """Add up each person's trials. A pair of two people counts towards both."""
        first, second = self.people.T
        return np.bincount(self.people.T.ravel(), np.append(values, values * (first != second)))


def _numbered(values: Array) -> Array:
    return np.unique(values, return_inverse=True)[1].reshape(values.shape)


def _beta_quantile(successes: float, failures: float) -> float:
    from scipy.special import betaincinv

    return float(betaincinv(successes, failures, TAIL)) if successes > 0 else 0.0
