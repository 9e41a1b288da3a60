"""A fitted recogniser as named arrays, and back."""

from dataclasses import astuple

import numpy as np

from eigendash.detection.framing import Framer
from eigendash.detection.pose import Pose
from eigendash.faces.faceset import FaceSet
from eigendash.recognition.embedding import Embedder
from eigendash.recognition.features import Features
from eigendash.recognition.learned.space import Embedded
from eigendash.recognition.matcher import Matcher
from eigendash.recognition.methods import Method
from eigendash.recognition.projection import dequantise, quantise
from eigendash.recognition.recogniser import (
    ClassicRecogniser,
    EmbeddingRecogniser,
    Recogniser,
    numbered,
)
from eigendash.recognition.subspace_model import SubspaceModel
from eigendash.recognition.templates import Templates
from eigendash.subspace.filters import Filters
from eigendash.subspace.pca import FaceSpace
from eigendash.types import Array

VERSION = 3  # It rises whenever these arrays change. A gallery with other ones is fitted again.

State = dict[str, Array]


def state_of(fit: Recogniser) -> State:
    """Return what was slow to fit: the embeddings, and a classic method's model."""
    state = {"owners": fit.owners}
    if isinstance(fit, ClassicRecogniser):
        state |= _model_state(fit.model)
    if fit.templates:
        placement = fit.templates.embedder.placement
        state["placement"] = np.array(astuple(placement), complex).view(float)
        rows, state["faceness"], state["learned_residuals"] = fit.templates.photos
        state["embeddings"] = rows.astype(np.float32 if fit.method.is_outside else np.float16)
    return state


def from_state(state: State, faces: FaceSet, method: Method) -> Recogniser:
    """Rebuild the recogniser of these faces. They must be in the same groups as before."""
    people, owners = numbered(faces.identities)
    if not np.array_equal(owners, state["owners"]):
        raise ValueError("This fit is of other people.")
    enrolled, templates = (method, faces.images, people, owners), None
    if "embeddings" in state:
        placement = Pose(*state["placement"].view(complex).tolist())
        rows = state["embeddings"].astype(np.float32)
        odds, residuals = (
            state[key].reshape(len(faces)) for key in ("faceness", "learned_residuals")
        )
        photos = Embedded(rows, odds, residuals)
        embedder = Embedder.of(method, Framer.of(faces), placement)
        templates = Templates(embedder, photos, owners, faces.named)
        if "axes" not in state:
            return EmbeddingRecogniser(*enrolled, templates, faces.frame == "keep")
    return ClassicRecogniser(*enrolled, templates, _model_from(state, method, owners))


def _model_state(model: SubspaceModel) -> State:
    space, matcher = model.space, model.matcher
    state = {
        "mean": space.mean,
        "scale": space.scale,
        "axes": space.eigenfaces,
        "variances": np.append(space.eigenvalues, space.total_variance),
        "weights": matcher.weights,
        "photos": matcher.photos,
        "centre": matcher.centre,
        "matrix": matcher.matrix,
        "residuals": model.residuals,
    }
    if filters := model.features.filters:
        state |= {"first": filters.first, "second": filters.second, "bins": filters.bins}
        state["head"] = np.array(model.features.head or (), int)
        state["axes"], state["steps"] = quantise(space.eigenfaces)
    return {name: array for name, array in state.items() if array is not None}


def _model_from(state: State, method: Method, owners: Array) -> SubspaceModel:
    features, axes, variances = Features(method), state["axes"], state["variances"]
    if method.has_filters:
        filters = Filters(state["first"], state["second"], state["bins"])
        features = Features(method, filters, tuple(state["head"].tolist()) or None)
        axes = dequantise(axes, state["steps"])
    space = FaceSpace(state["mean"], state.get("scale"), axes, variances[:-1], float(variances[-1]))
    mapping = state["centre"], state.get("matrix")
    matcher = Matcher(method, state["weights"], state["photos"], owners, *mapping)
    return SubspaceModel(features, space, matcher, state["residuals"])
