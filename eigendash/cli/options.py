"""Options that several commands share."""

import inspect
import re
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

if TYPE_CHECKING:
    from eigendash.faces.sources import LoadOptions

SOURCE_HELP = "att, olivetti, lfw, a folder, a ZIP or tar archive, an array file or a gallery file."
Source = Annotated[str, typer.Argument(metavar="SOURCE", help=SOURCE_HELP, show_default=False)]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
MethodName = Literal["eigenfaces", "fisherfaces", "pcanet"]


def _reading(text: str, metavar: str | None = None) -> Any:
    return typer.Option(help=text, metavar=metavar, rich_help_panel="Reading the source")


def _load_options(
    exclude: Annotated[
        list[str] | None, _reading("Leave out the files that match. May be repeated.", "GLOB")
    ] = None,
    names: Annotated[
        Literal["folders", "files", "none"] | None,
        _reading("Where names come from. By default the layout decides."),
    ] = None,
    frame: Annotated[
        Literal["auto", "keep", "detect"],
        _reading("Keep photos as they are cropped, or find and align their faces."),
    ] = "auto",
    labels: Annotated[Path | None, _reading("For an array: a name for each image.", "FILE")] = None,
    shape: Annotated[str | None, _reading("For an array: the size of an image.", "WxH")] = None,
    layout: Annotated[str | None, _reading("For an array: how its images lie.", "LAYOUT")] = None,
) -> "LoadOptions":
    from eigendash.faces.sources import LoadOptions

    return LoadOptions(
        exclude=tuple(exclude or ()),
        names=names,
        frame=frame,
        labels=labels,
        shape=None if shape is None else _size(shape),
        layout=layout,
    )


def takes_source_options(command: Callable[..., None]) -> Callable[..., None]:
    """Turn a command's `options: LoadOptions` parameter into --exclude, --names and the rest."""
    shared = inspect.signature(_load_options).parameters
    own = [p for p in inspect.signature(command).parameters.values() if p.name != "options"]

    @wraps(command)
    def with_options(**given: Any) -> None:
        options = _load_options(**{name: given.pop(name) for name in shared})
        command(**given, options=options)

    parameters = [p.replace(kind=p.KEYWORD_ONLY) for p in (*own, *shared.values())]
    with_options.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    with_options.__annotations__ = {p.name: p.annotation for p in parameters}
    return with_options


def _size(text: str) -> tuple[int, int]:
    if not (sides := re.fullmatch(r"([1-9]\d{0,8})[xX×]([1-9]\d{0,8})", text)):
        raise typer.BadParameter(
            f"{text!r} is not a width and a height, such as 92x112.", param_hint="--shape"
        )
    return int(sides[1]), int(sides[2])
