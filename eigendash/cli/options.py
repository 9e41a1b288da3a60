"""The options that several commands share, and the parsers of their values."""

import glob
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import wraps
from inspect import Signature, signature
from itertools import pairwise, takewhile
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, BadParameter, Option
from typer.core import TyperCommand, TyperOption

from eigendash.errors import EigendashError
from eigendash.recognition.methods import LEARNED, METHODS, Method, check_number
from eigendash.recognition.outside import import_method, is_classifier
from eigendash.words import natural_key, parse_size

if TYPE_CHECKING:
    from eigendash.evaluation.classifiers import Classifier
    from eigendash.loading import LoadOptions


class StrictCommand(TyperCommand):
    """A command that takes `-o --force` for a missing value, and not for a file named `--force`."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Refuse an option that is followed by another in place of its value, and expand paths."""
        options = [param for param in self.get_params(ctx) if isinstance(param, TyperOption)]
        takes_value = {name: not option.is_flag for option in options for name in option.opts}
        for word, following in pairwise(takewhile("--".__ne__, args)):
            if takes_value.get(word) and following.partition("=")[0] in takes_value:
                ctx.fail(f"Option {word!r} requires an argument.")
        rest = super().parse_args(ctx, args)
        for param in self.params:
            if param.nargs == -1 and param.name:  # a list of paths
                ctx.params[param.name] = _with_wildcards(ctx.params[param.name] or ())
        return rest


def _with_wildcards(paths: Sequence[str]) -> list[str]:
    """Expand `*` and `?` in paths that name no file, as the shells of Windows do not."""
    expanded = []
    for path in paths:
        pattern = path.replace("[", "[[]")  # Windows gives brackets no meaning.
        found = [] if os.path.lexists(path) else glob.glob(pattern)  # noqa: PTH207
        expanded += sorted(found, key=natural_key) or [path]
    return expanded


@contextmanager
def as_wrong_call() -> Iterator[None]:
    """Report an `EigendashError` as a wrong call, with the command's usage and exit status 2."""
    try:
        yield
    except EigendashError as error:
        raise BadParameter(str(error)) from error


def check_one_format(as_json: bool, as_csv: bool) -> None:
    """Refuse `--json` together with `--csv`."""
    if as_json and as_csv:
        raise BadParameter("Give either --json or --csv, not both.")


def parse_rate(text: str) -> float:
    """Parse a share between 0 and 1, which may be written as a percentage such as `1%`."""
    with suppress(ValueError):
        if 0 < (rate := float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)) < 1:
            return rate
    raise BadParameter(f"Give a share between 0 and 1, such as 0.01 or 1%, not {text!r}.")


def parse_encoding(text: str) -> str:
    """Return the name of a text encoding, if Python knows it."""
    from eigendash.loading import LoadOptions

    with as_wrong_call():
        LoadOptions(encoding=text)
    return text


def parse_method_or_classifier(text: str) -> "Method | Classifier":
    """Parse a method's name or `module:name`, followed after commas by any `option=value`."""
    name, *settings = (part.strip() for part in text.split(","))
    pairs = (setting.partition("=") for setting in settings)
    options = {option: parse_value(value) for option, _, value in pairs}
    with as_wrong_call():
        method = import_method(name) if ":" in name else name
        if not is_classifier(method):
            return Method.of(method, **options)
        from eigendash.evaluation.classifiers import Classifier

        return Classifier.of(text, method, options)


def parse_value(text: str) -> object:
    """Parse an option's value as a number or a truth value, if it is one."""
    for number in (int, float):
        with suppress(ValueError):
            return number(text)
    return {"": True, "true": True, "false": False}.get(text.lower(), text)


def parse_components(text: str) -> float:
    """Parse a count of components, or a share of the variance."""
    with as_wrong_call():
        return check_number("components", parse_value(str(text)))


def parse_method(text: str) -> Method:
    """Parse a method that a gallery can use: one of ours, or an embedding from outside."""
    if not isinstance(method := parse_method_or_classifier(text), Method):
        raise BadParameter(
            f"{text} is a classifier, which only `evaluate` can run. A gallery needs an embedding "
            "function, since it must also tell when a face is nobody's."
        )
    return method


def parse_outside_method(text: str) -> Method:
    """Parse the `module:name` of an embedding function."""
    if ":" not in text:
        raise BadParameter(
            f"Give an embedding function as module:name, not {text!r}. A gallery remembers a "
            "built-in method, and `eigendash fit` changes it."
        )
    return parse_method(text)


METHOD_HELP = (
    f"One of {', '.join(METHODS)}, with any options, as in eigenfaces,components=80,drop=3. "
    "Or an embedding function of your own, as module:name."
)
SOURCE_HELP = "A built-in set such as att, a folder, an archive, an array file or a gallery file."

Source = Annotated[str, Argument(metavar="SOURCE", help=SOURCE_HELP)]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
AsCsv = Annotated[bool, Option("--csv", help="Print CSV.")]
Encoding = Annotated[
    str | None,
    Option(
        metavar="NAME",
        parser=parse_encoding,
        help="The encoding of a table's text or an old ZIP's names, such as cp1252 or gbk, "
        "if it is not UTF-8.",
    ),
]
Components = Annotated[
    float | None,
    Option(
        metavar="K",
        parser=parse_components,
        help="The most components to use, or a share of the variance such as 0.95.",
    ),
]
GalleryMethod = Annotated[
    Method | None,
    Option(
        "--method", metavar="M", parser=parse_method, help=f"{METHOD_HELP} By default {LEARNED}."
    ),
]
OutsideMethod = Annotated[
    Method | None,
    Option(
        "--method",
        metavar="MODULE:NAME",
        parser=parse_outside_method,
        help="The embedding function that the gallery was fitted with, if it is not built in.",
    ),
]
Strangers = Annotated[
    float | None,
    Option(
        metavar="RATE",
        parser=parse_rate,
        help="The share of strangers who may be accepted, such as 0.01 or 1%. "
        "A higher rate misses fewer known people.",
    ),
]


def _source_options(
    exclude: Annotated[
        list[str] | None,
        Option(metavar="GLOB", help="Leave out the files that match. May be repeated."),
    ] = None,
    names: Annotated[
        str | None,
        Option(
            metavar="PATTERN",
            help="Where in each path the person's name is, as in '*/{name}/*' or '{name}_*'. Or "
            "one of folders, files, source, paths and none.",
        ),
    ] = None,
    frame: Annotated[
        str,
        Option(
            metavar="auto|keep|detect",
            help="Keep photos as they are cropped, or detect and align their faces.",
        ),
    ] = "auto",
    labels: Annotated[
        str | None,
        Option(
            metavar="FILE",
            help="A table that gives each image's name, the column or variable that does, or "
            "both as FILE:COLUMN.",
        ),
    ] = None,
    shape: Annotated[
        str | None, Option(metavar="WxH", help="For an array: the width and height of an image.")
    ] = None,
    layout: Annotated[
        str | None,
        Option(
            "--layout",
            metavar="LAYOUT",
            help="For an array: whether images lie in rows or columns. Add -turned for the pixel "
            "order of MATLAB and R, then -flipped if they are upside down.",
        ),
    ] = None,
    size: Annotated[
        str | None,
        Option(metavar="WxH", help="Scale the faces to this width and height, without stretching."),
    ] = None,
    crop: Annotated[
        str | None,
        Option(metavar="close", help="Crop each face from the brows to the chin, without hair."),
    ] = None,
    keep_duplicates: Annotated[
        bool,
        Option(
            "--keep-duplicates", help="Keep every copy of a picture that occurs more than once."
        ),
    ] = False,
    encoding: Encoding = None,
) -> "LoadOptions":
    """Gather the options that say how to read a source. This signature declares them."""
    from eigendash.loading import LoadOptions

    with as_wrong_call():
        return LoadOptions(
            exclude=exclude or (),
            names=names,
            frame=frame,
            labels=labels,
            shape=None if shape is None else parse_size(shape),
            layout=layout,
            size=None if size is None else parse_size(size),
            crop=crop,
            keep_duplicates=keep_duplicates,
            encoding=encoding,
        )


def with_source_options(
    command: Callable[..., None], only: Sequence[str] | None = None
) -> Callable[..., None]:
    """Give a command the options for reading a source, or `only` those that it has a use for.

    The command receives them as one value, in its parameter `options`.
    """
    declared = signature(_source_options).parameters
    shared = {name: declared[name] for name in only or declared}
    own = [param for param in signature(command).parameters.values() if param.name != "options"]

    @wraps(command, assigned=("__name__", "__doc__"))
    def run(**given: Any) -> None:
        options = _source_options(**{name: given.pop(name) for name in shared})
        command(options=options, **given)

    # typer reads a command's options from its signature.
    run.__signature__ = Signature([*own, *shared.values()])  # type: ignore[attr-defined]
    return run
