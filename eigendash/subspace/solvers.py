"""Leading eigenvectors of the scatter of centred images.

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

NULL = 4e-7  # float32 products leave noise of about this share of the largest eigenvalue
LARGEST = 8192  # rows of the largest square matrix that is formed
WIDTH = 48  # vectors a Lanczos step: narrower needs fewer in all, wider runs better on BLAS
TOLERANCE = 5e-4  # Lanczos stops once a step moves no wanted eigenvalue by more than this share

SETTLED = 2e-3  # the most that Av may differ from λv, as a share; λ is then within its square


def decompose(data: Centred, count: int) -> tuple[Array, Array, float]:
    """At most `count` sums of squares, descending; their axes as unit rows; and the total.

    The covariance matrix XᵀX and the Gram matrix XXᵀ share their eigenvalues, so the smaller
    serves. Below, T is whichever of X and Xᵀ is tall, and the smaller matrix is TᵀT.
    """
    n, pixels = data.shape
    side, length, by_gram = min(n, pixels), max(n, pixels), n <= pixels
    vectors_needed = 3 * count + 4 * WIDTH  # about what Lanczos takes on faces
    streams = side > min(LARGEST, 5 * vectors_needed)
    few = side > 1.5 * vectors_needed
    # Making T twice costs little beside a whole decomposition, which needs the memory itself.
    whole = data.block() if not streams and n * pixels <= (5 if few else 1) * BLOCK else None

    def blocks(step: int = BLOCK // side + 1, part: slice = slice(None)) -> Iterable[Array]:
        if whole is not None:
            return [whole.T if by_gram else whole]
        start, stop, _ = part.indices(length)
        each = (slice(at, min(at + step, stop)) for at in range(start, stop, step))
        return (data.block(columns=s).T if by_gram else data.block(rows=s) for s in each)

    def summed(term: Callable[[Array], Array]) -> Array:
        """Over all of T, in blocks that stay in a processor's cache."""
        return _total(cores.in_parts(lambda p: _total(map(term, blocks(256, p))), length, length))

    if streams:
        with cores.narrow():
            total = float(summed(lambda b: np.einsum("ij,ij->i", b, b).sum(dtype=np.float64)))
            values, vectors = lanczos(lambda v: summed(lambda b: (b @ v.T).T @ b), side, count)
    else:
        scatter = _total(b.T @ b for b in blocks())
        total = float(scatter.trace(dtype=np.float64))
        if few:
            values, vectors = lanczos(lambda v: v @ scatter, side, count)
        else:
            values, vectors = _by_powers(scatter, count) or _leading(scatter, count)
    if not by_gram:
        return values, vectors, total

    # If XXᵀv = λv, then Xᵀv is an eigenvector of XᵀX, and its length is √λ.
    vectors = vectors / np.sqrt(values)[:, None]
    axes, done = np.empty((len(values), pixels), np.float32), 0
    for block in blocks():
        np.matmul(vectors, block.T, out=axes[:, done : done + len(block)])
        done += len(block)
    return values, axes, total


def lanczos(multiply: Callable[[Array], Array], side: int, count: int) -> tuple[Array, Array]:
    """Leading eigenpairs of a symmetric matrix A, given only the product `rows @ A`.

    Block Lanczos: grow an orthonormal basis by multiplying its newest rows by A, and decompose A
    as seen from that basis, which is small.
    """
    random = np.random.default_rng(0)
    basis = np.zeros((0, side), np.float32)
    seen = np.zeros((0, 0), np.float32)
    product = random.standard_normal((WIDTH, side), np.float32)
    values = np.zeros(0, np.float32)
    while len(basis) < side:
        rows = _new_directions(product[: side - len(basis)], basis, random)
        basis = np.vstack([basis, rows])
        product = multiply(rows)
        seen = np.pad(seen, (0, len(rows)))
        seen[-len(rows) :] = product @ basis.T  # the lower triangle, which is all that eigh reads
        if len(basis) >= 2 * count + 2 * WIDTH:
            before, values = values, np.linalg.eigvalsh(seen)[::-1][:count]
            if len(before) and np.all(values - before <= TOLERANCE * values + NULL * values[0]):
                break
    values, mixtures = _leading(seen, count)
    return values, mixtures @ basis


def _new_directions(rows: Array, basis: Array, random: "np.random.Generator") -> Array:
    """Orthonormal rows that span what `rows` adds to the basis."""
    # A trace of noise supplies fresh directions once the matrix's own have run out.
    noise = random.random(rows.shape, np.float32) - np.float32(0.5)
    rows = rows + noise * (1e-6 * np.abs(rows).max() or np.float32(1))
    for _ in range(2):  # the second pass removes what rounding left of the first
        wide = (rows - rows @ basis.T @ basis).astype(np.float64)
        values, vectors = np.linalg.eigh(wide @ wide.T)
        rows = ((vectors / np.sqrt(np.maximum(values, values[-1] * 1e-15))).T @ wide).astype("f4")
    return rows


def _by_powers(matrix: Array, count: int) -> tuple[Array, Array] | None:
    """A few eigenpairs of a small matrix, by subspace iteration. None if that does not settle."""
    if not 0 < count <= len(matrix) // 8 or len(matrix) < 100:
        return None
    rows = np.random.default_rng(0).standard_normal((2 * count + 4, len(matrix)), np.float32)
    product, shift = rows @ matrix, 0
    for steps in (2, 4, 3):
        for _ in range(steps):
            wide = (product - shift * rows).astype(np.float64)
            try:
                rows = (np.linalg.inv(np.linalg.cholesky(wide @ wide.T)) @ wide).astype(np.float32)
            except np.linalg.LinAlgError:  # the faces span fewer directions than there are rows
                return None
            product = rows @ matrix
        values, mixtures = _leading(product @ rows.T, len(rows))
        if len(values) < len(rows):
            return None
        rows, product = mixtures @ rows, mixtures @ product
        off = np.linalg.norm(product / values[:, None] - rows, axis=1)
        if off[:count].max() < SETTLED:
            return values[:count], rows[:count]
        shift = values[-1] / 2  # centres the unwanted eigenvalues on zero, which halves them
    return None


def _leading(matrix: Array, count: int) -> tuple[Array, Array]:
    """The largest eigenvalues that are not null, and their eigenvectors as rows."""
    values, vectors = np.linalg.eigh(matrix)
    keep = np.flatnonzero(values > max(values[-1] * NULL, 0))[::-1][:count]
    return values[keep], np.ascontiguousarray(vectors.T[keep])


def _total(terms: Iterable[Array]) -> Array:
    return reduce(operator.iadd, terms)
