import zipfile
from collections import defaultdict

import numpy as np
import pytest

import eigendash
from eigendash import EigendashError, loading
from eigendash.errors import AmbiguousError
from scripts.lfw_split import is_held_out
from tests.layouts import NAMELESS, NAMES, OPEN, PLACES, PLAIN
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


def assert_grouped_rightly(layout, photos=PHOTOS, **options):
    files, truth = laid_out(layout, photos)
    faces = sent(files, **options)
    assert len(faces) == len(files) and faces.named.all()
    pairs = {(truth[file], label) for file, label in zip(faces.files, faces.labels, strict=True)}
    assert len(pairs) == len(faces.people) == len(photos), faces.people


@pytest.mark.parametrize("layout", PLAIN)
def test_a_plain_layout_is_read_without_comparing_faces(layout, monkeypatch):
    monkeypatch.setattr(loading, "_comparer", lambda faces: lambda _: pytest.fail("compared"))
    assert_grouped_rightly(PLAIN[layout])


@pytest.mark.parametrize("layout", OPEN)
def test_the_faces_decide_between_readings(layout):
    assert_grouped_rightly(OPEN[layout])


@pytest.mark.parametrize("layout", NAMELESS)
def test_paths_without_a_person_name_nobody(layout):
    assert not sent(laid_out(NAMELESS[layout])[0]).people


@pytest.fixture
def press_photos(data):
    """A few photos of each of some people from whom nothing was learned."""
    by_person = defaultdict(list)
    with zipfile.ZipFile(data / "lfw.zip") as source:
        for name in sorted(source.namelist()):
            if name.endswith(".jpg"):
                by_person[name.split("/")[-2]].append(name)
        people = [p for p, own in by_person.items() if len(own) >= 10 and is_held_out(p)][:PEOPLE]
        return [[source.read(name) for name in by_person[p][:EACH]] for p in people]


@pytest.mark.parametrize("layout", ["places inside", "namesakes", "ar", "photo then person"])
def test_press_photos_are_evidence_too(press_photos, layout):
    assert_grouped_rightly(OPEN[layout], press_photos)


CAPTIONED = ["Geburtstag 1", "Geburtstag 2", "Urlaub 3", "Urlaub 4"]


def test_captions_in_any_language_do_not_split_a_person(press_photos):
    for photos in press_photos:
        files = {f"Ada/{stem}.jpg": photo for stem, photo in zip(CAPTIONED, photos, strict=True)}
        try:
            assert list(sent(files, frame="detect").people) == ["Ada"]
        except AmbiguousError as error:
            assert [each.options["names"] for each in error.readings] == ["file:words", "source"]


def test_repeated_captions_on_cropped_photos_are_one_person():
    files = {f"ada/{stem}.png": photo for stem, photo in zip(CAPTIONED, PHOTOS[1], strict=True)}
    assert sent(files).people == {"ada": EACH}


def test_classes_of_other_pictures_are_not_one_person():
    ramp = np.add.outer(np.arange(64), np.arange(64)).astype(np.uint8)
    files = {f"Walls/{PLACES[n % 2]}_{n}.png": encoded(ramp + n) for n in range(6)}
    assert sent(files).people == {"Paris": 3, "Rome": 3}


def test_one_persons_albums_are_a_question():
    files = {f"Ada/{s.replace(' ', '/')}.jpg": jpeg(FACES[10 + n]) for n, s in enumerate(CAPTIONED)}
    with pytest.raises(AmbiguousError, match="--names source"):
        sent(files)


@pytest.mark.parametrize("folder", ["photos", "lab", "Smiths"])
def test_names_and_counters_in_one_folder_are_people(press_photos, folder):
    for photos in (PHOTOS, press_photos, press_photos[:2]):
        assert_grouped_rightly(lambda p, n: f"{folder}/{NAMES[p].lower()}_{n}.jpg", photos)


def test_albums_of_whole_photos_are_not_taken_for_people():
    photos = [[jpeg(FACES[10 * p + n], scale=2) for n in range(3)] for p in range(PEOPLE)]
    albums, _ = laid_out(lambda p, n: f"{PLACES[n]}/IMG_{p}{n}.jpg", photos)
    faces = sent(albums)
    assert not faces.people
    assert "--names folder:-1 overrules" in faces.notes[1]
    assert_grouped_rightly(lambda p, n: f"{PLACES[p]}/IMG_{p}{n}.jpg", photos)


@pytest.mark.parametrize("stems", [("front", "left"), ("Paris", "Rome", "Oslo")])
@pytest.mark.parametrize("inside", ["", "Ada"])
def test_one_persons_folder_is_one_person(tmp_path, stems, inside):
    written(tmp_path / "Ada", {f"{stem}.png": PHOTOS[1][n] for n, stem in enumerate(stems)})
    assert eigendash.load(tmp_path / inside).people == {"Ada": len(stems)}


def test_one_photo_each_in_a_named_folder_is_several_people():
    faces = sent({f"Smiths/{NAMES[p]}.png": PHOTOS[p][0] for p in range(PEOPLE)})
    assert list(faces.people) == NAMES[:PEOPLE]


def test_namesakes_on_a_register_stay_apart():
    files = {f"{1001 + p}_{NAMES[p // 2]}.png": PHOTOS[p][0] for p in range(PEOPLE)}
    assert len(sent(files).people) == PEOPLE


def test_names_from_files_can_be_numbers():
    assert_grouped_rightly(OPEN["roll numbers"], names="files")
    assert list(sent({"7.png": PHOTOS[0][0], "9.png": PHOTOS[1][0]}, names="files").people) == [
        "7",
        "9",
    ]


def test_undecided_readings_are_offered_and_each_can_be_chosen():
    # Every photo shows one person, so the rows of this grid look as alike as its columns.
    files = {f"{i // 3 + 1}_{i % 3 + 1}.png": encoded(FACES[10 + i]) for i in range(9)}
    with pytest.raises(AmbiguousError, match="--names file:2") as refusal:
        sent(files)
    error = refusal.value
    assert error.code == "names" and "--" not in error.fact
    assert {"file:1", "file:2"} <= {reading.options["names"] for reading in error.readings}
    for reading in error.readings:
        faces = sent(files, **reading.options)
        assert reading.examples
        assert set(reading.examples) <= set(zip(faces.files, faces.labels, strict=True))


def test_a_large_set_is_judged_by_a_few_faces(monkeypatch):
    compared, comparer = set(), loading._comparer

    def counting(faces):
        compare = comparer(faces)
        return lambda positions: compared.update(positions) or compare(positions)

    monkeypatch.setattr(loading, "_comparer", counting)
    photos = [[encoded(FACES[10 * p + n], "PPM") for n in range(10)] for p in range(40)]
    assert_grouped_rightly(OPEN["flat fei"], photos)
    assert 0 < len(compared) < 130


def test_forgetting_somebody_removes_their_albums_too():
    faces = sent(laid_out(OPEN["an event inside"])[0])
    left = eigendash.Gallery(faces).forget("Ada").faces
    assert len(left) == len(faces) - EACH
    assert not any(file.startswith("Ada") for file in left.files)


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


def test_an_unknown_rule_is_refused():
    with pytest.raises(EigendashError, match="such as folder:1"):
        eigendash.load("att", names="folder:0")
