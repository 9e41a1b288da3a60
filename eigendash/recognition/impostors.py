"""How high strangers score under a classic method, judged from the enrolled photos alone."""

import numpy as np

from eigendash.faces.summary import spaced_indices
from eigendash.progress import silent
from eigendash.recognition.projection import SAMPLE, background, is_widened
from eigendash.recognition.subspace_model import SubspaceModel, most_components
from eigendash.types import Array, Grey

MOST_PHOTOS = 1000  # At most this many enrolled photos stand in for strangers.
FOLDS = 5  # Their people are left out in this many turns.


def impostor_scores(model: SubspaceModel, images: Grey) -> Array:
    """Return the best scores of a model's enrolled photos in fits that leave their person out.

    A fit pushes apart the people whom it has seen, so in it they would score far too low.
    """
    method, everyone = model.matcher.method, model.matcher.owners
    photos = spaced_indices(len(images), MOST_PHOTOS)
    images, (people, owners) = images[photos], np.unique(everyone[photos], return_inverse=True)
    if len(people) < 3:  # The bundled faces stand in for the others.
        return model.score(background(images.shape[1:]))[0].max(axis=1)
    # Widening changes the scale of the scores, so each fit must do as the whole one did.
    widen, best = is_widened(method, everyone, most_components(method)), []
    for fold in range(min(FOLDS, len(people))):
        out = owners % FOLDS == fold
        others = np.unique(owners[~out], return_inverse=True)[1]
        without = SubspaceModel.fit(images[~out], others, method, SAMPLE, silent, widen)
        best.append(without.score(images[out])[0].max(axis=1))
    return np.concatenate(best)
