"""Real faces in many layouts: each is read rightly, or gets a question that starts rightly."""

import shlex
from functools import cache

import numpy as np
import pytest

import eigendash
from eigendash import EigendashError, loading
from eigendash.errors import AmbiguousError
from eigendash.sources.photos.names.paths import Paths
from eigendash.sources.photos.names.question import check_paths
from tests.layouts import ASKED, NAMELESS, NAMES, PLACES, PLAIN
from tests.making import FACES, encoded, sent, written
from tests.photographs import jpeg

PEOPLE, EACH = 6, 4
PHOTOS = [[encoded(FACES[10 * p + n]) for n in range(EACH)] for p in range(PEOPLE)]


def laid_out(layout, photos=PHOTOS):
    """The files of a layout, and the true person of each path."""
    places = [(p, n) for p, own in enumerate(photos) for n in range(len(own))]
    files = {layout(p, n): photos[p][n] for p, n in places}
    assert len(files) == len(places)
    return files, {layout(p, n): p for p, n in places}


@cache
def compared(source, first, people, each):
    """Some faces of a bundled set as if found in photos, and a comparer that scores them once."""
    every = eigendash.load(source)
    own = [np.flatnonzero(every.labels == name)[:each] for name in every.people]
    faces = every.take(np.concatenate(own[first : first + people]))
    pairs = loading._comparer(faces, range(len(faces)))
    found = eigendash.FaceSet(faces.images, faces.labels, faces.files, "detect")

    def comparer(_, some):
        among = np.ix_(some, some)
        return pairs._replace(scores=pairs.scores[among], allowance=pairs.allowance[among])

    return found, comparer


def read(layout, source="att", first=0, people=PEOPLE, each=EACH):
    """Whether a question came, and the names of the rule or else of the first reading."""
    paths = Paths([layout(p, n) for p in range(people) for n in range(each)], "photos")
    naming = paths.named_by("paths")
    try:
        check_paths(naming, paths, *compared(source, first, people, each))
    except AmbiguousError as question:
        return True, paths.named_by(question.readings[0].options["names"]).labels
    return False, naming.labels


def are_right(labels, people=PEOPLE):
    rows = np.reshape(labels, (people, -1))
    return (rows == rows[:, :1]).all() and len(set(labels) - {""}) == people


@pytest.mark.parametrize("layout", PLAIN)
def test_a_plain_layout_loads_without_a_question_whoever_is_in_it(layout):
    for faces in ({}, {"first": 20}, {"source": "london", "each": 2}):
        asked, labels = read(PLAIN[layout], **faces)
        assert not asked and are_right(labels)


@pytest.mark.parametrize("layout", ASKED)
def test_any_other_gets_a_question_whose_first_reading_is_right(layout):
    for first in (0, 20):
        asked, labels = read(ASKED[layout], first=first)
        assert asked and are_right(labels)


@pytest.mark.parametrize("layout", NAMELESS)
def test_paths_without_a_person_name_nobody_or_offer_that_first(layout):
    for first in (0, 20):
        assert not any(read(NAMELESS[layout], first=first)[1])


@pytest.mark.parametrize("first", range(0, 40, 8))
def test_albums_are_never_taken_for_people(first):
    albums = ["Hochzeit", "Urlaub"]
    for layout in (
        lambda p, n: f"{albums[n % 2]}/IMG_{p}{n}.jpg",
        lambda p, n: f"{albums[p % 2]}/IMG_{p}{n}.jpg",
    ):
        asked, labels = read(layout, first=first, people=8)
        assert asked and not any(labels)


def test_one_photo_of_each_person():
    for layout in (lambda p, n: f"Smiths/{NAMES[p]}.png", lambda p, n: f"{1001 + p}_Ada.png"):
        asked, labels = read(layout, "london", each=1)
        assert not asked and are_right(labels)
    asked, labels = read(
        lambda p, n: f"7{'ab'[p % 2]}/{NAMES[p % 8]} {'AB'[p // 8]}.png", people=16, each=1
    )
    assert asked and are_right(labels, 16)
    asked, labels = read(lambda p, n: f"student{95 + p:04}.png", "london", people=30, each=1)
    assert asked and are_right(labels, 30)


@pytest.mark.parametrize("stems", [PLACES[:4], ["Geburtstag 1", "Geburtstag 2", "See 1", "See 2"]])
def test_one_persons_captions_are_a_question(stems):
    assert read(lambda p, n: f"Ada/{stems[n]}.jpg", first=1, people=1) == (True, ["Ada"] * 4)


def test_each_reading_can_be_chosen_as_it_is_printed_and_is_then_not_checked():
    files, _ = laid_out(ASKED["poses"])
    with pytest.raises(AmbiguousError, match=r"Ada_front\.png is Ada_front") as question:
        sent(files)
    error = question.value
    assert error.code == "names" and "--" not in error.fact
    printed = [shlex.split(line)[1] for line in error.hint.splitlines()[1:]]
    assert printed == ["{name}_*", "none", "paths"]
    for option, reading in zip(printed, error.readings, strict=True):
        faces = sent(files, names=option)
        assert reading.options == {"names": option} and reading.examples
        assert set(reading.examples) <= set(zip(faces.files, faces.labels, strict=True))


def test_cropped_pictures_in_folders_may_be_classes_and_are_not_compared(monkeypatch):
    files, _ = laid_out(lambda p, n: f"{['happy', 'sad'][n % 2]}/{p}_{n}.png")
    whole = {name: jpeg(FACES[10 * int(name[-7]) + int(name[-5])], scale=2) for name in files}
    with pytest.raises(AmbiguousError):
        sent(whole)
    monkeypatch.setattr(loading, "_comparer", None)
    assert sent(files).people == {"happy": 12, "sad": 12}


@pytest.mark.parametrize("layout", ["a folder a pose", "classes", "split in the name"])
def test_cropped_pictures_are_checked_if_their_paths_say_more(layout):
    with pytest.raises(AmbiguousError):
        sent(laid_out(ASKED[layout])[0])


def test_pictures_of_other_things_raise_no_question():
    ramp = np.add.outer(np.arange(64), np.arange(64)).astype(np.uint8)
    files = {f"Walls/{PLACES[n % 2]}_{n}.png": encoded(ramp + n) for n in range(6)}
    assert sent(files).people == {"Paris": 3, "Rome": 3}


def test_a_large_set_is_judged_by_some_of_its_faces(monkeypatch):
    counts, comparer = [], loading._comparer
    monkeypatch.setattr(loading, "_comparer", lambda f, i: counts.append(len(i)) or comparer(f, i))
    photos = [[encoded(FACES[10 * p + n], "PPM") for n in range(10)] for p in range(40)]
    assert len(sent(laid_out(PLAIN["flat fei"], photos)[0]).people) == 40
    assert 0 < sum(counts) < 200


def test_a_pattern_that_matches_nothing_shows_a_path():
    with pytest.raises(EigendashError, match=r"none of its paths, such as Ada/0.png"):
        sent(laid_out(PLAIN["a folder each"])[0], names="*/{name}/*")


def test_a_pattern_renames_a_built_in_set():
    assert list(eigendash.load("att", names="s{name}/*").people)[:2] == ["1", "2"]


def test_a_table_beside_the_photos_names_them(tmp_path):
    files, truth = laid_out(NAMELESS["counter"])
    table = "file,name\n" + "".join(f"{file},{NAMES[truth[file]]}\n" for file in sorted(files))
    expected = np.repeat(NAMES[:PEOPLE], EACH).tolist()
    beside = sent(files | {"who.csv": table.encode()})
    assert (beside.labels.tolist(), beside.skipped) == (expected, ())
    assert not sent(files | {"who.csv": table.encode()}, names="none").people

    written(tmp_path, {"who.csv": table.encode()})
    written(tmp_path / "photos", files)
    assert (
        eigendash.load(tmp_path / "photos", labels=tmp_path / "who.csv").labels.tolist() == expected
    )
    with pytest.raises(EigendashError, match="both a table and the paths"):
        eigendash.load(tmp_path / "photos", labels=tmp_path / "who.csv", names="files")
