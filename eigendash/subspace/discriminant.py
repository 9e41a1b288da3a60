"""A regularised discriminant: stretch face space so that one person's faces lie close together."""

import numpy as np

from eigendash.types import Array

TOTAL = 0.01  # the share of the total scatter that is added to the scatter within people
RIDGE = 0.01  # a share of the mean squared length of a face's weights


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


def discriminant(weights: Array, owners: Array) -> Array:
    """Find the map that whitens the scatter within people.

    Parameters
    ----------
    weights : array of shape (n, k)
        The faces' weights, centred.
    owners : int array of shape (n,)
        Each face's person.

    Returns
    -------
    array of shape (k, k)
        The matrix W with WᵀSW = I, where S is the regularised scatter within people.
    """
    total, between = _scatters(weights, owners)
    within = (1 + TOTAL) * total - between
    within[np.diag_indices_from(within)] += TOTAL * RIDGE * total.trace() / len(weights) + 1e-9
    within[np.diag_indices_from(within)] += 1e-6 * total.max(initial=0)  # float32's rounding
    return np.linalg.inv(np.linalg.cholesky(within)).T.astype(np.float32)


def fisher_directions(embedded: Array, owners: Array) -> Array:
    """Return the directions, as rows, in which people's means differ most after the map."""
    directions = np.linalg.eigh(_scatters(embedded, owners)[1])[1].T[::-1]
    return directions[: owners.max()].astype(np.float32)


def _scatters(rows: Array, owners: Array) -> tuple[Array, Array]:
    """Return the total scatter matrix, and the one between people."""
    means = group_means(rows, owners) * np.sqrt(np.bincount(owners), dtype=np.float32)[:, None]
    return (rows.T @ rows).astype(np.float64), (means.T @ means).astype(np.float64)
