import re

import numpy as np

import eigendash
from eigendash import FaceSet
from eigendash.teaching.groups import groups_of, members, python_members


def kinds(faces):
    return [group.name for group in groups_of(faces) if not group.is_person]


def test_a_kind_of_photo_is_a_word_that_most_people_have_and_some_files_lack(att):
    assert kinds(eigendash.load("london")) == ["neutral", "smiling"]
    assert kinds(att) == []
    files = ["subject1.happy", "subject1.sad", "subject2.happy", "subject2.wink", "subject3.sad"]
    assert kinds(FaceSet(att.images[:5], list("aabbc"), files)) == ["happy", "sad"]


def test_a_kind_holds_no_file_whose_word_merely_contains_it(att):
    files = [
        f"{person}/1.{kind}" for person in ("ann", "glasses") for kind in ("glasses", "noglasses")
    ]
    faces = FaceSet(att.images[:4], list("aabb"), files)
    assert groups_of(faces)[0].mask(faces).tolist() == [True, False, True, False]


def test_the_python_of_a_choice_selects_its_members():
    faces = eigendash.load("london")
    _, smiling, first, *_ = groups_of(faces)
    for chosen, count in (([], 204), ([first], 2), ([smiling, first], 103)):
        selected = faces[eval(python_members(chosen), {"np": np, "re": re, "faces": faces})]
        assert len(selected) == count
        assert selected.digest == faces[members(chosen, faces)].digest
