"""Each exercise's trial input, the library's way of doing it, and the usual ways to go wrong.

The arguments have the lesson's names: the rows of X are faces, those of A centred faces, those of U
eigenfaces and those of W weights. The columns of V are eigenvectors of the small matrix.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from scipy.linalg import eigh

from eigendash.faces.bundled import bundled_faces
from eigendash.faces.summary import nearest
from eigendash.subspace.discriminant import fisher_directions, group_means, whitening
from eigendash.subspace.pca import FaceSpace
from eigendash.types import Array

Function = Callable[..., Any]


@dataclass(frozen=True)
class Exercise:
    """One function that a student writes.

    Attributes
    ----------
    arguments : tuple
        What the function is tried on.
    results : tuple of str
        The names of the values that it returns.
    reference : callable
        The same function, made from the library.
    slips : mapping of str to callable
        Wrong versions of the function, each under the hint that it earns.
    vectors : {"row", "column"}, optional
        How the last result holds eigenvectors, each of which may have either sign.
    any_length : bool
        Whether they may have any length, too.
    tolerance : float
        The error that is allowed, as a share of the result's largest value.
    """

    arguments: tuple[Any, ...]
    results: tuple[str, ...]
    reference: Function
    slips: Mapping[str, Function]
    vectors: Literal["row", "column"] | None = None
    any_length: bool = False
    tolerance: float = 1e-3


def exercises() -> dict[str, Exercise]:
    """Return the exercises in order, by the names of their functions."""
    faces = bundled_faces().images[:, ::4, ::4].reshape(400, -1).astype(float)
    X, probes, k = faces[:120:10], faces[1:70:10], 5
    mean, A = _centre(X)
    V = _small_eigenvectors(A, k)[1]
    U = _eigenfaces_from(A, V).astype(float)
    W, probe = A @ U.T, (probes[3] - mean) @ U.T
    distances = np.linalg.norm(faces[200:] - mean, axis=1)
    named = np.r_[0:9, 10:14, 20:27, 30:35, 40:50, 50:53]  # S_B must weigh these unequally
    return {
        "centre": Exercise((X,), ("mean", "A"), _centre, _CENTRE_SLIPS),
        "small_eigenvectors": Exercise(
            (A, k), ("eigenvalues", "V"), _small_eigenvectors, _EIGENVECTOR_SLIPS, vectors="column"
        ),
        "eigenfaces_from": Exercise(
            (A, V), ("U",), _eigenfaces_from, _EIGENFACE_SLIPS, vectors="row"
        ),
        "eigenfaces_by_svd": Exercise(
            (A, k), ("eigenvalues", "U"), _eigenfaces_by_svd, _SVD_SLIPS, vectors="row"
        ),
        "components_needed": Exercise(
            (FaceSpace.fit(X).eigenvalues, 0.8), ("k",), _components_needed, _COUNT_SLIPS
        ),
        "project": Exercise((probes, mean, U), ("W",), _project, _PROJECT_SLIPS),
        "reconstruct": Exercise((W, mean, U), ("X",), _reconstruct, _RECONSTRUCT_SLIPS),
        "nearest": Exercise((probe, W), ("row", "distance"), _nearest, _NEAREST_SLIPS),
        # A quantile has several definitions, which differ by about one place in the sorted order.
        "choose_threshold": Exercise(
            (distances, 0.1), ("threshold",), np.quantile, _THRESHOLD_SLIPS, tolerance=0.01
        ),
        "fisherfaces": Exercise(
            (FaceSpace.fit(faces[named], 5).project(faces[named]).astype(float), named // 10, 3),
            ("ratios", "F"),
            _fisherfaces,
            _FISHER_SLIPS,
            vectors="row",
            any_length=True,
        ),
    }


def _centre(X: Array) -> tuple[Array, Array]:
    mean = FaceSpace.fit(X, 1).mean
    return mean, X - mean


_CENTRE_SLIPS: dict[str, Function] = {
    "That is one mean for all the pixels. Each pixel needs its own, so give `axis`.": (
        lambda X: (X.mean(), X - X.mean())
    ),
    "That is each face's brightness. Average over the faces, which lie along axis 0.": (
        lambda X: (X.mean(axis=1), X - X.mean(axis=1, keepdims=True))
    ),
    "The subtraction is the wrong way round. Take the mean from each face.": (
        lambda X: (X.mean(axis=0), X.mean(axis=0) - X)
    ),
}


def _small_eigenvectors(A: Array, k: int) -> tuple[Array, Array]:
    space = FaceSpace.fit(A, k)
    weights = space.project(A)
    return space.eigenvalues, weights / np.linalg.norm(weights, axis=0)


def _by_eigh(A: Array, divisor: int, values: slice, vectors: slice) -> tuple[Array, Array]:
    eigenvalues, V = np.linalg.eigh(A @ A.T / divisor)
    return eigenvalues[values], V[:, vectors]


def _largest(k: int) -> slice:
    return slice(None, -k - 1, -1)


_EIGENVECTOR_SLIPS: dict[str, Function] = {
    "Those are the smallest eigenvalues. `eigh` sorts upwards, so reverse before you cut.": (
        lambda A, k: _by_eigh(A, len(A) - 1, slice(k), slice(k))
    ),
    "Those are the right eigenvalues, but the largest must come first.": (
        lambda A, k: _by_eigh(A, len(A) - 1, slice(-k, None), slice(-k, None))
    ),
    "The eigenvalues are sorted, but the columns of V must be put in the same order.": (
        lambda A, k: _by_eigh(A, len(A) - 1, _largest(k), slice(k))
    ),
    "You reversed the rows of V. The eigenvectors are its columns, so reverse those.": (
        lambda A, k: (_small_eigenvectors(A, k)[0], np.linalg.eigh(A @ A.T)[1][::-1, :k])
    ),
    "You took rows of what `eigh` returns. The eigenvectors are its columns: `[:, order]`.": (
        lambda A, k: (_small_eigenvectors(A, k)[0], np.linalg.eigh(A @ A.T)[1][_largest(k)].T)
    ),
    "The eigenvalues are not sorted. `eig` returns them in no order, so sort before you cut.": (
        lambda A, k: tuple(each[..., :k] for each in np.linalg.eig(A @ A.T / (len(A) - 1)))
    ),
    "That is the covariance of the pixels, d by d. The small matrix is `A @ A.T`, n by n.": (
        lambda A, k: (_small_eigenvectors(A, k)[0], FaceSpace.fit(A, k).axes.T)
    ),
    "`np.cov(A)` is another matrix: it centres each row and divides by d - 1. Use `A @ A.T`.": (
        lambda A, k: _by_eigh(A - A.mean(axis=1)[:, None], A.shape[1] - 1, _largest(k), _largest(k))
    ),
    "The eigenvalues are n - 1 times too large. Divide the small matrix by n - 1.": (
        lambda A, k: _by_eigh(A, 1, _largest(k), _largest(k))
    ),
    "Very close. Divide the small matrix by n - 1 rather than n.": (
        lambda A, k: _by_eigh(A, len(A), _largest(k), _largest(k))
    ),
}


def _eigenfaces_from(A: Array, V: Array) -> Array:
    return FaceSpace.fit(A, V.shape[1]).axes


_EIGENFACE_SLIPS: dict[str, Function] = {
    "The directions are right. Now divide each row by its length.": lambda A, V: V.T @ A,
    "You divided by one length for the whole matrix. Each row needs its own: `axis=1`.": (
        lambda A, V: V.T @ A / np.linalg.norm(V.T @ A)
    ),
    "You gave each column length 1. The eigenfaces are the rows: `axis=1, keepdims=True`.": (
        lambda A, V: V.T @ A / np.linalg.norm(V.T @ A, axis=0)
    ),
}


def _eigenfaces_by_svd(A: Array, k: int) -> tuple[Array, Array]:
    space = FaceSpace.fit(A, k)
    return space.eigenvalues, space.axes


def _by_svd(A: Array, k: int, power: int, divisor: int) -> tuple[Array, Array]:
    _, singular_values, Vt = np.linalg.svd(A, full_matrices=False)
    return singular_values[:k] ** power / divisor, Vt[:k]


_SVD_SLIPS: dict[str, Function] = {
    "Those are the singular values. Square them, and divide by n - 1.": (
        lambda A, k: _by_svd(A, k, 1, 1)
    ),
    "Square the singular values before you divide.": lambda A, k: _by_svd(A, k, 1, len(A) - 1),
    "The squares are n - 1 times too large. Divide them by n - 1.": (
        lambda A, k: _by_svd(A, k, 2, 1)
    ),
    "Very close. Divide by n - 1 rather than n.": lambda A, k: _by_svd(A, k, 2, len(A)),
    "`svd` returns its last matrix transposed already, so take its rows: `Rt[:k]`.": (
        lambda A, k: (_eigenfaces_by_svd(A, k)[0], np.linalg.svd(A, full_matrices=False)[2].T[:k])
    ),
    "Those are the left vectors, with an entry for each face. The eigenfaces are on the right.": (
        lambda A, k: (_eigenfaces_by_svd(A, k)[0], _small_eigenvectors(A, k)[1].T)
    ),
}


def _components_needed(eigenvalues: Array, share: float) -> int | None:
    unit_vectors = np.eye(len(eigenvalues))
    space = FaceSpace(
        np.zeros(len(eigenvalues)), None, unit_vectors, eigenvalues, eigenvalues.sum()
    )
    return space.components_for(share)


_COUNT_SLIPS: dict[str, Function] = {
    "That is one too few. Positions count from 0, so add 1 to make a count.": (
        lambda eigenvalues, share: np.argmax(eigenvalues.cumsum() >= share * eigenvalues.sum())
    ),
    "Divide the running sum by the total before you compare it with the share.": (
        lambda eigenvalues, share: np.argmax(eigenvalues.cumsum() >= share) + 1
    ),
}


def _space(mean: Array, U: Array) -> FaceSpace:
    """Return a face space for projecting and rebuilding, which never read the eigenvalues."""
    return FaceSpace(mean, None, U, np.ones(len(U)), len(U))


def _project(X: Array, mean: Array, U: Array) -> Array:
    return _space(mean, U).project(X)


_PROJECT_SLIPS: dict[str, Function] = {
    "The faces were not centred. Subtract `mean` first.": lambda X, mean, U: X @ U.T,
    "You centred these faces on their own mean. Use `mean`, that of the enrolled faces.": (
        lambda X, mean, U: (X - X.mean(axis=0)) @ U.T
    ),
}


def _reconstruct(W: Array, mean: Array, U: Array) -> Array:
    return _space(mean, U).reconstruct(W)


_RECONSTRUCT_SLIPS: dict[str, Function] = {
    "That is how each face differs from the mean. Add `mean` back.": lambda W, mean, U: W @ U,
    "The mean was taken away in projecting, so here it is added.": lambda W, mean, U: W @ U - mean,
}


def _nearest(w: Array, W: Array) -> tuple[int, float]:
    rows, distances = nearest(W, w, 1)
    return int(rows[0]), float(distances[0])


def _least(distances: Array) -> tuple[int, float]:
    return int(distances.argmin()), distances.min()


_SQUARED_SUM = "You squared the sum, in which differences cancel. Square first, and then add."
_NEAREST_SLIPS: dict[str, Function] = {
    _SQUARED_SUM: lambda w, W: _least(np.sqrt((W - w).sum(axis=1) ** 2)),
    f"{_SQUARED_SUM} Then take the square root.": lambda w, W: _least((W - w).sum(axis=1) ** 2),
    "The row is right, but that is the squared distance. Take the square root.": (
        lambda w, W: _least(((W - w) ** 2).sum(axis=1))
    ),
    "You summed over the faces. Sum over each face's weights: `axis=1`.": (
        lambda w, W: _least(np.linalg.norm(W - w, axis=0))
    ),
}

_THRESHOLD_SLIPS: dict[str, Function] = {
    "That lets most strangers in. They are named when they lie below the threshold.": (
        lambda distances, share: np.quantile(distances, 1 - share)
    ),
    "`np.percentile` counts from 0 to 100, and `share` from 0 to 1. Try `np.quantile`.": (
        np.percentile
    ),
}


def _fisherfaces(W: Array, labels: Array, m: int) -> tuple[Array, Array]:
    owners, centred = np.unique(labels, return_inverse=True)[1], W - W.mean(axis=0)
    matrix = whitening(centred, owners, regularization=0)
    ratios, directions = fisher_directions(centred @ matrix, owners)
    return ratios[:m], directions[:m] @ matrix.T


def _fisher_slip(solve: Function, kept: Callable[[int], slice] = _largest) -> Function:
    """Return a wrong `fisherfaces`, which finds eigenpairs by `solve(S_B, S_W, people's means)`."""

    def fisherfaces(W: Array, labels: Array, m: int) -> tuple[Array, Array]:
        means = group_means(W, labels)  # the trial's weights are centred
        between, within = means[labels], W - means[labels]
        values, vectors = solve(between.T @ between, within.T @ within, means)
        return values[kept(m)], vectors[:, kept(m)].T

    return fisherfaces


_FISHER_SLIPS: dict[str, Function] = {
    "Those are the smallest ratios. `eigh` sorts upwards, so reverse before you cut.": (
        _fisher_slip(lambda S_B, S_W, _: eigh(S_B, S_W), kept=slice)
    ),
    "In S_B, count each person's mean once for each of their photos.": (
        _fisher_slip(lambda _, S_W, means: eigh(means.T @ means, S_W))
    ),
    "That is the total scatter. For S_W, subtract each face's own person's mean.": (
        _fisher_slip(lambda S_B, S_W, _: eigh(S_B, S_B + S_W))
    ),
    "`eigh` needs a symmetric matrix, and inv(S_W) @ S_B is not. Give SciPy's `eigh` both.": (
        _fisher_slip(lambda S_B, S_W, _: np.linalg.eigh(np.linalg.inv(S_W) @ S_B))
    ),
    "That is PCA of the people's means. Give `eigh` the matrix S_W as well.": (
        _fisher_slip(lambda S_B, *_: eigh(S_B))
    ),
}
