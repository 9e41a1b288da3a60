"""The tab Use your own photos: it shows what was read and decided, and keeps it if asked."""

import os
from collections.abc import Callable

import streamlit as st

from eigendash.errors import EigendashError
from eigendash.faces.faceset import FaceSet
from eigendash.faces.summary import positions_by
from eigendash.figures.pictures import Picture
from eigendash.loading import LoadOptions
from eigendash.sources.entries import Upload
from eigendash.ui import catalogue, edits
from eigendash.ui.dataset import OpenDataset
from eigendash.ui.hosting import address, host, visitor
from eigendash.ui.hosting.drafts import Draft, Naming
from eigendash.ui.hosting.store import Store
from eigendash.ui.hosting.uploaded import Uploaded
from eigendash.ui.panels import changes
from eigendash.ui.panels.grouping import cards, joining
from eigendash.ui.panels.importing import name_picker, options, reading
from eigendash.ui.widgets import controls, fields, show, text, uploads, wording
from eigendash.words import count

TITLE = "gallery-title"
PEOPLE = 12  # on one page of the review
KEEP_IT = "They are forgotten when you leave, so download the gallery under Edit to keep it."


def panel(dataset: OpenDataset) -> None:
    """Draw the choosers for a new set, and the review of what they hold.

    If `dataset` is the visitor's own gallery, unnamed photos can be added to it instead.
    """
    data = visitor.current().data
    wording.follow(None)  # This tab is about the visitor's photos, whichever set is on show.
    st.write(
        "Bring photos as they are: faces are found and aligned for you. Names come from a folder "
        "for each person, from file names such as `ada_1.jpg`, or from a CSV list among the "
        "photos. Photos without names are sorted by person, for you to name. You see the result "
        "before it is used."
    )
    sent: Uploaded[Upload] | None = uploads.chooser(
        "Photos, a ZIP, an array file or a saved gallery",
        reading.CHOOSER,
        None,
        many=True,
        question=cards.LOSES_WORK if data.draft and data.draft.has_work else "",
    )
    # The progress bar is drawn in only some runs, so it needs a place of its own. Otherwise it
    # would shift the fields below, and the browser would rebuild them under the visitor's fingers.
    with st.container():
        if sent and sent.items:
            if not (data.draft and data.draft.source == sent.items):
                # More files change the paths, so only the options that ignore them still hold.
                so_far = data.draft or Draft(sent.items, LoadOptions())
                kept = LoadOptions(encoding=so_far.options.encoding, frame=so_far.options.frame)
                reading.read(sent.items, kept, by_face=bool(so_far.naming))
        elif data.draft and not isinstance(data.draft.source, str):
            data.draft = None  # The chooser was cleared.
    if data.draft:
        _review(data.draft, dataset)
    elif host.current().local:
        _ask_for_path()
        text.footnote("Nothing leaves this computer. A gallery keeps the faces, not your photos.")
    else:
        text.footnote("Your photos stay in this server's memory, for you alone, until you leave.")


def report(faces: FaceSet) -> None:
    """Show what was decided while loading, and each file that was skipped."""
    for note in faces.notes:
        if note.code != "credit":
            text.footnote(note.fact)
    if skipped := faces.skipped:
        with st.expander(f"{count(len(skipped), 'file')} skipped, and why"):
            columns = {"File": [s.file for s in skipped], "Reason": [s.reason for s in skipped]}
            show.long_table("Skipped files", columns)


def _ask_for_path() -> None:
    with fields.form("path"):
        typed = fields.text("Or the path of a folder or file on this computer", "path").strip()
        # File managers and shells put a copied path in quotes.
        path = typed[1:-1] if typed[:1] in "\"'" and typed[:1] == typed[-1:] else typed
        if st.button("Open it") and path:
            reading.read(os.path.expanduser(path), LoadOptions())  # noqa: PTH111 - this one never raises
            st.rerun()


def _review(draft: Draft, dataset: OpenDataset) -> None:
    chosen = None
    with st.container():
        if draft.readings:
            text.warning(draft.problem)
            chosen = options.offer_readings(draft)
        elif draft.problem:
            text.error(draft.problem)
    with st.container():
        chosen = name_picker.draw(draft) or chosen
    if draft.naming:
        _review_groups(draft, draft.naming, dataset)
    elif draft.faces is not None:
        _review_faces(draft, draft.faces)
    chosen = options.form(draft) or chosen
    with st.container(horizontal=True):
        readable = draft.faces is not None or bool(draft.readings)
        by_face = readable and st.button("Sort them by face instead")
        if draft.has_work:
            with st.popover("Discard this upload"):
                text.plain(cards.LOSES_WORK)
                st.button("Yes, discard it", type="primary", on_click=_discard)
        else:
            st.button("Discard this upload", on_click=_discard)
    if chosen or by_face:
        reading.read(draft.source, chosen or draft.options, by_face=by_face)
        st.rerun()


def _review_faces(draft: Draft, faces: FaceSet) -> None:
    people = count(len(faces.people), "person", "people")
    st.subheader(f"Found {count(len(faces), 'face')} of {people}", anchor=False)
    with st.container():
        report(faces)
    text.plain("Correct any name that is wrong. People who get the same name become one.")
    grid = st.container(horizontal=True)
    for person, own in controls.page_of(
        [*positions_by(faces.identities).items()], PEOPLE, cards.PAGE_KEY
    ):
        with grid.container(border=True, width=250, gap="xsmall"):
            shown = [Picture(faces.picture(i), "") for i in own[:3]]
            show.row(f"Faces from number {own[0] + 1}", shown, width=70)
            text.footnote(faces.files[own[0]] + (f" and {len(own) - 1:,} more" if own[1:] else ""))
            fields.text(
                f"Name for face {own[0] + 1}",
                _name_field(person),
                faces.labels[own[0]],
                draft.typed,
                label_visibility="collapsed",
                placeholder="No name",
            )

    def corrected() -> tuple[FaceSet, str]:
        typed = (draft.typed.get(_name_field(person)) for person in faces.identities)
        pairs = zip(faces.labels, typed, strict=True)
        return faces.with_labels(read if new is None else new.strip() for read, new in pairs), ""

    _offer_to_create(draft, corrected)


def _name_field(person: str) -> str:
    """Return the key of a correction. It follows the name that was read, if more photos come."""
    return f"name-{hash(person)}"


def _review_groups(draft: Draft, naming: Naming, dataset: OpenDataset) -> None:
    grouping = naming.sorting.grouping
    st.subheader(f"Found {grouping.summary}", anchor=False)
    text.plain("Type a name beside each group. Groups that get the same name become one person.")
    with st.container():
        report(grouping.faces)
    knows_people = dataset.is_own and dataset.faces.people and dataset.method.is_available
    cards.draw(naming, joining.recognise(dataset, naming) if knows_people else [])
    if naming.sorting.names:
        st.caption("Groups without a name are left out.")
    else:
        st.caption("Nobody has a name yet, so all the faces would be kept without names.")
    if dataset.is_own:
        text.plain(f"The named faces can join {dataset.title}, or make a new gallery.")
        joining.enrol_button(dataset, naming, "Add them to this gallery", then=_finish)

    def chosen() -> tuple[FaceSet, str]:
        faces = naming.sorting.faces()
        if not len(faces):
            raise EigendashError("Every face was dropped. Undo that, or discard this upload.")
        return (faces.take(faces.named), joining.left_out(faces)) if faces.people else (faces, "")

    _offer_to_create(draft, chosen, "secondary" if dataset.is_own else "primary")


def _offer_to_create(
    draft: Draft, chosen: Callable[[], tuple[FaceSet, str]], kind: str = "primary"
) -> None:
    """Ask for a new gallery's title. `chosen` gives its faces, and says which were left out."""

    def create() -> edits.Done:
        faces, left_out = chosen()
        title = draft.typed.get(TITLE, draft.title).strip() or "My photos"
        with show.progress() as progress:
            key = catalogue.create(
                Store(title, faces, draft.method), replacing=draft, progress=progress
            )
        advice = "" if host.current().local else KEEP_IT
        return edits.Done(f"Every page now shows these faces. {advice} {left_out}", key)

    with fields.form(TITLE):
        fields.text("Name of the gallery", TITLE, draft.title, draft.typed, max_chars=100)
        changes.button("Use these faces", f"use-{draft.id}", create, _finish, type=kind)


def _finish() -> None:
    _discard()
    address.write("dataset_tab", "Faces")


def _discard() -> None:
    visitor.current().data.draft = None
    uploads.clear(reading.CHOOSER, None)
    address.write(cards.PAGE_KEY, None)
