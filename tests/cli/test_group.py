import csv
import json
import os
import shutil
from pathlib import Path

import pytest

import eigendash
from tests.grouping.piles import ADA, GRACE, snapshots
from tests.making import written
from tests.photographs import jpeg


@pytest.fixture(autouse=True)
def photos(run, att):
    Path("photos").mkdir()
    for name, data in snapshots(att).items():
        Path("photos", name).write_bytes(data)


def test_json_and_csv_hold_the_same_records(run):
    records = json.loads(run("group", "photos", "--json").out)
    assert [record["group"] for record in records] == [1, 2, 1, 2, 2, 1, 1, None]
    assert all(Path(record["file"]).is_file() for record in records)
    header, *rows = csv.reader(run("group", "photos", "--csv").out.splitlines())
    assert header == ["file", "group", "x", "y", "width", "height"]
    assert rows == [[r["file"], str(r["group"] or ""), *map(str, r["box"])] for r in records]
    assert run("group", "photos", "--json", "--csv").status == 2


def test_the_folders_go_to_fit_and_are_never_overwritten(run):
    done = run("group", "photos", "-o", "people")
    assert done.out.endswith("8 faces: 7 in 2 groups, and 1 alone\n")
    assert "not copied: 1" in done.err
    Path("people/person 1").rename("people/Ada")
    again = run("group", "photos", "-o", "people")
    assert (again.status, again.out) == (1, "")
    assert sorted(path.name for path in Path("people").iterdir()) == ["Ada", "person 2"]
    assert "4  Ada" in run("fit", "people", "-o", "family.eigendash").out


def test_one_photo_is_a_source_and_no_photo_is_an_error(run):
    records = json.loads(run("group", "photos/IMG_0003.jpg", "--json").out)
    assert [(r["file"], r["group"]) for r in records] == [("photos/IMG_0003.jpg", None)] * 2
    Path("empty").mkdir()
    for source, cause in (("empty", "holds no photos"), ("missing", "no such file")):
        failed = run("group", source)
        assert failed.status == 1
        assert cause in failed.err


@pytest.fixture
def team(run, att):
    own = {"Ada": ADA, "person 3": GRACE}
    files = {
        f"{name}/{n}.jpg": jpeg(att.images[i + n]) for name, i in own.items() for n in (5, 6, 7)
    }
    eigendash.Gallery.fit(eigendash.load(written(Path("known"), files))).save("team")
    return "team"


def listing(folder):
    return sorted(path.relative_to(folder).as_posix() for path in Path(folder).rglob("*.*"))


def test_the_people_of_a_gallery_come_out_under_their_names(run, team, att):
    written(Path("photos"), {f"new{n}.jpg": jpeg(att.images[60 + n]) for n in range(2)})
    records = json.loads(run("group", "photos", "--gallery", team, "--json", "-o", "out").out)
    ada, grace = "Ada", "person 3"
    assert [r["person"] for r in records] == [ada, grace, ada, grace, grace, ada, ada, *[None] * 3]
    assert [r["group"] for r in records][-3:] == [None, 3, 3]
    assert sorted(path.name for path in Path("out").iterdir()) == [
        "Ada",
        "person 3",
        "person 3 (2)",
    ]
    assert listing("out/person 3 (2)") == ["new0.jpg", "new1.jpg"]
    once = run("group", "photos/IMG_0001.jpg", "--gallery", team, "--csv").out
    assert next(csv.DictReader(once.splitlines()))["person"] == "Ada"


@pytest.mark.parametrize("packing", [None, "zip", "gztar"])
def test_copies_keep_their_dates(run, team, packing):
    for path in Path("photos").iterdir():
        os.utime(path, (1.5e9, 1.5e9))
    source = shutil.make_archive("packed", packing, "photos") if packing else "photos"
    assert run("group", source, "-o", "out/groups").status == 0
    assert run("identify", team, source, "--sort", "out/sorted").status == 0
    assert [path.stat().st_mtime for path in Path("out").rglob("*.jpg")] == [1.5e9] * 14


def test_whole_photos_are_sorted_to_each_known_person_and_nothing_is_replaced(run, team, att):
    done = run("identify", team, "photos", "--sort", "sorted", "--csv")
    assert "likely" in next(csv.reader(done.out.splitlines())) and "not copied: 1" in done.err
    first = [f"Ada/IMG_000{n}.jpg" for n in "1345"] + [f"person 3/IMG_000{n}.jpg" for n in "234"]
    assert listing("sorted") == first
    written(Path("more"), {"IMG_0001.jpg": jpeg(att.images[ADA + 4])})
    assert run("identify", team, "more", "./photos/", "--sort", "sorted").status == 0
    assert listing("sorted") == ["Ada/IMG_0001 (2).jpg", *first]
    for copy in first:
        assert Path("sorted", copy).read_bytes() == Path("photos", Path(copy).name).read_bytes()


def test_a_photo_that_is_no_file_cannot_be_sorted(team, att):
    matches = eigendash.Gallery.load(team).identify(jpeg(att.images[ADA]))
    with pytest.raises(eigendash.EigendashError, match="not a file"):
        eigendash.sort_photos(matches, "sorted")
    assert not Path("sorted").exists()
