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


@dataclass(frozen=True)
class Calibration:
    """The constants of the rule, on the scale of the learned face space.

    Attributes
    ----------
    margin : float
        The threshold for photos that share nothing, at the default share of strangers.
    conditions, own : float
        Shared conditions lend a stranger `conditions + own × h` for each unit of their likeness,
        where h is the person's own likeness.
    single : float
        The own likeness that is assumed for a person with one photo.
    witness : float
        The share of a witness's likeness that is allowed for.
    most : float
        The value that the allowance approaches, since no two people share everything.
    """

    margin: float = 0.133
    conditions: float = 0.093
    own: float = 0.6
    single: float = 0.42
    witness: float = 0.55
    most: float = 0.51

    def allowance(self, conditions: ArrayLike, own: ArrayLike, witness: ArrayLike) -> Array:
        """Return how much of a score may be due to what the photos share, and not to the person.

        `conditions` is how alike the pose, light and camera of the probe and of the person's
        photos are. `own` is the mean score between that person's photos, or NaN for one photo: the
        more alike they are, the less they show of how the person varies. `witness` is how much both
        the probe and the person resemble some other enrolled person.
        """
        rate = self.conditions + self.own * np.nan_to_num(own, nan=self.single)
        lent = np.maximum(conditions, 0) * np.maximum(rate, 0)
        shared = np.hypot(lent, self.witness * np.maximum(witness, 0))
        return self.most * np.tanh(shared / self.most)

    def threshold(self, allowance: ArrayLike, strangers: float, people: int = 1) -> Array:
        """Return the score that a name needs, if this share of strangers may get one."""
        tries = 1 + (people - 1) / PEOPLE_PER_TRY
        stricter = math.log10(tries * DEFAULT_STRANGERS) - math.log10(strangers)
        return np.asarray(allowance) + self.margin + TENFOLD * stricter


CALIBRATION = Calibration()
