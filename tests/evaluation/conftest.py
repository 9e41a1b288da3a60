from dataclasses import replace

import numpy as np
import pytest

from eigendash.faces.report import Skipped


@pytest.fixture(scope="session")
def small(att):
    """Ten people with four photos each, at half size."""
    faces = att.take([10 * person + photo for person in range(10) for photo in range(4)])
    return replace(faces, images=np.ascontiguousarray(faces.images[:, ::2, ::2]))


@pytest.fixture(scope="session")
def with_faceless(small):
    """The same, and a fifth photo of s1 in which no face was found."""
    return replace(small, skipped=(Skipped("s1/5.pgm", "No face.", "no_face", "s1"),))


def options_of(protocol):
    """The keywords that run a protocol on the small set, which lacks photos for five folds."""
    return {"protocol": protocol} | ({"folds": 3} if protocol == "k-fold" else {})
