"""An embedding function as a gallery's method."""

import numpy as np
import pytest

from eigendash import EigendashError, Gallery, Method, load
from eigendash.detection.framing import Framer
from eigendash.recognition.learned.space import IDENTITY_SIZE, learned_space

PERSON, PHOTO = np.divmod(np.arange(400), 10)
PLACEMENT = Framer.of(load("att")).placement


def embed(faces):
    return 50 * learned_space().embed(faces, PLACEMENT)[0][:, :IDENTITY_SIZE]


@pytest.fixture(scope="module")
def outside(att):
    return Gallery.fit(att.take((PERSON < 6) & (PHOTO < 3)), embed)


def test_it_gets_verdicts_and_comparisons_by_cosine(outside, att):
    assert [m.person for m in outside.identify(att.images[[15, 25, 200]])] == ["s2", "s3", None]
    a, b = embed(att.images[[200, 204]])
    comparison = outside.compare(att.images[200], att.images[204])
    assert "bundled faces" in comparison.message and "At most" not in comparison.message
    assert comparison.same
    assert comparison.score == pytest.approx(a @ b / np.linalg.norm(a) / np.linalg.norm(b), 1e-4)
    assert outside.identify(np.zeros((112, 92), np.uint8))[0].verdict == "no_face"


def test_its_file_opens_without_it_but_identifies_only_with_it(outside, att, tmp_path):
    outside.save(path := tmp_path / "g")
    without = Gallery.load(path)
    assert np.array_equal(without.faces.images, outside.faces.images)
    with pytest.raises(EigendashError, match=f"{__name__}:embed"):
        without.identify(att.images[15])
    Gallery.update(path, lambda gallery: gallery.forget("s1"))
    for again in (Gallery.load(path, method=embed), outside.forget("s1")):
        assert [m.person for m in again.identify(att.images[[5, 15]])] == [None, "s2"]


def test_a_changed_function_does_not_meet_the_old_one_s_embeddings(outside, att, tmp_path):
    outside.save(path := tmp_path / "g")
    changed = Gallery.load(path, method=lambda faces: embed(faces)[:, ::-1])
    assert changed.identify(att.images[15])[0].person == "s2"


@pytest.mark.parametrize(
    ("function", "message"),
    [(lambda faces: faces, "shape"), (lambda faces: np.full((len(faces), 3), np.nan), "NaN")],
)
def test_a_bad_result_names_the_function(att, function, message):
    with pytest.raises(EigendashError, match=f"<lambda>.*{message}"):
        Gallery.fit(att.take(range(4)), function)


def test_it_has_no_options_of_face_space_and_two_functions_are_two_methods():
    with pytest.raises(EigendashError, match="only option"):
        Method.of(embed, components=3)
    assert Method.of(lambda faces: 0) != Method.of(lambda faces: 0)
