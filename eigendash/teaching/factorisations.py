"""Three ways to write faces as weighted sums of a few patterns: PCA, NMF and ICA."""

from dataclasses import dataclass

import numpy as np

from eigendash.subspace.pca import FaceSpace
from eigendash.subspace.reconstruction import rms
from eigendash.types import Array, Grey

# A fixed number of steps bounds the wait, and a seed lets the page's Python repeat the result.
NMF_OPTIONS = {"max_iter": 100, "tol": 0, "random_state": 0}
ICA_OPTIONS = {"algorithm": "deflation", "random_state": 0}


@dataclass(frozen=True, eq=False)
class Factorisation:
    """The k `patterns` that a method finds, and its RMS `error` on the faces, in grey levels."""

    patterns: Array
    error: float


def pca(images: Grey, k: int) -> Factorisation:
    """Find the patterns that give the least squared error."""
    space = FaceSpace.fit(images, k)
    return _measured(space.eigenfaces, space.reconstruct(space.project(images)), images)


def nmf(images: Grey, k: int) -> Factorisation:
    """Find patterns and weights that are never negative."""
    from sklearn.decomposition import NMF

    model = NMF(k, **NMF_OPTIONS)
    weights = model.fit_transform(images.reshape(len(images), -1).astype(np.float32))
    return _measured(model.components_, weights @ model.components_, images)


def ica(images: Grey, k: int) -> Factorisation:
    """Find patterns whose weights are independent. ICA begins with PCA, so it gets ours."""
    from sklearn.decomposition import FastICA

    space, model = FaceSpace.fit(images, k), FastICA(**ICA_OPTIONS)
    sources = model.fit_transform(space.project(images).astype(float))
    rebuilt = space.reconstruct(model.inverse_transform(sources))
    return _measured(model.mixing_.T @ space.axes, rebuilt, images)


def _measured(patterns: Array, rebuilt: Array, images: Grey) -> Factorisation:
    error = rms(rebuilt.reshape(images.shape), images)
    return Factorisation(patterns.reshape(-1, *images.shape[1:]), error)
