"""The errors that unusable input raises."""

import copy
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Integral
from typing import Any, Self


class EigendashError(ValueError):
    """Input that cannot be used. The message names the file, the cause and the remedy.

    Parameters
    ----------
    fact : str
        What is wrong, in words that suit every interface.
    code : str
        The kind of problem, such as "no_face", for programs to act on.
    hint : str
        A remedy that names a command-line option. It ends the message. Another interface shows
        `fact` instead, and words its own remedy from `code`.
    """

    default_code = "unusable"

    def __init__(self, fact: str = "", *, code: str = "", hint: str = "") -> None:
        super().__init__(f"{fact} {hint}" if hint else fact)
        self.fact = fact
        self.reason = str(self)  # the message without any name that `about` puts before it
        self.code = code or self.default_code
        self.hint = hint

    def about(self, name: str) -> Self:
        """Return a copy of this error whose message starts with a file's name.

        Parameters
        ----------
        name : str
            The file or source that the error concerns.

        Returns
        -------
        EigendashError
            An error of the same class, with the same code, hint and readings.
        """
        error = copy.copy(self)
        error.args, error.fact = (f"{name}: {self}",), f"{name}: {self.fact}"
        return error


class LimitError(EigendashError):
    """Input that exceeds a stated limit."""

    default_code = "limit"


@dataclass(frozen=True)
class Reading:
    """One way to read an ambiguous source.

    Parameters
    ----------
    description : str
        The reading in a few words, which name no option.
    options : mapping
        The keywords of `load` that choose it, such as `{"names": "*/{name}/*"}`.
    examples : tuple of (str, str)
        Some files, each with the name that this reading gives it.
    pictures : tuple of ndarray
        Some of the faces that this reading gives, if the readings differ in their faces.
    """

    description: str
    options: Mapping[str, Any]
    examples: tuple[tuple[str, str], ...] = ()
    pictures: tuple[Any, ...] = field(default=(), compare=False, repr=False)


class AmbiguousError(EigendashError):
    """Input that can be read in several ways. The message says how to choose one.

    Parameters
    ----------
    fact, code, hint : str
        As for `EigendashError`.
    readings : sequence of Reading
        The choices as data, so that an interface can offer them.
    """

    default_code = "ambiguous"

    def __init__(
        self, fact: str = "", *, code: str = "", hint: str = "", readings: Sequence[Reading] = ()
    ) -> None:
        super().__init__(fact, code=code, hint=hint)
        self.readings = tuple(readings)


def whole_number(what: str, value: object, least: int = 1) -> int:
    """Return an option's value as an int, or refuse it unless it is whole and at least `least`."""
    if not isinstance(value, Integral) or int(value) < least:
        raise EigendashError(f"{what} must be a whole number of at least {least}, not {value!r}.")
    return int(value)
