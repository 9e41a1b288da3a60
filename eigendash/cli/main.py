"""The table of commands, and the one place where an error becomes a message and an exit status.

Each command imports the libraries that it needs when it runs, so that the others start quickly.
"""

import atexit
import gc
import os
import sys
from contextlib import suppress
from typing import Annotated

import typer

from eigendash.cli.evaluate import evaluate
from eigendash.cli.galleries import compare, enroll, fit, forget, identify, rename
from eigendash.cli.group import group
from eigendash.cli.options import StrictCommand
from eigendash.cli.serve import serve
from eigendash.cli.sources import export, inspect
from eigendash.cli.terminal import print_notes, print_result
from eigendash.errors import AmbiguousError, EigendashError

app = typer.Typer(
    add_completion=False,
    rich_markup_mode=None,  # Plain help and errors do not load rich, and show brackets as typed.
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="With no command, the dashboard opens. `eigendash COMMAND --help` says more.",
)
for command in (
    serve,
    inspect,
    group,
    fit,
    enroll,
    forget,
    rename,
    identify,
    compare,
    evaluate,
    export,
):
    app.command(cls=StrictCommand, short_help=command.__doc__)(command)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print_result(f"eigendash {version('eigendash')}")
        raise typer.Exit


@app.callback()
def _top_level(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """See eigenfaces at work, and recognise people."""


def main(arguments: list[str] | None = None) -> None:
    """Run the command that `arguments` or else `sys.argv` gives, and return if it succeeds.

    The exit status is 1 if input could not be used or output could not be written, 2 for a wrong
    call, and 130 after Ctrl+C.
    """
    # typer is always given the words. If it fetched them, it would expand `--exclude *` on Windows.
    arguments = (sys.argv[1:] if arguments is None else arguments) or ["serve"]
    # Collecting garbage during the imports, and again at the exit, is a tenth of a short command.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    try:
        typer.main.get_command(app).main(arguments, prog_name="eigendash")
    except SystemExit as stop:
        if stop.code:
            raise
    except AmbiguousError as error:  # It has a line for each way to read the input.
        print_notes(*f"Error: {error}".split("\n"))
        sys.exit(1)
    except EigendashError as error:
        print_notes(f"Error: {error}")
        sys.exit(1)
    except OSError as error:  # For example, typer could not print the help on a full disk.
        print_notes(f"Error: {error}")
        with suppress(OSError):  # Python would try the same write again as it exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
