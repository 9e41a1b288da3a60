"""Faces that came cropped: telling them from photos, and how they sit in their frame."""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

import numpy as np
from PIL import Image, ImageOps

from eigendash import cores
from eigendash.detection.detect import find_faces
from eigendash.detection.pose import Box, Pose, Shape
from eigendash.faces.photo import Photo
from eigendash.types import Grey

# Limits on a picture's longer side, in pixels.
_ALWAYS_A_CROP = 128  # there is no room for both a usable face and a scene
_LIKELY_A_CROP = 256  # it is taken for a crop if no face is found

_MIN_LOOSE_SIDE = 100  # pixels; a smaller crop has no margin to spare
_MIN_FACE_SIDE = 16  # pixels; a face that is detected in a smaller picture is a false one
_SAMPLE_SIZE = 24

_searched: WeakKeyDictionary[Photo, list[Pose]] = WeakKeyDictionary()


def poses_in(photo: Photo) -> list[Pose]:
    """Return a photo's faces, largest first. It is searched only the first time."""
    if photo not in _searched:
        _searched[photo] = find_faces(photo.grey)
    return _searched[photo]


def looks_cropped(photos: Sequence[Photo]) -> bool:
    """Return whether most of these pictures are cropped faces rather than whole photos."""
    sample = [photo.grey for photo in photos]
    if 2 * sum(max(grey.shape) <= _ALWAYS_A_CROP for grey in sample) > len(sample):
        return True
    with cores.pool() as pool:
        poses = [found[0] if found else None for found in pool.map(poses_in, photos)]
    votes = sum(
        max(grey.shape) <= _LIKELY_A_CROP if pose is None else pose.size >= 0.6 * max(grey.shape)
        for grey, pose in zip(sample, poses, strict=True)
    )
    return 2 * votes > len(sample) or _are_loose_crops(sample, [pose for pose in poses if pose])


def _are_loose_crops(sample: Sequence[Grey], poses: list[Pose]) -> bool:
    """Return whether the pictures are small, of one size, and have the face in one place."""
    (height, width), *others = {grey.shape for grey in sample}
    if others or not width <= height <= _LIKELY_A_CROP or len(poses) < 3:
        return False
    usual = _median(poses)
    return usual.size > 0.35 * height and np.median([p.distance(usual) for p in poses]) < 0.1


def placement_of(faces: Grey) -> Pose:
    """Return the median pose in these crops. If no face is found, it is taken to fill them."""
    height, width = faces.shape[1:]
    count = min(len(faces), _SAMPLE_SIZE) if min(height, width) >= _MIN_FACE_SIDE else 0
    sample = faces[np.linspace(0, len(faces) - 1, count).astype(int)]
    with cores.pool() as pool:
        poses = [pose for pose in pool.map(_main_face, sample) if pose]
    return _median(poses) if poses else Pose(complex(width, height) / 2, max(width, height))


def head_in(faces: Grey) -> Box | None:
    """Return the head's box in loose crops, or None if it fills them or they are too small."""
    height, width = faces.shape[1:]
    side = min(height, width)
    if side < _MIN_LOOSE_SIDE or (pose := placement_of(faces)).size > 0.8 * side:
        return None
    return pose.box(-0.43 - 0.55j, 0.43 + 0.52j, (height, width))


def same_proportions(first: Shape, second: Shape) -> bool:
    """Return whether two shapes differ in little but their scale."""
    low, high = sorted((first[0] / second[0], first[1] / second[1]))
    return high <= 1.15 * low


def cropped_like(
    size: Shape, poses: list[Pose], crop: Shape, shape: Shape, placement: Pose
) -> bool:
    """Return whether a picture of this size, with these faces, is a set's `crop` at another scale.

    The set's crops are fitted to `shape`, in which their faces lie at `placement`.
    """
    if not same_proportions(size, crop):
        return False
    if not poses:
        return max(size) <= 4 * max(crop)
    high = max(shape[0] / size[0], shape[1] / size[1])
    fitted = Pose(complex(*shape[::-1]) / 2, high) @ Pose(-complex(*size[::-1]) / 2, 1)
    pose = fitted @ poses[0]
    return pose.distance(placement) < 0.3 and 0.75 < pose.size / placement.size < 1 / 0.75


def fit_to(face: Grey, shape: Shape) -> Grey:
    """Return a cropped face, grey or RGB, scaled to cover a frame without being stretched."""
    if face.shape[:2] == shape:
        return face
    return np.asarray(ImageOps.fit(Image.fromarray(face), shape[::-1], Image.Resampling.LANCZOS))


def _main_face(grey: Grey) -> Pose | None:
    longest = max(grey.shape)
    faces = find_faces(grey, smallest=max(longest / 6, min(36, longest / 2)), upright=True)
    return faces[0] if faces else None


def _median(poses: list[Pose]) -> Pose:
    parts = np.array([(pose.centre, pose.axis) for pose in poses], complex).view(float)
    return Pose(*np.median(parts, axis=0).view(complex).tolist())
