"""The methods as a scikit-learn classifier."""

import math
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.utils.validation import check_consistent_length, check_is_fitted, column_or_1d

from eigendash.errors import EigendashError
from eigendash.faces.faceset import as_grey_levels
from eigendash.recognition.methods import Method
from eigendash.recognition.recogniser import Recogniser
from eigendash.types import Array, Grey


class FaceClassifier(ClassifierMixin, TransformerMixin, BaseEstimator):
    """Names the closest enrolled person. It never says "unknown"; a Gallery does.

    `X` holds framed faces as 0-255 grey levels or 0-1 floats: `(n, height, width)`, or one a row.
    Rows need an `image_shape`, (height, width), unless the faces are square.
    """

    def __init__(
        self,
        method: str | Method = "pcanet",
        components: int | None = None,
        image_shape: tuple[int, int] | None = None,
    ) -> None:
        self.method = method
        self.components = components
        self.image_shape = image_shape

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        images, people = _faces(X, self.image_shape), column_or_1d(y)
        check_consistent_length(images, people)
        self.classes_, numbers = np.unique(people, return_inverse=True)
        self.image_shape_ = images.shape[1:]
        method = Method.of(self.method, components=self.components)
        self.recogniser_ = Recogniser.fit(images, numbers.astype(str), method, calibrate=False)
        return self

    def predict(self, X: ArrayLike) -> Array:
        closest = self._scores(X).argmax(axis=1)
        return self.classes_[closest]

    def decision_function(self, X: ArrayLike) -> Array:
        """Each person's score, higher if closer. With two people, the second's less the first's."""
        scores = self._scores(X)
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def transform(self, X: ArrayLike) -> Array:
        """The vectors by which the method compares faces, for a later step of a Pipeline."""
        probes = self._probes(X)
        return self.recogniser_.embed(probes)

    def _scores(self, X: ArrayLike) -> Array:
        probes = self._probes(X)
        in_order = np.argsort(self.recogniser_.people.astype(int))
        return self.recogniser_.score(probes).by_person[:, in_order]

    def _probes(self, X: ArrayLike) -> Grey:
        check_is_fitted(self)
        return _faces(X, self.image_shape_)


def _faces(X: ArrayLike, shape: tuple[int, ...] | None) -> Grey:
    images = X if isinstance(X, np.ndarray) and X.dtype == np.uint8 else as_grey_levels(X)
    given = images.shape[1:]
    wanted = tuple(shape or (given if len(given) == 2 else (math.isqrt(math.prod(given)),) * 2))
    if not given or given not in (wanted, (math.prod(wanted),)):
        raise EigendashError(
            f"X has the shape {images.shape}, which is not faces of the shape {wanted}. "
            "Give (n, height, width), or rows with image_shape=(height, width)."
        )
    return images.reshape(-1, *wanted)
