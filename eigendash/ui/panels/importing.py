"""A new gallery from a visitor's files: read them, show what was decided, and keep it if asked."""

import os
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st

from eigendash.errors import AmbiguousError, EigendashError
from eigendash.faces.faceset import FaceSet
from eigendash.faces.summary import positions_by, spaced_indices
from eigendash.figures import pictures
from eigendash.gallery.file import container
from eigendash.gallery.gallery import Gallery
from eigendash.grouping.api import group_faces
from eigendash.grouping.sorting import Sorting
from eigendash.loading import Loader, LoadOptions
from eigendash.progress import Progress
from eigendash.sources.entries import Upload
from eigendash.ui import catalogue, edits
from eigendash.ui.dataset import OpenDataset
from eigendash.ui.hosting import address, host, resources, visitor
from eigendash.ui.hosting.uploaded import Uploaded
from eigendash.ui.hosting.visitor_data import Draft, HeldGallery
from eigendash.ui.panels import changes, import_options
from eigendash.ui.panels.grouping import cards, joining
from eigendash.ui.widgets import show, text, uploads
from eigendash.words import count

CHOOSER = "import"
KEEP_IT = "They are forgotten when you leave, so download the gallery under Edit to keep it."


def panel(dataset: OpenDataset) -> None:
    """Draw the choosers for a new set, and the review of what they hold.

    If `dataset` is the visitor's own gallery, unnamed photos can be added to it instead.
    """
    data = visitor.current().data
    st.write(
        "Bring photos as they are: faces are found and aligned for you. Names come from a folder "
        "for each person, or from file names such as `ada_1.jpg`. Photos without names are sorted "
        "by person, for you to name. You see the result before it is used."
    )
    sent: Uploaded[Upload] | None = uploads.chooser(
        "Photos, a ZIP, an array file or a saved gallery", CHOOSER, None, many=True
    )
    if sent and sent.items:
        if not (data.draft and data.draft.source is sent.items):
            _read(sent.items, LoadOptions(), by_face=bool(data.draft and data.draft.sorting))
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
    with st.form("open-path", border=False):
        typed = st.text_input("Or the path of a folder or file on this computer").strip()
        # File managers and shells put a copied path in quotes.
        path = typed[1:-1] if typed[:1] in "\"'" and typed[:1] == typed[-1:] else typed
        if st.form_submit_button("Open it") and path:
            _read(os.path.expanduser(path), LoadOptions())  # noqa: PTH111 - this one never raises
            st.rerun()


def _read(source: list[Upload] | str, options: LoadOptions, *, by_face: bool = False) -> None:
    """Make the draft from a source. With `by_face`, any names in it are ignored."""
    data = visitor.current().data
    earlier = data.draft.loader if data.draft and data.draft.source is source else None
    loader = earlier or Loader(source, host.current().limits)
    draft = Draft(source, options, loader=loader)
    try:
        with show.progress() as progress, st.spinner("Reading"), resources.one_at_a_time():
            read = None if by_face else _with_faces(draft, loader, progress)
            read = read or _with_groups(draft, loader, progress)
        visitor.check_budget(read, replacing=[data.draft, source])
        if read.sorting and data.draft and data.draft.sorting:
            read.sorting.carry_over(data.draft.sorting)
        data.draft = read
    except EigendashError as error:
        readings = error.readings if isinstance(error, AmbiguousError) else ()
        problem = f"{error.fact} {_remedy(error)}"
        # Files that are refused must not take with them the names that were typed so far.
        sorting = data.draft.sorting if data.draft else None
        draft = replace(draft, problem=problem, readings=readings, sorting=sorting)
        try:  # The faces are kept for the answer to a question, if there is room for them.
            visitor.check_budget(draft, replacing=[data.draft, source])
        except EigendashError:
            draft = replace(draft, loader=None)
        data.draft = draft


def _with_faces(draft: Draft, loader: Loader, progress: Progress) -> Draft | None:
    """Load the draft's source, or return None if it holds photos that name nobody."""
    source, limits = draft.source, loader.limits
    try:
        faces = loader.load(draft.options, progress)
    except EigendashError as error:
        if error.code == "several_faces":
            return None
        raise
    if not faces.people and loader.found:
        return None
    file = Path(source) if isinstance(source, str) else source[0].data
    if container.is_gallery(file):
        draft = replace(draft, method=Gallery.load(file, limits=limits, fitted=False).method)
    return replace(draft, faces=faces)


def _with_groups(draft: Draft, loader: Loader, progress: Progress) -> Draft:
    found = loader.every_face(draft.options, progress)
    grouping = group_faces(found, host.current().method or draft.method, progress)
    return replace(draft, sorting=Sorting(grouping))


def _remedy(error: EigendashError) -> str:
    if isinstance(error, AmbiguousError) and error.readings:
        return "Choose the right reading below."
    if error.code == "encoding":
        return "Give the text encoding below."
    return "The options below can settle this." if error.hint else ""


def _review(draft: Draft, dataset: OpenDataset) -> None:
    chosen = None
    if draft.readings:
        text.warning(draft.problem)
        chosen = import_options.offer_readings(draft)
    elif draft.problem:
        text.error(draft.problem)
    if draft.sorting:
        _review_groups(draft, draft.sorting, dataset)
    elif draft.faces is not None:
        _review_faces(draft, draft.faces)
    chosen = import_options.options_form(draft) or chosen
    with st.container(horizontal=True):
        readable = draft.faces is not None or bool(draft.readings)
        by_face = readable and st.button("Sort them by face instead")
        st.button("Discard this upload", on_click=_discard)
    if chosen or by_face:
        _read(draft.source, chosen or draft.options, by_face=by_face)
        st.rerun()


def _review_faces(draft: Draft, faces: FaceSet) -> None:
    people = count(len(faces.people), "person", "people")
    st.subheader(f"Found {count(len(faces), 'face')} of {people}", anchor=False)
    sample = [pictures.face(faces, i, "") for i in spaced_indices(len(faces), 10)]
    show.pictures("A sample of the new faces", sample, width=90)
    report(faces)
    with st.form(f"draft-{draft.id}", border=False):
        labels = _edit_names(faces, draft.id)
        title = st.text_input("Name of the gallery", draft.title, max_chars=100)
        if st.form_submit_button("Use these faces", type="primary"):
            named = Gallery(faces).relabel(labels).faces
            changes.request(partial(_create, draft, title, named), _finish)
            st.rerun()


def _review_groups(draft: Draft, sorting: Sorting, dataset: OpenDataset) -> None:
    faces = sorting.grouping.faces
    own = dataset if catalogue.is_own(dataset) and not dataset.in_room else None
    st.subheader(f"Found {sorting.grouping.summary}", anchor=False)
    text.plain("Type a name beside each group. Groups that get the same name become one person.")
    report(faces)
    recognised = []
    if own and own.faces.people and own.method.is_available:
        recognised = draft.recognised.get(own.faces.digest) or joining.recognise(own, faces)
        draft.recognised[own.faces.digest] = recognised
    cards.draw(sorting, recognised)

    if own:
        text.plain(f"The named faces can join {own.title}, or make a new gallery.")
        joining.enrol_button(own, sorting, "Add them to this gallery", then=_finish)
    title_field = f"{sorting.id}-title"
    st.text_input("Name of the gallery", draft.title, max_chars=100, key=title_field)
    if sorting.has_names:
        st.caption("Groups without a name are left out.")
    else:
        st.caption("Nobody has a name yet, so all the faces would be kept without names.")
    # Leaving a name's field reruns the page, which loses a click that has no callback.
    create = partial(_create_from_groups, draft, sorting, title_field)
    kind = "secondary" if own else "primary"
    changes.button("Use these faces", f"{sorting.id}-use", create, _finish, type=kind)


def _edit_names(faces: FaceSet, key: str) -> list[str]:
    """Draw an editable table of the people, and return each face's name from it."""
    groups = list(positions_by(faces.identities).values())
    st.caption("Double-click a name to change it. Rows with one name become one person.")
    edited: Any = st.data_editor(
        {
            "Name": [faces.labels[group[0]] for group in groups],
            "Photos": [len(group) for group in groups],
            "First file": [faces.files[group[0]] for group in groups],
        },
        disabled=["Photos", "First file"],
        height=min(300, 40 + 35 * len(groups)),
        key=f"names-{key}",
    )
    names = {i: name for group, name in zip(groups, edited["Name"], strict=False) for i in group}
    return [name.strip() if isinstance(name := names[i], str) else "" for i in range(len(faces))]


def _create(draft: Draft, title: str, faces: FaceSet) -> edits.Done:
    """Keep the faces as a new gallery, in place of the draft."""
    held = HeldGallery(title.strip() or "My photos", faces, draft.method)
    with show.progress() as progress:
        key = catalogue.create(held, replacing=draft, progress=progress)
    advice = "" if host.current().local else KEEP_IT
    return edits.Done(f"Every page now shows these faces. {advice}", key)


def _create_from_groups(draft: Draft, sorting: Sorting, title_field: str) -> edits.Done:
    faces = sorting.faces(unnamed=not sorting.has_names)
    if not len(faces):
        raise EigendashError("Every face was dropped. Undo that, or discard this upload.")
    return _create(draft, st.session_state[title_field], faces)


def _finish() -> None:
    _discard()
    address.write("dataset_tab", "Faces")


def _discard() -> None:
    visitor.current().data.draft = None
    uploads.clear(CHOOSER, None)
    address.write(cards.PAGE_KEY, None)
