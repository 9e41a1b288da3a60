"""The figures that notebooks and reports add to the pages', and how values show in Jupyter."""

import base64
import io
from dataclasses import replace
from html import escape

import numpy as np
import pytest
from PIL import Image
from sklearn.decomposition import PCA

import eigendash
from eigendash import figures
from eigendash.figures.report import evaluation_report, face_space_report

MARKUP = "<img src=x>$1$"


@pytest.fixture(scope="module")
def faces(att):
    return att.take(range(100)).with_labels([MARKUP] * 10 + list(att.labels[10:100]))


@pytest.fixture(scope="module")
def space(faces):
    return eigendash.FaceSpace.fit(faces.images, 12)


@pytest.fixture(scope="module")
def gallery(faces):
    return eigendash.Gallery.fit(faces, "eigenfaces")


@pytest.fixture(scope="module")
def result(faces):
    return eigendash.evaluate(faces, "eigenfaces", 1, protocol="first")


def drawn(figure):
    files = (base64.b64decode(image.source.partition(",")[2]) for image in figure.layout.images)
    return [np.asarray(Image.open(io.BytesIO(file))) for file in files]


def captions(figure):
    return [annotation.text for annotation in figure.layout.annotations]


def test_a_grid_shares_its_places_among_the_people(faces):
    figure = figures.faces(faces, most=12)
    assert np.array_equal(drawn(figure), faces.images[[0, 1, 10, 11, *range(20, 100, 10)]])
    assert captions(figure)[0] == "<b>&lt;img src=x&gt;&#36;1&#36;</b><br>s1/1.pgm"


def test_a_tiny_picture_keeps_its_sharp_pixels():
    (picture,) = drawn(figures.faces(255 * np.eye(8)))
    assert np.array_equal(picture, np.kron(255 * np.eye(8), np.ones((48, 48))))


def test_reconstructions_and_points_agree_with_scikit_learn(faces, space):
    rows = faces.images.reshape(100, -1).astype(float)
    pca = PCA(5, svd_solver="full").fit(rows)
    weights = pca.transform(rows)
    expected = pca.inverse_transform(weights[:1]).reshape(faces.shape)
    figure = figures.reconstructions(space, faces.images[0], [5])
    assert np.abs(drawn(figure)[1] - expected).max() < 0.6
    assert f"{np.sqrt(np.mean((expected - faces.images[0]) ** 2)):.1f}" in captions(figure)[1]

    points = {trace.name: trace for trace in figures.projection(space, faces, 1, 3).data}
    assert np.abs(points["s2"].y) == pytest.approx(np.abs(weights[10:20, 2]), abs=1)
    assert len(points["Others"].x) == 20


def test_histograms_share_their_bins_and_show_shares():
    low, high = figures.histograms({"low": [0, 0, 1, np.nan], "high": [3]}, 2).data
    assert (low.y[0], low.y.sum(), high.y[-1]) == pytest.approx((200 / 3, 100, 100))
    assert np.array_equal(low.x, high.x)


def test_mistakes_show_the_probe_its_match_and_the_right_person(faces, result):
    first = result["pixels"].mistakes[0]
    shown = drawn(figures.mistakes(result, "pixels", most=1))
    assert np.array_equal(shown, faces.images[[first.probe, first.match, first.own]])


def test_matches_show_their_verdicts_and_candidates(faces, gallery):
    found = gallery.identify([faces.images[10], b"no photo"], top=4)
    assert captions(figures.matches(found)) == ["<b>s2</b><br>photo 1"]
    people = figures.candidates(found[0]).layout.yaxis.ticktext
    assert (len(people), people[0]) == (4, "s2")
    with pytest.raises(eigendash.EigendashError, match="no candidates"):
        figures.candidates(found[1])


def test_a_figure_takes_plotlys_shorthands(space):
    layout = (
        figures.eigenvalues(space).update_layout(title="Mine", template="none").to_dict()["layout"]
    )
    assert (layout["title"], type(layout["template"])) == ({"text": "Mine"}, dict)


def test_a_gallery_stands_for_its_faces_and_their_face_space(faces, space, gallery):
    assert captions(figures.faces(gallery)) == captions(figures.faces(faces))
    assert captions(figures.eigenfaces(gallery, most=5)) == captions(figures.eigenfaces(space, 5))


def test_floats_from_zero_to_one_look_like_grey_levels(faces, space):
    small = eigendash.FaceSpace.fit(floats := faces.images / 255, 12)
    pairs = [
        (figures.faces(floats), figures.faces(faces.images)),
        (figures.eigenfaces(small, 0), figures.eigenfaces(space, 0)),
        (
            figures.reconstructions(small, floats[0]),
            figures.reconstructions(space, faces.images[0]),
        ),
    ]
    for a, b in pairs:
        assert np.abs(np.subtract(drawn(a), drawn(b), dtype=int)).max() <= 1


def test_each_value_has_a_view_and_a_short_repr(faces, space, gallery, result):
    match, unread = gallery.identify([faces.images[0], b"no photo"])
    accuracy = escape(str(result["pixels"].accuracy))
    cases = [  # a value, its number of pictures, and something that it says
        (faces, 20, escape(MARKUP)),
        (faces.take([]), 0, "0 faces"),
        (space, 10, "Eigenface 9"),
        (eigendash.FaceSpace.fit(np.eye(4)), 0, "3 eigenfaces"),
        (gallery, 10, escape(MARKUP)),
        (match, 1, escape(MARKUP)),
        (unread, 0, "photo 2: Error"),
        (gallery.compare(*faces.images[:2]), 2, "threshold"),
        (replace(gallery.compare(*faces.images[:2]), same=False, likely=True), 2, "Probably"),
        (result, 0, accuracy),
        (result["pixels"], 0, accuracy),
        (result.against_components([1, 2]), 0, "eigenfaces"),
    ]
    for value, pictures, text in cases:
        html = value._repr_html_()
        assert (html.count("<img"), text in html) == (pictures, True), repr(value)
        assert len(repr(value)) < 150  # no pixels and no tables


@pytest.mark.parametrize(("count", "expected"), [(1, 2), (2, 5), (3, 6)])
def test_a_report_has_the_figures_that_so_few_faces_allow(faces, count, expected):
    few = faces.take(range(count))
    report = face_space_report(few, eigendash.FaceSpace.fit(few.images), title=MARKUP)
    assert (report.count("<figure data-file"), MARKUP in report) == (expected, False)


def test_a_report_on_strangers_adds_their_verdicts(faces, result):
    with_strangers = eigendash.evaluate(faces, "eigenfaces", protocol="strangers", repeats=1)
    assert "Strangers named" in evaluation_report(with_strangers)
    assert "Strangers named" not in evaluation_report(result)


def test_a_figure_of_the_wrong_thing_says_what_it_needs(faces):
    of_rows = eigendash.FaceSpace.fit(faces.images.reshape(100, -1), 3)
    for draw, given, words in [
        (figures.eigenfaces, "att", "type FaceSpace, not str"),
        (figures.eigenvalues, PCA(), "type FaceSpace, not PCA"),
        (figures.accuracy, faces, "type Evaluation, not FaceSet"),
        (figures.eigenfaces, of_rows, "fitted to rows"),
    ]:
        with pytest.raises(eigendash.EigendashError, match=words):
            draw(given)


def test_colour_faces_are_drawn_in_colour():
    portraits = eigendash.load("london")[:6].color[:, ::4, ::4]
    space = eigendash.FaceSpace.fit(portraits)
    assert np.array_equal(drawn(figures.faces(portraits)), portraits)
    assert np.abs(drawn(figures.eigenfaces(portraits))[0] - portraits.mean(axis=0)).max() < 0.6
    assert np.array_equal(drawn(figures.reconstructions(space, portraits[2]))[-1], portraits[2])
