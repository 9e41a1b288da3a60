"""The AT&T faces that ship with the package."""

from functools import cache
from pathlib import Path

import numpy as np

from eigendash.faces.faceset import FaceSet
from eigendash.faces.report import Note

DATA = Path(__file__).with_name("data")
CREDIT = Note(
    "The bundled faces are the Database of Faces, by AT&T Laboratories Cambridge.", "credit"
)


@cache
def bundled_faces() -> FaceSet:
    """Return the AT&T set: 40 people with 10 photos each, at 92x112."""
    with np.load(DATA / "att.npz") as archive:
        images = archive["images"]
    labels = [f"s{i // 10 + 1}" for i in range(len(images))]
    files = [f"{label}/{i % 10 + 1}.pgm" for i, label in enumerate(labels)]
    return FaceSet(images, np.array(labels), np.array(files), notes=(CREDIT,))
