"""Faces that the browser warps while a slider moves. Their script is browser/live/warp.js."""

import zlib
from collections.abc import Sequence
from typing import Any

import numpy as np
import streamlit as st

from eigendash.appearance.model import Appearance, AppearanceModel
from eigendash.figures import colours, tiles
from eigendash.figures.pictures import Picture
from eigendash.subspace.pca import FaceSpace
from eigendash.types import Array
from eigendash.ui.widgets import components, controls, downloads, live

MODES = 4  # of shape, and as many of texture, that get a slider
MOST_PERCENT = 200  # of a direction


def morph(start: Picture, end: Picture, shapes: Sequence[Array]) -> float:
    """Show a cross-fade and a morph between two faces, and return their position from 0 to 1."""
    percent = controls.read_number("t", 0, 100, 50)
    captions = [f"From {start.title}", "A cross-fade", "The morph", f"To {end.title}"]
    _draw("trueMorph", "t", [percent], captions, [start.image, end.image], shapes)
    return percent / 100


def direction(face: Picture, shape: Array, change: Appearance) -> tuple[float, float]:
    """Show a face with a direction added. Return the amount, and the share of its texture."""
    percents = controls.read_numbers("amount", [150, 50], -MOST_PERCENT, MOST_PERCENT)
    images, flows = [face.image, change.texture], [shape, change.shape]
    captions = [face.title, "With the direction added"]
    _draw("direction", "amount", percents, captions, images, flows, most=MOST_PERCENT)
    return percents[0] / 100, percents[1] / 100


def modes(model: AppearanceModel, face: Picture, shape: Array) -> list[tuple[float, list[float]]]:
    """Show a face's shape, its texture and the two together, with sliders for each.

    Return, for shape and for texture, the share of the face's own and the modes' weights in
    standard deviations.
    """
    numbers = controls.read_numbers("modes", [100, *[0] * MODES] * 2, -3, 200)
    shapes, textures = deviations(model.shape_space), deviations(model.texture_space)
    counts = [len(shapes), len(textures)]
    captions = ["Its shape, on the mean face", "Its texture, in the mean shape", "Both together"]
    images, flows = [face.image, model.mean, *textures], [shape, *shapes]
    _draw("modes", "modes", numbers, captions, images, flows, counts=counts, colour=colours.SKY)
    halves = numbers[: MODES + 1], numbers[MODES + 1 :]
    return [(own / 100, rest[:count]) for (own, *rest), count in zip(halves, counts, strict=True)]


def deviations(space: FaceSpace) -> Array:
    """Return each mode that has a slider, at the length of its standard deviation."""
    leading = space.truncate(MODES)
    return (leading.eigenfaces.T * np.sqrt(leading.eigenvalues, dtype=np.float32)).T


def _draw(
    kind: str,
    key: str,
    numbers: Sequence[float],
    captions: Sequence[str],
    images: Sequence[Array],
    flows: Sequence[Array],
    **data: Any,
) -> None:
    """Show a live picture of this kind, made of `images` that are photos or signed layers."""
    offsets = [128 * (image.dtype == np.uint8) for image in images]
    units = [
        1 if offset else float(np.abs(image).max()) / 127 or 1
        for image, offset in zip(images, offsets, strict=True)
    ]
    levels = [
        np.rint((image - np.float32(offset)) / unit).astype(np.int8)
        for image, offset, unit in zip(images, offsets, units, strict=True)
    ]
    layers, stack = np.array(levels), np.array(flows, np.float32)
    name = f"{kind} {zlib.crc32(layers.data, zlib.crc32(stack.data))}"
    batch = {"layers": layers, "units": units, "offsets": offsets, "flows": stack}
    # As a component of their own, the pictures are not sent again when a slider is let go.
    with st.container(key="unseen-layers"):
        packed = live.pack("layers", [], name=name, grid=[*stack.shape[1:3], len(stack)], **batch)
        components.mount("live", f"layers-{kind}", packed)
    height, width = images[0].shape[:2]
    data |= {"height": height, "width": width, "sharp": tiles.is_tiny(images[0])}
    data |= {"captions": captions, "batches": name, "saves": downloads.allowed()}
    live.mount(key, live.pack(kind, numbers, **data))
