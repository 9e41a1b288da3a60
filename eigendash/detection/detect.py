"""Face detection: a scan proposes candidates, and each stage of alignment keeps fewer of them."""

import math
from typing import NamedTuple

import numpy as np

from eigendash.detection.align import CLOSE, ROUGH, SETTLING_STAGES, align
from eigendash.detection.pose import Pose
from eigendash.detection.scan import octave_for, octaves_of, scan, size_prior
from eigendash.detection.weights import bundled_weights
from eigendash.types import Array, Grey

# Scores are log-odds. Each stage comes with the score that a candidate needs to go on.
_STAGES = ((ROUGH, -4.0), (ROUGH, -3.0), (CLOSE, -3.5), (CLOSE, -2.0))
_MIN_SCAN_SCORE = -2.5
_MAX_CANDIDATES = 2000  # bounds the time that a picture full of pattern can take
_SAME_PLACE = 0.1  # in face sizes; alignment brings candidates this close to one pose
_ONLY_FACE_SCORE = 2.5  # enough for the best face of a photo, since most photos have one
_FACE_SCORE = 4.0
_OUTSIZING_SLOPE = 4.0  # twice that of the prior on size, which it thereby reverses
_TURNED_SCORE = 5.0
_SURE_SCORE = 6.0  # an upright face this clear rules out that the photo lies on its side


class _Detection(NamedTuple):
    score: float
    pose: Pose


def find_faces(grey: Grey, smallest: float | None = None, *, upright: bool = False) -> list[Pose]:
    """Find and align every face in a picture.

    A picture without a clear upright face is also searched on either side and upside down.

    Parameters
    ----------
    grey : uint8 array of shape (height, width)
        The picture.
    smallest : float, optional
        The size of the smallest face to look for, in pixels. By default it suits the picture.
    upright : bool, default=False
        Whether the picture is known to be upright, so that it is never turned.

    Returns
    -------
    list of Pose
        The faces in the picture's own coordinates, largest first.
    """
    longest = max(grey.shape)
    smallest = smallest or max(longest / 45, min(36, longest / 3), 16)
    faces = _detect_upright(grey, smallest)
    if not upright and _best_score(faces) < _SURE_SCORE:
        for quarters in (1, 3, 2):
            turned = _detect_turned(grey, smallest, quarters)
            # Most photos are upright, so another way up needs clearly better evidence.
            if _best_score(turned) > max(_best_score(faces) + 2, _TURNED_SCORE):
                faces = turned
            if _best_score(faces) >= _SURE_SCORE:
                break
    return sorted((face.pose for face in faces), key=lambda pose: -pose.size)


def _best_score(faces: list[_Detection]) -> float:
    return max((face.score for face in faces), default=-np.inf)


def _detect_turned(grey: Grey, smallest: float, quarters: int) -> list[_Detection]:
    """Detect the faces that are upright after this many anticlockwise quarter turns."""
    turned = np.ascontiguousarray(np.rot90(grey, quarters))
    middle, turned_middle = (complex(*picture.shape[::-1]) / 2 for picture in (grey, turned))
    back = Pose(middle, 1j**quarters) @ Pose(-turned_middle, 1)
    return [_Detection(score, back @ pose) for score, pose in _detect_upright(turned, smallest)]


def _detect_upright(grey: Grey, smallest: float) -> list[_Detection]:
    """Detect the faces that are roughly upright."""
    poses = _candidates(grey, smallest)
    if not poses:
        return []
    poses, scores = align([grey] * len(poses), poses, SETTLING_STAGES)
    return _accepted(poses, scores, size_prior([pose.size for pose in poses], grey))


def _accepted(poses: list[Pose], scores: Array, priors: Array) -> list[_Detection]:
    """Decide which of the aligned candidates are faces, from the clearest down."""
    faces: list[_Detection] = []
    for i in np.argsort(-scores - np.minimum(priors, 0)):  # being large makes nothing clearer
        pose, score = poses[i], float(scores[i] + priors[i])
        others = [face.pose for face in faces]
        if score >= _score_needed(pose, others) and not any(map(pose.overlaps, others)):
            faces.append(_Detection(score, pose))
    return faces


def _score_needed(pose: Pose, clearer: list[Pose]) -> float:
    """Return the score that a candidate needs beside the clearer faces of its photo.

    The more faces there are, the likelier another is. But the largest face is taken for the photo's
    subject, so a candidate needs more evidence the more it outsizes them.
    """
    if not clearer:
        return _ONLY_FACE_SCORE
    excess = max(pose.size / max(face.size for face in clearer), 1)
    return _FACE_SCORE - math.log(len(clearer)) + _OUTSIZING_SLOPE * math.log(excess)


def _candidates(grey: Grey, smallest: float) -> list[Pose]:
    """Return the scan's candidates that pass the first stages of alignment."""
    weights, octaves = bundled_weights(), octaves_of(grey)
    poses = scan(octaves, smallest, weights, _MIN_SCAN_SCORE)[:_MAX_CANDIDATES]
    for stage, min_score in _STAGES:
        if not poses:
            break
        numbers = [octave_for(pose.size / stage.face_size, octaves) for pose in poses]
        reduced = [pose.scaled(0.5**number) for pose, number in zip(poses, numbers, strict=True)]
        features = stage.describe([octaves[number] for number in numbers], reduced)
        scores = stage.score(features, weights) + size_prior([p.size for p in poses], grey)
        passed = np.argsort(-scores)[: np.count_nonzero(scores > min_score)]
        moved = stage.move([poses[i] for i in passed], features[passed], weights)
        poses = _without_duplicates(moved)
    return poses


def _without_duplicates(poses: list[Pose]) -> list[Pose]:
    """Non-maximum suppression over poses that are sorted best first."""
    kept: list[Pose] = []
    for pose in poses:
        if all(pose.distance(other) > _SAME_PLACE for other in kept):
            kept.append(pose)
    return kept
