"""How long jobs report to whichever interface is waiting for them."""

from collections.abc import Callable

# Called with (what is being done, steps done, steps in all), always on the caller's thread.
# A total of 0 means that the length of the job is unknown.
Progress = Callable[[str, int, int], None]


def silent(task: str, done: int, total: int) -> None:
    """Report nothing."""
