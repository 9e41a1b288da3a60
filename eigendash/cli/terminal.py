"""Results go to standard output; notes and progress go to standard error."""

import re
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from eigendash.progress import Progress
from eigendash.words import encodable

PATIENCE = 0.5  # seconds before a job is worth a progress bar
LOG_EVERY = 5.0  # seconds between lines of progress where there is no terminal to redraw

# Control characters, and those that reorder a line, would let a name rewrite the screen.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def shown(text: object) -> str:
    """Text as it was typed, with any control character spelled out."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], str(text))


def say(*lines: str) -> None:
    """Print lines of the result."""
    for line in lines:
        print(shown(line))


def say_csv(text: str) -> None:
    """Print CSV: as it is and in UTF-8 for a program, and made safe to show on a terminal."""
    if sys.stdout.isatty():
        say(*text.removesuffix("\r\n").split("\r\n"))
    else:
        sys.stdout.flush()
        sys.stdout.buffer.write(encodable(text).encode())


def note(*lines: str) -> None:
    """Print remarks that are no part of the result."""
    sys.stdout.flush()  # keeps the order where both streams go to one place
    for line in lines:
        print(shown(line), file=sys.stderr)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Progress on standard error. A quick job shows none, and does not pay for loading rich."""
    due = time.monotonic() + (PATIENCE if sys.stderr.isatty() else LOG_EVERY)
    bar: Any = None

    def report(task: str, done: int, total: int) -> None:
        nonlocal bar, due
        if time.monotonic() < due:
            return
        if not sys.stderr.isatty():
            note(f"{task}: {done:,} of {total:,}" if total else f"{task}...")
            due = time.monotonic() + LOG_EVERY
            return
        if bar is None:
            bar = stack.enter_context(_rich_bar())
            bar.add_task("")
        bar.tasks[0].total = total or None  # update() cannot make a length unknown again
        steps = f"{done:,} of {total:,}" if total else ""
        bar.update(bar.task_ids[0], description=shown(task), completed=done, steps=steps)

    with ExitStack() as stack:
        yield report


def _rich_bar() -> Any:
    from rich import progress
    from rich.console import Console

    class Steps(progress.ProgressColumn):
        def render(self, task: progress.Task) -> str:
            return str(task.fields.get("steps", ""))

    return progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        Steps(),
        progress.TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
