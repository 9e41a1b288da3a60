"""Face space as a scikit-learn transformer, which can stand in for PCA."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.decomposition import PCA
from sklearn.utils import Tags, assert_all_finite, check_array
from sklearn.utils.extmath import svd_flip
from sklearn.utils.validation import check_is_fitted, validate_data

from eigendash.errors import EigendashError
from eigendash.subspace.pca import FaceSpace, check_components, is_share
from eigendash.types import Array

SMALL = 100_000  # values; the SVD of so few takes only a few milliseconds
FAINT = 1e-5  # float32 resolves a variance down to about this share of the largest
FLOATS = [np.float64, np.float32]


class Eigenfaces(PCA):
    """scikit-learn's `PCA` with a quicker fit, and all its parameters, methods and attributes.

    `X` has a row for each face, or is a stack of images or a FaceSet. The fit is `FaceSpace`'s,
    in float32. Data that is small, or too unevenly scaled for that, gets a whole SVD instead.

    Parameters
    ----------
    n_components : int or float, optional
        A count, or a share of the variance between 0 and 1. By default min(n, pixels).
    whiten : bool, default=False
        Whether to scale the weights to unit variance. A component with no variance gives zeros.
    copy, svd_solver, tol, iterated_power, n_oversamples, power_iteration_normalizer, random_state
        Accepted so that code written for `PCA` runs. They have no effect: `X` is never changed,
        and the result is that of `svd_solver="full"`, the same in every run.

    Attributes
    ----------
    components_ : array of shape (k, pixels)
        The eigenfaces, with the signs that `PCA` gives them.
    mean_ : array of shape (pixels,)
        The mean face.
    explained_variance_, explained_variance_ratio_, singular_values_ : arrays of shape (k,)
        Each component's eigenvalue, its share of the total variance, and its singular value.
    noise_variance_ : float
        The mean of the eigenvalues that were left out.
    n_components_, n_samples_ : int
        The numbers k and n.
    """

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Find the eigenfaces.

        Parameters
        ----------
        X : FaceSet, or array-like of shape (n, pixels) or (n, height, width)
            The faces.
        y : ignored

        Returns
        -------
        Eigenfaces
            This transformer, fitted.
        """
        rows = self._rows(X, reset=True, ensure_min_samples=2)
        n, most = len(rows), min(rows.shape)
        wanted = most if self.n_components is None else self.n_components
        check_components(wanted)
        if wanted > most:
            raise EigendashError(
                f"n_components={wanted} is more than the {most} that n_samples={n} and "
                f"n_features={rows.shape[1]} allow."
            )
        mean, axes, variances, total = _by_face_space(rows, wanted) or _by_svd(rows, wanted)
        self.mean_, self.components_ = mean.astype(rows.dtype), axes.astype(rows.dtype)
        self.explained_variance_ = variances.astype(rows.dtype)
        self.explained_variance_ratio_ = self.explained_variance_ / (total or 1)
        self.singular_values_ = np.sqrt(self.explained_variance_ * (n - 1))
        self.n_samples_, self.n_components_ = n, len(axes)
        left_out = most - len(axes)
        self.noise_variance_ = max(total - variances.sum(), 0) / left_out if left_out else 0.0
        return self

    def fit_transform(self, X: ArrayLike, y: object = None) -> Array:
        """Find the eigenfaces, and compute the weights of the same faces.

        Parameters
        ----------
        X : FaceSet, or array-like of shape (n, pixels) or (n, height, width)
            The faces.
        y : ignored

        Returns
        -------
        array of shape (n, k)
        """
        return self.fit(X).transform(X)

    def transform(self, X: ArrayLike) -> Array:
        """Compute the weights of faces.

        Parameters
        ----------
        X : FaceSet, or array-like of shape (n, pixels) or (n, height, width)
            The faces.

        Returns
        -------
        array of shape (n, k)
        """
        check_is_fitted(self)
        rows = self._rows(X, reset=False)
        with np.errstate(invalid="ignore"):
            weights = rows @ self.components_.T - self.components_ @ self.mean_
        assert_all_finite(weights, input_name="X")  # any NaN or infinity has reached them
        if self.whiten:
            deviations = np.sqrt(self.explained_variance_)
            weights /= np.where(deviations > 0, deviations, np.inf)
        return weights

    def inverse_transform(self, X: ArrayLike) -> Array:
        """Rebuild faces from their weights.

        Parameters
        ----------
        X : array-like of shape (n, k) or (k,)
            The weights, as `transform` gives them.

        Returns
        -------
        array of shape (n, pixels) or (pixels,)
        """
        check_is_fitted(self)
        weights = check_array(X, dtype=FLOATS, ensure_2d=False)
        if weights.shape[-1] != self.n_components_:
            raise EigendashError(f"Got {weights.shape[-1]} weights, not {self.n_components_}.")
        if self.whiten:
            weights = weights * np.sqrt(self.explained_variance_)
        return weights @ self.components_ + self.mean_

    def score_samples(self, X: ArrayLike) -> Array:
        """Compute each face's log-likelihood under probabilistic PCA. `score` gives their mean.

        Parameters
        ----------
        X : FaceSet, or array-like of shape (n, pixels) or (n, height, width)
            The faces.

        Returns
        -------
        array of shape (n,)
        """
        return super().score_samples(_flattened(X))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.three_d_array = True
        tags.input_tags.sparse = tags.array_api_support = False
        return tags

    def _rows(self, X: ArrayLike, **checks: object) -> Array:
        return validate_data(self, _flattened(X), dtype=FLOATS, ensure_all_finite=False, **checks)


def _flattened(X: ArrayLike) -> ArrayLike:
    """Return images as rows. A table is passed on as it is, so that it keeps its columns' names."""
    if getattr(X, "ndim", None) != 2 and (images := np.asarray(X)).ndim > 2:
        return images.reshape(len(images), -1)
    return X


def _by_face_space(rows: Array, wanted: float) -> tuple[Array, Array, Array, float] | None:
    """Return the mean, axes, variances and total variance, or None if float32 does not suit."""
    if rows.size <= SMALL:
        return None
    space = FaceSpace.fit(rows, wanted)
    axes, variances = space.axes, space.eigenvalues
    if len(axes) < min(wanted, len(rows) - 1):
        return None
    # A mean far from zero also takes digits from the variation about it.
    if variances[-1] < FAINT * max(variances[0], FAINT * np.square(space.mean, dtype=float).max()):
        return None
    if wanted == len(rows):  # centring leaves the last component no variance, and any direction
        pixel = np.vecdot(axes.T, axes.T).argmin()
        last = np.eye(1, axes.shape[1], pixel)[0] - axes[:, pixel] @ axes
        axes, variances = np.vstack([axes, last / np.linalg.norm(last)]), np.append(variances, 0)
    return space.mean, axes, variances, space.total_variance


def _by_svd(rows: Array, wanted: float) -> tuple[Array, Array, Array, float]:
    """Return the same from a whole SVD in float64."""
    assert_all_finite(rows, input_name="X")
    mean = rows.mean(axis=0, dtype=np.float64)
    _, values, axes = np.linalg.svd(rows - mean, full_matrices=False)
    values[values < values[0] * max(rows.shape) * np.finfo(float).eps] = 0
    variances = values**2 / (len(rows) - 1)
    total = float(variances.sum())
    k = np.searchsorted(variances.cumsum(), wanted * total) + 1 if is_share(wanted) else int(wanted)
    return mean, svd_flip(None, axes[:k], u_based_decision=False)[1], variances[:k], total
