"""What loading reports besides the faces: the decisions that it made and the files it skipped."""

from dataclasses import dataclass
from typing import Self

from eigendash.errors import EigendashError


class Note(str):
    """A sentence about a decision made while loading, with a code for programs to act on.

    Parameters
    ----------
    fact : str
        What was decided, in words that suit every interface.
    code : str
        What the note is about: "credit", "framing", "names", "layout", "duplicate" and so on.
    hint : str
        How to overrule the decision on the command line. It ends the sentence. Another
        interface shows `fact` instead.
    """

    fact: str
    code: str
    hint: str

    def __new__(cls, fact: str, code: str = "other", hint: str = "") -> Self:
        note = super().__new__(cls, f"{fact} {hint}" if hint else fact)
        note.fact, note.code, note.hint = str(fact), code, hint
        return note

    @classmethod
    def of(cls, text: str) -> Self:
        """Return a note as it is, or make one with the code "other" from plain text."""
        return text if isinstance(text, cls) else cls(text)


@dataclass(frozen=True)
class Skipped:
    """A file that gave no face.

    Parameters
    ----------
    file : str
        The file's path within its source.
    reason : str
        Why it was skipped, as a sentence.
    code : str
        The kind of reason: "no_face", "several_faces", "duplicate", "not_an_image", "damaged",
        "blank", "not_cropped", "limit", or "unusable" for any other.
    person : str
        Whose photo it is, or "" if that is not known.
    """

    file: str
    reason: str
    code: str = EigendashError.default_code
    person: str = ""

    @classmethod
    def from_error(cls, file: str, error: EigendashError, person: str = "") -> Self:
        """Record the error that a file raised, with whose photo it is if that is known."""
        return cls(file, str(error), error.code, person)
