"""Eigenfaces: see how PCA turns faces into a few numbers, and recognise people with it."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from eigendash.errors import EigendashError
    from eigendash.faces.faceset import FaceSet
    from eigendash.faces.sources import load
    from eigendash.recognition.estimator import FaceClassifier
    from eigendash.recognition.evaluation import evaluate
    from eigendash.recognition.gallery import Gallery
    from eigendash.recognition.holdout import Holdout
    from eigendash.recognition.match import Match
    from eigendash.recognition.methods import Method
    from eigendash.subspace.pca import FaceSpace

__all__ = [
    "EigendashError",
    "FaceClassifier",
    "FaceSet",
    "FaceSpace",
    "Gallery",
    "Holdout",
    "Match",
    "Method",
    "evaluate",
    "load",
]

# Names load on first use, so that a program pays only for the libraries that it needs.
_HOMES = {
    "EigendashError": "errors",
    "FaceClassifier": "recognition.estimator",
    "FaceSet": "faces.faceset",
    "FaceSpace": "subspace.pca",
    "Gallery": "recognition.gallery",
    "Holdout": "recognition.holdout",
    "Match": "recognition.match",
    "Method": "recognition.methods",
    "evaluate": "recognition.evaluation",
    "load": "faces.sources",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'eigendash' has no attribute {name!r}")
    return getattr(import_module(f"eigendash.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
