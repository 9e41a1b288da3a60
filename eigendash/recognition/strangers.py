"""Unknown faces that resemble each other, offered as one new person (Turk and Pentland 1991)."""

from collections.abc import Sequence

import numpy as np

from eigendash.recognition.match import Match
from eigendash.recognition.recogniser import DEFAULT_STRANGERS, Recogniser


def group_unknown(
    recogniser: Recogniser, matches: Sequence[Match], *, strangers: float = DEFAULT_STRANGERS
) -> list[list[int]]:
    """Positions in `matches`, a list for each person who is unknown and seen at least twice."""
    unknown = {
        i: m.framed.image for i, m in enumerate(matches) if m.verdict == "unknown" and m.framed
    }
    if len(unknown) < 2:
        return []
    from scipy.cluster.hierarchy import fcluster, linkage

    positions = np.array(list(unknown))
    images = np.stack(list(unknown.values()))
    _, threshold = recogniser.compare(images[:1], images[1:2], strangers)
    embedded = recogniser.embed(images)
    scores = np.concatenate(
        [
            recogniser.similarity(embedded[i + 1 :], np.broadcast_to(row, embedded[i + 1 :].shape))
            for i, row in enumerate(embedded[:-1])
        ]
    ).astype(np.float64)
    tree = linkage(scores.max() - scores, "average")
    numbers = fcluster(tree, scores.max() - threshold, "distance")
    groups = [positions[numbers == number].tolist() for number in np.unique(numbers)]
    return sorted((group for group in groups if len(group) > 1), key=lambda g: (-len(g), g))
