"""The two cues to how an array holds its pictures: smoothness, and whether faces show upright."""

from collections.abc import Iterator

import numpy as np
from PIL import Image

from eigendash.detection.detect import find_faces
from eigendash.types import Array

_SMALLEST_SEARCHED = 48  # pixels along a picture's longer side
_BORDER = 12  # the detector needs some room around a tight crop


def roughness(images: Array) -> float:
    """Return how much neighbouring pixels differ, relative to the pictures' contrast.

    It is about 0.3 for faces and 2.7 for noise. Read at a wrong width, pixels are not neighbours,
    so the right width is the smoothest.
    """
    values = images.astype(np.float32)
    steps = sum(np.abs(np.diff(values, axis=axis)).sum() for axis in (1, 2))
    spread = np.abs(values - values.mean(axis=(1, 2), keepdims=True)).sum()
    return float(steps / spread) if spread else np.inf


def faces_seen(images: Array, longest: int = 128) -> Iterator[bool]:
    """Yield whether the detector finds one upright face in each picture, at most this long."""
    height, width = images.shape[1:]
    scale = np.clip(2 * max(height, width), _SMALLEST_SEARCHED, longest) / max(height, width)
    size = max(round(width * scale), 1), max(round(height * scale), 1)
    for image in images.astype(np.float32):
        grey = np.uint8(255 * (image - image.min()) / (np.ptp(image) or 1))
        picture = np.pad(np.asarray(Image.fromarray(grey).resize(size)), _BORDER, "edge")
        yield len(find_faces(picture, upright=True)) == 1


def period(profile: Array, lengths: list[int]) -> int:
    """Return the one of these lengths at which a profile best repeats, by the F statistic."""

    def regularity(length: int) -> float:
        repeats = profile.reshape(-1, length)
        return (len(repeats) - 1) * repeats.mean(0).var() / (repeats.var(0).mean() + 1e-12)

    return max(lengths, key=regularity)
