"""The recognition methods as a scikit-learn classifier."""

import math
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import (
    BaseEstimator,
    ClassifierMixin,
    ClassNamePrefixFeaturesOutMixin,
    TransformerMixin,
)
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from eigendash.detection.framing import SHAPE
from eigendash.errors import EigendashError
from eigendash.faces.scale import GreyScale
from eigendash.recognition.methods import LEARNED, OPTIONS, Method, MethodLike
from eigendash.recognition.ranker import Ranker
from eigendash.types import Array, Grey

MIN_PIXELS = 64  # A shorter row is no picture, so there is no shape to get wrong.


class FaceClassifier(
    ClassNamePrefixFeaturesOutMixin, ClassifierMixin, TransformerMixin, BaseEstimator
):
    """A scikit-learn classifier that names the closest enrolled person.

    Unlike a `Gallery`, it never answers "unknown". `X` holds framed faces, either as an array of
    shape (n, height, width) or with a row for each. Their scale is found once, in `fit`: 0 to 255,
    0 to 1, or whatever range a scaler gave them.

    Parameters
    ----------
    method : str, Method or callable
        A built-in method, or an embedding function.
    components, distance, drop, lighting, window, standardize, match : optional
        The options of `Method`. Each one that is None keeps the method's own value.
    neighbors, discriminants, regularization, center : optional
        More options of `Method`.
    image_shape : (int, int), optional
        The height and width of the face in each row. Rows need it unless the faces are square, or
        112 by 92 as eigendash frames them.

    Attributes
    ----------
    classes_ : ndarray
        The people, in sorted order.
    image_shape_ : (int, int)
        The height and width of the faces.
    scale_ : GreyScale
        The values of `X` that stand for black and for white.
    method_ : Method
        The method with all its options.
    """

    def __init__(
        self,
        method: MethodLike = LEARNED,
        components: int | float | None = None,
        image_shape: tuple[int, int] | None = None,
        *,
        distance: str | None = None,
        drop: int | None = None,
        lighting: str | None = None,
        window: bool | None = None,
        standardize: bool | None = None,
        match: str | None = None,
        neighbors: int | None = None,
        discriminants: int | None = None,
        regularization: float | None = None,
        center: bool | None = None,
    ) -> None:
        self.method = method
        self.components = components
        self.image_shape = image_shape
        self.distance = distance
        self.drop = drop
        self.lighting = lighting
        self.window = window
        self.standardize = standardize
        self.match = match
        self.neighbors = neighbors
        self.discriminants = discriminants
        self.regularization = regularization
        self.center = center

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Enrol faces.

        Parameters
        ----------
        X : array-like of shape (n, height, width) or (n, height * width)
            The faces.
        y : array-like of shape (n,)
            Each face's person.

        Returns
        -------
        FaceClassifier
            This classifier, fitted.
        """
        options = {option: getattr(self, option) for option in OPTIONS}
        method = Method.of(self.method, **options)
        rows, stacked_shape = _as_rows(X)
        rows, people = validate_data(self, rows, y)
        check_classification_targets(people)
        self.classes_, numbers = np.unique(people, return_inverse=True)
        self.image_shape_ = tuple(self.image_shape or stacked_shape or _usual_shape(rows.shape[1]))
        self.scale_ = GreyScale.of(rows)
        faces = self._fold(self.scale_.grey_levels(rows), stacked_shape)
        self.method_, self._ranker = method, Ranker.fit(faces, numbers, method)
        self._n_features_out = self._ranker.fitted.embed(faces[:1]).shape[1]
        return self

    def predict(self, X: ArrayLike) -> Array:
        """Name the closest person for each face.

        Parameters
        ----------
        X : array-like of shape (n, height, width) or (n, height * width)
            The probes.

        Returns
        -------
        ndarray of shape (n,)
        """
        closest = self._scores(X).argmax(axis=1)
        return self.classes_[closest]

    def decision_function(self, X: ArrayLike) -> Array:
        """Score each face against each person. Higher is closer.

        Parameters
        ----------
        X : array-like of shape (n, height, width) or (n, height * width)
            The probes.

        Returns
        -------
        ndarray of shape (n, people)
            The columns follow `classes_`. With two people the shape is (n,), as scikit-learn
            requires: the second person's score less the first's.
        """
        scores = self._scores(X)
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def transform(self, X: ArrayLike) -> Array:
        """Return the vectors by which the method compares faces, for a later step of a pipeline.

        For eigenfaces these are the weights, less any dropped ones. For Fisherfaces and pcanet
        they are the weights after the discriminant. For "learned" or a function, they are the
        embeddings. The faces may show people who are not enrolled.

        Parameters
        ----------
        X : array-like of shape (n, height, width) or (n, height * width)
            The faces.

        Returns
        -------
        float32 array of shape (n, d)
        """
        probes = self._probes(X)
        return self._ranker.fitted.embed(probes)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.three_d_array = True
        tags.transformer_tags.preserves_dtype = ["float32"]
        # scikit-learn's test data are points in a plane, in which an image filter finds nothing.
        tags.classifier_tags.poor_score = self.method != "eigenfaces"
        return tags

    def _scores(self, X: ArrayLike) -> Array:
        probes = self._probes(X)
        return self._ranker.score(probes)[0]

    def _probes(self, X: ArrayLike) -> Grey:
        check_is_fitted(self)
        rows, stacked_shape = _as_rows(X)
        rows = validate_data(self, rows, reset=False)
        if rows.dtype != np.uint8 or self.scale_ != GreyScale():
            rows = self._scale_of(rows).grey_levels(rows)
        return self._fold(rows, stacked_shape)

    def _scale_of(self, probes: Array) -> GreyScale:
        """Return the scale of `fit`, unless that was 0-1 and the probes are 0-255, or the reverse.

        A scaler's output can overshoot 1 by any amount, but it does not consist of whole numbers.
        """
        own = GreyScale.of(probes)
        if own == self.scale_ or not (own.is_usual and self.scale_.is_usual):
            return self.scale_
        are_whole = np.array_equal(probes, np.rint(probes))
        return own if are_whole == (own.white == 255) else self.scale_

    def _fold(self, rows: Grey, stacked_shape: tuple[int, ...] | None) -> Grey:
        shape = self.image_shape_
        if stacked_shape not in (None, shape) or rows.shape[1] != math.prod(shape):
            raise EigendashError(
                f"X holds faces of the shape {stacked_shape or rows.shape[1:]}, not {shape}. "
                "Give (n, height, width), or rows with image_shape=(height, width)."
            )
        return rows.reshape(-1, *shape)


def _as_rows(X: ArrayLike) -> tuple[ArrayLike, tuple[int, ...] | None]:
    """Flatten a stack of faces, and return their shape too. Anything else is left to validation."""
    array = np.asarray(X)
    return (array.reshape(len(array), -1), array.shape[1:]) if array.ndim == 3 else (X, None)


def _usual_shape(pixels: int) -> tuple[int, int]:
    side = math.isqrt(pixels)
    for shape in ((side, side), SHAPE):
        if math.prod(shape) == pixels:
            return shape
    if pixels < MIN_PIXELS:
        return 1, pixels
    raise EigendashError(
        f"Rows of {pixels:,} values are not square faces. Give image_shape=(height, width)."
    )
