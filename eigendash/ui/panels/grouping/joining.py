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
from eigendash.grouping.sorting import Sorting
from eigendash.sources.photos.found import PhotoFaces
from eigendash.ui import edits
from eigendash.ui.dataset import OpenDataset
from eigendash.ui.hosting import resources
from eigendash.ui.hosting.uploaded import Uploaded
from eigendash.ui.panels import changes
from eigendash.ui.panels.grouping import cards
from eigendash.ui.widgets import show, text


def unknown_faces(dataset: OpenDataset, sent: Uploaded[Probe], matches: Sequence[Match]) -> None:
    """Draw the unknown faces among `matches`, which are those of `sent`, as groups to enrol."""
    unknown = [match for match in matches if match.framed and match.verdict == "unknown"]
    if not unknown:
        return

    # One sorting is kept with the upload, and follows the unknown faces as they change.
    kept: dict[tuple[int, ...], Sorting] = sent.work.setdefault("sorting", {})
    which = tuple(id(match.framed) for match in unknown)
    if which not in kept:
        wanted = set(which)
        photos_left = (
            Probe(probe.short_name, tuple(face for face in probe.faces if id(face) in wanted))
            for probe in sent.items
        )
        faces = PhotoFaces.gather((p for p in photos_left if p.faces), dataset.framer.kind)
        with show.progress() as progress, resources.one_at_a_time():
            kept[which] = Sorting(group_faces(faces, dataset.usable_method, progress))
        for earlier in set(kept) - {which}:
            kept[which].carry_over(kept.pop(earlier))
    sorting = kept[which]
    st.subheader("Who are the unknown faces?", anchor=False)
    text.plain("They are sorted by person. Name the groups that you want to enrol.")
    cards.draw(sorting, [_best_guess(dataset, match) for match in unknown])
    enrol_button(dataset, sorting, "Enrol the named faces")


def recognise(dataset: OpenDataset, faces: FaceSet) -> list[str]:
    """Return who the data set's gallery takes each face for, or "" where it has no idea."""
    gallery = dataset.gallery(dataset.method)
    with show.progress() as progress, resources.one_at_a_time():
        probes = gallery.read(faces, progress=progress)
        largest = [replace(probe, faces=probe.faces[:1]) for probe in probes]
        return [_best_guess(dataset, match) for match in gallery.match_probes(largest, top=1)]


def enrol_button(
    dataset: OpenDataset, sorting: Sorting, label: str, then: Callable[[], None] = lambda: None
) -> None:
    """Draw a button that enrols the named groups in the data set, and afterwards calls `then`."""
    enrol = partial(_enrol, dataset.key, sorting)
    key = f"{sorting.id}-enrol-{dataset.key}"
    changes.button(label, key, enrol, then, type="primary")


def _enrol(key: str, sorting: Sorting) -> edits.Done:
    faces = sorting.faces()
    if not len(faces):
        raise EigendashError("Nobody has a name yet. Type one beside each group that you want.")
    return edits.enrol_people(key, faces)


def _best_guess(dataset: OpenDataset, match: Match) -> str:
    guess = match.person or match.likely or ""
    return guess if guess in dataset.faces.people else ""  # A face without a name goes by its file.
