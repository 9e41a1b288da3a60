"""Photos that wait to be enrolled, and the form that enrols their faces."""

from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st

from eigendash.detection.framing import Framed
from eigendash.figures.pictures import Picture
from eigendash.gallery.match import NO_FACE
from eigendash.gallery.probes import Probe, read_probes
from eigendash.sources.entries import Upload
from eigendash.ui import edits
from eigendash.ui.dataset import OpenDataset
from eigendash.ui.hosting import host, resources, visitor
from eigendash.ui.panels import changes
from eigendash.ui.widgets import controls, fields, show, text, uploads
from eigendash.ui.widgets.wording import say
from eigendash.words import count

MAX_SHOWN = 30  # faces that are drawn of those to enrol
GROUP_PHOTOS = 10  # on one page


def panel(dataset: OpenDataset) -> None:
    """Draw the chooser for one person's photos, the faces found in them, and the form."""
    sent = uploads.chooser(
        "Photos of one person", "adding", dataset, many=True, camera=True, read=reader(dataset)
    )
    if sent is None:
        return
    _report_unusable([probe for probe in sent.items if not probe.faces])
    chosen = [(probe.faces[0], probe.short_name) for probe in sent.items if len(probe.faces) == 1]
    groups = [probe for probe in sent.items if len(probe.faces) > 1]
    for probe in controls.page_of(groups, GROUP_PHOTOS, "group-photos-page"):
        _choose_face(probe, sent.work)
    for probe in groups:
        if number := sent.work.get(_choice_key(probe)):
            chosen.append((probe.faces[number - 1], probe.short_name))
    if chosen:
        shown = [Picture(face.picture, "", file) for face, file in chosen[:MAX_SHOWN]]
        show.pictures("Faces to enrol", shown, width=90)
        if len(chosen) > MAX_SHOWN:
            text.footnote(f"These are the first {MAX_SHOWN} of {len(chosen):,} faces.")
        form(dataset, "adding", chosen, partial(uploads.discard, sent))


def reader(dataset: OpenDataset) -> Callable[[list[Upload]], list[Probe]]:
    """Return a function for `uploads.chooser` that frames photos and archives for this data set."""

    def read(sent: list[Upload]) -> list[Probe]:
        limits, probes = host.current().limits, []
        with show.progress() as progress, resources.one_at_a_time():
            for batch in read_probes(sent, dataset.framer, limits=limits, progress=progress):
                probes += batch
                limits.check_photos(len(probes))
                visitor.check_budget(probes)
        return probes

    return read


def form(
    dataset: OpenDataset,
    key: str,
    faces: Sequence[tuple[Framed, str]],
    then: Callable[[], None] = lambda: None,
) -> None:
    """Ask for a name, enrol these faces with their files under it, and call `then`."""
    ask_for_name(
        dataset,
        f"enrol-{dataset.key}-{key}",
        "Name",
        f"Enrol {count(len(faces), 'face')}",
        target=hash(tuple(face.image.tobytes() for face, _ in faces)),
        change=partial(edits.enrol, dataset, faces),
        then=then,
    )


def ask_for_name(
    dataset: OpenDataset,
    key: str,
    label: str,
    action: str,
    *,
    target: object,
    change: Callable[[str], edits.Done],
    then: Callable[[], None] = lambda: None,
) -> None:
    """Draw a field for a person's name, with a list of the enrolled names that fills it in.

    A half-typed name is kept under `key`. The button requests `change` with the name, as
    `changes.button` does. A late click is ignored if `target`, which it acts on, has changed.
    """
    state, typed, known = st.session_state, visitor.current().data.typed, f"{key}-known"

    def fill_in() -> None:
        typed[key], state[known] = state[known] or "", None

    def submit() -> edits.Done:
        return change(typed.get(key, ""))

    def finish() -> None:
        typed.pop(key, None)
        then()

    # A single box for both would turn a new "Ada" into an enrolled "Adam" when Enter is pressed.
    left, right = st.columns(2)
    left.selectbox(
        "Enrolled names",
        dataset.faces.people,
        index=None,
        placeholder="Choose one",
        key=known,
        on_change=fill_in,
    )
    with right, fields.form(key):
        fields.text(label, key, placeholder="Or type a new one")
        changes.button(action, f"{key}-{target}", submit, finish, type="primary")


def _report_unusable(probes: Sequence[Probe]) -> None:
    reasons = [probe.error or NO_FACE for probe in probes]
    if len(probes) > uploads.MAX_LISTED:
        text.warning(f"Left out {len(probes):,} files that give no face.")
        show.long_table("Left out", {"File": [probe.file for probe in probes], "Reason": reasons})
    else:
        for probe, reason in zip(probes, reasons, strict=True):
            text.warning(f"{probe.file}: {reason}")


def _choose_face(probe: Probe, choices: dict[str, int | None]) -> None:
    """Show the faces of a group photo, and keep the number of the chosen one in `choices`."""
    text.plain(f"{probe.file} shows {len(probe.faces)} faces. It is left out until you choose one.")
    shown = [Picture(face.picture, str(i)) for i, face in enumerate(probe.faces, 1)]
    show.pictures("The faces of a group photo", shown, width=70)
    key, options = _choice_key(probe), range(1, len(shown) + 1)
    st.session_state.setdefault(key, choices.get(key))
    choices[key] = st.selectbox(say("Which face?"), options, index=None, key=key)


def _choice_key(probe: Probe) -> str:
    return f"which-{id(probe)}"
