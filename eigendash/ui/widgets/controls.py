"""Controls whose values live in the page's address, each under its `key`.

A value that the address lacks, or that a control does not offer, gives the default. Options are
written into the address, so they must not be users' text.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np
import streamlit as st

from eigendash.ui.dataset import OpenDataset
from eigendash.ui.hosting import address
from eigendash.ui.widgets.wording import say, shows_digits

T = TypeVar("T")


def read_number(key: str, least: int, most: int, default: int) -> int:
    """Return the whole number in the address if it is from `least` to `most`, or else `default`."""
    try:
        number = int(address.read(key) or "")
    except ValueError:
        return default
    return number if least <= number <= most else default


def read_numbers(key: str, default: Sequence[float], least: float, most: float) -> list[float]:
    """Return as many numbers as `default` has. Those that the address lacks are the default's."""
    try:
        numbers = [float(text) for text in (address.read(key) or "").split()[: len(default)]]
    except ValueError:
        return list(default)
    given = numbers if all(least <= number <= most for number in numbers) else []
    return [*given, *default[len(given) :]]


def read_option(key: str, options: Sequence[T], default: T) -> T:
    """Return the option that the address names, or else `default`."""
    return next((option for option in options if _text(option) == address.read(key)), default)


def whole_number(
    widget: Callable[..., Any],
    label: str,
    key: str,
    *,
    most: int,
    least: int = 1,
    default: int = 1,
    **options: Any,
) -> int:
    """Draw `st.slider` or `st.number_input` for a number from `least` to `most`, and return it."""
    if most <= least:
        return least
    default = min(max(default, least), most)
    number = read_number(key, least, most, default)
    widget(say(label), least, most, number, **linked(key, number, default), **_worded(options))
    return number


def choice(label: str, options: Sequence[T], key: str, default: T | None = None, **more: Any) -> T:
    """Draw a row of options, and return the chosen one. The first is the default unless given."""
    usual = options[0] if default is None else default
    chosen = read_option(key, options, usual)
    link = linked(key, chosen, usual)
    more = _worded(more, options)
    st.segmented_control(say(label), options, default=chosen, required=True, **link, **more)
    return chosen


def select(label: str, options: Sequence[T], key: str, default: T | None = None, **more: Any) -> T:
    """Draw a drop-down list, and return the chosen option. The first is the usual default."""
    usual = options[0] if default is None else default
    chosen = read_option(key, options, usual)
    more = _worded(more, options)
    st.selectbox(say(label), options, options.index(chosen), **linked(key, chosen, usual), **more)
    return chosen


def several(
    widget: Callable[..., Any],
    label: str,
    options: Sequence[T],
    key: str,
    default: Sequence[T],
    **more: Any,
) -> list[T]:
    """Draw `st.multiselect` or `st.pills` for any number of options, and return the chosen."""
    chosen = list(default)
    if (listed := address.read(key)) is not None:
        by_text = {_text(option): option for option in options}
        chosen = [by_text[text] for text in dict.fromkeys(listed.split(",")) if text in by_text]
    chosen = chosen[: more.get("max_selections")]
    more = _worded(more, options)
    widget(say(label), options, default=chosen, **linked(key, chosen, list(default)), **more)
    return chosen


def toggle(label: str, key: str, default: bool = False, **more: Any) -> bool:
    """Draw a switch, and return whether it is on."""
    on = read_option(key, (False, True), default)
    st.toggle(say(label), on, **linked(key, on, default), **_worded(more))
    return on


def face(
    dataset: OpenDataset, key: str = "face", label: str = "Face", default: int = 1, **more: Any
) -> int:
    """Draw controls that choose a face by number or by person, and return its position."""
    faces, state = dataset.faces, st.session_state

    def go_to_person() -> None:
        found = np.flatnonzero(faces.labels == state[f"{key}-person"])
        address.write(key, found[0] + 1 if len(found) else None)

    with st.container(horizontal=True, wrap=False):
        person_slot = st.container() if len(faces.people) > 1 else None
        number = whole_number(st.number_input, label, key, most=len(faces), default=default, **more)
        if person_slot:
            state[f"{key}-person"] = faces.labels[number - 1] or None
            person_slot.selectbox(
                say("Person"),
                faces.people,
                index=None,
                key=f"{key}-person",
                on_change=go_to_person,
                **more,
            )
    return number - 1


def faces(dataset: OpenDataset, label: str, key: str, default: list[int], most: int) -> list[int]:
    """Draw a list from which up to `most` faces are chosen, and return their positions."""
    identities = dataset.faces.identities
    # A list of every face of a large set would be slow to send, so it offers the nearby ones.
    nearby = {i for at in default for i in range(max(at - 500, 0), min(at + 500, len(identities)))}
    numbers = several(
        st.multiselect,
        label,
        [i + 1 for i in sorted(nearby)],
        key,
        [i + 1 for i in default],
        format_func=lambda number: f"{number}: {identities[number - 1]}",
        max_selections=most,
    )
    return [number - 1 for number in numbers]


def page_of(items: Sequence[T], per_page: int, key: str) -> Sequence[T]:
    """Draw page numbers if the list is long, and return the items of the chosen page."""
    pages = math.ceil(len(items) / per_page)
    if pages <= 1:
        return items
    page = read_number(key, 1, pages, 1)
    st.pagination(pages, default=page, max_visible_pages=5, **linked(key, page, 1))
    return items[(page - 1) * per_page : page * per_page]


def linked(key: str, value: object, default: object) -> dict[str, Any]:
    """Return the options that make a widget show `value` and write its changes to the address."""
    state = st.session_state
    # Setting an unchanged value would undo what the visitor has begun to type or drag meanwhile.
    if key not in state or state[key] != value:
        state[key] = value

    def changed() -> None:
        address.write(key, None if state[key] == default else _text(state[key]))

    return {"key": key, "on_change": changed}


def _worded(more: dict[str, Any], options: Sequence[object] = ()) -> dict[str, Any]:
    """Return a widget's keywords, with its help and the labels of its `options` reworded."""
    if not shows_digits():
        return more
    labels = {option: say(more.get("format_func", str)(option)) for option in options}
    worded = more | {"help": say(more.get("help") or "") or None}
    return worded | {"format_func": labels.get} if options else worded


def _text(value: object) -> str:
    if isinstance(value, list):
        return ",".join(map(_text, value))
    return str(value).lower() if isinstance(value, bool) else str(value)
