"""What a gallery says about a probe, in figures and in words."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice
from numbers import Real
from typing import Any, Literal

import numpy as np

from eigendash.detection.framing import Framed
from eigendash.detection.pose import Box
from eigendash.display import Displayable
from eigendash.errors import EigendashError, whole_number
from eigendash.faces.duplicates import PictureIndex
from eigendash.faces.faceset import FaceSet
from eigendash.gallery.probes import Probe
from eigendash.recognition.calibration import LIKELY_STRANGERS
from eigendash.recognition.recogniser import ClassicRecogniser, Recogniser
from eigendash.words import figure

DEFAULT_TOP = 3
ENOUGH_PHOTOS = 5  # More photos of a person than this seldom turn a near miss into a name.
NO_FACE = "No face was found. A face must look towards the camera, with both eyes in view."
NOT_A_FACE = "This lies too far from face space to be a face."

Verdict = Literal["known", "unknown", "no_face", "error"]


@dataclass(frozen=True)
class Candidate:
    """An enrolled person and a probe's score for them.

    Attributes
    ----------
    person : str
        Their name.
    score : float
        Higher is closer. Scores compare only within one gallery.
    """

    person: str
    score: float


@dataclass(frozen=True, repr=False)
class Match(Displayable):
    """The verdict on one face, or on a photo that gave none.

    Attributes
    ----------
    file : str
        The photo, as the caller named it.
    verdict : {"known", "unknown", "no_face", "error"}
    person : str or None
        The name, if the verdict is "known".
    box : (x, y, width, height) or None
        Where the face lies in the upright, full-size photo. None if the photo came cropped.
    candidates : tuple of Candidate
        The closest people, best first.
    message : str
        The reason for the verdict, in sentences.
    threshold : float or None
        What `score` must pass for a name. It is higher the more this photo shares with the closest
        person's photos, such as a camera.
    residual : float or None
        The distance from the method's face space. An embedding from outside has none.
    identical_to : str or None
        The file of an enrolled face with the very same pixels.
    framed : Framed or None
        The face that was cut from the photo.
    likely : str or None
        The closest person, if the verdict is "unknown" but fewer than 1 in 10 strangers would
        score so high.
    score : float or None
        The score that decided the verdict. Under a classic method it is the closest person's score
        in the learned face space, while `candidates` keep the method's own. For pictures that are
        not faces, it is minus the distance to the nearest picture of that name.
    """

    file: str
    verdict: Verdict
    person: str | None = None
    box: Box | None = None
    candidates: tuple[Candidate, ...] = ()
    message: str = ""
    threshold: float | None = None
    residual: float | None = None
    identical_to: str | None = None
    framed: Framed | None = field(default=None, compare=False)
    likely: str | None = None
    score: float | None = None

    def __repr__(self) -> str:
        who = f", likely={self.likely!r}" if self.likely else ""
        who = f", {self.person!r}" if self.person else who
        return f"Match({self.file!r}, {self.verdict!r}{who})"

    @property
    def headline(self) -> str:
        """The verdict in a few words: the name, "Probably Ada, but not sure", or "Unknown"."""
        if self.likely is not None:
            return f"Probably {self.likely}, but not sure"
        return self.person or self.verdict.replace("_", " ").capitalize()

    @property
    def reason(self) -> str:
        """The message, without the headline with which that of a near miss begins."""
        return self.message.removeprefix(f"{self.headline}. ") if self.likely else self.message

    def record(self) -> dict[str, Any]:
        """Return the fields of `identify --json`, as a dict."""
        return {
            "file": self.file,
            "verdict": self.verdict,
            "person": self.person,
            "likely": self.likely,
            "box": None if self.box is None else [int(side) for side in self.box],
            "candidates": [{"person": c.person, "score": c.score} for c in self.candidates],
            "message": self.message,
        }


def check_options(*, strangers: float, top: int = DEFAULT_TOP) -> None:
    """Refuse options that make no sense, before any photo is read."""
    whole_number("top", top)
    if not isinstance(strangers, Real) or not 0 < strangers < 1:
        raise EigendashError(
            f"strangers is a share between 0 and 1, such as 0.01 for 1 %, not {strangers!r}."
        )


def match_probes(
    probes: Sequence[Probe], faces: FaceSet, recogniser: Recogniser, *, top: int, strangers: float
) -> list[Match]:
    """Return a match for each face of each probe, and one for each probe that has none."""
    found = [probe for probe in probes if probe.faces]
    judged = iter(_judge(found, faces, recogniser, top, strangers) if found else ())
    matches = []
    for probe in probes:
        if probe.error:
            matches.append(Match(probe.file, "error", message=probe.error))
        elif not probe.faces:
            matches.append(Match(probe.file, "no_face", message=NO_FACE))
        matches.extend(islice(judged, len(probe.faces)))
    return matches


def explain_threshold(recogniser: Recogniser, strangers: float) -> str:
    """Return the sentence that says what a gallery's thresholds mean."""
    if not recogniser.templates:
        return (
            f"The threshold is set so that at most about {share_in_words(strangers)} of the "
            "enrolled pictures would pass it if their own name were left out."
        )
    if recogniser.method.is_outside:
        return (
            f"Thresholds for a method from outside aim at {share_in_words(strangers)} strangers, "
            "by how it scores the bundled faces. `evaluate` shows how many pass in your photos."
        )
    return (
        "Each threshold allows for what the photos share, such as a camera, so that at most about "
        f"{share_in_words(strangers)} strangers get a name."
    )


def share_in_words(share: float) -> str:
    """Return a share as "1 in 100" or as "25 in 100"."""
    return f"1 in {1 / share:,.0f}" if 1e-9 < share <= 0.1 else f"{100 * share:.3g} in 100"


def _judge(
    probes: list[Probe], faces: FaceSet, recogniser: Recogniser, top: int, strangers: float
) -> list[Match]:
    """Score all the probes' faces together, and word the verdict on each."""
    files = [probe.file for probe in probes for _ in probe.faces]
    framed = [face for probe in probes for face in probe.faces]
    scores = recogniser.score([face.image for face in framed])
    verdicts = recogniser.verdicts(scores, strangers).tolist()
    thresholds = recogniser.thresholds(scores, strangers).tolist()
    are_near = (scores.deciding > recogniser.thresholds(scores, LIKELY_STRANGERS)).tolist()
    order = np.argsort(-scores.by_person, axis=1, kind="stable")[:, :top]
    best = np.take_along_axis(scores.by_person, order, axis=1)
    rows = zip(recogniser.people[order].tolist(), best.tolist(), strict=True)
    ranked = [tuple(map(Candidate, names, values)) for names, values in rows]
    residuals = [None] * len(framed) if recogniser.method.is_outside else scores.residual.tolist()
    enrolled, deciding = PictureIndex.of(faces), scores.deciding.tolist()
    by, measure = "", "score"
    if isinstance(recogniser, ClassicRecogniser):  # Another score decides than the one that ranks.
        by = f" by {recogniser.name}"
        measure = "score in the learned face space" if recogniser.templates else "score by distance"

    def match(i: int) -> Match:
        face, closest, person, likely = framed[i], ranked[i], None, None
        name, bar = closest[0].person, f"the threshold of {figure(thresholds[i])}."
        score = f"The {measure}, {figure(deciding[i])}, is"
        if verdicts[i] == "no_face":
            closest, message = (), NOT_A_FACE
        elif verdicts[i] == "known":
            person, message = name, f"Closest to {name}{by}. {score} above {bar}"
        elif are_near[i]:
            likely = name
            message = f"Probably {name}, but not sure. {score} just below {bar}"
            if recogniser.templates:  # The advice is about faces.
                message += f" {_what_would_help(name, faces.people.get(name, 1))}"
        elif by:
            message = f"Closest to {name}{by}, but not close enough. {score} below {bar}"
        else:
            message = f"Nobody is close enough. The best {score.removeprefix('The ')} below {bar}"
        copy = enrolled.find(face.image, face.surround)
        if same := None if copy is None else faces.files[copy]:
            message += f" This is the enrolled photo {same}, so it tests nothing."
        return Match(
            files[i],
            verdicts[i],
            person,
            box=face.box,
            candidates=closest,
            message=message,
            threshold=thresholds[i],
            residual=residuals[i],
            identical_to=same,
            framed=face,
            likely=likely,
            score=deciding[i],
        )

    return [match(i) for i in range(len(framed))]


def _what_would_help(name: str, photos: int) -> str:
    advice = "A sharper photo that faces the camera would help."
    if photos < ENOUGH_PHOTOS:
        return f"{advice} So would more photos of {name} in the gallery, which has {photos}."
    return f"{advice} So would enrolling a photo of {name} in this pose and light."
