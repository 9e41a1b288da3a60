"""The scores of some probes against a gallery."""

from dataclasses import dataclass

from eigendash.types import Array


@dataclass(frozen=True, eq=False)
class Scores:
    """Probes against a gallery, with a row for each probe. Higher is closer.

    Attributes
    ----------
    by_person : array of shape (probes, people)
    by_photo : array of shape (probes, enrolled photos)
        The method's own scores, which rank the people.
    residual : array of shape (probes,)
        The distance from the method's face space, or 0 for an embedding from outside.
    is_face : bool array of shape (probes,)
        Whether the probe is the kind of picture that the gallery holds.
    deciding : array of shape (probes,)
        The score for the closest person that is compared with the threshold.
    allowance : array of shape (probes,)
        How much of that score may be due to what the photos share.
    """

    by_person: Array
    by_photo: Array
    residual: Array
    is_face: Array
    deciding: Array
    allowance: Array

    @property
    def closest(self) -> Array:
        """The position of each probe's closest person."""
        return self.by_person.argmax(axis=1)
