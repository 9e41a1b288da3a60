"""An example path of an import, in which the visitor clicks the part that is the name."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations_with_replacement, groupby

import streamlit as st

from eigendash.loading import LoadOptions
from eigendash.sources.photos.names.pattern import Part, parts_of, pattern_for
from eigendash.sources.photos.names.rule import by_file_names
from eigendash.ui.hosting.drafts import Draft
from eigendash.ui.widgets import text

QUESTION = "Click the part of this path that is the name"
WORDS = "Or the words in it that make up the name"
_MOST_PARTS = 24


def draw(draft: Draft) -> LoadOptions | None:
    """Draw an example of the draft's paths, and return the options for a part that is clicked."""
    if not (draft.loader and draft.loader.found):
        return None
    files = draft.loader.found.faces.files
    file, now = files[len(files) // 2], draft.options.names
    parts = parts_of(file)[-_MOST_PARTS:]
    levels = [list(run) for _, run in groupby(parts, lambda part: part.level)]
    wholes: dict[str, str] = {}
    for run in levels:
        name = file.split("/")[run[0].level]
        is_folder = run[0].level < file.count("/")
        # A file name loses its counter, unless nothing would be left.
        has_name = not is_folder and by_file_names([file]) != [""]
        pattern = "files" if has_name else pattern_for(file, run[0], run[-1])
        wholes[pattern] = _label(name, len(wholes)) + " /" * is_folder
    is_aside = draft.naming or any("names" not in each.options for each in draft.readings[:1])
    with st.expander("Take the names from the paths") if is_aside else st.container():
        whole = st.pills(
            QUESTION,
            list(wholes),
            default=now if now in wholes else None,
            format_func=wholes.__getitem__,
            key=f"name-level-{draft.id}",
        )
        chosen = whole if whole and whole != now else None
        if len(parts) > len(levels):
            chosen = chosen or _choose_words(file, parts, now, key=f"name-words-{draft.id}")
    return replace(draft.options, names=chosen, labels=None) if chosen else None


def _choose_words(file: str, parts: Sequence[Part], now: str | None, key: str) -> str | None:
    """Draw each word of the path, and return a pattern if the visitor has changed the choice."""
    spans = combinations_with_replacement(range(len(parts)), 2)
    current = next(
        (list(range(a, b + 1)) for a, b in spans if pattern_for(file, parts[a], parts[b]) == now),
        [],
    )
    clicked = st.pills(
        WORDS,
        range(len(parts)),
        selection_mode="multi",
        default=current,
        format_func=lambda i: _label(parts[i].text, i),
        key=key,
    )
    if not clicked or sorted(clicked) == current:
        return None
    # A word joins the chosen ones if it stands next to them, and otherwise takes their place.
    if max(clicked) - min(clicked) >= len(clicked):
        clicked = [i for i in clicked if i not in current] or clicked[:1]
    return pattern_for(file, parts[min(clicked)], parts[max(clicked)])


def _label(part: str, position: int) -> str:
    """Streamlit tells options apart by their labels, so equal parts get invisible spaces."""
    return text.literal_markdown(part) + "\u200b" * position
