"""Fitting many variants of a classic method to the same faces, with one face space between them."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from eigendash.progress import Progress
from eigendash.recognition.methods import Method
from eigendash.recognition.projection import SAMPLE, is_widened
from eigendash.recognition.subspace_model import SubspaceModel, most_components
from eigendash.types import Array, Grey


def closest_people(
    images: Grey,
    labels: Array,
    variants: Sequence[Method],
    probes: Grey,
    batches: Sequence[Array],
    progress: Progress,
) -> Array:
    """Return the names that a fit of each variant gives, as `(variants, probes)`.

    The variants differ only in numeric options, which act after face space is found. So the one
    with most components is fitted, and the others use its leading ones. `batches` are the positions
    of the probes that are scored together.
    """
    people, owners = np.unique(labels, return_inverse=True)
    sharing = defaultdict(list)
    for row, method in enumerate(variants):
        k = most_components(method)
        sharing[type(k), is_widened(method, owners, k)].append(row)
    closest = np.zeros((len(variants), len(probes)), int)
    for rows in sharing.values():
        widest = max((variants[row] for row in rows), key=most_components)
        model = SubspaceModel.fit(images, owners, widest, SAMPLE, progress)
        weights, residuals = model.locate(probes)
        for row in rows:
            progress("Matching", row, len(variants))
            matcher = model.narrowed(variants[row]).matcher
            leading = weights[:, : matcher.weights.shape[1]]
            for batch in batches:  # A residual moves all of a probe's scores in step.
                closest[row, batch] = matcher.score(leading[batch], residuals[batch])[0].argmax(1)
    return people[closest]
