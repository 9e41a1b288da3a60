"""The conveniences that a figure gains when it is called through `eigendash.figures`."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any, get_origin

import numpy as np
from plotly.graph_objects import Figure

from eigendash.errors import EigendashError
from eigendash.faces.faceset import FaceSet
from eigendash.gallery.gallery import Gallery
from eigendash.subspace.pca import FaceSpace, affordable_components


def for_notebooks(draw: Callable[..., Figure]) -> Callable[..., Figure]:
    """Wrap a function that draws a figure.

    A Gallery then stands for its faces, and faces given as `space` for their face space. The figure
    also accepts Plotly's shorthands, such as `update_layout(title="Faces")`. Those work only in a
    figure that validates itself, which the pages skip for speed.
    """

    @wraps(draw)
    def wrapped(*arguments: Any, **options: Any) -> Figure:
        given = inspect.signature(draw).bind(*arguments, **options).arguments
        given |= {name: value.faces for name, value in given.items() if isinstance(value, Gallery)}
        if isinstance(faces := given.get("space"), FaceSet | np.ndarray):
            given["space"] = FaceSpace.fit(faces, affordable_components(np.asarray(faces)))
        for name, value in given.items():
            kind: Any = get_origin(draw.__annotations__[name]) or draw.__annotations__[name]
            is_ours = isinstance(kind, type) and kind.__module__.startswith("eigendash")
            if is_ours and not isinstance(value, kind):
                raise EigendashError(
                    f"figures.{draw.__name__} needs `{name}` to be of the type {kind.__name__}, "
                    f"not {type(value).__name__}."
                )
        return Figure(draw(**given))

    return wrapped
