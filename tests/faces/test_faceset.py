from dataclasses import replace

import numpy as np
import pytest

import eigendash


@pytest.fixture
def london():
    return eigendash.load("london")[:6]


def test_indexing_gives_a_set_as_take_does(att):
    assert att[3].digest == att.take([3]).digest
    assert att[-1].digest == att.take([399]).digest
    assert att[5:20:5].digest == att[[5, 10, 15]].digest == att.take([5, 10, 15]).digest
    assert att[att.labels == "s2"].people == {"s2": 10}
    assert len(att[:0]) == 0 and len(list(att[:4])) == 4
    assert np.array_equal(np.asarray(att[:3]), att.images[:3])
    with pytest.raises(IndexError):
        att[400]


def test_a_set_is_in_colour_if_half_of_its_faces_are(att, london):
    assert att.color is None and london[:0].color is None
    half = london.extend(att[:6])
    assert np.array_equal(half.color[:6], london.color)
    assert np.ptp(half.color[6:], axis=3).max() == 0
    assert np.abs(half.color[6, ::2, ::2, 0] - att.images[0].astype(int)).mean() < 5
    assert london.extend(att[:7]).color is None


def test_a_portrait_outlasts_any_number_of_grey_faces(att, london):
    mixed = att.extend(london)
    assert mixed.picture(0).shape == (112, 92) and mixed.picture(400).shape == (224, 184, 3)
    assert np.array_equal(mixed[400:].color, london.color)


def test_the_digest_tells_a_set_from_its_grey_copy(london):
    assert replace(london, portraits=()).digest != london.digest
