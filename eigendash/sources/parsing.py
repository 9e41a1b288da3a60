"""What the readers of files share: decoding text, and wording a library's failure."""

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
def failing_with(message: str) -> Iterator[None]:
    """Turn any failure of a library's parser into an EigendashError with this message."""
    try:
        yield
    except (EigendashError, MemoryError):
        raise
    except Exception as error:  # the parsers meet damage with errors of every class
        raise EigendashError(message) from error
