"""Training pictures: faces under many conditions."""

import cv2
import numpy as np
from numpy.random import Generator

from eigendash.detection.pose import Pose, cut
from eigendash.types import Array, Grey
from scripts.finder.labels import MEAN_POSE
from scripts.finder.scenes import photograph

SIDE = 104
EXAMPLE_POSE = Pose(SIDE * (0.5 + 0.5j), 64)  # where the face is in every example
_EYE = 0.175 - 0.13j  # where the eye on the right lies in a face
_Y, _X = (np.indices((SIDE, SIDE), np.float32) + 0.5 - SIDE / 2) / EXAMPLE_POSE.size
# Moving the middle of the face more than its rim imitates a turn or a nod of the head.
_DEPTH = np.exp(-((_X / 0.36) ** 2) - ((_Y - 0.08) / 0.65) ** 2) - 0.82


def face_example(
    photo: Grey, pose: Pose, yaw: float, scene: Grey, neighbour: Grey, random: Generator
) -> Grey:
    """Return the face at `EXAMPLE_POSE`, turned further by `yaw`.

    Some examples stand in front of the scene, and some behind the head in the photo `neighbour`.
    """
    picture = cut(photo, pose @ EXAMPLE_POSE.inverse(), (SIDE, SIDE))
    if random.random() < 0.1:
        picture = _with_glasses(picture, random)
    x = _X * (1 + abs(yaw) * 0.5) - yaw * _DEPTH
    y = _Y - random.normal(0, 0.035) * _DEPTH
    sources = np.float32([x, y]) * EXAMPLE_POSE.size + SIDE / 2 - 0.5
    picture = cv2.remap(picture, *sources, cv2.INTER_CUBIC, None, cv2.BORDER_REPLICATE)
    if random.random() < 0.4:  # otherwise the photo's own background stays
        picture = _in_front_of(scene, picture, random)
    if random.random() < 0.12:
        picture = _behind(neighbour, picture, random)
    picture = picture.astype(np.float32)
    if random.random() < 0.12:  # a hand, a mask or hair covers a part
        centre = SIDE / 2 + random.uniform((-26, -26), (26, 32))
        ellipse = tuple(centre), tuple(random.uniform(12, 40, 2)), random.uniform(0, 180)
        cv2.ellipse(picture, ellipse, random.uniform(0, 255), -1)
    if random.random() < 0.25:  # a lamp on one side leaves the other in shadow
        edge = x * random.choice([-1, 1]) + random.normal(0, 0.1) + random.normal(0, 0.3) * y
        picture *= np.clip(0.5 + edge * random.uniform(2, 10), random.uniform(0.02, 0.35), 1)
    picture = photograph(picture, random)
    return _cut_off(picture, random)


def _with_glasses(picture: Grey, random: Generator) -> Grey:
    """Draw a pair of glasses, with thin or thick rims and clear, dark or glaring lenses."""
    size, middle = EXAMPLE_POSE.size, SIDE / 2
    level = middle + size * random.normal(_EYE.imag + 0.02, 0.015)
    sides = (size * random.uniform((0.26, 0.16), (0.34, 0.29))).tolist()
    lenses = [((middle + side * size * _EYE.real, level), sides, 0) for side in (-1, 1)]
    tinted, tint = picture.copy(), int(random.choice([10, 10, 230]))
    for lens in lenses:
        cv2.ellipse(tinted, lens, tint, -1, cv2.LINE_AA)
    opacity = random.random() ** 2
    picture = cv2.addWeighted(tinted, opacity, picture, 1 - opacity, 0)
    ink, thickness = int(random.triangular(0, 0, 255)), int(random.integers(1, 3))
    for lens in lenses:
        cv2.ellipse(picture, lens, ink, thickness, cv2.LINE_AA)
    return picture


def _behind(neighbour: Grey, picture: Array, random: Generator) -> Array:
    """Let another head cover the cheek or the chin, as in a crowd."""
    centre = random.uniform(0.65, 1) * np.exp(1j * random.uniform(-0.3, np.pi + 0.3))
    centre = complex(centre.real, 1.25 * centre.imag)
    pose = EXAMPLE_POSE @ Pose(centre, 1)
    head = cut(neighbour, MEAN_POSE @ pose.inverse(), (SIDE, SIDE))
    reach = np.hypot((_X - centre.real) / 0.48, (_Y - centre.imag) / 0.65)
    return head + np.clip((reach - 1) * 15, 0, 1) * (np.float32(picture) - head)


def _in_front_of(scene: Grey, picture: Grey, random: Generator) -> Array:
    """Replace what lies around the head with a part of the scene, or with a plain wall."""
    reach = np.hypot(_X / random.uniform(0.45, 0.7), (_Y + 0.03) / random.uniform(0.62, 0.8))
    behind = np.clip((reach - 1) * 8, 0, 1)
    top, left = random.integers(len(scene) - SIDE, size=2)
    backdrop = scene[top : top + SIDE, left : left + SIDE]
    if random.random() < 0.3:
        backdrop = np.full_like(backdrop, random.integers(256))
    return picture * (1 - behind) + backdrop * behind


def _cut_off(picture: Grey, random: Generator) -> Grey:
    """Sometimes let the photo end within the face, or close around it as a tight crop does."""
    kind, reaches = random.random(), np.full(4, 0.8)  # top, bottom, left, right
    if kind < 0.08:
        reaches = random.uniform((0.22, 0.38, 0.28, 0.28), 0.55)
    elif kind < 0.24:
        side = random.integers(4)
        reaches[side] = random.uniform((0.16, 0.18, 0.12, 0.12)[side], 0.42)
    top, bottom, left, right = (SIDE / 2 - EXAMPLE_POSE.size * reaches).astype(int).tolist()
    inside = picture[top : SIDE - bottom, left : SIDE - right]
    return cv2.copyMakeBorder(inside, top, bottom, left, right, cv2.BORDER_REPLICATE)
