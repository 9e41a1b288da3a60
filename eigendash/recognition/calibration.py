"""Calibration: how high a stranger may score, and so how high a score must be to earn a name.

Strangers score about 0 in the learned face space, unless their photos share something: a camera, a
pose, a family's features. A threshold is an allowance for what is shared, plus a margin for chance.
The constants are the same for every gallery, and `benchmarks/calibration.py` checks them.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from eigendash.types import Array

DEFAULT_STRANGERS = 0.01  # the share of strangers who may be given a name
LIKELY_STRANGERS = 0.05  # the same for a near miss, which under 1 in 10 of any group then reach
TENFOLD = 0.05  # A threshold that is this much higher lets a tenth as many strangers pass.
# A stranger has a try at each person, but more people also make better witnesses, who raise the
# allowance. So only this many people count as one more try.
PEOPLE_PER_TRY = 40
ASSUMED_PAIRS = 0.5  # The assumed likeness counts as much as this many pairs of a person's photos.


@dataclass(frozen=True)
class Calibration:
    """The constants of the rule, on the scale of the learned face space.

    Attributes
    ----------
    margin : float
        The threshold for photos that share nothing, at the default share of strangers.
    conditions : float
        Photos with just the same conditions lend a stranger this share of the person's own score.
    single : float
        The likeness that is assumed between a person's photos, until they have several.
    witness : float
        The share of a witness's likeness that is allowed for.
    most : float
        The value that the allowance approaches, since no two people share everything.
    """

    margin: float = 0.138
    conditions: float = 0.59
    single: float = 0.58
    witness: float = 0.52
    most: float = 0.52

    def own_score(self, likeness: ArrayLike, photos: ArrayLike) -> Array:
        """Return what a new photo of a person should score against the mean of their `photos`.

        `likeness` is the mean score between two of those. Of a single photo, it is not used.
        """
        count = np.asarray(photos)
        pairs = count * (count - 1) / 2
        known = pairs * np.nan_to_num(likeness) + ASSUMED_PAIRS * self.single
        usual = np.maximum(known / (pairs + ASSUMED_PAIRS), 0)
        # A mean of unlike photos is short, and is stretched to the length of one.
        return usual * np.sqrt(count / (1 + (count - 1) * usual))

    def allowance(
        self,
        conditions: ArrayLike,
        likeness: ArrayLike = 0,
        photos: ArrayLike = 1,
        witness: ArrayLike = 0,
    ) -> Array:
        """Return how much of a score may be due to what the photos share, and not to the person.

        `conditions` is how alike the pose, light and camera of the probe and of the person's
        `photos` are, and `likeness` is the mean score between those. `witness` is how much both the
        probe and the person resemble some other enrolled person.
        """
        lent = self.conditions * np.maximum(conditions, 0) * self.own_score(likeness, photos)
        shared = np.hypot(lent, self.witness * np.maximum(witness, 0))
        return self.most * np.tanh(shared / self.most)

    def threshold(self, allowance: ArrayLike, strangers: float, people: int = 1) -> Array:
        """Return the score that a name needs, if this share of strangers may get one."""
        tries = 1 + (people - 1) / PEOPLE_PER_TRY
        stricter = math.log10(tries * DEFAULT_STRANGERS) - math.log10(strangers)
        return np.asarray(allowance) + self.margin + TENFOLD * stricter


CALIBRATION = Calibration()
