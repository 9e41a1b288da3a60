"""The figures of the dashboard and the reports, for use in notebooks and scripts.

Each public function returns a `plotly.graph_objects.Figure`. A Gallery may be given for a FaceSet,
and either for a FaceSpace, which is then fitted to its faces.
"""

from typing import Any

import lazy_loader

# __init__.pyi lists the figures. Each loads on first use, so that `tiles` never imports Plotly.
_load, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> Any:
    draw = _load(name)
    from eigendash.figures.public import for_notebooks

    globals()[name] = for_notebooks(draw)  # in place of the bare function, which _load keeps there
    return globals()[name]
