import errno
import tarfile
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from sklearn.metrics.cluster import pair_confusion_matrix

import eigendash
from eigendash import EigendashError, Gallery
from eigendash.grouping.known import with_known_people
from tests.grouping.piles import ADA, GRACE, snapshots
from tests.making import written
from tests.photographs import jpeg


@pytest.fixture(scope="module")
def folder(att, tmp_path_factory):
    folder = tmp_path_factory.mktemp("snapshots")
    for name, data in (snapshots(att) | {"notes.txt": b"Summer"}).items():
        (folder / name).write_bytes(data)
    return folder


@pytest.fixture(scope="module")
def grouping(folder):
    return eigendash.group(folder)


def contents(folder):
    return {p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*.*")}


def precision_and_recall(grouping, people):
    numbers = [number or -face for face, number in enumerate(grouping.numbers)]
    (_, wrong), (missed, right) = pair_confusion_matrix(people, numbers)
    return right / (right + wrong), right / (right + missed)


def test_every_face_of_every_photo_has_a_record(grouping, folder):
    records = grouping.records()
    assert [record["group"] for record in records] == [1, 2, 1, 2, 2, 1, 1, None]
    assert records[2]["file"] == records[3]["file"] == str(folder / "IMG_0003.jpg")
    assert records[2]["box"][0] < 400 < records[3]["box"][0]
    assert [item.file for item in grouping.faces.skipped] == ["notes.txt"]
    assert grouping.to_frame()["group"].value_counts().to_dict() == {1: 4, 2: 3}


def test_named_groups_make_a_gallery(grouping):
    assert grouping.named({2: "Grace"}).people == {"Grace": 3}
    assert grouping.named({1: "Ada", 2: "ada "}).people == {"Ada": 7}
    for names in ({3: "Zoe"}, {1: " "}):
        with pytest.raises(EigendashError, match=r"(?i)group \d"):
            grouping.named(names)


def test_renamed_folders_give_the_right_gallery(grouping, folder, att, tmp_path):
    originals = contents(folder)
    grouping.write_folders(tmp_path)
    assert contents(folder) == originals
    assert contents(tmp_path)["person 1/IMG_0001.jpg"] == originals["IMG_0001.jpg"]
    assert eigendash.load(tmp_path).people == {"person 1": 4, "person 2": 3}
    (tmp_path / "person 1").rename(tmp_path / "Ada")
    (tmp_path / "person 2").rename(tmp_path / "Grace")
    faces = eigendash.load(tmp_path)
    assert (faces.people, faces.frame, faces.skipped) == ({"Ada": 4, "Grace": 3}, "detect", ())
    assert eigendash.group(faces).groups == [[0, 1, 2, 3], [4, 5, 6]]
    matches = Gallery.fit(faces).identify(jpeg(att.images[ADA + 5], att.images[GRACE + 5]))
    assert [match.person for match in matches] == ["Ada", "Grace"]


def test_people_who_stand_cheek_to_cheek_get_a_portrait_each(att, tmp_path):
    (tmp_path / "in").mkdir()
    for i in range(3):
        pair = Image.fromarray(np.hstack(att.images[[ADA + i, GRACE + i]])).resize((368, 224))
        photo = Image.new("L", (700, 500), 70)
        photo.paste(pair, (0, 100))
        photo.save(tmp_path / "in" / f"{i}.png")
    eigendash.group(tmp_path / "in").write_folders(tmp_path / "out")
    faces = eigendash.load(tmp_path / "out")
    assert faces.people == {"person 1": 3, "person 2": 3}
    assert eigendash.group(tmp_path / "out").groups == [[0, 1, 2], [3, 4, 5]]


def test_copies_from_an_archive_stay_in_their_folder_and_keep_apart(att, tmp_path):
    with tarfile.open(tmp_path / "crops.tgz", "w:gz") as archive:
        for i, name in enumerate(["b/face.png", "a/FACE.png", "../../what?.png"]):
            Image.fromarray(att.images[ADA + i]).save(tmp_path / "crop.png")
            archive.add(tmp_path / "crop.png", name)
    grouping = eigendash.group(tmp_path / "crops.tgz")
    grouping.write_folders(tmp_path / "out")
    assert [record["box"] for record in grouping.records()] == [None] * 3
    names = {"person 1/FACE.png", "person 1/face (2).png", "person 1/what_.png"}
    assert set(contents(tmp_path / "out")) == names


def test_a_failed_write_leaves_nothing(grouping, tmp_path, monkeypatch):
    def full_disk(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(EigendashError, match="Free some space"):
        grouping.write_folders(tmp_path / "people")
    assert not list(tmp_path.iterdir())


def test_photos_that_changed_since_are_not_copied(att, tmp_path):
    (source := tmp_path / "in").mkdir()
    for i in range(3):
        Image.fromarray(att.images[ADA + i]).save(source / f"{i}.png")
    grouping = eigendash.group(source)
    (source / "0.png").unlink()
    with pytest.raises(EigendashError, match="have changed"):
        grouping.write_folders(tmp_path / "out")


def test_the_bundled_people_are_found_with_progress(att):
    tasks = []
    grouping = eigendash.group("att", progress=lambda task, *_: tasks.append(task))
    precision, recall = precision_and_recall(grouping, att.labels)
    assert precision >= 0.98
    assert recall >= 0.85
    assert {"Describing the faces", "Grouping faces"} <= set(tasks)


@pytest.mark.parametrize("shared", [0, 3, 30])
def test_an_outside_embedding_may_have_any_scale(att, shared):
    """With `shared` at 30, strangers have a cosine above 0.99."""
    numbers = {face.tobytes(): i for i, face in enumerate(att.images)}
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(40, 128)).repeat(10, axis=0) + rng.normal(shared, 0.7, (400, 128))

    def embed(faces):
        return rows[[numbers[face.tobytes()] for face in faces]]

    def sizes(positions):
        return list(map(len, eigendash.group(att.take(positions), method=embed).groups))

    assert sizes(range(5, 29)) == [10, 9, 5]
    assert sizes(range(10)) == [10]
    assert sizes(range(9, 400, 20)) == []


def test_a_wrong_call_says_what_to_give(folder):
    with pytest.raises(EigendashError, match="one path"):
        eigendash.group([folder])
    with pytest.raises(EigendashError, match="embedding function"):
        eigendash.group(folder, method="eigenfaces")


def test_copies_follow_their_original_and_are_written_once(att, grouping, tmp_path):
    files = snapshots(att)
    written(tmp_path / "all", files | {f"backup/{name}": data for name, data in files.items()})
    doubled = eigendash.group(tmp_path / "all")
    assert doubled.numbers == 2 * [number or 3 for number in grouping.numbers]
    doubled.write_folders(tmp_path / "people")
    assert len(contents(tmp_path / "people")) == len(grouping.faces)


def test_a_face_does_not_follow_its_group_to_a_name_if_somebody_else_is_closer(att):
    gallery = Gallery(att.take([*range(5), *range(10, 15), *range(20, 25)]))
    # The last two are strangers, who resemble s1 most and s2 most.
    closest = [match.candidates[0].person for match in gallery.identify(att.images[30::10])]
    strangers = [30 + 10 * closest.index(person) for person in ("s1", "s2")]
    found = eigendash.group(att.take([5, 6, *strangers]))
    named = with_known_people(replace(found, groups=[[0, 1, 2, 3]], alone=[]), gallery)
    assert (named.groups, named.names, named.alone) == ([[0, 1, 2]], {1: "s1"}, [3])
