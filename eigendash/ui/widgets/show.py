"""The pieces that pages are laid out from."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from textwrap import dedent
from typing import TYPE_CHECKING, Any, NoReturn

import streamlit as st

from eigendash.figures import markup
from eigendash.figures.pictures import Picture, Strip
from eigendash.progress import Progress
from eigendash.ui.hosting import address
from eigendash.ui.widgets import controls, downloads
from eigendash.ui.widgets.wording import say, say_html, shows_digits

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

CHART = {"displaylogo": False, "toImageButtonOptions": {"scale": 2}}


class UnmetNeed(Exception):
    """A page needs something that the faces on show do not have."""


class _Markup(str):
    """HTML that `st.html` takes as it is. Dedenting a plain string is slow with many pictures."""

    def _repr_html_(self) -> str:
        return say_html(self)


def pictures(name: str, shown: Sequence[Picture], width: int = 130) -> None:
    """Show a wrapping grid of captioned pictures, each about `width` pixels wide."""
    downloads.pictures(name, [picture.image for picture in shown])
    cells = "".join(markup.captioned(picture, name, exact=len(shown) <= 16) for picture in shown)
    st.html(_Markup(f'<div class="ed-grid" style="--width: {width}px">{cells}</div>'))


def row(name: str, shown: Sequence[Picture], signs: Sequence[str] = (), width: int = 190) -> None:
    """Show pictures from left to right, with any `signs`, such as + and =, between them."""
    rows({name: shown}, signs, width)


def rows(
    shown: Mapping[str, Sequence[Picture]], signs: Sequence[str] = (), width: int = 190
) -> None:
    """Show several named rows of pictures, side by side as far as there is room."""
    drawn = []
    for name, each in shown.items():
        downloads.pictures(name, [picture.image for picture in each])
        drawn.append(markup.row(name, each, signs, width))
    several = f'<div class="ed-rows">{"".join(drawn)}</div>'
    st.html(_Markup(drawn[0] if len(drawn) == 1 else several))


def strips(name: str, shown: Sequence[Strip]) -> None:
    """Show captioned strips of faces, which wrap like words in a line."""
    downloads.pictures(name, [run.image for run in shown])
    st.html(_Markup(f'<div class="ed-strips">{"".join(map(markup.strip, shown))}</div>'))


def chart(figure: "Figure", alt: str) -> None:
    """Show a chart. `alt` describes it for screen readers, and must be unique on the page."""
    # The camera is named outright: Streamlit takes it away when its export of tables is off.
    buttons = ["toImage"] * downloads.allowed() + ["zoom2d", "pan2d", "resetScale2d"]
    if shows_digits():
        figure = _reworded(figure)
    st.plotly_chart(
        figure, alt=alt, config=CHART | {"modeBarButtons": [buttons]}, key=f"chart-{alt}"
    )


def _reworded(figure: "Figure") -> "Figure":
    """Return a copy of a chart whose titles and labels have passed through `say`."""

    def walk(part: Any) -> Any:
        if isinstance(part, dict):
            return {key: walk(value) for key, value in part.items()}
        if isinstance(part, list | tuple):
            return list(map(walk, part))
        return say(part) if isinstance(part, str) else part

    return type(figure)(walk(figure.to_dict()), _validate=False)


def table(name: str, columns: dict[str, Any]) -> None:
    """Show a table of a few rows."""
    downloads.table(name, columns)
    st.html(_Markup(markup.table(name, columns)))


def long_table(name: str, columns: dict[str, Any]) -> None:
    """Show a table of any length, which can be scrolled, sorted and searched."""
    downloads.table(name, columns)
    st.dataframe(
        {say(title): cells for title, cells in columns.items()},
        hide_index=True,
        alt=name,
        placeholder="",
    )


def metrics(*numbers: tuple[str, str]) -> None:
    """Show headline numbers, each given as (label, value). Neither may hold users' text."""
    with st.container(horizontal=True, gap="medium"):
        for label, value in numbers:
            st.metric(say(label), say(value), width="content")


def tabs(key: str, panels: Mapping[str, Callable[[], None]]) -> None:
    """Draw a tab for each panel, and call only the open one's function."""
    titles = list(panels)
    # Tabs take no default here, since a change of default would build them anew.
    chosen = controls.read_option(key, titles, titles[0])
    labels = {say(title): title for title in titles}
    st.session_state[key] = say(chosen)

    def changed() -> None:
        title = labels[st.session_state[key]]
        address.write(key, None if title == titles[0] else title)

    containers = st.tabs(list(labels), key=key, on_change=changed)
    for container, panel in zip(containers, panels.values(), strict=True):
        if container.open:
            with container:
                try:
                    panel()
                except UnmetNeed as need:
                    st.info(str(need), icon=":material/info:")


@st.fragment
def mathematics(explanation: str, code: str) -> None:
    """Draw the folded section with the page's mathematics and the Python for its result."""
    title = "The mathematics, and the Python"
    fold = st.expander(title, icon=":material/function:", key="mathematics", on_change="rerun")
    if fold.open:
        fold.markdown(dedent(say(explanation)).replace("$$", "\n$$\n"))  # $$ needs its own line
        fold.code(code, language="python")


@st.fragment(run_every=2)
def again_when(is_outdated: Callable[[], object]) -> None:
    """Draw the whole page again once `is_outdated` says so. It is asked every two seconds."""
    if is_outdated():
        st.rerun()


def needs(what: str) -> NoReturn:
    """End a page that cannot work on these faces, saying what it needs."""
    raise UnmetNeed(say(what))


@contextmanager
def working(task: str) -> Iterator[None]:
    """Show a bar at once for a job that is known to be long, but cannot tell how far it is."""
    slot = st.empty()
    slot.progress(0, say(task))
    time.sleep(0.02)  # The server's thread must send the bar before the job takes the interpreter.
    try:
        yield
    finally:
        slot.empty()


@contextmanager
def progress() -> Iterator[Progress]:
    """Yield a progress callback, whose bar appears unless the job ends within a moment."""
    slot, due = st.empty(), time.monotonic() + 0.1

    def report(task: str, done: int, total: int) -> None:
        nonlocal due
        if time.monotonic() > due:
            due = time.monotonic() + 0.2
            steps = f": {done:,} of {total:,}" if total else ""
            slot.progress(min(done / total, 1.0) if total else 0.0, say(task) + steps)

    try:
        yield report
    finally:
        slot.empty()
