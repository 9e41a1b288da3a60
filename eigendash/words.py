"""Small pieces of wording that every layer shares."""


def count(number: int, one: str, many: str | None = None) -> str:
    """A number with its noun, in the singular or the plural."""
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def encodable(text: str) -> str:
    """Text that UTF-8 can carry: the stray bytes of a name in another encoding are spelled out."""
    return text.encode(errors="backslashreplace").decode()
