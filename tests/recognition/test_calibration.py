"""The promise about strangers, on the people and cameras for whom it is hardest to keep."""

from dataclasses import replace
from functools import cache
from zipfile import ZipFile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics.cluster import pair_confusion_matrix

import eigendash
from benchmarks.galleries import Draw
from eigendash import Gallery
from eigendash.recognition.calibration import CALIBRATION

likeness = st.floats(-1, 1)
cues = st.tuples(st.floats(-1, 2), likeness, st.integers(1, 1000), st.floats(-1, 2))
shares = st.floats(1e-300, 0.999)


@given(cues, cues)
def test_photos_that_share_more_never_need_less(a, b):
    ends = np.minimum(a, b), np.maximum(a, b)
    less, more = (CALIBRATION.allowance(c, h, a[2], r) for c, h, _, r in ends)
    assert 0 <= less <= more + 1e-12


@given(cues, st.integers(1, 10_000))
def test_a_copy_of_an_enrolled_face_can_always_get_its_name(cue, people):
    assert CALIBRATION.threshold(CALIBRATION.allowance(*cue), 0.01, people) < 0.9


@given(shares, shares, st.integers(1, 1000))
def test_fewer_strangers_and_more_people_each_raise_the_threshold(a, b, people):
    usual = CALIBRATION.threshold(0, max(a, b), people)
    assert CALIBRATION.threshold(0, min(a, b), people) >= usual
    assert CALIBRATION.threshold(0, max(a, b), people + 1) > usual


@pytest.fixture(scope="module")
def found(data):
    load = cache(lambda name: eigendash.load(data / f"{name}.zip", frame="detect"))
    return lambda name: eigendash.load(name) if name == "london" else load(name)


@pytest.mark.parametrize("people", [1, 3, 8])
@pytest.mark.parametrize(
    ("name", "least"), [("jaffe", 85), ("children", 35), ("vggface2-women", 18)]
)
def test_every_kind_of_face_is_named_and_its_strangers_are_not(found, name, least, people):
    draws = [Draw.of(found(name), people, 3, seed) for seed in range(100, 130)]
    named, strangers = np.mean([draw.rates(draw.fit("learned")) for draw in draws], axis=0)
    assert strangers <= 2
    assert named >= least


@pytest.mark.parametrize(("name", "photos"), [("jaffe", 2), ("children", 5)])
def test_the_promise_holds_with_fewer_and_with_more_photos(found, name, photos):
    draws = [Draw.of(found(name), 1, photos, seed) for seed in range(60)]
    assert np.mean([draw.rates(draw.fit("learned"))[1] for draw in draws]) <= 2


@given(st.floats(0.05, 0.95), st.integers(200, 400))
def test_a_persons_own_score_is_that_of_a_new_photo_with_their_mean(likeness, photos):
    # Each photo has a part of its own, and one that all share.
    rows = np.c_[np.sqrt(1 - likeness) * np.eye(photos + 1), np.full(photos + 1, np.sqrt(likeness))]
    mean = rows[1:].mean(axis=0)
    expected = rows[0] @ mean / np.linalg.norm(mean)
    assert CALIBRATION.own_score(likeness, photos) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("visitors", [1, 2])
def test_a_few_from_a_studio_do_not_lend_their_names_to_its_other_visitors(found, visitors):
    strangers = []
    for seed in range(30):
        others = Draw.of(found("vggface2-women"), 6, 3, seed)
        draw = Draw.of(found("jaffe"), visitors, 3, seed)
        draw = replace(draw, others=others.faces.take(others.enrolled))
        strangers.append(draw.rates(draw.fit("learned"))[1])
    assert np.mean(strangers) <= 2


@pytest.mark.parametrize(("name", "least"), [("jaffe", 0.95), ("london", 0.95), ("children", 0.9)])
def test_pairs_and_groups_keep_different_people_apart(found, name, least):
    faces = found(name)
    embedder, differ = Gallery(faces).embedder, faces.labels[:, None] != faces.labels
    rows = embedder(faces.images).rows
    needed = embedder.pair_threshold(embedder.conditions(rows[:, None], rows), 0.01)
    assert (embedder.likeness(rows, rows) > needed)[differ].mean() <= 0.02
    numbers = [number or -i for i, number in enumerate(eigendash.group(faces).numbers)]
    wrong, right = pair_confusion_matrix(faces.labels, numbers)[:, 1]
    assert right / (right + wrong) >= least


@pytest.mark.parametrize("hard", [33, 64, 164, 197])
def test_one_hard_photo_does_not_lend_its_name_to_everybody(data, tmp_path, hard):
    with ZipFile(data / "fairface.zip") as archive:
        (tmp_path / "Ada.jpg").write_bytes(archive.read(f"{hard}.jpg"))
        strangers = [archive.read(f"{number}.jpg") for number in range(5, 305, 5)]
    gallery = Gallery.fit(eigendash.load(tmp_path))
    assert not gallery.recogniser.remark
    assert sum(match.verdict == "known" for match in gallery.identify(strangers)) <= 1
