"""What the readers of tables and arrays share: decoding text, and wording a library's failure."""

from collections.abc import Iterator
from contextlib import contextmanager

from eigendash.errors import EigendashError


def decoded(data: bytes, encoding: str | None) -> str:
    """Return the text of these bytes, which are UTF-8 unless `encoding` names another."""
    try:
        return data.decode(encoding or "utf-8").removeprefix("\ufeff")
    except (UnicodeError, LookupError) as error:
        raise EigendashError(
            f"Its text is not {encoding or 'UTF-8'}. Save it as CSV UTF-8.",
            code="encoding",
            hint="--encoding names another: cp1252 for Western Windows, or utf-16 for Excel's "
            "Unicode Text.",
        ) from error


@contextmanager
def reading(expected: str) -> Iterator[None]:
    """Turn any failure of a library's parser into the message "This is not {expected}."."""
    try:
        yield
    except (EigendashError, MemoryError):
        raise
    except Exception as error:  # the parsers meet damage with errors of every class
        raise EigendashError(f"This is not {expected}.") from error
