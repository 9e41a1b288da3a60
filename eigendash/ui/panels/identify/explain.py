"""The tabs under a verdict, which explain it and test it."""

from collections.abc import Callable
from functools import partial

import numpy as np
import streamlit as st

from eigendash.detection.framing import Framed
from eigendash.figures import pictures, scores, tiles
from eigendash.figures.pictures import Picture
from eigendash.gallery.match import Match, share_in_words
from eigendash.recognition.methods import Method
from eigendash.recognition.recogniser import ClassicRecogniser
from eigendash.recognition.scores import Scores
from eigendash.teaching import experiments, facemap
from eigendash.teaching.covers import COVERS, OF_ANY_PICTURE, visible_pixels
from eigendash.types import Grey
from eigendash.ui.dataset import OpenDataset
from eigendash.ui.hosting import resources
from eigendash.ui.panels.identify import verdicts
from eigendash.ui.panels.identify.settings import IdentifySettings
from eigendash.ui.panels.probe import ChosenProbe
from eigendash.ui.widgets import controls, downloads, show, text, wording
from eigendash.words import count, figure

SCENE = 640  # pixels on the longer side of a photo for the face map
BASES: dict[str | None, str] = {"photo": "nearest photo", "subspace": "own face space"}


def panel(dataset: OpenDataset, chosen: ChosenProbe, settings: IdentifySettings) -> None:
    """Draw the tabs that explain the verdict on the chosen probe."""
    panels: dict[str, Callable[[ChosenProbe, IdentifySettings], None]] = {
        "Scores": _scores,
        "What if": _what_if,
        "Four cases": partial(_four_cases, dataset),
        "Face map": _face_map,
    }
    show.tabs("look", {name: partial(draw, chosen, settings) for name, draw in panels.items()})


def _scores(chosen: ChosenProbe, settings: IdentifySettings) -> None:
    faces, recogniser = chosen.dataset.faces, chosen.dataset.gallery(settings.method).recogniser
    found = settings.scores(chosen)
    threshold, label, meaning = _line(chosen, settings)
    photos = [f"{i}: {name}" for i, name in enumerate(faces.identities, 1)]
    kinds = {
        "person": (list(recogniser.people), found.by_person[0]),
        "photo": (photos, found.by_photo[0]),
    }
    for kind, (names, values) in kinds.items():
        downloads.table(f"Scores by {kind}", {kind: names, "score": values})
    names, values = kinds[controls.choice("Scores by", list(kinds), "scores")]
    show.chart(scores.similarity(names, values, threshold, label=label), "The best scores")
    basis = BASES.get(settings.method.match, "mean")
    text.notice(f"A person scores by their {basis}, and a score is not a probability. {meaning}")


def _line(chosen: ChosenProbe, settings: IdentifySettings) -> tuple[float, str, str]:
    """Return the threshold to draw across a probe's scores, its label, and what it means."""
    recogniser = chosen.dataset.gallery(settings.method).recogniser
    found, strangers = settings.scores(chosen), settings.strangers
    if not recogniser.templates:
        return np.nan, "", "The closest one gives the name, if one of its pictures is near enough."
    if isinstance(recogniser, ClassicRecogniser):
        meaning = (
            "The line is Turk and Pentland's threshold on this method's own score: "
            f"{share_in_words(strangers)} of the enrolled photos pass it if their person is left "
            "out. It suits only photos that are taken like those, so the verdict does not use it."
        )
        return (
            settings.own_threshold(chosen.dataset, settings.method),
            "Turk and Pentland's",
            meaning,
        )
    meaning = (
        f"{recogniser.people[found.closest[0]]} is closest, and the line is what the probe "
        "must score with their mean. Each probe has a threshold of its own."
    )
    return recogniser.thresholds(found, strangers)[0], "threshold", meaning


def _what_if(chosen: ChosenProbe, settings: IdentifySettings) -> None:
    dataset = chosen.dataset
    sliders, picture, results = st.columns([3, 2, 4], gap="medium")
    with sliders:
        changed = _changed_probe(chosen)
    with picture:
        show.row("The changed probe", [Picture(changed, "The probe, changed")], width=220)
    compared = [Method(), Method("fisherfaces"), dataset.eigenfaces_method]
    others = [method for method in compared if method.name != settings.method.name]
    with results:
        for method in (settings.method, *others):
            after = dataset.gallery(method).match([Framed(changed)], strangers=settings.strangers)
            _show_change(method, settings.match(chosen, method), after[0])
        text.footnote("The change is made after the face is framed, so framing cannot undo it.")


def _show_change(method: Method, before: Match, after: Match) -> None:
    holds = verdicts.caption(before) == verdicts.caption(after)
    detail = f"The {method.name} method {'keeps' if holds else 'changes'} its verdict."
    if after.candidates:
        score, threshold = figure(after.score or 0), figure(after.threshold or 0)
        detail += f" {after.candidates[0].person} is closest. The score that decides is {score}, "
        detail += f"and the threshold is {threshold}."
    text.verdict(verdicts.caption(after), detail, verdicts.colour(after))


def _changed_probe(chosen: ChosenProbe) -> Grey:
    """Draw the controls that spoil the probe, and return the spoiled face."""

    def slider(label: str, key: str, least: int, most: int, default: int = 0) -> int:
        return controls.whole_number(st.slider, label, key, least=least, most=most, default=default)

    change = experiments.Change(
        shift=slider("Shift (% of the width)", "shift", -25, 25) / 100,
        scale=slider("Scale (%)", "size", 60, 140, 100) / 100,
        turn=slider("Turn (°)", "turn", -40, 40),
        light=slider("Light from one side (%)", "relight", -100, 100) / 100,
        blur=slider("Blur (% of the width)", "blur", 0, 10) / 100,
    )
    face, faces = chosen.framed.image, chosen.dataset.faces
    offered = OF_ANY_PICTURE if wording.shows_digits() else COVERS
    if (cover := controls.select("Cover", ["nothing", *offered], "hide")) in COVERS:
        return change(face * chosen.cached(cover, lambda: visible_pixels(face, cover, faces)))
    return change(face)


def _four_cases(dataset: OpenDataset, chosen: ChosenProbe, settings: IdentifySettings) -> None:
    held, method = dataset.holdout, dataset.eigenfaces_method
    recogniser = dataset.without_holdout.gallery(method).recogniser
    assert isinstance(recogniser, ClassicRecogniser)

    def score_groups() -> dict[str, Scores]:
        found = recogniser.score(
            np.concatenate([held.probes.images, experiments.non_faces(held.enrolled)])
        )
        groups = {
            "Enrolled people, new photos": np.flatnonzero(held.known),
            "Strangers": np.flatnonzero(~held.known),
            "Not faces": slice(len(held.probes), None),
        }
        return {
            name: Scores(*(values[rows] for values in vars(found).values()))
            for name, rows in groups.items()
        }

    drawn = scores.four_cases(
        dataset.cached(("four cases", method), score_groups),
        recogniser.score(chosen.framed.image[None]),
        -settings.own_threshold(dataset.without_holdout, method),
        recogniser.residual_threshold,
    )
    show.chart(drawn, "Distance to the nearest person against distance from face space")
    text.notice(
        "These are Turk and Pentland's two distances, for plain eigenfaces. By their rule, a point "
        "below the horizontal line is a face, and one left of the vertical line is a known person. "
        "The points are held-out photos and made-up patterns, compared with "
        f"{count(len(held.enrolled), 'face')} that do not include them."
    )
    person = settings.match(chosen).person
    if person and person not in recogniser.people:
        text.footnote(f"{person} is left out of those faces, and so counts as a stranger here.")
    else:
        text.footnote("The verdict above has a threshold of its own, and so may differ.")


def _face_map(chosen: ChosenProbe, _: IdentifySettings) -> None:
    dataset, photo = chosen.dataset, chosen.photo if chosen.framed.box else None
    space = dataset.window_space
    if not space.n_components:
        show.needs("A face map needs a face space, and so a few different faces.")

    def search() -> tuple[facemap.FaceMap, list[Picture]]:
        if photo:
            scene = tiles.shrunk(photo.pixels.grey, SCENE)
        else:
            scene = experiments.in_a_scene(chosen.framed.image)
        with resources.few_at_a_time():
            found = facemap.FaceMap.of(scene, space)
        boxed = pictures.boxed(scene, found.box)
        closeness = tiles.heat((found.least.max() - found.least) ** 2)
        return found, [
            Picture(boxed, "The scene", "with the window most like a face"),
            Picture(closeness, "The face map", "brighter is more like a face"),
        ]

    if photo and chosen.upload:  # The map is that of the whole photo, whichever face is chosen.
        found, shown = dataset.cached("face map", search, chosen.upload)
    else:
        found, shown = chosen.cached("face map", search)
    show.row("The face map", shown, width=480)
    downloads.array("Face map", found.least)
    text.notice(
        f"{found.windows:,} windows at {len(found.by_scale)} sizes were measured against face "
        "space, and against a space of this scene's own clutter. A face is near the first and far "
        "from the second. Photos are framed by a trained finder, which is more reliable."
    )
    if not photo:
        text.footnote("This scene is made up. Upload an uncropped photo for a real one.")
