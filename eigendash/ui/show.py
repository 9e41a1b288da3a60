"""The pieces that pages are laid out from."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from html import escape
from textwrap import dedent
from typing import TYPE_CHECKING, Any, NoReturn

import streamlit as st

from eigendash.figures.markup import figure, strip
from eigendash.figures.pictures import Picture, Strip
from eigendash.progress import Progress
from eigendash.ui import downloads

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

CHART = {
    "displaylogo": False,
    "modeBarButtonsToRemove": ["select2d", "lasso2d", "autoScale2d", "zoomIn2d", "zoomOut2d"],
    "toImageButtonOptions": {"scale": 2},
}


class Unmet(Exception):
    """A page needs something that the faces on show do not have."""


def pictures(name: str, shown: Sequence[Picture], width: int = 130) -> None:
    """A labelled grid, each picture about `width` pixels wide, that wraps on a narrow screen."""
    downloads.pictures(name, [picture.image for picture in shown])
    cells = "".join(figure(picture, name, exact=len(shown) <= 16) for picture in shown)
    st.html(f'<div class="ed-grid" style="--width: {width}px">{cells}</div>')


def row(name: str, shown: Sequence[Picture], signs: Sequence[str] = (), width: int = 190) -> None:
    """Pictures that are read from left to right, with a sign between each two if given."""
    downloads.pictures(name, [picture.image for picture in shown])
    before = ["", *(f'<span class="ed-sign">{escape(sign)}</span>' for sign in signs)]
    before += [""] * (len(shown) - len(before))
    cells = "".join(
        s + figure(p, name, exact=width > 130) for s, p in zip(before, shown, strict=True)
    )
    wraps = " ed-wraps" if len(shown) > 4 else ""
    st.html(f'<div class="ed-row{wraps}" style="--width: {width}px">{cells}</div>')


def strips(name: str, shown: Sequence[Strip], width: int = 50) -> None:
    """Labelled runs of faces, each face about `width` pixels wide, set like words in a line."""
    downloads.pictures(name, [run.image for run in shown])
    st.html(f'<div class="ed-strips">{"".join(strip(run, width) for run in shown)}</div>')


def chart(drawn: "Figure", alt: str) -> None:
    st.plotly_chart(drawn, alt=alt, config=CHART, key=f"chart-{alt}")


def table(name: str, columns: dict[str, Any], **options: Any) -> Any:
    downloads.table(name, columns)
    return st.dataframe(columns, hide_index=True, alt=name, **options)


def figures(*metrics: tuple[str, str]) -> None:
    """Headline numbers as (label, value). Neither may hold users' text."""
    with st.container(horizontal=True, gap="medium"):
        for label, value in metrics:
            st.metric(label, value, width="content")


def tabs(key: str, panels: Mapping[str, Callable[[], None]]) -> None:
    """Tabs of which only the open one is computed."""
    if wanted := st.session_state.pop(f"next_{key}", None):
        st.session_state[key] = wanted
    containers = st.tabs(list(panels), key=key, on_change="rerun", bind="query-params")
    for container, panel in zip(containers, panels.values(), strict=True):
        if container.open:
            with container:
                try:
                    panel()
                except Unmet as need:
                    st.info(str(need), icon=":material/info:")


def mathematics(explanation: str, code: str) -> None:
    """The mathematics of the page, folded away, and the Python that gives its result."""
    with st.expander("The mathematics, and the Python", icon=":material/function:"):
        st.markdown(dedent(explanation).replace("$$", "\n$$\n"))  # alone, they set it apart
        st.code(code, language="python")


def printing(expression: str, value: object, form: str = "") -> str:
    """A line of Python that prints an expression, beside the value that the page has for it."""
    shown = f'f"{{{expression}:{form}}}"' if form else expression
    return f"print({shown})  # {format(value, form)}"


def needs(what: str) -> NoReturn:
    """End a page that cannot work on these faces, saying what it needs."""
    raise Unmet(what)


@contextmanager
def progress() -> Iterator[Progress]:
    """A bar that appears if a job turns out to be slow, and goes when it is done."""
    slot, due = st.empty(), time.monotonic() + 0.3

    def report(task: str, done: int, total: int) -> None:
        nonlocal due
        if time.monotonic() > due:
            due = time.monotonic() + 0.2
            steps = f": {done:,} of {total:,}" if total else ""
            slot.progress(min(done / total, 1.0) if total else 0.0, task + steps)

    try:
        yield report
    finally:
        slot.empty()
