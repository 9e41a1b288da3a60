"""Adding groups to a gallery that exists: who it takes them for, and enrolling the named ones."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import streamlit as st

from eigendash.errors import EigendashError
from eigendash.faces.faceset import FaceSet
from eigendash.gallery.match import Match
from eigendash.gallery.probes import Probe
from eigendash.grouping.api import group_faces
from eigendash.grouping.known import identify_each
from eigendash.sources.photos.found import PhotoFaces
from eigendash.ui import edits
from eigendash.ui.dataset import OpenDataset
from eigendash.ui.hosting import resources
from eigendash.ui.hosting.drafts import Naming
from eigendash.ui.hosting.uploaded import Uploaded
from eigendash.ui.panels import changes
from eigendash.ui.panels.grouping import cards
from eigendash.ui.widgets import show, text
from eigendash.ui.widgets.wording import say
from eigendash.words import count, listed


def unknown_faces(dataset: OpenDataset, sent: Uploaded[Probe], matches: Sequence[Match]) -> None:
    """Draw the unknown faces among `matches`, which are those of `sent`, as groups to enrol."""
    unknown = [match for match in matches if match.framed and match.verdict == "unknown"]
    if not unknown:
        sent.work.clear()
        return

    # The naming is kept with the upload, and follows the unknown faces as they change.
    work, wanted = sent.work, {id(match.framed) for match in unknown}
    status = st.container()  # so that the progress bar shifts no field
    if work.get("unknown") != wanted:
        photos_left = (
            Probe(probe.short_name, tuple(face for face in probe.faces if id(face) in wanted))
            for probe in sent.items
        )
        faces = PhotoFaces.gather((p for p in photos_left if p.faces), dataset.framer.kind)
        with status, show.progress() as progress, resources.one_at_a_time():
            grouping = group_faces(faces, dataset.usable_method, progress)
            work.update(naming=Naming.of(grouping, work.get("naming")), unknown=wanted)
    naming: Naming = work["naming"]
    st.subheader(say("Who are the unknown faces?"), anchor=False)
    text.plain("They are sorted by person. Name the groups that you want to enrol.")
    cards.draw(naming, [_best_guess(dataset, match) for match in unknown])
    enrol_button(dataset, naming, "Enrol the named faces")


def has_work(sent: Uploaded[Probe] | None) -> bool:
    """Return whether the visitor has named or corrected any of this upload's unknown faces."""
    return bool(sent and (naming := sent.work.get("naming")) and naming.sorting.is_edited)


def recognise(dataset: OpenDataset, naming: Naming) -> list[str]:
    """Return who the data set's gallery takes each face for, or "" where it has no idea."""
    gallery, grouping = dataset.gallery(dataset.method), naming.sorting.grouping

    def guess() -> list[str]:
        return [_best_guess(dataset, match) for match in identify_each(gallery, grouping.faces)]

    return dataset.cached_slow("recognised", guess, "Looking for known people", naming.sorting)


def enrol_button(
    dataset: OpenDataset, naming: Naming, label: str, then: Callable[[], None] = lambda: None
) -> None:
    """Draw a button that enrols the named groups in the data set, and afterwards calls `then`."""
    enrol = partial(_enrol, dataset, naming)
    key = f"{naming.id}-enrol-{dataset.key}"
    changes.button(label, key, enrol, then, type="primary")


def left_out(faces: FaceSet) -> str:
    """Return a sentence that says which of these faces have no name, or "" if all have one."""
    if not (files := list(faces.files[~faces.named])):
        return ""
    return f"Left out {count(len(files), 'face')} without a name: {listed(files)}."


def _enrol(dataset: OpenDataset, naming: Naming) -> edits.Done:
    faces = naming.sorting.faces()
    if not faces.people:
        raise EigendashError("Nobody has a name yet. Type one beside each group that you want.")
    done = edits.enrol_people(dataset, faces.take(faces.named))
    return replace(done, sentence=f"{done.sentence} {left_out(faces)}")


def _best_guess(dataset: OpenDataset, match: Match) -> str:
    guess = match.person or match.likely or ""
    return guess if guess in dataset.faces.people else ""  # A face without a name goes by its file.
