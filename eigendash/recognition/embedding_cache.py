"""A memory of embeddings, so that many fits of the same faces embed each of them only once."""

import threading
from collections.abc import Callable, Hashable
from hashlib import sha256

import numpy as np
from cachetools import LRUCache

from eigendash.types import Array, Faces, Grey

FUNCTIONS = 4  # Each split of a cropped set places its faces anew, so old functions must go.


class EmbeddingCache:
    """The rows that fixed embedding functions have given for faces.

    Only a function that learns nothing from the enrolled faces may use it. Its row for a face is
    then the same in every split, so sharing the row tells one split nothing about another.
    """

    def __init__(self) -> None:
        self._rows: LRUCache[Hashable, dict[bytes, Array]] = LRUCache(FUNCTIONS)
        self._lock = threading.Lock()

    def rows(self, key: Hashable, embed: Callable[[Grey], Array], faces: Faces) -> Array:
        """Return `embed(faces)`, and call `embed` only on the faces that it has not seen.

        `key` identifies the function, with any settings that change its result. Faces are
        recognised by their pixels.
        """
        if not len(faces):
            return embed(np.asarray(faces))
        known, digests = self._known(key), _digests(faces)
        if new := {digest: i for i, digest in enumerate(digests) if digest not in known}:
            rows = embed(np.array([faces[i] for i in new.values()]))
            known.update(zip(new, map(np.copy, rows), strict=True))  # A view would keep them all.
        return np.stack([known[digest] for digest in digests])

    def remember(self, key: Hashable, faces: Faces, rows: Array) -> None:
        """Take in the rows that a function gave for these faces earlier."""
        self._known(key).update(zip(_digests(faces), map(np.copy, rows), strict=True))

    def of(self, faces: Faces) -> "EmbeddingCache":
        """Return a new cache that holds nothing of any faces but these."""
        kept = EmbeddingCache()
        with self._lock:
            functions = list(self._rows.items())
        digests = _digests(faces) if functions else []
        for key, known in functions:
            kept._rows[key] = {digest: known[digest] for digest in digests if digest in known}
        return kept

    def _known(self, key: Hashable) -> dict[bytes, Array]:
        with self._lock:
            return self._rows.setdefault(key, {})


def _digests(faces: Faces) -> list[bytes]:
    return [sha256(face.tobytes()).digest() for face in faces]
