"""A card for each group of faces, on which the visitor names and corrects it."""

from collections.abc import Sequence
from functools import partial
from html import escape
from typing import Any

import streamlit as st

from eigendash.figures.pictures import Picture
from eigendash.grouping.sorting import Group, Sorting
from eigendash.ui.hosting.drafts import Naming
from eigendash.ui.panels import changes
from eigendash.ui.widgets import controls, fields, show, text
from eigendash.ui.widgets.wording import say
from eigendash.words import count

PAGE_KEY = "groups-page"
LOSES_WORK = "What you have typed and corrected will be lost."
CARDS = 8  # on one page
PREVIEWED = 12  # the most faces on a closed card
CHECKED = 48  # the faces on one page of an open card


def draw(naming: Naming, recognised: Sequence[str] = ()) -> None:
    """Draw one page of cards. `recognised` says who a gallery takes each face for, or ""."""
    sorting = naming.sorting
    suggestions, names = sorting.suggestions(recognised), sorting.names

    def is_lone_stranger(group: Group) -> bool:  # No card may move while its name is typed.
        return len(group.faces) == 1 and not (recognised and recognised[group.faces[0]])

    groups = sorted(sorting.groups.values(), key=is_lone_stranger)
    faces = count(sum(len(sorting.groups[number].faces) for number in names), "face")
    people = count(len(set(names.values())), "person", "people")
    undo = partial(naming.undo, naming.history.last_id)
    changes.undo_bar(naming.history, undo, f"Named so far: {faces} of {people}.")
    cards = st.container(key="groups")
    for group in controls.page_of(groups, CARDS, PAGE_KEY):
        with cards.container(border=True, key=f"group-{group.number}"):
            _card(naming, group, suggestions.get(group.number))


def _card(naming: Naming, group: Group, suggestion: str | None) -> None:
    sorting, number, key = naming.sorting, group.number, f"{naming.id}-{group.number}"
    left, right = st.columns([2, 1])
    with left:
        st.markdown(say(f"**Group {number}** · {count(len(group.faces), 'face')}"))
        # The least typical faces are shown too, since a wrong one would be among them.
        half = PREVIEWED // 2
        preview = [*group.faces[:half], *group.faces[half:][-half:]]
        shown = [Picture(sorting.grouping.faces.picture(i), "") for i in preview]
        show.pictures(f"Group {group.number}", shown, width=56)
    with right:
        fields.bound(
            f"Name of group {number}",
            f"{key}-name",
            group.name,
            partial(naming.name, number),
            max_chars=100,
            placeholder=say("Who is this?"),
        )
        if suggestion:
            with st.container(horizontal=True, vertical_alignment="center"):
                text.plain(f"Is this {suggestion}?")
                yes = partial(naming.name, number, suggestion)
                no = partial(
                    naming.edit,
                    f"the answer for group {number}",
                    Sorting.refuse,
                    number,
                    suggestion,
                )
                st.button("Yes", key=f"{key}-yes-{suggestion}", type="primary", on_click=yes)
                st.button("No", key=f"{key}-no-{suggestion}", on_click=no)
    fold = st.expander("Merge, split or drop", key=f"{key}-open", on_change="rerun")
    if fold.open:
        with fold:
            _whole_group(naming, group, key)
            if len(group.faces) > 1:
                _chosen_faces(naming, group, key)


def _whole_group(naming: Naming, group: Group, key: str) -> None:
    # Keys include the faces, so a second click does not act on what the first has left.
    key, number = f"{key}-{hash(group.faces)}", group.number

    def merge() -> None:
        into = st.session_state[f"{key}-merge"]
        naming.edit(f"the merging of group {number} into {into}", Sorting.merge, number, into)

    split = partial(naming.edit, f"the splitting of group {number}", Sorting.split, number)
    drop = partial(naming.edit, f"the dropping of group {number}", Sorting.drop, group.faces)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        _other_group("Merge with", naming.sorting, group, key=f"{key}-merge", on_change=merge)
        st.button("Split in two", key=f"{key}-split", on_click=split, disabled=len(group.faces) < 2)
        st.button("Drop the group", key=f"{key}-drop", on_click=drop)


def _chosen_faces(naming: Naming, group: Group, key: str) -> None:
    state, sorting, faces = st.session_state, naming.sorting, naming.sorting.grouping.faces
    text.footnote("Tick the faces that do not belong. The least typical come first.")
    form = st.form(f"{key}-faces-{len(faces)}", border=False, clear_on_submit=True)
    shown = controls.page_of(group.faces[::-1], CHECKED, f"group-{group.number}-page")

    def with_ticked(moving: bool) -> None:
        ticked = [face for face in shown if state.get(f"{key}-face-{face}-of-{len(faces)}")]
        which = f"{count(len(ticked), 'face')} from group {group.number}"
        if moving:
            naming.edit(f"the move of {which}", Sorting.move, ticked, state[f"{key}-target"])
        else:
            naming.edit(f"the dropping of {which}", Sorting.drop, ticked)

    with form:
        with st.container(horizontal=True):
            for face in shown:
                with st.container(width=78, gap=None):
                    picture = Picture(faces.picture(face), "")
                    st.html(
                        f'<img src="{picture.thumbnail_url}" alt="Face {face + 1}" width="78" '
                        f'title="{escape(faces.files[face])}">'
                    )
                    st.checkbox(f"{face + 1}", key=f"{key}-face-{face}-of-{len(faces)}")
        with st.container(horizontal=True, vertical_alignment="bottom"):
            _other_group("Move to", sorting, group, key=f"{key}-target", placeholder="A new group")
            st.form_submit_button(say("Move the ticked faces"), on_click=with_ticked, args=(True,))
            st.form_submit_button(say("Drop the ticked faces"), on_click=with_ticked, args=(False,))


def _other_group(label: str, sorting: Sorting, group: Group, **options: Any) -> None:
    """Draw a list of the other groups, the named ones first."""
    others = sorted(sorting.groups.values(), key=lambda other: not other.name)
    titles = {
        other.number: f"{other.name} (group {other.number})"
        if other.name
        else f"Group {other.number}"
        for other in others
        if other is not group
    }
    st.selectbox(label, titles, index=None, format_func=titles.__getitem__, width=240, **options)
