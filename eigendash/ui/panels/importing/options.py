"""The controls with which a visitor has an import read in another way."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import streamlit as st

from eigendash.errors import EigendashError
from eigendash.figures import markup
from eigendash.figures.pictures import Strip
from eigendash.loading import FRAMES, LAYOUTS, LoadOptions
from eigendash.ui.hosting.drafts import Draft
from eigendash.ui.widgets import fields, text
from eigendash.words import parse_size

_WIDTH = 85  # of each face, so that four fit in a reading's card
# An option's value in plain words. A layout joins several of them.
_WORDS = {
    "keep": "Keep each photo whole",
    "detect": "Find and align the face",
    "rows": "A face in each row",
    "columns": "A face in each column",
    "turned": "column by column",
    "flipped": "upside down",
    "sheet": "Faces side by side in one picture",
}


def offer_readings(draft: Draft) -> LoadOptions | None:
    """Draw each possible reading of an ambiguous source, and return the clicked one's options."""
    chosen = None
    with st.container(horizontal=True):
        for number, reading in enumerate(draft.readings, 1):
            with st.container(border=True, width=420):
                text.plain(reading.description)
                if reading.pictures:
                    strip = Strip.of(np.stack(reading.pictures), "Some of its faces", "", _WIDTH)
                    st.html(f'<div class="ed-strips">{markup.strip(strip)}</div>')
                if reading.examples:
                    files, names = zip(*reading.examples, strict=True)
                    st.html(markup.table(f"Reading {number}", {"File": files, "Name": names}))
                if st.button("Read it this way", key=f"reading-{draft.id}-{number}"):
                    chosen = replace(draft.options, **reading.options)
    return chosen


def form(draft: Draft) -> LoadOptions | None:
    """Draw the options that the draft was read with, and return the new ones when they are sent."""
    now = draft.options

    def field(label: str, option: str, value: object, example: str) -> str:
        # The key holds the value in use, so that an option that is set elsewhere shows here.
        shown = value if isinstance(value, str) else ""
        key = f"option-{option}-{hash(shown)}"
        return fields.text(label, key, shown, draft.typed, placeholder=example).strip()

    with (
        st.expander("Read it another way", expanded=bool(draft.problem) and not draft.readings),
        fields.form("options"),
    ):
        with st.container(horizontal=True):
            detected = None if now.frame == "auto" else now.frame
            frame = _option("Framing", FRAMES[1:], detected, draft)
            names = field("Pattern of the names", "names", now.names, "*/{name}/*")
            exclude = field("Leave out", "exclude", " ".join(now.exclude), "*.bad")
        with st.container(horizontal=True):
            labels = field("Table or column of names", "labels", now.labels, "labels.csv")
            encoding = field("Text encoding", "encoding", now.encoding, "cp1252, gbk, ...")
            layout = _option("Arrays: the layout", LAYOUTS, now.layout, draft)
            size = now.shape and "{}x{}".format(*now.shape)
            shape = field("Arrays: a face's width x height", "shape", size, "92x112")
        if not st.button("Read it again"):
            return None
    try:
        options = replace(
            now,
            exclude=tuple(exclude.split()),
            names=names or None,
            frame=frame or "auto",
            labels=labels or None,
            shape=parse_size(shape) if shape else None,
            layout=layout,
            encoding=encoding or None,
        )
    except EigendashError as error:
        text.error(error)
        return None
    for key in [key for key in draft.typed if key.startswith("option-")]:
        del draft.typed[key]
    return options


def _option(label: str, choices: Sequence[str], current: str | None, draft: Draft) -> str | None:
    # A reading may have set a value that is not among the usual choices.
    offered = list(dict.fromkeys([None, *choices, current]))
    return st.selectbox(
        label, offered, offered.index(current), format_func=_in_words, key=f"{label}-{draft.id}"
    )


def _in_words(value: str | None) -> str:
    if value is None:
        return "Decide for me"
    return ", ".join(_WORDS.get(part, "The reading that you chose") for part in value.split("-"))
