"""Solvers for the leading eigenvectors of the scatter matrix of centred images.

The products run in float32 on NumPy's BLAS alone: SciPy's wheel has a second thread pool, and the
two slow each other down.
"""

import operator
from collections.abc import Callable, Iterable
from functools import reduce

import numpy as np

from eigendash import cores
from eigendash.subspace.centred import BLOCK, Centred
from eigendash.types import Array

NULL_SHARE = 4e-7  # float32 products leave noise of about this share of the largest eigenvalue
MAX_SQUARE_SIDE = 8192  # rows of the largest square matrix that is formed
# Vectors in each Lanczos step. Fewer converge with less work in all, and more suit BLAS better.
LANCZOS_WIDTH = 48
# Lanczos stops once a step changes no wanted eigenvalue by more than this share.
LANCZOS_TOLERANCE = 5e-4
# Subspace iteration stops once |Av − λv| / λ is below this. The error of λ is about its square.
MAX_RESIDUAL = 2e-3


def decompose(data: Centred, count: int) -> tuple[Array, Array, float]:
    """Find at most `count` leading eigenpairs of XᵀX.

    The covariance matrix XᵀX and the Gram matrix XXᵀ share their eigenvalues, so the smaller
    serves. Below, T is whichever of X and Xᵀ is tall, and the smaller matrix is TᵀT.

    Returns
    -------
    values : array of shape (k,)
        The eigenvalues that are not null, in descending order.
    axes : array of shape (k, pixels)
        Their eigenvectors, as rows of unit length.
    total : float
        The sum of all the eigenvalues.
    """
    n, pixels = data.shape
    side, length, use_gram = min(n, pixels), max(n, pixels), n <= pixels
    vectors_needed = 3 * count + 4 * LANCZOS_WIDTH  # about what Lanczos takes on faces
    matrix_free = side > min(MAX_SQUARE_SIDE, 5 * vectors_needed)
    use_lanczos = side > 1.5 * vectors_needed
    # T is kept if it is small. Otherwise it is computed in blocks each time that it is needed.
    whole = data.block() if not matrix_free and n * pixels <= BLOCK // 2 else None

    def blocks(step: int = BLOCK // 2 // side + 1, part: slice = slice(None)) -> Iterable[Array]:
        if whole is not None:
            return [whole.T if use_gram else whole]
        start, stop, _ = part.indices(length)
        each = (slice(at, min(at + step, stop)) for at in range(start, stop, step))
        return (data.block(columns=s).T if use_gram else data.block(rows=s) for s in each)

    def sum_over_blocks(term: Callable[[Array], Array]) -> Array:
        """Sum a term over all of T, in blocks that stay in a processor's cache."""
        return _sum(cores.in_parts(lambda p: _sum(map(term, blocks(256, p))), length, length))

    if matrix_free:
        with cores.single_blas_thread():
            total = float(
                sum_over_blocks(lambda b: np.einsum("ij,ij->i", b, b).sum(dtype=np.float64))
            )
            values, vectors = lanczos(
                lambda v: sum_over_blocks(lambda b: (b @ v.T).T @ b), side, count
            )
    else:
        scatter = _sum(map(lambda b: b.T @ b, blocks()))  # noqa: C417 - a loop would keep two blocks
        total = float(scatter.trace(dtype=np.float64))
        if use_lanczos:
            values, vectors = lanczos(lambda v: v @ scatter, side, count)
        else:
            converged = _subspace_iteration(scatter, count)
            values, vectors = converged or _leading_eigenpairs(scatter, count)
    if not use_gram:
        return values, vectors, total

    # If XXᵀv = λv, then Xᵀv is an eigenvector of XᵀX, and its length is √λ.
    vectors = vectors / np.sqrt(values)[:, None]
    axes, done = np.empty((len(values), pixels), np.float32), 0
    for block in blocks():
        np.matmul(vectors, block.T, out=axes[:, done : done + len(block)])
        done += len(block)
        del block  # before the next one is made
    return values, axes, total


def lanczos(multiply: Callable[[Array], Array], side: int, count: int) -> tuple[Array, Array]:
    """Return leading eigenpairs of a symmetric matrix A, given only the product `rows @ A`.

    Block Lanczos grows an orthonormal basis by multiplying its newest rows by A, and decomposes
    the projection of A onto that basis, which is small.
    """
    random = np.random.default_rng(0)
    basis = np.zeros((0, side), np.float32)
    projected = np.zeros((0, 0), np.float32)
    product = random.standard_normal((LANCZOS_WIDTH, side), np.float32)
    values = np.zeros(0, np.float32)
    while len(basis) < side:
        rows = _orthonormalise(product[: side - len(basis)], basis, random)
        basis = np.vstack([basis, rows])
        product = multiply(rows)
        projected = np.pad(projected, (0, len(rows)))
        projected[-len(rows) :] = product @ basis.T  # eigh reads only the lower triangle
        if len(basis) >= 2 * count + 2 * LANCZOS_WIDTH:
            before, values = values, np.linalg.eigvalsh(projected)[::-1][:count]
            if len(before) and np.all(
                values - before <= LANCZOS_TOLERANCE * values + NULL_SHARE * values[0]
            ):
                break
    values, coefficients = _leading_eigenpairs(projected, count)
    return values, coefficients @ basis


def _orthonormalise(rows: Array, basis: Array, random: "np.random.Generator") -> Array:
    """Return orthonormal rows that span what `rows` adds to the basis."""
    # A trace of noise supplies fresh directions once the matrix's own have run out.
    noise = random.random(rows.shape, np.float32) - np.float32(0.5)
    rows = rows + noise * (1e-6 * np.abs(rows).max() or np.float32(1))
    for _ in range(2):  # the second pass removes what rounding left of the first
        precise = (rows - rows @ basis.T @ basis).astype(np.float64)
        values, vectors = np.linalg.eigh(precise @ precise.T)
        whitening = vectors / np.sqrt(np.maximum(values, values[-1] * 1e-15))
        rows = (whitening.T @ precise).astype(np.float32)
    return rows


def _subspace_iteration(matrix: Array, count: int) -> tuple[Array, Array] | None:
    """Return a few leading eigenpairs of a small matrix, or None if they do not converge."""
    if not 0 < count <= len(matrix) // 8 or len(matrix) < 100:
        return None
    rows = np.random.default_rng(0).standard_normal((2 * count + 4, len(matrix)), np.float32)
    product, shift = rows @ matrix, 0
    for steps in (2, 4, 3):
        for _ in range(steps):
            precise = (product - shift * rows).astype(np.float64)
            try:
                whitening = np.linalg.inv(np.linalg.cholesky(precise @ precise.T))
            except np.linalg.LinAlgError:  # the faces span fewer directions than there are rows
                return None
            rows = (whitening @ precise).astype(np.float32)
            product = rows @ matrix
        values, coefficients = _leading_eigenpairs(product @ rows.T, len(rows))
        if len(values) < len(rows):
            return None
        rows, product = coefficients @ rows, coefficients @ product
        residuals = np.linalg.norm(product / values[:, None] - rows, axis=1)
        if residuals[:count].max() < MAX_RESIDUAL:
            return values[:count], rows[:count]
        shift = values[-1] / 2  # centres the unwanted eigenvalues on zero, which halves them
    return None


def _leading_eigenpairs(matrix: Array, count: int) -> tuple[Array, Array]:
    """Return the largest eigenvalues that are not null, and their eigenvectors as rows."""
    values, vectors = np.linalg.eigh(matrix)
    null_share = NULL_SHARE if matrix.dtype == np.float32 else NULL_SHARE**2
    keep = np.flatnonzero(values > max(values[-1] * null_share, 0))[::-1][:count]
    return values[keep], np.ascontiguousarray(vectors.T[keep])


def _sum(terms: Iterable[Array]) -> Array:
    return reduce(operator.iadd, terms)
