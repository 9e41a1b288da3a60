import json
import re
from base64 import b64decode
from decimal import Decimal
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import eigendash
from eigendash import FaceSet, FaceSpace, Gallery
from eigendash.figures.tiles import png
from eigendash.ui import prefetch, published
from eigendash.ui.hosting import cache
from eigendash.ui.prefetch import start as start_prefetching
from tests.photographs import jpeg
from tests.ui.views import TABS, VIEWS

ODD = {
    "one photo": lambda att: att.take([0]),
    "two photos": lambda att: att.take([0, 10]),
    "one person": lambda att: att.take(range(5)),
    "one photo a person": lambda att: att.take(range(0, 90, 10)),
    "three people": lambda att: att.take([0, 1, 10, 11, 20, 21]),
    "no names": lambda att: FaceSet.from_arrays(att.images[:12]),
    "some names": lambda att: FaceSet.from_arrays(att.images[:12], [*"aabbc", *[""] * 7]),
    "all alike": lambda att: FaceSet.from_arrays(att.images[[0] * 18], "abcdefghi" * 2),
    "blanks": lambda att: FaceSet.from_arrays(np.zeros((4, 9, 9), np.uint8), "aabb"),
    "tiny": lambda att: FaceSet.from_arrays(att.images[:90:3, ::60, ::40], att.labels[:90:3]),
    "a sliver": lambda att: FaceSet.from_arrays(att.images[:30:3, :1], att.labels[:30:3]),
}


# A value other than the default for every control of the teaching pages.
UNUSUAL = {
    **{"k": 17, "standardize": True, "face": 33, "to": 8, "t": 20, "cover": "mouth"},
    **{"mix": "1.5 0 -2 0 0 0 0 0 0 0 0 0.3 40", "eigenface": 5, "far": 2, "scale": "Grey"},
    **{"pixels": "Both cheeks", "angle": 70, "recipe": 2, "view": "3D", "x": 4, "y": 4},
    **{"patterns": 3, "row": 2, "share": 80, "values": "Singular values"},
    **{"whom": [2, 5], "modes": "60 1 0 -2 0 130 0 1.5", "amount": -70, "draw": 3},
    **{"example": 3, "method": "eigenfaces", "methods": ["eigenfaces"], "enrolled": 2},
}
NUMBER = r"\d+(?:\.\d+)?"
TEACHING = ["mean_faces", "eigenfaces", "face_space", "reconstruct"]  # these have a chosen face
WITH_A_CHOSEN_FACE = {
    *("Mix a face", "The map", "Weights side by side"),
    *("Build a face", "Morph", "A covered face"),
}


def numbers_in(text):
    """The numbers in a text, with each percentage also as a share."""
    text = re.sub(r"(?<=\d),(?=\d{3})", "", text)
    shares = {Decimal(number) / 100 for number in re.findall(rf"({NUMBER}) %", text)}
    return shares | set(map(Decimal, re.findall(NUMBER, text)))


def check_python(app, capsys):
    """Run the page's Python. It must print what it promises, and the page must show that."""
    for code in app.code:
        assert not re.search(r"(from|import) eigendash\.(?!evaluation )", code.value)
        assert set(re.findall(r"\beigendash\.(\w+)", code.value)) <= set(eigendash.__all__)
        exec(code.value, {})
        printed = capsys.readouterr().out
        assert printed
        assert printed.splitlines() == re.findall(r"print\(.*\)  # (.*)", code.value)
        assert numbers_in(printed) <= numbers_in(app.words), code.value


@pytest.mark.parametrize("page", TABS)
def test_each_views_python_gives_the_result_on_show(dashboard, page, capsys):
    app, seen = dashboard("dataset", **UNUSUAL), set()
    for link in (link for name, link in VIEWS if name == page):
        if link.get("evaluate_tab", "").startswith("By"):
            continue  # the smaller sets below reach these
        assert not app.go(page, **link).errors
        assert "<img" in app.html or app.get("plotly_chart") or app.choosers or app.code
        assert not re.search(r"\s--[a-z]|\b1 (face|weight|photo|component)s\b", app.words)
        if app.code and app.code[0].value not in seen:
            seen.add(app.code[0].value)
            check_python(app, capsys)
    assert seen or page == "start"


@pytest.mark.parametrize("page", ["variance_explained", *TEACHING])
def test_the_pages_show_the_plain_svd_without_the_mean(dashboard, page, capsys):
    app = dashboard(page, center=False, data="digits")
    assert page == "mean_faces" or "center=False" in app.code[0].value
    check_python(app, capsys)


def test_the_sidebar_offers_only_components_that_exist(dashboard):
    assert dashboard("reconstruct", data="digits").slider(key="k").max == 61


def test_the_python_follows_the_visitors_photo(dashboard, att, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    faces, photo = att.take(range(40)), jpeg(att.images[205])
    Path("faces.eigendash").write_bytes(Gallery(faces).to_bytes(fitted=False))
    Path("me.jpg").write_bytes(photo)
    app = dashboard("dataset").bring_faces(faces).go("mean_faces", **UNUSUAL)
    app.upload("Or your photo", **{"me.jpg": photo})
    for page, link in VIEWS:
        if page in TEACHING and {*link.values()} <= WITH_A_CHOSEN_FACE:
            assert "me.jpg" in app.go(page, **link).code[0].value
            check_python(app, capsys)
    for space in ("Fisherfaces", "The learned space"):
        assert "me.jpg" in app.go("face_space", space=space, space_tab="The map").code[0].value
        check_python(app, capsys)
    assert "weights[32]" in app.go("face_space", source="A face of the set").code[0].value
    assert "you.jpg" in app.upload("Or your photo", **{"you.jpg": photo}).code[0].value


def test_a_picture_without_a_face_is_rebuilt_whole(dashboard, att):
    stripes = np.tile(np.repeat(np.uint8([0, 255]), 23), (112, 2))
    error = FaceSpace.fit(att, 40).residual(stripes) / stripes.size**0.5
    app = dashboard("reconstruct", reconstruct_tab="Any picture")
    app.upload("Or any picture", **{"zebra.png": png(stripes)})
    assert f"This picture's error is {error:.1f} grey levels" in app.words


def chart_values(app, number):
    """The y values of the first trace of one of the page's charts."""
    values = json.loads(app.get("plotly_chart")[number].proto.spec)["data"][0]["y"]
    return np.frombuffer(b64decode(values["bdata"]), values["dtype"])


def drawn_weights(app):
    """The chosen face's weights, as the browser is given them to draw."""
    headers = (each.proto.bytes.partition(b"\n")[0] for each in app.get("bidi_component"))
    drawn = (json.loads(header) for header in headers if header)
    return next(data["groups"][0]["lines"][0] for data in drawn if "groups" in data)


def test_the_charts_hold_the_data_of_the_view(dashboard, att):
    space = FaceSpace.fit(att.images, standardize=True)
    weights = space.project(att.images[32])
    app = dashboard("reconstruct", **UNUSUAL)
    assert drawn_weights(app) == pytest.approx(weights[:17], abs=1e-3)
    app.go("face_space", space_tab="Weights side by side")
    assert drawn_weights(app) == pytest.approx(weights[:10], abs=1e-3)
    assert chart_values(app.go("variance_explained"), 0) == pytest.approx(space.singular_values)
    app.go("variance_explained", values="Eigenvalues")
    assert chart_values(app, 0) == pytest.approx(space.eigenvalues)
    assert chart_values(app, 1) == pytest.approx(100 * space.explained_variance_ratio.cumsum())


def test_labels_of_lines_face_away_from_the_nearer_edge(dashboard):
    for k, anchor in ((3, "left"), (399, "right")):
        chart = dashboard("variance_explained", k=k).get("plotly_chart")[0]
        (line,) = json.loads(chart.proto.spec)["layout"]["shapes"]
        assert (line["x0"], line["label"]["xanchor"]) == (k, anchor)


def test_faces_without_names_are_told_apart_by_number(dashboard, att):
    app = dashboard().bring_faces(FaceSet.from_arrays(att.images[:40]))
    assert len(set(re.findall(r"face \d+", app.go("face_space").words))) == 7
    app.go("face_space", space_tab="Weights side by side")
    assert app.find("multiselect", "Compare with").value == [14, 27, 40]


def test_one_eigenface_on_both_axes_counts_once(dashboard, att):
    values = FaceSpace.fit(att.images, 40).eigenvalues
    share = values[0] / values.sum()
    assert f"shows 1 of the 40 axes, with {100 * share:.1f} %" in dashboard("face_space", y=1).words


def test_people_pull_apart_in_the_spaces_that_know_of_people(dashboard):
    app = dashboard("face_space", space_tab="All similarities")
    gaps = []
    for space in ("Eigenfaces", "Fisherfaces"):
        same, other = re.findall(r"average (-?0\.\d+)", app.go("face_space", space=space).words)
        gaps.append(float(same) - float(other))
    assert 0.5 < gaps[0] < gaps[1]


def test_the_same_person_follows_the_chosen_face_whatever_else_is_compared(dashboard):
    app = dashboard("face_space", space_tab="Weights side by side", unlike=[200, 300])
    people = re.findall(r"<b>(s\d+)</b>", app.go("face_space", face=45).html)
    assert people == ["s5"] * 4 + ["s20", "s30"]


def test_a_share_of_the_variance_sets_k(dashboard):
    app = dashboard("variance_explained", share=90).click("Set k to 111")
    assert app.slider(key="k").value == 111


def test_a_small_set_leaves_no_small_defaults_behind(dashboard, att):
    app = dashboard("evaluate").bring_faces(att.take([0, 1, 10, 11, 20, 21])).go("evaluate")
    assert (app.slider(key="k").value, app.errors) == (5, [])
    assert app.go("start", data="att").slider(key="k").value == 40


def test_the_bundled_faces_are_fitted_ahead_and_a_visitors_are_not(dashboard, att, monkeypatch):
    monkeypatch.setattr(prefetch, "start", start_prefetching)
    monkeypatch.setattr(prefetch, "_started", {})
    cache.results().drop(*cache.results().owners())
    app = dashboard("start").bring_faces(att.take(range(30))).go("start")
    (work,) = prefetch._started.values()
    work.result()
    app.go("start", data="att")
    monkeypatch.setattr(FaceSpace, "fit", None)
    assert "Growing k" in app.go("reconstruct").html
    for page in ("variance_explained", "identify", "evaluate"):
        assert app.go(page).get("plotly_chart")


def test_a_large_set_is_fitted_ahead_on_ones_own_machine(dashboard, local, monkeypatch):
    app = dashboard("start", data="digits")
    monkeypatch.setattr(prefetch, "start", start_prefetching)
    monkeypatch.setattr(prefetch, "_started", {})
    cache.results().drop(*cache.results().owners())
    app.go("start")
    (work,) = prefetch._started.values()
    work.result()
    digits = published.store("digits").read()
    assert cache.results().has([digits], (digits.faces.digest, eigendash.Method()))
    monkeypatch.setattr(FaceSpace, "fit", None)
    assert app.go("identify").get("plotly_chart")


def test_the_first_page_of_digits_shows_every_digit(dashboard):
    assert set(re.findall(r"<b>(\d)</b>", dashboard("dataset", data="digits").html)) == {
        *"0123456789"
    }


def test_identify_opens_on_a_typical_held_out_example(dashboard):
    html = dashboard("identify").html
    assert "<strong>s31</strong>" in html
    assert "truly s31" in html
    assert "held out" in html


# What a page, or one of its tabs, must say instead of a result. Every other view must give one.
NEEDS_NAMES = {"evaluate": "two named people", "Fisherfaces": "at least two names"}
NEEDS_REPEATS = {"evaluate": "at least two photos each"}
NEEDS_FACES = {"Compare two": "Comparing needs faces"}
NEEDS_VARIETY = {
    **dict.fromkeys(["pca_by_hand", "eigenfaces", "variance_explained"], "2 different faces"),
    **dict.fromkeys(TABS["identify"]["look"], "too few photos to hold one out"),
    **dict.fromkeys(["reconstruct", "shape_and_texture"], "2 different faces"),
    "face_space": "3 different faces",
    "evaluate": "two named people",
}
NEEDS = {
    "one photo": NEEDS_VARIETY,
    "two photos": {
        **NEEDS_REPEATS,
        "Do they fit new faces?": "a few more faces",
        "face_space": "3 different faces",
    },
    "one person": NEEDS_NAMES,
    "one photo a person": NEEDS_REPEATS,
    "no names": NEEDS_NAMES,
    "all alike": NEEDS_VARIETY,
    "blanks": NEEDS_VARIETY | NEEDS_FACES,
    "tiny": NEEDS_FACES,
    "a sliver": NEEDS_FACES | {"A covered face": "too small for this cover"},
}
ALWAYS_NEEDS = {"Many photos": "Upload some photos", "Strangers": "No probe here is a stranger"}


@pytest.mark.parametrize("name", ODD)
def test_each_view_of_an_odd_set_works_or_says_what_it_needs(dashboard, att, name):
    app, needs = dashboard().bring_faces(ODD[name](att)), ALWAYS_NEEDS | NEEDS.get(name, {})
    for page, link in VIEWS:
        tab = next(iter(link.values()), None)
        said = " ".join(each.value for each in [*app.go(page, **link).info, *app.error])
        if expected := needs.get(page) or needs.get(tab):
            assert expected in said, (page, tab)
        else:
            assert not said or (tab == "Mistakes" and "no mistakes" in said), (page, tab)
            # Most views end with their Python, and the others show faces.
            assert app.code or "<img" in app.html or tab == "Use your own photos", (page, tab)


KEYS = """k standardize data face to x y z view example method strangers distance drop light
eigenface far recipe cover pixels protocol enrolled seed methods look face1
space patterns row share center picture unlike mix t angle camera alike source means-page
whom aligned towards away amount modes draw"""
LINKS = st.dictionaries(
    st.sampled_from(KEYS.split()),
    st.sampled_from([*"0123", "-1", "399", "1e9", "nan", "", "true", "3D", "eigenfaces", "../x"]),
    max_size=6,
)


@settings(max_examples=8, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.sampled_from(list(ODD)),
    st.lists(st.tuples(st.sampled_from(VIEWS[:-8]), LINKS), min_size=3, max_size=5),
)
def test_no_walk_with_any_link_fails_while_sets_change(dashboard, att, name, walk):
    app = dashboard().bring_faces(ODD[name](att))
    sets = [app.address["data"], "att"]
    for step, ((page, tab), link) in enumerate(walk):
        app.address.update(link)
        assert app.go(page, **tab).title
        assert app.go(page, data=sets[(step + 1) % 2]).title
