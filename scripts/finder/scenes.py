"""Training scenes without a face, and the light and cameras that all training pictures get."""

import cv2
import numpy as np
from numpy.random import Generator

from eigendash.detection.pose import Pose, cut, turn
from eigendash.types import Array, Grey

SCENE_SIDE = 256
_MARKS = 128  # the side of the picture that is wrapped around a round thing


def faceless_scene(photos: Grey, random: Generator) -> Grey:
    """Return a scene without an upright face."""
    kinds = _shapes, _shapes, _grain, round_things, round_things, _collage, _overturned, _close_up
    draw = kinds[random.integers(len(kinds))]
    scene = photograph(draw(photos, random).astype(np.float32), random)
    # Seen from afar, it shows the streaks that lie beyond the edge of any photo.
    middle, zoom = SCENE_SIDE * (0.5 + 0.5j), random.choice([0.7, 1, 1, 1.4])
    view = Pose(middle, zoom * turn(random.normal(0, 10))) @ Pose(-middle, 1)
    return cut(scene, view, scene.shape)


def photograph(picture: Array, random: Generator) -> Grey:
    """Return the picture under other light, through another camera."""
    light = np.exp(_waves(len(picture), 4, random) * random.uniform(0, 0.4))
    picture = np.maximum(picture, 1, dtype=np.float32) ** (2 ** random.uniform(-0.9, 0.7)) * light
    picture *= random.triangular(50, 230, 270) / np.quantile(picture[::6, ::6], 0.96)
    # A positive share of the blurred copy softens the picture, and a negative one sharpens it.
    blurred = cv2.GaussianBlur(picture, (0, 0), random.uniform(0.6, 1.6))
    picture += random.uniform(-1.2, 1) * (blurred - picture)
    picture += random.standard_normal(picture.shape, np.float32) * random.uniform(0, 3)
    return picture.clip(0, 255).astype(np.uint8)


def _shapes(_: Grey, random: Generator) -> Array:
    """Draw overlapping shapes, letters and grain."""
    side = SCENE_SIDE
    scene = np.full((side, side), 128, np.uint8)
    slant, stretch = random.choice([0, 10, 90]), random.choice([1, 4, 20])
    count = random.integers(60, 600)
    sizes = np.minimum(side / 2, 3 / random.random((count, 1)) ** 0.8)
    sizes = sizes * random.uniform(0.3, 2.5, (count, 2))
    sizes[::3, 1] *= stretch
    centres, angles = random.random((count, 2)) * side, random.normal(0, slant, count)
    for i, shape in enumerate(zip(centres.tolist(), sizes.tolist(), angles.tolist(), strict=True)):
        level = int(random.integers(256))
        if i % 2:
            cv2.ellipse(scene, shape, level, -1, cv2.LINE_AA)
        else:
            cv2.fillConvexPoly(scene, cv2.boxPoints(shape).astype(np.int32), level, cv2.LINE_AA)
    for _ in range(random.integers(12)):
        words = "".join(map(chr, random.integers(48, 123, random.integers(1, 9))))
        corner, ink = random.integers(side, size=2).tolist(), int(random.integers(256))
        scale, thickness = random.uniform(0.3, 2.5), int(random.integers(1, 4))
        cv2.putText(scene, words, corner, cv2.FONT_HERSHEY_SIMPLEX, scale, ink, thickness)
    grain = sum(_waves(side, n, random) for n in (8, 16, 32, 64, 128)) * random.exponential(8)
    return np.rot90(scene, random.choice([0, 0, 0, 1])) * random.uniform(0.1, 1) + grain + 40


def _grain(_: Grey, random: Generator) -> Array:
    """Draw blotches or streaks of all sizes, as in clouds, foliage, cloth and wood."""
    stretch, slope = random.choice([1, 1, 2, 5]), random.uniform(0.2, 1.2)
    grain = np.zeros((SCENE_SIDE, SCENE_SIDE), np.float32)
    for bumps in (8, 16, 32, 64, 128):
        noise = random.standard_normal((max(bumps // stretch, 2), bumps), np.float32)
        layer = cv2.resize(noise, grain.shape, interpolation=cv2.INTER_CUBIC)
        grain += (abs(layer) if random.random() < 0.5 else layer) / bumps**slope
    grain = np.tanh((grain - grain.mean()) / grain.std() * random.uniform(0.3, 2))
    return np.rot90(128 + grain * random.uniform(-120, 120), random.choice([0, 0, 1]))


def round_things(photos: Grey, random: Generator) -> Array:
    """Draw globes, balls and dials, which have the outline of a head and marks within it."""
    scene = np.full((SCENE_SIDE, SCENE_SIDE), random.uniform(0, 255), np.float32)
    grain = _grain(photos, random).astype(np.float32)
    scene += random.choice([0, 0, 0.2, 1]) * (grain.T - scene)
    per_row = random.integers(2, 5)
    pitch = SCENE_SIDE // per_row
    for row, column in np.ndindex(per_row, per_row):
        radii = pitch / 2 * random.uniform(0.7, 1) * np.array([1, random.choice([1, 1, 1, 0.85])])
        y, x = (np.indices((pitch, pitch)) + 0.5 - pitch / 2) / radii[:, None, None]
        reach = np.hypot(x, y)
        marks = (_continents, _continents, _continents, _spots, _dial)[random.integers(5)](
            grain, random
        )
        # On a sphere, the marks crowd together towards the rim.
        bulge = 1 + random.random() * np.minimum(reach, 1) ** 4 / 2
        sources = np.float32([x, y] * bulge / bulge.max() + 1) * len(marks) / 2
        dark, light = random.permutation([random.uniform(10, 120), random.uniform(130, 255)])
        thing = dark + (light - dark) * cv2.remap(marks, *sources, cv2.INTER_LINEAR) / 255
        lamp = random.normal(0, 0.4, 2)
        thing *= np.exp(-random.exponential(0.2) * ((x - lamp[0]) ** 2 + (y - lamp[1]) ** 2))
        under = scene[row * pitch :, column * pitch :][:pitch, :pitch]
        under += np.clip((1 - reach) * radii[0], 0, 1) * (thing - under)
    return scene


def _continents(grain: Array, random: Generator) -> Grey:
    """Return a map of land and sea."""
    height = sum(_waves(_MARKS, bumps, random) / bumps for bumps in (3, 5, 10, 20, 40))
    land = np.clip((height - random.uniform(-0.1, 0.4)) * random.uniform(5, 80), 0, 1)
    return np.uint8(land * (255 - grain[:_MARKS, :_MARKS].clip(0, 255) * random.uniform(0, 0.9)))


def _spots(_: Array, random: Generator) -> Grey:
    """Return the patches and seams of a ball."""
    marks = np.zeros((_MARKS, _MARKS), np.uint8)
    for _ in range(random.integers(3, 14)):
        is_seam = random.random() < 0.3
        sides = random.uniform(8, 38, 2) * (5 if is_seam else 1)
        ellipse = random.uniform(0, _MARKS, 2).tolist(), sides.tolist(), random.uniform(0, 180)
        cv2.ellipse(marks, ellipse, int(random.integers(100, 256)), 2 if is_seam else -1)
    return marks


def _dial(_: Array, random: Generator) -> Grey:
    """Return the rim, ticks and hands of a clock, or the spokes of a wheel."""
    marks, middle = np.zeros((_MARKS, _MARKS), np.uint8), _MARKS // 2
    cv2.circle(marks, (middle, middle), middle - 2, 255, int(random.integers(1, 14)))
    ticks, inner = random.choice([4, 6, 12, 12]), random.choice([0.2, 0.65, 0.75])
    lines = [(360 * i / ticks, inner, 0.85) for i in range(ticks)]
    lines += [(random.uniform(0, 360), -0.1, length) for length in (0.5, 0.75)]
    for angle, *reaches in lines:
        ends = (middle * (1 + 1j + reach * turn(angle)) for reach in reaches)
        points = [(round(end.real), round(end.imag)) for end in ends]
        cv2.line(marks, *points, 255, int(random.integers(1, 6)), cv2.LINE_AA)
    return marks


def _collage(photos: Grey, random: Generator) -> Array:
    """Blend scraps of photos, each too small to hold a face, for the textures of real things."""
    scene = np.full((SCENE_SIDE + 64, SCENE_SIDE + 64), 128, np.float32)
    for _ in range(160):
        top, left = random.integers(photos.shape[1] - 48, size=2)
        scrap = photos[random.integers(len(photos)), top : top + 48, left : left + 48]
        side = int(random.integers(16, 64))
        scrap = cv2.resize(np.rot90(scrap, random.integers(4)), (side, side))
        ramp = np.minimum(np.hanning(side) * 3, 1)
        y, x = random.integers(SCENE_SIDE, size=2)
        under = scene[y : y + side, x : x + side]
        under += np.outer(ramp, ramp) * (scrap - under)
    return scene[24 : 24 + SCENE_SIDE, 24 : 24 + SCENE_SIDE]


def _overturned(photos: Grey, random: Generator) -> Array:
    """Tile faces that lie on their side or are upside down."""
    chosen = photos[random.integers(len(photos), size=(3, 3))]
    tiles = np.block([[np.rot90(photo, random.integers(1, 4)) for photo in row] for row in chosen])
    return cv2.resize(tiles, (SCENE_SIDE, SCENE_SIDE), interpolation=cv2.INTER_AREA)


def _close_up(photos: Grey, random: Generator) -> Array:
    """Tile parts of heads, such as an ear, an eye or a collar."""
    corners = random.integers(photos.shape[1] - 64, size=(16, 2))
    parts = [photos[random.integers(len(photos)), y : y + 64, x : x + 64] for y, x in corners]
    return np.block([parts[row : row + 4] for row in range(0, 16, 4)])


def _waves(side: int, bumps: int, random: Generator) -> Array:
    """Return smooth noise with this many bumps across."""
    noise = random.standard_normal((bumps, bumps), np.float32)
    return cv2.resize(noise, (side, side), interpolation=cv2.INTER_CUBIC)
