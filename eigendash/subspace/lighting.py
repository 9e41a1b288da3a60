"""Ways to lessen the effect of lighting and background on a stack of faces `(n, height, width)`."""

import numpy as np

from eigendash.subspace.resample import blur
from eigendash.types import Array, Grey


def equalise(images: Grey) -> Array:
    """Replace each grey level by its rank within its own face, scaled to 0-255."""
    pixels = images.reshape(len(images), -1)
    result = np.empty(pixels.shape, np.float32)
    for row, face in zip(result, pixels, strict=True):
        counts = np.bincount(face, minlength=256)
        row[:] = ((np.cumsum(counts) - counts / 2) * (255 / len(face)))[face]
    return result.reshape(images.shape)


def tan_triggs(images: Array) -> Array:
    """Gamma, a difference of Gaussians and contrast equalisation (Tan and Triggs 2010).

    The constants are the paper's. The result lies between -10 and 10.
    """
    power, ceiling = 0.1, 10
    faces = images.astype(np.float32) ** 0.2
    faces -= faces[:, :1, :1].copy()  # so that a blank gives exact zeros, not rounding to amplify
    faces = blur(faces, 1) - blur(faces, 2)
    for limit in (np.inf, ceiling):
        typical = (np.minimum(np.abs(faces), limit) ** power).mean(axis=(1, 2), keepdims=True)
        faces /= np.maximum(typical ** (1 / power), 1e-4)
    return ceiling * np.tanh(faces / ceiling)


def gaussian_window(shape: tuple[int, ...]) -> Array:
    """Weights that fade from 1 at the centre, to dim the background (Turk and Pentland 1991)."""
    rows, columns = (((np.arange(size) + 0.5) / size - 0.5) / 0.35 for size in shape)
    return np.exp(-(rows[:, None] ** 2 + columns**2) / 2).astype(np.float32)
