"""Pieces of the Python that each page offers, which prints the numbers on show."""

from eigendash.figures.pictures import percent_format
from eigendash.loading import BUILT_IN
from eigendash.recognition.methods import Method
from eigendash.ui.dataset import OpenDataset


def program(dataset: OpenDataset, *lines: str) -> str:
    """Return a program that loads the data set as `faces`, and continues with `lines`."""
    if dataset.path or dataset.key in BUILT_IN:
        loading = f"faces = eigendash.load({str(dataset.path or dataset.key)!r})"
    else:
        loading = f"faces = eigendash.load({dataset.file_name!r})  # download it: Dataset > Edit"
    calls = ("pkgutil.resolve_name(", "re.findall(")
    imports = [f"import {c.partition('.')[0]}" for c in calls if any(c in line for line in lines)]
    return "\n".join([*imports, "import numpy as np", "import eigendash", "", loading, *lines])


def images(dataset: OpenDataset) -> str:
    """Return the expression for the pictures that the teaching pages fit."""
    if dataset.colour is None:
        return "faces.images"
    is_whole = dataset.colour == dataset.faces.portraits.largest
    return "faces.color" if is_whole else f"faces.color_at({dataset.colour})"


def fit(dataset: OpenDataset, components: float | None = None, variable: str = "space") -> str:
    """Return the line that fits a count or a share of components, by default the sidebar's k."""
    components = components or max(dataset.space.n_components, 1)
    options = ", standardize=True" * dataset.standardize + ", center=False" * (not dataset.center)
    arguments = f"{images(dataset)}, n_components={components}{options}"
    return f"{variable} = eigendash.FaceSpace.fit({arguments})"


def method(method: Method) -> str:
    """Return the expression for a method: its name, with any options that are not its defaults."""
    name = f"pkgutil.resolve_name({method.name!r})" if method.is_outside else repr(method.name)
    defaults = Method(method.name).options
    options = "".join(f", {k}={v!r}" for k, v in method.options.items() if v != defaults[k])
    return f"eigendash.Method.of({name}{options})" if options else name


def printing(expression: str, value: object, form: str = "") -> str:
    """Return a line that prints `expression`, with the page's own `value` as a comment."""
    shown = f'f"{{{expression}:{form}}}"' if form else expression
    return f"print({shown})  # {format(value, form)}"


def printing_percent(expression: str, share: float) -> str:
    """Return a line that prints the `share` that `expression` gives, as the pages round it."""
    return printing(f"100 * {expression}", 100 * share, percent_format(share))
