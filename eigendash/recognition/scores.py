"""The scores of some probes against a gallery."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from eigendash.types import Array


@dataclass(frozen=True, eq=False)
class Scores:
    """Probes against a gallery, with a row for each probe. Higher is closer.

    Attributes
    ----------
    by_person : array of shape (probes, people)
    by_photo : array of shape (probes, enrolled photos)
    residual : array of shape (probes,)
        The distance from the leading part's face space, or 0 for an embedding from outside.
    faceness : array of shape (probes,)
        The log-odds of showing a face, or infinity where the residual must tell instead.
    lowered : array of shape (probes,)
        How much a classic method's own scores were lowered because the name was not confirmed.
    confirmed : array of shape (probes,)
        The highest score that the learned face space confirms, or infinity if it was not asked.
    """

    by_person: Array
    by_photo: Array
    residual: Array
    faceness: Array
    lowered: Array
    confirmed: Array

    @classmethod
    def unconfirmed(
        cls, by_person: Array, by_photo: Array, residual: Array, faceness: Array
    ) -> Self:
        """Return scores that no second part was asked to confirm."""
        lowered, confirmed = np.zeros_like(residual), np.full_like(residual, np.inf)
        return cls(by_person, by_photo, residual, faceness, lowered, confirmed)

    @classmethod
    def joined(cls, parts: Sequence["Scores"]) -> Self:
        """Return the scores of several groups of probes as one."""
        return cls(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))

    @property
    def unlowered(self) -> Array:
        """The scores for each person as the method alone gives them, before any confirmation."""
        return self.by_person + self.lowered[:, None]
