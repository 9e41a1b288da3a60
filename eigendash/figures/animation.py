"""Animations as GIF files."""

import io
import math
from collections.abc import Sequence

import numpy as np
from PIL import Image

from eigendash.figures import tiles
from eigendash.types import Array, Grey

LEAST_SIDE = 300  # pixels; a smaller face is enlarged, so that it suits a slide
FRAME_MS, PAUSE_MS = 60, 600


def eased(start: float | Array, end: float | Array, count: int = 20) -> Array:
    """Return values from `start` to `end` that move slowly at both ends."""
    return start + np.multiply.outer((1 - np.cos(np.linspace(0, np.pi, count))) / 2, end - start)


def gif(frames: Sequence[Grey], *, and_back: bool = True) -> bytes:
    """Return grey or RGB frames as a looping GIF. It pauses at the ends if it plays `and_back`."""
    height, width = frames[0].shape[:2]
    factor = math.ceil(LEAST_SIDE / max(height, width))
    method = Image.Resampling.NEAREST if tiles.is_tiny(frames[0]) else Image.Resampling.BICUBIC
    images = [Image.fromarray(f).resize((width * factor, height * factor), method) for f in frames]
    if frames[0].ndim == 3:  # one palette for all the frames, or the colours would flicker
        palette = Image.fromarray(np.vstack(frames)[::3, ::3]).quantize()
        images = [image.quantize(palette=palette) for image in images]
    durations = [FRAME_MS] * len(images)
    if and_back:
        durations[0] = durations[-1] = PAUSE_MS
        images, durations = images + images[-2:0:-1], durations + durations[-2:0:-1]
    buffer = io.BytesIO()
    images[0].save(buffer, "GIF", append_images=images[1:], duration=durations, loop=0)
    return buffer.getvalue()
