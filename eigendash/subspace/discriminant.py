"""A regularised discriminant: stretch face space so that one person's faces lie close together."""

import numpy as np

from eigendash.types import Array

TOTAL = 0.01  # share of the total scatter that is added to the scatter within people
RIDGE = 0.01  # of the mean squared length of a face's weights


def group_means(rows: Array, owners: Array) -> Array:
    """The mean row of each owner. Owners are numbered from 0, and each has a row."""
    counts = np.bincount(owners)
    sums = np.add.reduceat(rows[np.argsort(owners, kind="stable")], np.cumsum(counts) - counts)
    return sums / counts[:, None].astype(np.float32)


def discriminant(weights: Array, owners: Array) -> Array:
    """The `(k, k)` matrix W with WᵀSW = I, where S is the regularised scatter within people.

    `weights` are centred. With one photo a person nothing is known of that scatter, and what is
    added to it makes W whiten face space.
    """
    total, between = _scatters(weights, owners)
    within = (1 + TOTAL) * total - between
    within[np.diag_indices_from(within)] += TOTAL * RIDGE * total.trace() / len(weights) + 1e-9
    within[np.diag_indices_from(within)] += 1e-6 * total.max(initial=0)  # float32's rounding
    return _inverse_of_lower(np.linalg.cholesky(within)).T.astype(np.float32)


def most_telling(embedded: Array, owners: Array) -> Array:
    """Fisher's directions, as rows: where people's means differ most, after the discriminant."""
    directions = np.linalg.eigh(_scatters(embedded, owners)[1])[1].T[::-1]
    return directions[: owners.max()].astype(np.float32)


def _scatters(rows: Array, owners: Array) -> tuple[Array, Array]:
    means = group_means(rows, owners) * np.sqrt(np.bincount(owners), dtype=np.float32)[:, None]
    return (rows.T @ rows).astype(np.float64), (means.T @ means).astype(np.float64)


def _inverse_of_lower(matrix: Array) -> Array:
    """By halves, which is several times as quick as a general inverse."""
    half = len(matrix) // 2
    if half < 32:
        return np.linalg.inv(matrix)
    top, bottom = _inverse_of_lower(matrix[:half, :half]), _inverse_of_lower(matrix[half:, half:])
    corner = -bottom @ matrix[half:, :half] @ top
    return np.block([[top, np.zeros_like(corner.T)], [corner, bottom]])
