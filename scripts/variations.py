"""Framed faces as other light, cameras, crops and coverings would show them, for training."""

from collections.abc import Callable
from functools import cache

import cv2
import numpy as np
from scipy.ndimage import shift

from eigendash.detection.framing import PLACEMENT, SHAPE
from eigendash.detection.pose import Pose, cut, turn
from eigendash.types import Array, Grey, clipped

Variation = Callable[[Array, np.random.Generator], Array]

LAMPS = 1000

# Each pixel's place in a face's own coordinates, in which brow to chin is 1.
_ROWS, _COLUMNS = np.indices(SHAPE, np.float32) + 0.5
X = (_COLUMNS - PLACEMENT.centre.real) / PLACEMENT.size
Y = (_ROWS - PLACEMENT.centre.imag) / PLACEMENT.size


def varied(faces: Grey, chances: dict[Variation, float], random: np.random.Generator) -> Grey:
    """Return a copy of each face, to which each variation has happened by its chance."""
    result = np.empty_like(faces)
    for face, out in zip(faces, result, strict=True):
        picture = face.astype(np.float32)
        for variation, chance in chances.items():
            if random.random() < chance:
                picture = variation(picture, random).astype(np.float32)
        out[:] = clipped(picture)
    return result


def other_camera(face: Array, random: np.random.Generator) -> Array:
    """Blur or sharpen the face, and change its exposure, contrast and grain."""
    soft = cv2.GaussianBlur(face, (0, 0), random.uniform(0.5, 1.6))
    face = face + random.uniform(-1, 1.2) * (face - soft)
    face = 255 * (face.clip(0) / 255) ** np.exp(random.normal(0, 0.3)) * random.uniform(0.6, 1.3)
    return face + random.standard_normal(SHAPE, np.float32) * random.exponential(1.5)


def harsh_light(face: Array, random: np.random.Generator) -> Array:
    """Shade the face as one lamp from any direction would shade a simple model of a head."""
    shading = _lamp(int(random.integers(LAMPS))) + 0.015 * 20 ** random.random()
    noise = random.standard_normal(SHAPE, np.float32) * random.random()
    return face * shading * random.uniform(0.5, 1.5) + noise


def spectacles(face: Array, random: np.random.Generator) -> Array:
    """Draw the frame of a pair of glasses on the face."""
    squareness, y = random.choice([2, 3, 6]), Y + 0.1 + random.normal(0, 0.015)
    width, height, thickness, level = random.uniform(
        (0.13, 0.08, 0.006, 0), (0.18, 0.14, 0.025, 70)
    )
    across, down = np.abs(np.abs(X) - 0.2) / width, np.abs(y) / height
    from_rim = np.abs((across**squareness + down**squareness) ** (1 / squareness) - 1) * height
    from_bar = np.where((across > 1) & (np.abs(X) < 0.48), np.abs(y + 0.03), 1)
    cover = np.clip((thickness - np.minimum(from_rim, from_bar)) * PLACEMENT.size + 0.5, 0, 1)
    return face + cover * (level - face)


def tight_crop(face: Array, random: np.random.Generator) -> Array:
    """Keep only the middle of the face, and repeat its edge as framing does."""
    top, bottom, side = random.integers((10, 0, 0), (42, 20, 18))
    kept = face[top : SHAPE[0] - bottom, side : SHAPE[1] - side]
    return np.pad(kept, ((top, bottom), (side, side)), "edge")


def covered(face: Array, random: np.random.Generator) -> Array:
    """Draw a mask or sunglasses on the face."""
    squareness, y = random.choice([2, 3, 8]), Y + random.normal(0, 0.02)
    if random.random() < 0.5:
        width, height, level = random.uniform((0.33, 0.22, 10), (0.48, 0.34, 245))
        across, down = X / width, (y - 0.33) / height
    else:
        width, height, level = random.uniform((0.15, 0.09, 5), (0.22, 0.14, 50))
        across, down = (np.abs(X) - 0.19) / width, (y + 0.1) / height
    folds = cv2.resize(random.normal(0, random.uniform(0, 10), (6, 6)), SHAPE[::-1])
    inside = np.abs(across) ** squareness + np.abs(down) ** squareness < 1
    return np.where(inside, level + folds, face)


def no_face(face: Array, random: np.random.Generator) -> Array:
    """Return a picture with no face: noise, stripes, shapes or a scrambled part of this one."""
    kind = random.integers(5)
    if kind == 0:
        grain = round(3 * 37 ** random.random())
        noise = cv2.resize(
            random.normal(0, 1, (grain, grain)), SHAPE[::-1], interpolation=cv2.INTER_CUBIC
        )
        return random.uniform(60, 190) + noise * random.uniform(1, 70)
    if kind == 1:
        across, down, phase = random.normal(0, 15, 3)
        return 128 + random.uniform(5, 100) * np.sin(across * X + down * Y + phase)
    if kind == 2:
        picture = np.full(SHAPE, random.uniform(0, 255), np.float32)
        for _ in range(random.integers(1, 60)):
            shape = random.uniform(0, 110, 2), random.exponential(30, 2), random.uniform(0, 180)
            cv2.ellipse(picture, shape, random.uniform(0, 255), -1)
        return cv2.GaussianBlur(picture, (0, 0), 0.8)
    # Upside down, on its side or far off centre, a face has a photo's texture but not its layout.
    offset = random.uniform(0.3, 0.6) * turn(random.uniform(0, 360)) if kind == 3 else 0
    angle = random.uniform(0, 360) if kind == 3 else random.uniform(60, 300)
    view = PLACEMENT @ Pose(offset, random.uniform(0.4, 1.1) * turn(angle)) @ PLACEMENT.inverse()
    return cut(face, view, SHAPE)


@cache
def _lamp(seed: int) -> Array:
    """Return the light that a random lamp throws on a random head, with the shadows it casts."""
    random = np.random.default_rng(seed)
    azimuth, elevation = random.uniform(-2.1, 2.1), random.normal(0, 0.6)
    x, z = np.cos(elevation) * np.array([np.sin(azimuth), np.cos(azimuth)])
    y, depth = np.sin(elevation), _head_depth(random)
    dy, dx = np.gradient(depth, 1 / PLACEMENT.size)
    light = np.maximum(z - x * dx - y * dy, 0) / np.sqrt(dx**2 + dy**2 + 1)
    for step in range(3, 30, 2):  # A point is in shadow if the way to the lamp enters the head.
        ahead = shift(depth, (-step * y, -step * x), order=1, cval=-1)
        light[ahead > depth + step * z / PLACEMENT.size + 0.004] = 0
    return cv2.GaussianBlur(light, (0, 0), random.uniform(0.6, 1.5))


def _head_depth(random: np.random.Generator) -> Array:
    """Return the depth of an ellipsoid with a nose, eye sockets and lips."""

    def bump(x: float, y: float, width: float, height: float) -> Array:
        size = random.uniform(0.7, 1.4)
        return size * np.exp(-(((np.abs(X) - x) / width) ** 2) - ((Y - y) / height) ** 2)

    depth = 0.45 * np.sqrt(np.maximum(1 - (X / 0.5) ** 2 - (Y / 0.95) ** 2, 0.01))
    depth += 0.11 * bump(0, 0.11, 0.075, 0.11) + 0.04 * bump(0, -0.04, 0.05, 0.12)
    return depth + 0.025 * bump(0, 0.3, 0.16, 0.07) - 0.05 * bump(0.19, -0.11, 0.11, 0.07)
