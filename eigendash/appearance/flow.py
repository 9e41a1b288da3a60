"""Dense optical flow between two people's faces, by the method of Lucas and Kanade (1981).

OpenCV's flows start afresh in every call and compare grey levels. This one continues from the flow
so far, and compares features that do not depend on skin or lighting.
"""

import cv2
import numpy as np

from eigendash.appearance.warping import gradients, resized, warp
from eigendash.types import Array

_CONTRAST_RADIUS = 1 / 20  # of the picture's longer side
_LEVELS = 32  # a feature of the usual size, in the levels of a byte
_DAMPING = 0.03 * _LEVELS**2  # keeps the flow still where the picture is flat


def features(picture: Array) -> Array:
    """Return the channels that flow compares, as bytes: brightness, edges and any redness.

    Each is measured against its surroundings. Edges mark a head's outline on any background.
    """
    pixels = picture.astype(np.float32)
    grey = pixels if pixels.ndim == 2 else cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    radius = _CONTRAST_RADIUS * max(grey.shape)

    def local_contrast(channel: Array, floor: float) -> Array:
        detail = channel - _blur(channel, radius)
        return detail / (_blur(np.abs(detail), 1.5 * radius) + floor)

    edges = _blur(cv2.magnitude(*gradients(grey)), 0.7)
    channels = [local_contrast(grey, 4), local_contrast(edges, 2)]
    if pixels.ndim == 3:
        channels.append(local_contrast(100 * (pixels[..., 0] - pixels[..., 1]) / (grey + 30), 1))
    return np.clip(cv2.merge(channels) * _LEVELS + 128, 0, 255).astype(np.uint8)


def refine(
    flow: Array, source: Array, target: Array, *, steps: int, window: float, smoothing: float
) -> Array:
    """Improve a flow that warps the `source` features towards the `target`.

    In each step, every point of the flow's grid solves for the shift that best matches the window
    around it, and then the flow is smoothed. Both are Gaussians, with radii in grid points.
    """
    source = source.astype(np.float32)
    all_channels = np.ones((1, source.shape[2]), np.float32)

    def total(first: Array, second: Array) -> Array:
        return resized(cv2.transform(first * second, all_channels), flow.shape)

    for _ in range(steps):
        warped = warp(source, flow)
        across, down = gradients(cv2.addWeighted(warped, 0.5, target, 0.5, 0))
        error = target - warped
        # What cannot be matched, such as a fringe or glasses, gets less say.
        trust = 1 / (1 + _blur(total(error, error), window / 2) / (source.shape[2] * _LEVELS**2))
        pairs = (across, across), (across, down), (down, down), (across, error), (down, error)
        xx, xy, yy, xe, ye = (_blur(trust * total(*pair), window) for pair in pairs)
        xx, yy = xx + _DAMPING, yy + _DAMPING
        divisor = (xx * yy - xy * xy) * max(source.shape[:2])
        shift = cv2.merge([(yy * xe - xy * ye) / divisor, (xx * ye - xy * xe) / divisor])
        flow = _blur(flow + shift, smoothing)
    return flow


def _blur(picture: Array, sigma: float) -> Array:
    side = 2 * int(2.5 * sigma + 0.5) + 1
    return cv2.GaussianBlur(picture, (side, side), sigma, borderType=cv2.BORDER_REPLICATE)
