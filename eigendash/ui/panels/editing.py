"""The Edit tab: adding, renaming and removing people and photos."""

from functools import partial

import streamlit as st

from eigendash.figures.pictures import Picture
from eigendash.ui import catalogue, edits
from eigendash.ui.dataset import OpenDataset
from eigendash.ui.hosting import gallery_folder, visitor
from eigendash.ui.panels import changes, enrolling
from eigendash.ui.widgets import controls, downloads, show, text
from eigendash.ui.widgets.wording import say
from eigendash.words import count

UNDOABLE = "You can undo it while this tab stays open and nothing else changes the gallery."


def panel(dataset: OpenDataset) -> None:
    """Draw the Edit tab for a data set."""
    if dataset.in_room:
        st.page_link("pages/room.py", label="Add or remove your photos in the Class Room")
        return
    if not dataset.is_own:
        text.footnote("A change makes your own copy of this set. The original stays as it is.")
    left, right = st.columns(2, gap="large")
    with left:
        st.subheader(say("Add photos"), anchor=False)
        enrolling.panel(dataset)
    with right:
        if len(dataset.faces):
            st.subheader("Rename or remove", anchor=False)
            if positions := _select_photos(dataset):
                _rename_or_remove(dataset, positions)
    st.divider()
    _download_or_delete(dataset)


def offer_to_delete_unreadable(key: str) -> None:
    """Offer to delete the data set `key`, which could not be opened, if it is a local file."""
    if (path := gallery_folder.files().get(key)) is None:
        return
    store = catalogue.store_of(key)
    revision = store.revision
    _confirm(
        "Delete this file",
        f"Delete {path}? This cannot be undone.",
        f"delete-{key}-{hash(revision)}",
        partial(edits.delete_unreadable, store, revision),
    )


def offer_undo(dataset: OpenDataset) -> None:
    """Draw the Undo button, if the visitor has just changed this gallery or deleted one."""
    if history := edits.undoable(dataset):
        undo = changes.Request(partial(edits.undo, dataset, history.last_id))
        changes.undo_bar(history, undo.queue)


def _select_photos(dataset: OpenDataset) -> list[int]:
    faces, people, state = dataset.faces, dataset.positions, st.session_state
    key, typed = changes.person_field(dataset.key), visitor.current().data.typed
    wanted = typed.setdefault(key, next(iter(people)))
    # Nobody takes the place of a person who has gone, or the next click would act on them.
    state[key] = wanted if wanted in people else None
    person = st.selectbox(
        say("Person"),
        people,
        index=None,
        placeholder=say("Choose a person"),
        key=key,
        on_change=lambda: typed.update({key: state[key] or ""}),
    )
    if person is None:
        return []
    page = controls.page_of(range(len(people[person])), 20, "edited-page")
    positions = [people[person][i] for i in page]
    shown = [
        Picture(faces.picture(position), str(i + 1), faces.files[position])
        for i, position in zip(page, positions, strict=True)
    ]
    show.pictures("Their photos", shown, width=80)
    some = st.multiselect(
        say("Photos"),
        page,
        format_func=lambda i: str(i + 1),
        placeholder="all of them",
        key=f"photos-{dataset.id}-{hash(person)}",
    )
    return [people[person][i] for i in sorted(some)] or people[person]


def _rename_or_remove(dataset: OpenDataset, positions: list[int]) -> None:
    photos, target = count(len(positions), "photo"), f"{dataset.id}-{hash(tuple(positions))}"
    enrolling.ask_for_name(
        dataset,
        f"rename-{dataset.key}-{hash(dataset.faces.identities[positions[0]])}",
        "New name",
        f"Rename {photos}",
        target=target,
        change=partial(edits.rename, dataset, positions),
    )
    text.footnote("A name that is in use moves the photos to that person. Undo is at the top.")
    _confirm(
        f"Remove {photos}",
        f"Remove {edits.describe(dataset, positions)}, and all that was fitted from them? "
        + UNDOABLE,
        f"remove-{target}",
        partial(edits.remove, dataset, positions),
    )


def _download_or_delete(dataset: OpenDataset) -> None:
    own = dataset.is_own
    if dataset.path:
        text.footnote(f"Each change is saved in {dataset.path}")
    elif own:
        text.warning(
            "This gallery is forgotten soon after you close this tab. Download it to keep it."
        )
    with st.container(width=420):
        if own or not dataset.withheld:
            _download(dataset)
        if own:
            _confirm(
                "Delete the gallery",
                f"Delete {dataset.title}, with {count(len(dataset.faces), 'face')}? {UNDOABLE}",
                f"delete-{dataset.id}",
                partial(edits.delete, dataset),
            )


def _download(dataset: OpenDataset) -> None:
    label = "Download the gallery"
    if dataset.withheld:
        added = dataset.cached("exportable", lambda: len(catalogue.exportable(dataset)))
        text.plain("The host's faces cannot be downloaded. A file holds only those that you added.")
        if not added:
            return
        label = f"Download the {count(added, 'face')} that you added"
    content = partial(catalogue.as_file, dataset)
    downloads.button(label, dataset.file_name, content, "gallery", visitors_own=True)


def _confirm(title: str, question: str, key: str, change: partial[edits.Done]) -> None:
    """Draw a folded question whose button makes `change`. `key` must identify what it acts on."""
    with st.expander(say(title), icon=":material/delete:", key=key):
        text.plain(question)
        changes.button(f"Yes, {title.split()[0].lower()}", f"{key}-yes", change, type="primary")
