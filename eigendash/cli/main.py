"""The command table, and the one place where a user's mistake is printed.

Each command imports what it needs when it runs, so that none pays for the others.
"""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from eigendash.cli import galleries, sources
from eigendash.cli.options import SOURCE_HELP, takes_source_options
from eigendash.cli.terminal import note
from eigendash.errors import EigendashError

if TYPE_CHECKING:
    from eigendash.faces.sources import LoadOptions

app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"eigendash {version('eigendash')}")
        raise typer.Exit


@app.callback()
def eigendash(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """See eigenfaces at work, and recognise people. With no command, open the dashboard."""


@app.command()
@takes_source_options
def serve(
    source: Annotated[str | None, typer.Argument(metavar="[SOURCE]", help=SOURCE_HELP)] = None,
    port: Annotated[
        int | None,
        typer.Option(min=1, max=65535, metavar="N", help="By default, the first free from 8501."),
    ] = None,
    host: Annotated[
        str, typer.Option(metavar="H", help="Any address beyond loopback implies --hosted.")
    ] = "127.0.0.1",
    hosted: Annotated[
        bool, typer.Option("--hosted", help="Keep visitors apart, and their photos off the disk.")
    ] = False,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Open no browser.")] = False,
    *,
    options: "LoadOptions",
) -> None:
    """Open the dashboard, on the bundled faces or on a source."""
    from eigendash.cli.serve import serve

    serve(source, options, port=port, host=host, hosted=hosted, browser=not no_browser)


for command in (
    sources.inspect,
    galleries.fit,
    galleries.enroll,
    galleries.forget,
    galleries.identify,
    galleries.compare,
    sources.export,
):
    app.command()(command)


def main(arguments: list[str] | None = None) -> None:
    """Run a command. The exit status is 0 when done, 1 for unusable input, 2 for a wrong call."""
    arguments = sys.argv[1:] if arguments is None else arguments
    # A name that the terminal's encoding lacks is spelled out, and does not end the command.
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        app(arguments or ["serve"], prog_name="eigendash")
    except EigendashError as error:
        note(f"Error: {error}")
        sys.exit(1)
