"""Sentences that may hold users' text, shown as typed.

Markdown would fetch the picture in `![x](url)`, so such text reaches the page only through here.
"""

import re
from html import escape

import streamlit as st

from eigendash.errors import EigendashError
from eigendash.ui.widgets.wording import say

# Words in which Markdown, and Streamlit's additions to it, find nothing to act on.
_PLAIN = re.compile(r"(?!.*(www\.|--))[(\"“]?[^\W_][\w,.;'’%/°×=-]*[)\"”]?[,.;:?!]?|[%°×·–−]\W?")


def literal_markdown(sentence: object) -> str:
    """Return Markdown that shows this text as typed, with any active word set as code."""
    return " ".join(map(_word, say(str(sentence)).split()))


def error(problem: EigendashError | str) -> None:
    """Show an error, without any remedy that is meant for the command line."""
    sentence = problem if isinstance(problem, str) else problem.fact
    st.error(literal_markdown(sentence), icon=":material/error:")


def warning(sentence: str) -> None:
    """Show a warning."""
    st.warning(literal_markdown(sentence), icon=":material/warning:")


def plain(sentence: str) -> None:
    """Show ordinary text."""
    st.html(f'<p class="ed-text">{escape(say(sentence))}</p>')


def heading(words: str) -> None:
    """Show a small heading over a picture or a table."""
    st.html(f'<p class="ed-text"><b>{escape(say(words))}</b></p>')


def footnote(sentence: str) -> None:
    """Show small print."""
    st.html(f'<p class="ed-text ed-aside">{escape(say(sentence))}</p>')


def notice(sentence: str) -> None:
    """Say what to notice in the picture above."""
    st.html(f'<p class="ed-text ed-notice"><b>Notice.</b> {escape(say(sentence))}</p>')


def verdict(headline: str, detail: str, colour: str) -> None:
    """Show a large headline over its detail, marked with a colour."""
    st.html(
        f'<div class="ed-text ed-verdict" role="status" style="--accent: {colour}">'
        f"<strong>{escape(say(headline))}</strong>{escape(say(detail))}</div>"
    )


def announce_later(sentence: str, *, failed: bool = False) -> None:
    """Keep the outcome of a change, for `announce` to show at the top of the next page."""
    st.session_state.announcement = sentence, failed


def has_announcement() -> bool:
    """Return whether an outcome waits to be shown."""
    return "announcement" in st.session_state


def announce() -> None:
    """Show the outcome that `announce_later` kept, once."""
    sentence, failed = st.session_state.pop("announcement", ("", False))
    if failed:
        error(sentence)
    elif sentence:
        st.success(literal_markdown(sentence), icon=":material/check_circle:")


def _word(word: str) -> str:
    if _PLAIN.fullmatch(word):
        return re.sub(r"[_.)]", r"\\\g<0>", word)
    fence = "`" * (max(map(len, re.findall("`+", word)), default=0) + 1)
    return f"{fence} {word} {fence}"
