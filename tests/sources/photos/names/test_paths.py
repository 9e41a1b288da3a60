"""What the paths alone say. No face is needed for any of this."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eigendash import EigendashError
from eigendash.sources.options import LoadOptions
from eigendash.sources.photos.names.paths import Paths
from eigendash.sources.photos.names.pattern import by_pattern, parts_of, pattern_for
from eigendash.words import natural_key


def named(files, option="paths"):
    return Paths(files, "Holidays").named_by(option).labels


def person_in(file):
    """The name of one file among others that have names."""
    return named([file, "Bob_1.jpg", "eve1.wink", "eve1.sad"])[0]


@pytest.mark.parametrize(
    ("file", "person"),
    [
        ("subject01.happy", "subject01"),
        ("User.1.5.jpg", "User.1"),
        ("subject01.glasses.gif", "subject01"),
        ("Ada_Lovelace_0002.jpg", "Ada_Lovelace"),
        ("ada (2).jpg", "ada"),
        ("ada[2].jpg", "ada"),
        ("ada.jpg", "ada"),
        ("ada2.JPG", "ada"),
        ("ada - Copy.jpg", "ada"),
        ("Copy of Ada 2.jpg", "Ada"),
        ("DeShawn McCoy.jpg", "DeShawn McCoy"),
        ("ada_1 (2).jpg", "ada"),
        ("ada_1 copy 2.jpg", "ada"),
        ("Janet Frame_1.jpg", "Janet Frame"),
        ("Summer.jpg", "Summer"),
        ("ada_2b.jpg", "ada"),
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
        "Bildschirmfoto 2024-05-01 um 10.11.12.jpg",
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
        (["Ada/1.jpg", "Grace/1.jpg", "group.jpg"], ["Ada", "Grace", "group"]),
        (["Ada/1.jpg", "Grace/1.jpg", "IMG_0001.jpg"], ["Ada", "Grace", ""]),
        (["val/1.jpg", "SAM/1.jpg", "cam/1.jpg"], ["val", "SAM", "cam"]),
        (["Val Li/1.jpg", "Bob Day/1.jpg"], ["Val Li", "Bob Day"]),
        (["Ada/1.jpg", "Ada/2.jpg"], ["Ada", "Ada"]),
        (["all/s1/1.jpg", "all/s2/1.jpg", "IMG_1.jpg"], ["s1", "s2", ""]),
        (["s1/1.jpg", "s1/old/1.jpg", "s2/1.jpg", "s2/new/1.jpg"], ["s1", "s1", "s2", "s2"]),
        (["s1.jpg", "s1 (2).jpg", "s2.jpg", "s2 (2).jpg"], ["s1", "s1", "s2", "s2"]),
        (["train/1.jpg", "test/2.jpg"], ["", ""]),
        (["IMG_4100.jpg", "IMG_4107.jpg", "sunset.jpg"], ["", "", ""]),
        (["Ada/1.jpg", "Bob/1.jpg", "unknown/1.jpg"], ["Ada", "Bob", ""]),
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
    assert named(files) == people


def test_an_archive_or_an_upload_of_one_folder_reads_as_that_folder_does():
    assert named(["Holidays/IMG_1000.jpg", "Holidays/IMG_1001.jpg"]) == ["", ""]
    assert named(["Holidays/Ada/1.jpg", "Holidays/Ada/2.jpg"]) == ["Ada", "Ada"]


@pytest.mark.parametrize(
    ("option", "people"),
    [
        ("none", ["", ""]),
        ("source", ["school", "school"]),
        ("folders", ["Ada_2020", "Rome"]),
        ("files", ["x-01", "y-02"]),
        ("paths", ["7a", "7b"]),
        ("*/*/{name}/*", ["7a", "7b"]),
        ("school/train/*/{name}/*", ["Ada_2020", ""]),
        ("**/{name}/*", ["Ada_2020", "Rome"]),
        ("**/7?/{name}_*/*", ["Ada", "Ada"]),
        ("*/*/{name}/{name}_*/*", ["7a/Ada", "7b/Ada"]),
        ("{name}", ["x-01-5", "y-02-6"]),
        ("{name}.jpg", ["x-01-5", "y-02-6"]),
        ("{name}-*", ["x-01", "y-02"]),
        ("*-{name}-*", ["01", "02"]),
        ("[!x]-{name}??", ["", "02"]),
        ("x-{name}|{name}-*-*", ["01-5", "y"]),
    ],
)
def test_an_option_picks_the_name(option, people):
    files = ["school/train/7a/Ada_2020/x-01-5.jpg", "school/test/7b/Ada_2021/Rome/y-02-6.jpg"]
    assert named(files, option) == people


@given(st.from_regex(r"([ab1]{1,2}([-_ ][ab1]{1,2}){0,2}/){0,2}a([-_ .]b){0,3}", fullmatch=True))
def test_the_pattern_for_a_part_finds_that_part(path):
    file = f"{path}.jpg"
    for part in parts_of(file):
        assert by_pattern(pattern_for(file, part, part), [file]) == [part.text]


def test_a_pattern_of_many_stars_is_matched_without_trying_each_way():
    assert by_pattern("*a" * 30 + "{name}" + "a*" * 30 + "b", ["a" * 500]) == [""]


@pytest.mark.parametrize("selector", ["folder:1", "file", "file:1..2", "folders+parents"])
def test_a_former_selector_is_refused_with_the_way_to_its_pattern(selector):
    with pytest.raises(EigendashError, match=r"\{name\}.*CHANGELOG"):
        LoadOptions(names=selector)


@pytest.mark.parametrize("pattern", ["*/*", "{name}_{name}", "{name}[z-a]", "**/**/{name}", 3])
def test_a_faulty_pattern_is_refused(pattern):
    with pytest.raises(EigendashError):
        LoadOptions(names=pattern)


def test_natural_order():
    ordered = ["ada/2.jpg", "ada/10.jpg", "Ada B/1.jpg", "s9/1.pgm", "S10/1.pgm", "Яна/1.jpg"]
    assert sorted(set(ordered), key=natural_key) == ordered
