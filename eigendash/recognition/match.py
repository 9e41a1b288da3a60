"""What a gallery says about a probe, in figures and in words."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from numbers import Real
from typing import Any, Literal

import numpy as np

from eigendash.errors import EigendashError
from eigendash.faces.faceset import FaceSet
from eigendash.faces.framing import Framed
from eigendash.faces.pose import Box
from eigendash.recognition.probes import Probe
from eigendash.recognition.recogniser import Recogniser
from eigendash.recognition.twins import Twins
from eigendash.words import figure

DEFAULT_TOP = 3
NO_FACE = "No face was found. A face must look towards the camera and be tilted by under 30°."
NOT_A_FACE = "This lies too far from face space to be a face."

Verdict = Literal["known", "unknown", "no_face", "error"]


@dataclass(frozen=True)
class Candidate:
    """A person and their score. Higher is closer, and scores compare only within one gallery."""

    person: str
    score: float


@dataclass(frozen=True)
class Match:
    """The verdict on one face, or on a photo that gave none.

    `person` is None unless the verdict is "known". `box` is (x, y, width, height) in the upright,
    full-size photo. `identical_to` is the file of an enrolled face with the very same pixels.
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
    framed: Framed | None = field(default=None, repr=False, compare=False)

    def record(self) -> dict[str, Any]:
        """The fields of `identify --json`."""
        return {
            "file": self.file,
            "verdict": self.verdict,
            "person": self.person,
            "box": None if self.box is None else [int(side) for side in self.box],
            "candidates": [{"person": c.person, "score": c.score} for c in self.candidates],
            "message": self.message,
        }


@dataclass(frozen=True)
class Comparison:
    """Whether two photos show one person: they do if `score` passes `threshold`."""

    files: tuple[str, str]
    same: bool
    score: float
    threshold: float
    message: str
    framed: tuple[Framed, Framed] = field(repr=False, compare=False)

    def record(self) -> dict[str, Any]:
        """The fields of `compare --json`."""
        boxes = [face.box and [int(side) for side in face.box] for face in self.framed]
        return {
            "files": list(self.files),
            "same": self.same,
            "score": self.score,
            "threshold": self.threshold,
            "boxes": boxes,
            "message": self.message,
        }


def check_options(*, strangers: float, top: int = DEFAULT_TOP) -> None:
    """Refuse options that make no sense, before any photo is read."""
    if not isinstance(top, int | np.integer) or top < 1:
        raise EigendashError(f"top must be a whole number of at least 1, not {top!r}.")
    if not isinstance(strangers, Real) or not 0 < strangers < 1:
        raise EigendashError(
            f"strangers is a share between 0 and 1, such as 0.01 for 1 %, not {strangers!r}."
        )


def match_probes(
    probes: Sequence[Probe], faces: FaceSet, recogniser: Recogniser, *, top: int, strangers: float
) -> list[Match]:
    """A match for each face of each probe, all scored together, and one for each probe without."""
    found = [(probe.file, face) for probe in probes for face in probe.faces]
    judged = iter(_judge(found, faces, recogniser, top, strangers) if found else ())
    matches = []
    for probe in probes:
        if probe.error:
            matches.append(Match(probe.file, "error", message=probe.error))
        elif not probe.faces:
            matches.append(Match(probe.file, "no_face", message=NO_FACE))
        matches.extend(next(judged) for _ in probe.faces)
    return matches


def compare_probes(a: Probe, b: Probe, recogniser: Recogniser, *, strangers: float) -> Comparison:
    """Compare the largest face of each of two photos."""
    for probe in (a, b):
        if not probe.faces:
            raise EigendashError(f"{probe.file}: {probe.error or NO_FACE}")
    pair = np.stack([a.faces[0].image, b.faces[0].image])
    score = float(np.vecdot(*recogniser.plain(pair)))
    threshold = recogniser.pair_threshold(strangers)
    same = score > threshold
    for probe, is_face in zip(
        (a, b), recogniser.are_faces(recogniser.score(pair), same), strict=True
    ):
        if not is_face:
            raise EigendashError(f"{probe.file}: {NOT_A_FACE}")
    sentences = [
        f"The score, {figure(score)}, is {'above' if same else 'below'} the threshold of "
        f"{figure(threshold)}, which is set so that about {_share(strangers)} pairs of different "
        "people pass it.",
        *([] if same else ["Another light or pose often parts two photos of one person too."]),
        *(["The two faces have the very same pixels."] if np.array_equal(*pair) else []),
        *(
            f"{probe.file} shows {len(probe.faces)} faces; the largest was compared."
            for probe in (a, b)
            if len(probe.faces) > 1
        ),
    ]
    framed = a.faces[0], b.faces[0]
    return Comparison((a.file, b.file), same, score, threshold, " ".join(sentences), framed)


def _judge(
    found: list[tuple[str, Framed]],
    faces: FaceSet,
    recogniser: Recogniser,
    top: int,
    strangers: float,
) -> list[Match]:
    images = np.stack([face.image for _, face in found])
    scores = recogniser.score(images)
    verdicts = recogniser.verdicts(scores, strangers).tolist()
    threshold = float(recogniser.threshold(strangers))
    order = np.argsort(-scores.by_person, axis=1, kind="stable")[:, :top]
    people = recogniser.people[order].tolist()
    best = np.take_along_axis(scores.by_person, order, axis=1).tolist()
    bar = (
        f"the threshold of {figure(threshold)}, which is set so that about "
        f"{_share(strangers)} strangers pass it."
    )
    twins = Twins(faces)

    matches = []
    for i, ((file, face), verdict) in enumerate(zip(found, verdicts, strict=True)):
        candidates = () if verdict == "no_face" else tuple(map(Candidate, people[i], best[i]))
        twin = twins.find(face)
        identical_to = None if twin is None else faces.files[twin]
        message = _explain(verdict, people[i][0], best[i][0], bar)
        if identical_to is not None:
            message += f" This is the enrolled photo {identical_to}, so it tests nothing."
        person = people[i][0] if verdict == "known" else None
        residual = float(scores.residual[i])
        matches.append(
            Match(
                *(file, verdict, person, face.box, candidates, message),
                *(threshold, residual, identical_to, face),
            )
        )
    return matches


def _explain(verdict: Verdict, closest: str, score: float, bar: str) -> str:
    if verdict == "known":
        return f"Closest to {closest}. The score, {figure(score)}, is above {bar}"
    if verdict == "unknown":
        return f"Nobody is close enough. The best score, {figure(score)}, is below {bar}"
    return NOT_A_FACE


def _share(strangers: float) -> str:
    if 1e-9 < strangers <= 0.1:
        return f"1 in {1 / strangers:,.0f}"
    return f"{100 * strangers:.3g} in 100"
