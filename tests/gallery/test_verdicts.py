"""Near misses, suspected mistakes, and pictures that show no face."""

from dataclasses import replace

import numpy as np
import pytest

from eigendash import EigendashError, Gallery, load
from eigendash.gallery.reports import matches_csv
from eigendash.gallery.suspects import Misfiled, SamePerson

PERSON, PHOTO = np.divmod(np.arange(400), 10)
NOISE = np.random.default_rng(0).integers(0, 256, (2, 112, 92), np.uint8)


@pytest.fixture(scope="module")
def ten(att):
    return Gallery.fit(att.take((PERSON < 10) & (PHOTO < 6)))


def test_a_near_miss_names_the_likely_person_and_what_would_help(att):
    gallery = Gallery.fit(att.take(range(0, 80, 10)))
    matches = gallery.identify(att.images[:120])
    near = [match for match in matches if match.likely]
    lenient = gallery.identify(att.images[:120], strangers=0.1)
    assert all(b.person == a.likely for a, b in zip(matches, lenient, strict=True) if a.likely)
    assert all(match.score <= match.threshold for match in near)
    match = near[0]
    assert (match.verdict, match.person) == ("unknown", None)
    assert match.likely == match.record()["likely"] == match.candidates[0].person
    assert match.message.startswith(f"Probably {match.likely}, but not sure.")
    assert f"more photos of {match.likely}" in match.message
    assert match.message in matches_csv([match])


def test_under_a_classic_method_the_message_says_which_score_decided(ten, att):
    (match,) = ten.with_method("eigenfaces").identify(att.images[7])
    assert match.candidates[0].score < 0 < match.threshold < match.score
    assert match.message.startswith("Closest to s1 by eigenfaces. The score in the learned face")


def test_a_gallery_says_when_it_will_name_few(ten, att):
    assert not ten.recogniser.outlook
    assert "one photo" in Gallery(att[:100:10]).recogniser.outlook
    assert "one photo" in Gallery(att.take([*range(0, 100, 10), 1])).recogniser.outlook
    assert "expect many unknown" in ten.relabel(np.tile(list("abcdef"), 10)).recogniser.outlook


def test_a_clean_gallery_has_no_suspects(ten):
    assert not ten.suspects()


@pytest.mark.parametrize("method", ["learned", "eigenfaces"])
def test_misfiled_photos_and_second_names_are_found_and_can_be_mended(ten, att, method):
    labels = ten.faces.labels.copy()
    labels[[0, 6, 54, 55]] = ["s2", "s3", "Ten", "Ten"]
    spoiled = ten.with_method(method).relabel(labels).enroll("s5", att.images[300])
    found = spoiled.suspects()
    assert found.misfiled == (
        Misfiled(0, "s1/1.pgm", "s2", "s1"),
        Misfiled(6, "s2/1.pgm", "s3", "s2"),
        Misfiled(60, "photo 1", "s5", None),
    )
    assert found.same_person == (SamePerson("s10", "Ten"),)
    mended = spoiled.name_faces([0], "s1").name_faces([6], "s2").rename("Ten", "s10").remove([60])
    assert list(mended.faces.labels) == list(ten.faces.labels)


def test_a_class_with_one_studio_portrait_each_has_only_its_true_second_name_pointed_out():
    faces = load("london").take([*range(0, 60, 2), 1])
    gallery = Gallery(faces.with_labels([*faces.labels[:-1], "again"]))
    assert gallery.suspects().same_person == (SamePerson(faces.labels[0], "again"),)


def test_noise_of_the_gallery_s_own_size_is_neither_enrolled_nor_compared(ten):
    with pytest.raises(EigendashError, match="does not show a face"):
        ten.enroll("Ada", NOISE[0])
    with pytest.raises(EigendashError, match="face space"):
        ten.compare(*NOISE)


def test_a_default_gallery_of_200_found_faces_takes_under_12_megabytes(att):
    margins = tuple(np.zeros((144, 144), np.uint8) + i for i in range(200))
    faces = replace(att.take(PHOTO < 5), surrounds=margins)
    assert len(Gallery(faces).to_bytes()) < 12e6


def test_a_comparison_that_nearly_passes_says_so(ten, att):
    results = [ten.compare(att.images[0], other) for other in att.images[1:200:4]]
    assert not any(result.same and result.likely for result in results)
    assert len({result.headline for result in results}) == 3
