"""A scikit-learn classifier as a method that an evaluation can fit and score."""

import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from eigendash.errors import EigendashError
from eigendash.types import Array, Grey


@dataclass(frozen=True, eq=False)
class Classifier:
    """A scikit-learn classifier or pipeline, which is never fitted itself.

    It gets a row of grey levels for each face, as floats from 0 to 255.
    """

    name: str
    estimator: Any

    @classmethod
    def of(cls, name: str, estimator: Any, parameters: Mapping[str, object]) -> Self:
        """Prepare a classifier or its class, with parameters named as for `set_params`."""
        from sklearn.base import clone

        with _reporting_failure(name, "be set up"):
            if isinstance(estimator, type):
                return cls(name, estimator(**parameters))
            return cls(name, clone(estimator).set_params(**parameters) if parameters else estimator)

    def fit(self, images: Grey, labels: Array) -> "FittedClassifier":
        """Fit a clone of the estimator."""
        from sklearn.base import clone

        with _reporting_failure(self.name, "be fitted"), warnings.catch_warnings():
            # With one photo of each person, scikit-learn suspects that the names are numbers.
            warnings.filterwarnings("ignore", "The number of unique classes")
            estimator = clone(self.estimator, safe=False)
            _set_image_shape(estimator, images.shape[1:])
            estimator.fit(_rows(images), labels)
            return FittedClassifier(self.name, estimator, np.asarray(estimator.classes_), images)


@dataclass(frozen=True, eq=False)
class FittedClassifier:
    """A classifier that has been fitted to the enrolled faces of one split."""

    name: str
    estimator: Any
    people: Array
    enrolled: Grey

    def score(self, images: Grey, strangers: float | None = None) -> tuple[Array, Array, Array]:
        """Score probes as a `Ranker` does. A classifier has no threshold, so it names nobody.

        Nor has it a score for a photo. Pixels are compared, only to choose which photo of a person
        is shown beside a mistake.
        """
        from sklearn.metrics import euclidean_distances

        rows = _rows(images)
        by_photo = -euclidean_distances(rows, _rows(self.enrolled))
        with _reporting_failure(self.name, "score the probes"):
            by_person = self._person_scores(rows)
            if by_person.shape != (len(rows), len(self.people)) or np.isnan(by_person).any():
                raise ValueError("It must give one number for each probe and person.")
        return np.nan_to_num(by_person.astype(np.float64)), by_photo, np.zeros(len(rows), bool)

    def _person_scores(self, rows: Array) -> Array:
        if hasattr(self.estimator, "decision_function"):
            scores = np.asarray(self.estimator.decision_function(rows))
            return np.column_stack([-scores, scores]) if scores.ndim == 1 else scores
        if hasattr(self.estimator, "predict_proba"):
            return np.asarray(self.estimator.predict_proba(rows))
        return np.asarray(self.estimator.predict(rows))[:, None] == self.people


def _rows(images: Grey) -> Array:
    return images.reshape(len(images), -1).astype(np.float64)


def _set_image_shape(estimator: Any, shape: tuple[int, ...]) -> None:
    """Tell each FaceClassifier in an estimator how rows fold into faces, unless it knows."""
    from eigendash.recognition.estimator import FaceClassifier

    nested = estimator.get_params().values() if hasattr(estimator, "get_params") else ()
    for step in (estimator, *nested):
        if isinstance(step, FaceClassifier) and step.image_shape is None:
            step.set_params(image_shape=shape)


@contextmanager
def _reporting_failure(name: str, action: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        raise EigendashError(
            f"{name} could not {action}. {type(error).__name__}: {error}", code="classifier_failed"
        ) from error
