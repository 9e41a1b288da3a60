import numpy as np
import pytest

from eigendash.errors import AmbiguousError
from eigendash.sources.photos.names.choice import may_name_people, name_people
from eigendash.sources.photos.names.evidence import Evidence
from eigendash.sources.photos.names.table import PathTable
from eigendash.words import natural_key


def person_in(file):
    return PathTable([file]).labels("file:words")[0]


def by_paths_alone(files, names=None):
    def compare(positions):
        pytest.fail("the paths leave no choice, so no face should be compared")

    return name_people(files, Evidence(compare, len(files)), names=names)[0]


@pytest.mark.parametrize(
    ("file", "person"),
    [
        ("subject01.happy", "subject01"),
        ("User.1.5.jpg", "User.1"),
        ("subject01.glasses.gif", "subject01"),
        ("Ada_Lovelace_0002.jpg", "Ada_Lovelace"),
        ("ada (2).jpg", "ada"),
        ("ada.jpg", "ada"),
        ("ada2.JPG", "ada"),
        ("ada - Copy.jpg", "ada"),
        ("Copy of Ada 2.jpg", "Ada"),
        ("DeShawn McCoy.jpg", "DeShawn McCoy"),
        ("ada.1.png", "ada"),
        ("Ada 2024-05-01.heic", "Ada"),
        ("Sam_0001.jpg", "Sam"),
        ("Val_2.jpg", "Val"),
        ("Imogen_1.jpg", "Imogen"),
        ("Jean-Luc_3.jpg", "Jean-Luc"),
        ("J.R.R. Tolkien.jpg", "J.R.R. Tolkien"),
        ("s12_03.pgm", "s12"),
        ("person_7_2.png", "person_7"),
        ("李_1.jpg", "李"),
        ("Мария (3).png", "Мария"),
        ("प्रिया_2.jpg", "प्रिया"),
    ],
)
def test_a_file_name_gives_its_person(file, person):
    assert person_in(file) == person


@pytest.mark.parametrize(
    "file",
    [
        "IMG_0001.JPG",
        "IMG_E0001.HEIC",
        "IMG-20240501-WA0003.jpg",
        "DSC00012.JPG",
        "DSCF0012.JPG",
        "_DSC0012.jpg",
        "_MG_0012.jpg",
        "SAM_0001.JPG",
        "P1010001.JPG",
        "PXL_20240501_101500123.PORTRAIT.jpg",
        "20240501_101500.jpg",
        "2024-05-01 10.15.00.jpg",
        "01.05.2024.jpg",
        "Screenshot 2024-05-01 at 10.15.00.png",
        "Screenshot from 2024-05-01.png",
        "WhatsApp Image 2024-05-01 at 10.15.00.jpeg",
        "Photo on 01-05-2024 at 10.15.jpg",
        "3f2504e0-4f89-11d3-9a0c-0305e82c3301.jpg",
        "image (3).png",
        "photo.jpg",
        "7.pgm",
    ],
)
def test_a_cameras_name_is_nobodys(file):
    assert person_in(file) == ""


@pytest.mark.parametrize(
    ("files", "people"),
    [
        (["Ada/1.jpg", "Grace/1.jpg"], ["Ada", "Grace"]),
        (["a/b/Ada/x.jpg", "a/b/Grace/y.jpg"], ["Ada", "Grace"]),
        (["Ada/photos/1.jpg", "Ada/2024-05-01/1.jpg", "Val/1.jpg"], ["Ada", "Ada", "Val"]),
        (["Ada/1.jpg", "Grace/1.jpg", "group.jpg"], ["Ada", "Grace", ""]),
        (["Ada/1.jpg", "Bob/1.jpg", "unknown/1.jpg"], ["Ada", "Bob", ""]),
        (["class A/Ada/1.jpg", "class B/Grace/1.jpg"], ["Ada", "Grace"]),
        (["1565_1.jpg", "1566_1.jpg"], ["1565", "1566"]),
        (["1998/1.jpg", "1999/1.jpg"], ["1998", "1999"]),
        (["1/1.jpg", "2/1.jpg"], ["1", "2"]),
        (["photos/ada.jpg", "photos/grace.jpg"], ["ada", "grace"]),
        (["train/ada_1.jpg", "test/ada_2.jpg", "test/bob_1.jpg"], ["ada", "ada", "bob"]),
        (
            ["Ada_Byron_1.jpg", "Ada_Byron_2.jpg", "ada byron.jpg", "Bo.jpg"],
            ["Ada_Byron"] * 3 + ["Bo"],
        ),
        (["DCIM/100APPLE/IMG_0001.JPG", "DCIM/101APPLE/IMG_0001.JPG"], ["", ""]),
        (["2024-05-01/IMG_1.jpg", "2024-06-01/IMG_2.jpg"], ["", ""]),
        (["IMG_1.jpg", "IMG_2.jpg"], ["", ""]),
    ],
)
def test_paths_give_people(files, people):
    assert by_paths_alone(files) == people
    assert may_name_people(files) == any(people)


@pytest.mark.parametrize(
    ("rule", "people"),
    [
        ("none", ["", ""]),
        ("folders", ["Ada_2020", "Rome"]),
        ("files", ["x-01", "y-02"]),
        ("folder:1", ["7a", "7b"]),
        ("folder:2", ["Ada_2020", "Ada_2021"]),
        ("folder:-1", ["Ada_2020", "Rome"]),
        ("folder:2:words", ["Ada", "Ada"]),
        ("folder:2:words+parents", ["7a/Ada", "7b/Ada"]),
        ("file", ["x-01-5", "y-02-6"]),
        ("file:2", ["01", "02"]),
        ("file:1..-2", ["x-01", "y-02"]),
        ("file:1..2:trim1", ["x-0", "y-0"]),
        ("file:9", ["", ""]),
        ("source", ["school", "school"]),
    ],
)
def test_a_rule_picks_its_field(rule, people):
    files = ["school/train/7a/Ada_2020/x-01-5.jpg", "school/test/7b/Ada_2021/Rome/y-02-6.jpg"]
    assert by_paths_alone(files, rule) == people


def by_likeness(files, score):
    """Name uncropped photos of which every two are equally alike."""
    evidence = Evidence(lambda some: np.full((len(some),) * 2, score), len(files))
    return name_people(files, evidence, uncropped=True)[0]


@pytest.mark.parametrize(
    ("stems", "score"),
    [
        (("Paris", "birthday"), 0.04),
        (("Oslo", "Lima", "Kyoto"), 0.1),
        (("Geburtstag", "Urlaub"), 0.04),
        (("Oslo 1", "Oslo 2", "Lima 1", "Kyoto 1"), 0.1),
    ],
)
def test_captions_that_the_faces_do_not_settle_are_a_question(stems, score):
    with pytest.raises(AmbiguousError, match="--names source"):
        by_likeness([f"Ada/{stem}.jpg" for stem in stems], score)


@pytest.mark.parametrize(("folder", "score"), [("team", 0.2), ("lab", 0.1), ("Smiths", 0)])
def test_names_in_one_folder_are_no_captions(folder, score):
    assert by_likeness([f"{folder}/alice.png", f"{folder}/bob.png"], score) == ["alice", "bob"]


def test_a_family_resemblance_is_no_doubt_if_each_name_is_far_more_alike():
    files = [f"Smiths/{name}_{n}.jpg" for name in ("ada", "bob") for n in (1, 2)]
    scores = np.kron([[0.5, 0.12], [0.12, 0.5]], np.ones((2, 2)))
    evidence = Evidence(lambda positions: scores[np.ix_(positions, positions)], len(files))
    assert name_people(files, evidence)[0] == ["ada", "ada", "bob", "bob"]


def test_captions_are_doubted_on_cropped_photos_too():
    evidence = Evidence(lambda some: np.full((len(some),) * 2, 0.04), 2)
    with pytest.raises(AmbiguousError, match="--names source"):
        name_people(["Ada/Paris.png", "Ada/birthday.png"], evidence)


@pytest.mark.parametrize(("first", "score"), [("Cornwall 2019", 0.02), ("Hochzeit", 0)])
def test_small_albums_of_unlike_faces_are_a_question(first, score):
    albums = [f"{album}/IMG_{n}.jpg" for album in (first, "Oslo") for n in range(2)]
    with pytest.raises(AmbiguousError, match="--names none"):
        by_likeness(albums, score)
    assert by_likeness(albums, 0.4) == [file.partition("/")[0] for file in albums]


def test_serial_numbers_are_not_cut_into_people():
    names = [f"student{n:04}" for n in range(95, 125)]
    assert by_paths_alone([f"{name}.jpg" for name in names]) == names


def test_natural_order():
    ordered = ["ada/2.jpg", "ada/10.jpg", "Ada B/1.jpg", "s9/1.pgm", "S10/1.pgm", "Яна/1.jpg"]
    assert sorted(set(ordered), key=natural_key) == ordered
