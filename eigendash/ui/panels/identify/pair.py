"""The Compare two tab: whether two photos show one person."""

import streamlit as st

from eigendash.detection.framing import Framed
from eigendash.errors import EigendashError
from eigendash.figures import colours
from eigendash.figures.pictures import Picture
from eigendash.gallery.comparison import Comparison
from eigendash.gallery.probes import Probe
from eigendash.ui import snippets
from eigendash.ui.dataset import OpenDataset
from eigendash.ui.panels import probe
from eigendash.ui.panels.identify import mathematics
from eigendash.ui.panels.identify.settings import IdentifySettings
from eigendash.ui.widgets import controls, picker, show, text
from eigendash.words import figure

VARIABLES = {1: "first", 2: "second"}  # each face's name in the page's Python


def panel(dataset: OpenDataset, settings: IdentifySettings) -> None:
    """Draw the Compare two tab."""
    gallery = dataset.unfitted(settings.method)
    if not dataset.cached("are faces", lambda: gallery.holds_faces):
        show.needs("Comparing needs faces. A typical picture here does not seem to be a face.")
    result, sides = st.container(), []
    for number, column in enumerate(st.columns(2, gap="large"), 1):
        with column:
            sides.append(_choose_face(dataset, number))
    probe.privacy()
    with result:
        if None in sides:
            missing = sides.index(None) + 1
            show.needs(f"Photo {missing} gives no face to compare. Mark one, or try another photo.")
        (first, second), lines = zip(*filter(None, sides), strict=True)
        try:
            found = gallery.compare_probes(first, second, strangers=settings.strangers)
        except EigendashError as error:
            text.error(error)
            return
        _verdict(found, settings)
    formula = mathematics.OUTSIDE if settings.method.is_outside else mathematics.LEARNED
    show.mathematics(
        f"{formula}\nThey count as one person if $s$, here {figure(found.score)}, passes the "
        f"threshold of {figure(found.threshold)}, which is higher the more alike they were taken.",
        snippets.program(
            dataset,
            *lines,
            settings.python_gallery(dataset),
            f"comparison = gallery.compare(first, second, strangers={settings.strangers})",
            snippets.printing("comparison.headline", found.headline),
            snippets.printing("comparison.score", *mathematics.printed(found.score)),
        ),
    )


def _choose_face(dataset: OpenDataset, number: int) -> tuple[Probe, str] | None:
    """Return one side's face, with the Python that gives it, or None if its upload has none."""
    upload = probe.chooser(dataset, f"photo{number}", f"Photo {number}")
    variable = VARIABLES[number]
    if upload is None:
        at = controls.face(dataset, f"face{number}", "Or face", default=2 * number - 1)
        faces = dataset.faces
        chosen = Probe(faces.files[at], (Framed(faces.images[at], portrait=faces.portraits[at]),))
        return chosen, f"{variable} = faces.images[{at}]"
    if photo := probe.photo_of(upload):
        picker.draw(photo, dataset.framer)
        if photo.face:
            return Probe(photo.file, (photo.face,)), probe.python_face(photo, variable)
    return None


def _verdict(found: Comparison, settings: IdentifySettings) -> None:
    faces, verdict = st.columns([1, 2], gap="large")
    with faces:
        shown = zip(found.framed, found.files, strict=True)
        show.row("The two faces", [Picture(face.picture, "", file) for face, file in shown])
    with verdict:
        text.verdict(found.headline, found.message, colours.BLUE if found.same else colours.ORANGE)
        where = (
            "by the method from outside"
            if settings.method.is_outside
            else "in the learned face space"
        )
        text.footnote(f"The two faces are compared {where}, so neither needs to be enrolled.")
