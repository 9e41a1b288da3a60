"""A decoded photo, in which faces have yet to be found."""

from dataclasses import dataclass

from eigendash.types import Grey


@dataclass(frozen=True, eq=False)
class Photo:
    """A photo's upright pixels, which may have been reduced.

    Parameters
    ----------
    grey : ndarray of uint8, shape (height, width)
    size : (int, int)
        The width and height of the full-size photo.
    colour : ndarray of uint8, shape (height, width, 3), optional
        The same pixels in RGB, if they were asked for and the photo is not grey.
    """

    grey: Grey
    size: tuple[int, int]
    colour: Grey | None = None

    @property
    def picture(self) -> Grey:
        """The colour pixels if there are any, and else the grey ones."""
        return self.grey if self.colour is None else self.colour
