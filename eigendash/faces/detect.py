"""Finding the faces in a picture: many cheap guesses, ever fewer of them looked at closely."""

from queue import Empty, SimpleQueue
from typing import Any

from eigendash.faces.align import CLOSE, FINE, ROUGH, Stage, learned
from eigendash.faces.pose import Pose, cut
from eigendash.faces.scan import scan
from eigendash.types import Grey

# Each step of alignment, with the log-odds that a guess needs to go on.
_STEPS = ((ROUGH, -2.0), (ROUGH, -1.0), (CLOSE, 0.0), (FINE, 0.0), (FINE, 0.5))
_SCAN_ODDS = -0.5
_MOST_GUESSES = 2000  # bounds the time that a picture full of pattern can take
_VOTE_ODDS = 0.8  # what each of the cascade's votes adds
_SURE_ODDS = 5.0
_idle_cascades: SimpleQueue[Any] = SimpleQueue()


def find_faces(grey: Grey, smallest: float | None = None) -> list[Pose]:
    """Every face of at least about `smallest` pixels, aligned, largest first."""
    longest = max(grey.shape)
    smallest = smallest or max(longest / 45, min(36, longest / 3), 16)
    guesses = scan(grey, smallest, learned()["scan"], _SCAN_ODDS)[:_MOST_GUESSES]
    scored: list[tuple[float, Pose]] = []
    for stage, least in _STEPS:
        scored = _advance(grey, guesses, stage, least)
        guesses = [pose for _, pose in scored]
    faces: list[Pose] = []
    for odds, pose in scored:
        if not any(map(pose.overlaps, faces)) and _confirmed(grey, pose, odds):
            faces.append(pose)
    return sorted(faces, key=lambda pose: -pose.size)


def _advance(
    grey: Grey, guesses: list[Pose], stage: Stage, least: float
) -> list[tuple[float, Pose]]:
    """Move each guess one step. Gives the likely ones, best first, and those that met just once."""
    if not guesses:
        return []
    moves, odds = stage.step([stage.patch(grey, pose) for pose in guesses], learned()[stage.name])
    kept: list[tuple[float, Pose]] = []
    for i in (-odds).argsort()[: (odds > least).sum()]:
        pose = guesses[i] @ moves[i]
        if all(pose.distance(other) > 0.1 for _, other in kept):
            kept.append((float(odds[i]), pose))
    return kept


def _confirmed(grey: Grey, pose: Pose, odds: float) -> bool:
    """Whether OpenCV's Haar cascade agrees. It has seen real clutter, which our weights have not."""
    import cv2.data

    patch = cut(grey, pose @ Pose(20 + 20j, 29).inverse(), (40, 40))
    cv2.normalize(patch, patch, 0, 255, cv2.NORM_MINMAX)  # the cascade passes over faint windows
    try:
        cascade = _idle_cascades.get_nowait()  # each can serve one thread at a time
    except Empty:
        cascade = cv2.CascadeClassifier(cv2.data.haarcascades + "haarcascade_frontalface_alt2.xml")
    votes = len(cascade.detectMultiScale(patch, 1.1, 0, minSize=(24, 24), maxSize=(36, 36)))
    _idle_cascades.put(cascade)
    return votes > 0 and odds + _VOTE_ODDS * votes > _SURE_ODDS
