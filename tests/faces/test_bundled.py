import numpy as np

import eigendash


def test_the_bundled_faces_are_the_originals_but_for_a_few_levels(att, data):
    original = eigendash.load(data / "att.zip")
    assert list(att.labels) == list(original.labels)
    difference = np.abs(att.images.astype(int) - original.images)
    assert difference.max() <= 3
    assert np.count_nonzero(difference) < 1000
