"""Whether two photos show one person, who need not be enrolled."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from eigendash.detection.framing import Framed
from eigendash.display import Displayable
from eigendash.errors import EigendashError
from eigendash.gallery.match import NO_FACE, NOT_A_FACE, share_in_words
from eigendash.gallery.probes import Probe
from eigendash.recognition.calibration import LIKELY_STRANGERS
from eigendash.recognition.embedding import Embedder, OutsideEmbedder, are_faces
from eigendash.words import figure


@dataclass(frozen=True)
class Comparison(Displayable):
    """The verdict on two photos.

    Attributes
    ----------
    files : (str, str)
        The photos, as the caller named them.
    same : bool
        Whether they show one person, which is whether `score` passes `threshold`.
    score : float
        How alike the faces are. Higher is closer.
    threshold : float
        The score that these two photos need. It is higher the more alike they were taken.
    message : str
        The reason, in sentences.
    framed : (Framed, Framed)
        The faces that were compared.
    likely : bool
        Whether they fail, although fewer than 1 in 10 pairs of different people score so high.
    """

    files: tuple[str, str]
    same: bool
    score: float
    threshold: float
    message: str = field(repr=False)
    framed: tuple[Framed, Framed] = field(repr=False, compare=False)
    likely: bool = False

    @property
    def headline(self) -> str:
        """The verdict in a few words."""
        if self.likely:
            return "Probably the same person, but not sure"
        return "The same person" if self.same else "No match"

    def record(self) -> dict[str, Any]:
        """Return the fields of `compare --json`, as a dict."""
        boxes = [face.box and [int(side) for side in face.box] for face in self.framed]
        return {
            "files": list(self.files),
            "same": self.same,
            "likely": self.likely,
            "score": self.score,
            "threshold": self.threshold,
            "boxes": boxes,
            "message": self.message,
        }


def compare_probes(a: Probe, b: Probe, embedder: Embedder, *, strangers: float) -> Comparison:
    """Compare the largest face of each of two photos."""
    for probe in (a, b):
        if not probe.faces:
            raise EigendashError(f"{probe.file}: {probe.error or NO_FACE}", code="no_face")
    pair = np.stack([a.faces[0].image, b.faces[0].image])
    embeddings, faceness, _ = embedder(pair)
    for probe, is_face in zip((a, b), are_faces(pair, faceness), strict=True):
        if not is_face:
            raise EigendashError(f"{probe.file}: {NOT_A_FACE}", code="no_face")
    score = float(embedder.paired_likeness(embeddings[:1], embeddings[1:])[0])
    conditions = embedder.conditions(*embeddings)
    threshold = float(embedder.pair_threshold(conditions, strangers))
    same = score > threshold
    likely = not same and score > float(embedder.pair_threshold(conditions, LIKELY_STRANGERS))
    pairs = f"{share_in_words(strangers)} pairs of different people"
    basis = (
        f"aims to pass {pairs}, by how this method scores the bundled faces"
        if isinstance(embedder, OutsideEmbedder)
        else f"allows for how alike their pose, light and camera are. At most about {pairs} pass it"
    )
    sentences = [
        f"The score, {figure(score)}, is {'above' if same else 'below'} the threshold of "
        f"{figure(threshold)}, which {basis}."
    ]
    if not same:
        sentences.append("Two photos of one person can fail too, if the light or the pose differs.")
    if np.array_equal(*pair):
        sentences.append("The two faces have the very same pixels.")
    sentences += [
        f"{probe.file} shows {len(probe.faces)} faces; the largest was compared."
        for probe in (a, b)
        if len(probe.faces) > 1
    ]
    files, framed = (a.file, b.file), (a.faces[0], b.faces[0])
    return Comparison(files, same, score, threshold, " ".join(sentences), framed, likely)
