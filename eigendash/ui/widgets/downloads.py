"""Downloads of what a page shows. A file is made only when it is asked for."""

import io
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

import numpy as np
import streamlit as st

from eigendash.figures import animation, tiles
from eigendash.types import Array, Grey
from eigendash.ui.hosting import host
from eigendash.words import csv_text

Content = Callable[[], bytes | str]
HOSTED_CSV_VALUES = 5_000_000  # the text of a larger array would not fit in a shared server

# The files that the page has offered so far, or None while its faces are withheld.
_offered: ContextVar[dict[str, Content] | None] = ContextVar("offered")


def allowed() -> bool:
    """Return whether what the page shows may be handed out."""
    return _offered.get({}) is not None


def offer(file: str, content: Content) -> None:
    """List a file in the page's Download menu. Its name must be ours, never a user's."""
    if (offered := _offered.get(None)) is not None:
        offered[file] = content


def pictures(name: str, images: Sequence[Grey]) -> None:
    """Offer one picture as a PNG file, or several as a ZIP."""
    if len(images) == 1:
        offer(f"{_stem(name)}.png", lambda: tiles.png(images[0]))
    else:
        zip_of(name, lambda: images)


def zip_of(name: str, draw: Callable[[], Iterable[Grey]]) -> None:
    """Offer a ZIP of the pictures that `draw` makes, in place of any other of this name."""

    def content() -> bytes:
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            for number, image in enumerate(draw(), 1):
                archive.writestr(f"{_stem(name)}-{number}.png", tiles.png(image))
        return buffer.getvalue()

    offer(f"{_stem(name)}.zip", content)


def table(name: str, columns: Mapping[str, Iterable[object]]) -> None:
    """Offer columns as a CSV file."""
    offer(
        f"{_stem(name)}.csv", lambda: csv_text(list(columns), zip(*columns.values(), strict=True))
    )


def array(name: str, values: Array) -> None:
    """Offer an array as a .npy file, and as CSV with a line for each entry of its first axis."""

    def binary() -> bytes:
        buffer = io.BytesIO()
        np.save(buffer, values)
        return buffer.getvalue()

    def text() -> bytes:
        buffer = io.BytesIO()  # as bytes it gets no byte-order mark, which NumPy cannot read
        np.savetxt(buffer, values.reshape(len(values), -1), "%.8g", ",")
        return buffer.getvalue()

    offer(f"{_stem(name)}.npy", binary)
    if host.current().local or values.size <= HOSTED_CSV_VALUES:
        offer(f"{_stem(name)}.csv", text)


def gif(name: str, draw: Callable[[], Sequence[Grey]], *, and_back: bool = True) -> None:
    """Draw a button that saves the frames that `draw` makes as a GIF."""
    file = f"{_stem(name)}.gif"
    button("Save as GIF", file, lambda: animation.gif(draw(), and_back=and_back), key=file)


def button(
    label: str, file: str, content: Content, key: str, *, visitors_own: bool = False
) -> None:
    """Draw a button that downloads the result of `content` under the name `file`.

    While the faces on show are withheld, it is drawn only if the content is the `visitors_own`.
    """

    def encoded() -> bytes | str:
        made = content()
        # Without a byte-order mark, Excel on Windows garbles every name that is not ASCII.
        return made.encode("utf-8-sig") if file.endswith(".csv") and isinstance(made, str) else made

    if allowed() or visitors_own:
        icon = ":material/download:"
        st.download_button(label, encoded, file, key=key, on_click="ignore", icon=icon)


@contextmanager
def collecting(withheld: bool) -> Iterator[dict[str, Content]]:
    """Yield a dict that collects the files offered inside the block, unless they are `withheld`."""
    offered: dict[str, Content] = {}
    token = _offered.set(None if withheld else offered)
    try:
        yield offered
    finally:
        _offered.reset(token)


@st.fragment
def menu(offered: dict[str, Content]) -> None:
    """Draw the folded Download list, with a button for each file on offer."""
    fold = st.expander("Download", icon=":material/download:", key="downloads", on_change="rerun")
    if fold.open:
        with fold.container(horizontal=True):
            for file, content in offered.items():
                button(file, file, content, key=f"download-{file}")
        fold.caption("For a chart as a picture, use the camera in its top corner.")


def _stem(name: str) -> str:
    return re.sub(r"\W+", "-", name.lower()).strip("-")
