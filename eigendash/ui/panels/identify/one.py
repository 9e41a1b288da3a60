"""The One photo tab: a verdict, the closest people, and the way to enrol the face."""

from functools import partial

import numpy as np
import streamlit as st

from eigendash.figures import colours
from eigendash.figures.pictures import Picture
from eigendash.gallery.match import NO_FACE, Match, explain_threshold
from eigendash.ui import edits
from eigendash.ui.dataset import OpenDataset
from eigendash.ui.hosting.uploaded import Uploaded
from eigendash.ui.panels import changes, enrolling, probe
from eigendash.ui.panels.identify import explain, mathematics, verdicts
from eigendash.ui.panels.identify.settings import IdentifySettings
from eigendash.ui.panels.probe import ChosenProbe
from eigendash.ui.uploaded_photo import UploadedPhoto
from eigendash.ui.widgets import picker, show, text
from eigendash.ui.widgets.wording import say
from eigendash.words import figure

QUICK_FIT = 1000  # Up to this many faces, plain eigenfaces are fitted too, for comparison.


def panel(dataset: OpenDataset, settings: IdentifySettings) -> None:
    """Draw the One photo tab."""
    side, result = st.columns([2, 3], gap="large")
    with side:
        upload = probe.chooser(dataset)
        chosen = _pick_face(dataset, settings, upload) if upload else probe.example(dataset)
        probe.privacy()
    with result, st.container(key="verdict-on-upload" if upload else "verdict-on-example"):
        if chosen is None:
            _say_why_there_is_no_probe(upload)
            return
        match = settings.match(chosen)
        verdicts.show(match)
        _closest_people(chosen, settings, match)
        if chosen.photo and not dataset.in_room:
            _offer_to_enrol(chosen, chosen.photo, match)
    explain.panel(dataset, chosen, settings)
    mathematics.panel(chosen, settings, match)


def _pick_face(
    dataset: OpenDataset, settings: IdentifySettings, upload: Uploaded[UploadedPhoto]
) -> ChosenProbe | None:
    """Draw the uploaded photo with a verdict on each face, and return the chosen face."""
    if photo := probe.photo_of(upload):
        matches = {
            number: settings.match(ChosenProbe(dataset, face, photo.file, upload=upload))
            for number, face in photo.faces.items()
        }
        captions = {n: (verdicts.caption(m), verdicts.colour(m)) for n, m in matches.items()}
        picker.draw(photo, dataset.framer, captions)
    return probe.of_upload(dataset, upload)


def _say_why_there_is_no_probe(upload: Uploaded[UploadedPhoto] | None) -> None:
    if probe.photo_of(upload):
        text.verdict("No face", f"{NO_FACE} If there is one, mark it on the photo.", colours.GREY)
    else:
        st.info(say("That upload failed, so there is no verdict. Try another photo."))


def _closest_people(chosen: ChosenProbe, settings: IdentifySettings, match: Match) -> None:
    dataset = chosen.dataset
    recogniser = dataset.gallery(settings.method).recogniser
    truth = "as it was framed" if chosen.truth is None else f"truly {chosen.truth}"
    if chosen.truth is not None and chosen.truth not in recogniser.people:
        truth += ", who is not enrolled"
    shown = [Picture(chosen.framed.picture, "The probe", truth, colours.PINK)]
    for candidate in match.candidates:
        person = np.argmax(recogniser.people == candidate.person)
        (nearest,) = recogniser.nearest_photos(settings.scores(chosen).by_photo, person)
        accent = verdicts.colour(match) if candidate.person in (match.person, match.likely) else ""
        note = f"score {figure(candidate.score)}"
        shown.append(Picture(dataset.faces.picture(nearest), candidate.person, note, accent))
    show.row("The probe and the closest people", shown, width=150)
    if settings.method != dataset.eigenfaces_method and len(dataset.faces) <= QUICK_FIT:
        plain = settings.match(chosen, dataset.eigenfaces_method)
        if plain.candidates:
            text.plain(f"By plain eigenfaces, the closest is {plain.candidates[0].person}.")
    advice = recogniser.outlook if match.verdict == "unknown" else ""
    threshold = explain_threshold(recogniser, settings.strangers)
    text.footnote(f"{chosen.provenance} {threshold} {recogniser.remark} {advice}")


def _offer_to_enrol(chosen: ChosenProbe, photo: UploadedPhoto, match: Match) -> None:
    if match.verdict == "no_face" or match.identical_to is not None:
        return
    dataset, faces = chosen.dataset, [(chosen.framed, chosen.file)]
    if match.likely:
        changes.button(
            f"Yes, enrol this as {match.likely}",
            f"confirm-{hash((dataset.key, match.likely, chosen.framed.image.tobytes()))}",
            partial(edits.enrol, dataset, faces, match.likely),
            icon=":material/person_add:",
        )
    with st.expander(say("Enrol this face"), expanded=not (match.person or match.likely)):
        enrolling.form(dataset, f"{photo.id}-{photo.chosen}", faces)
