"""Linear discriminant analysis: stretch face space so that one person's faces lie close."""

import numpy as np

from eigendash.types import Array

RIDGE = 0.01  # a share of the mean squared length of a face's weights
NULL = 1e-8  # Correlations with a smaller eigenvalue are singular, as they are in scikit-learn.


def reduce_groups(reduction: np.ufunc, rows: Array, owners: Array) -> Array:
    """Reduce each owner's rows to one. Owners are numbered from 0, and each has a row.

    Owners with equally many rows are reduced together, which is much quicker than `reduceat`.
    """
    counts, in_order = np.bincount(owners), np.argsort(owners, kind="stable")
    starts = np.cumsum(counts) - counts
    reduced = np.empty((len(counts), *rows.shape[1:]), rows.dtype)
    for count in set(counts.tolist()):
        alike = np.flatnonzero(counts == count)
        positions = in_order[starts[alike] + np.arange(count)[:, None]]
        reduced[alike] = reduction.reduce(rows[positions])
    return reduced


def group_means(rows: Array, owners: Array) -> Array:
    """Return the mean row of each owner."""
    return reduce_groups(np.add, rows, owners) / np.bincount(owners)[:, None].astype(np.float32)


def whitening(weights: Array, owners: Array, regularization: float) -> Array:
    """Return the matrix W with WᵀSW = I, where S is the scatter of centred weights within people.

    `regularization` is the share of the total scatter, and of a small ridge, that is added to S.
    Without any, S is singular beyond n − c components, and W leaves out its null space.
    """
    rows = weights.astype(np.float64)
    deviations = rows - group_means(rows, owners)[owners]
    within = deviations.T @ deviations
    if regularization:
        total = within + _scatter_between(rows, owners)
        # The second term keeps the weakest axes, which are only float32's rounding, from growing.
        ridge = regularization * RIDGE * total.trace() / len(rows) + 1e-6 * total.max(initial=0)
        within += regularization * total + (ridge + 1e-9) * np.eye(len(within))
        return np.linalg.inv(np.linalg.cholesky(within)).T.astype(np.float32)
    spread = np.sqrt(within.diagonal())
    spread[spread == 0] = 1
    values, vectors = np.linalg.eigh(within / np.outer(spread, spread))
    kept = values > NULL
    return (vectors[:, kept] / np.sqrt(values[kept]) / spread[:, None]).astype(np.float32)


def fisher_directions(whitened: Array, owners: Array) -> tuple[Array, Array]:
    """Return the eigenvalues and, as rows, the directions in which people's means differ most.

    The rows given are centred and whitened, so an eigenvalue is the ratio of the scatter between
    people to that within them. There is one direction fewer than there are people.
    """
    _, roots, directions = np.linalg.svd(_weighted_means(whitened, owners), full_matrices=False)
    return np.square(roots[: owners.max()]), directions[: owners.max()].astype(np.float32)


def _weighted_means(rows: Array, owners: Array) -> Array:
    """Return the matrix M of people's means for which MᵀM is the scatter between people."""
    return group_means(rows, owners) * np.sqrt(np.bincount(owners))[:, None]


def _scatter_between(rows: Array, owners: Array) -> Array:
    means = _weighted_means(rows, owners)
    return means.T @ means
