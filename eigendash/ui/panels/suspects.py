"""The Check the names tab: photos that seem misfiled, and people who seem to be one."""

import hashlib
from functools import partial

import streamlit as st

from eigendash.figures import colours, pictures
from eigendash.figures.pictures import Picture
from eigendash.gallery.suspects import Misfiled, SamePerson
from eigendash.loading import BUILT_IN
from eigendash.ui import edits
from eigendash.ui.dataset import OpenDataset
from eigendash.ui.hosting import address, gallery_folder, visitor
from eigendash.ui.panels import changes, enrolling
from eigendash.ui.widgets import controls, downloads, show, text
from eigendash.ui.widgets.wording import say
from eigendash.words import count

TAB = "Check the names"
MOST_CHECKED_AT_ONCE = 1000  # The names of more faces are checked only when the tab is opened.
PER_PAGE = 6
SHOWN = 3  # photos of each person that stand beside a suspicion

Suspicion = SamePerson | Misfiled


def panel(dataset: OpenDataset) -> None:
    """Draw each suspicion with its photos, and buttons that mend or dismiss it."""
    found, dismissed = _find(dataset)
    if found:
        text.plain(f"{_summary(found)} Look at the faces before you decide, since this is a guess.")
        downloads.table("Suspicions", {"suspicion": [each.message for each in found.values()]})
        cards = st.container()
        for digest in controls.page_of(list(found), PER_PAGE, "suspects-page"):
            with cards.container(border=True):
                _card(dataset, found[digest], digest)
    elif dismissed:
        text.plain("Nothing is left to check.")
    else:
        text.plain("No photo seems misfiled, and no two names seem to be one person.")
    if dismissed:
        label = f"Show {count(len(dismissed), 'dismissed suspicion')} again"
        st.button(label, type="tertiary", on_click=_set_dismissed, args=(dismissed, False))


def point_out(dataset: OpenDataset) -> None:
    """Say so if the visitor's faces will name few new photos, or their names seem mistaken."""
    if dataset.key in BUILT_IN or len(dataset.faces) > MOST_CHECKED_AT_ONCE:
        return
    if found := _find(dataset)[0]:
        with st.container(horizontal=True, vertical_alignment="center", border=True):
            text.plain(_summary(found))
            st.button(TAB, on_click=address.write, args=("dataset_tab", TAB))
    if dataset.faces.people and (hint := dataset.gallery(dataset.usable_method).recogniser.outlook):
        text.warning(hint)


def _find(dataset: OpenDataset) -> tuple[dict[str, Suspicion], set[str]]:
    """Return the open suspicions by their digests, and the digests of the dismissed ones."""
    method = dataset.usable_method
    gallery = dataset.unfitted(method)
    suspects = dataset.cached_slow(("suspects", method), gallery.suspects, "Checking the names")
    suspicions: list[Suspicion] = [*suspects.same_person, *suspects.misfiled]
    found = {_digest(dataset, each): each for each in suspicions}
    dismissed = found.keys() & _dismissed()
    return {digest: each for digest, each in found.items() if digest not in dismissed}, dismissed


def _digest(dataset: OpenDataset, suspicion: Suspicion) -> str:
    """Return a digest of the photo or the two people in question, which other edits leave alone."""
    if isinstance(suspicion, Misfiled):
        positions = [suspicion.position]
    else:
        positions = [dataset.positions[name][0] for name in (suspicion.person, suspicion.other)]
    faces = dataset.faces
    subjects = sorted((faces.identities[i], faces.images[i].tobytes()) for i in positions)
    return hashlib.sha256(ascii(subjects).encode()).hexdigest()[:16]


def _dismissed() -> set[str]:
    """Return the digests of the dismissed suspicions. Local tabs share them through a file."""
    return visitor.current().dismissed | gallery_folder.recall("dismissed")


def _set_dismissed(digests: set[str], dismissed: bool) -> None:
    known = _dismissed() | digests if dismissed else _dismissed() - digests
    visitor.current().dismissed = known
    gallery_folder.note("dismissed", known)


def _summary(found: dict[str, Suspicion]) -> str:
    parts = []
    if misfiled := sum(isinstance(each, Misfiled) for each in found.values()):
        parts.append(f"{count(misfiled, 'photo')} may be misfiled.")
    if pairs := len(found) - misfiled:
        parts.append(f"{count(pairs, 'person', 'people')} may have two names.")
    return " ".join(parts)


def _card(dataset: OpenDataset, suspicion: Suspicion, digest: str) -> None:
    text.plain(suspicion.message)
    show.pictures("The faces in question", _pictures(dataset, suspicion), width=90)
    with st.container(horizontal=True):
        if not dataset.in_room:
            if isinstance(suspicion, SamePerson):
                _offer_to_merge(dataset, suspicion, digest)
            else:
                _offer_to_refile(dataset, suspicion, digest)
        label = "They are two people" if isinstance(suspicion, SamePerson) else "The name is right"
        st.button(
            say(label), key=f"dismiss-{digest}", on_click=_set_dismissed, args=({digest}, True)
        )


def _pictures(dataset: OpenDataset, suspicion: Suspicion) -> list[Picture]:
    faces = dataset.faces

    def some_of(*names: str | None, but: int | None = None) -> list[Picture]:
        people = ([i for i in dataset.positions[name] if i != but] for name in names if name)
        return [pictures.face(faces, i) for photos in people for i in photos[:SHOWN]]

    if isinstance(suspicion, SamePerson):
        return some_of(suspicion.person, suspicion.other)
    marked = pictures.face(faces, suspicion.position, accent=colours.ORANGE)
    return [marked, *some_of(suspicion.person, suspicion.likely, but=suspicion.position)]


def _offer_to_merge(dataset: OpenDataset, pair: SamePerson, key: str) -> None:
    for kept, merged in ((pair.person, pair.other), (pair.other, pair.person)):
        merge = partial(edits.rename, dataset, dataset.positions[merged], kept)
        changes.button(f"Merge as {kept}", f"merge-{key}-{hash(kept)}", merge)


def _offer_to_refile(dataset: OpenDataset, suspect: Misfiled, key: str) -> None:
    rename = partial(edits.rename, dataset, [suspect.position])
    if likely := suspect.likely:
        changes.button(f"Move it to {likely}", f"move-{key}", partial(rename, likely))
    with st.popover("Give it another name"):
        enrolling.ask_for_name(
            dataset, f"refile-{key}", "New name", "Rename 1 photo", target=dataset.id, change=rename
        )
    changes.button("Remove it", f"drop-{key}", partial(edits.remove, dataset, [suspect.position]))
