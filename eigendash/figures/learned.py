"""Pictures of what the recognition methods have learned."""

from functools import cache

import numpy as np

from eigendash.figures import tiles
from eigendash.figures.pictures import Picture
from eigendash.recognition.features import Features
from eigendash.recognition.learned.space import learned_space
from eigendash.recognition.methods import Method
from eigendash.subspace.filters import respond
from eigendash.types import Array, Grey, clipped

DEVIATIONS = 2.5
CREDIT = (
    "Learned from Labeled Faces in the Wild, by Huang, Ramesh, Berg and Learned-Miller (2007), and "
    "FairFace, by Kärkkäinen and Joo (2021, CC BY 4.0). "
    "Each picture is an average over many people, and shows no one person."
)


@cache
def directions() -> tuple[list[Picture], list[Picture]]:
    """Return the learned face space's leading identity directions, and its nuisance directions."""
    arrays = learned_space().arrays
    identity, nuisance = (
        [_direction(arrays["mean_face"], step, i) for i, step in enumerate(arrays[name], 1)]
        for name in ("identity_faces", "nuisance_faces")
    )
    return identity, nuisance


def filters(images: Grey) -> list[tuple[list[Picture], list[Picture]]]:
    """Return, for each of PCANet's stages, its filters and their responses to the first face."""
    features = Features.learn(images, Method("pcanet"))
    assert features.filters
    seen, stages = features.pictures(images[:1])[0], []
    for kernels in (features.filters.first, features.filters.second):
        responses = respond(kernels, seen[None, :, None])[0, :, :, 0].swapaxes(0, 1)
        drawn = (tiles.enlarged(tiles.signed(kernel, colour=True), 20) for kernel in kernels)
        stages.append(
            (
                [Picture(image, f"Filter {i}") for i, image in enumerate(drawn, 1)],
                [Picture(tiles.signed(r, colour=True, limit=3 * r.std()), "") for r in responses],
            )
        )
        seen = responses[0]
    return stages


def _direction(mean: Array, step: Array, number: int) -> Picture:
    """Return the change over one standard deviation, between the average faces at its two ends."""
    low, high = (np.dstack([clipped(mean + sign * DEVIATIONS * step)] * 3) for sign in (-1, 1))
    return Picture(tiles.sheet([low, tiles.signed(step, colour=True), high], 3), str(number))
