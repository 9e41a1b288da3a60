"""Pictures that show no face, for face space to fail on."""

from importlib.util import find_spec
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from eigendash.types import Grey

# The two photographs that scikit-learn ships, each with its credit.
SAMPLES = {
    "A flower": ("flower.jpg", "The flower is by vultilion, CC BY 2.0, as scikit-learn ships it."),
    "A temple": (
        "china.jpg",
        "The temple is by danielbuechele, CC BY 2.0, as scikit-learn ships it.",
    ),
}


def sample(file: str) -> Grey:
    """Return one of scikit-learn's photographs, without the second that importing it takes."""
    package = find_spec("sklearn")
    assert package and package.origin
    with Image.open(Path(package.origin).parent / "datasets" / "images" / file) as picture:
        return np.asarray(picture)


def shaped_like(picture: Grey, shape: tuple[int, ...]) -> Grey:
    """Return the middle of a picture at the size of a face, and grey or in colour as that is."""
    converted = Image.fromarray(picture).convert("L" if len(shape) == 2 else "RGB")
    return np.asarray(ImageOps.fit(converted, (shape[1], shape[0])))
