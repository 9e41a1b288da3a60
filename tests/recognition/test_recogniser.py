from dataclasses import replace

import numpy as np
import pytest

from eigendash import FaceSet, Gallery, Method, load
from eigendash.detection.framing import Framer
from eigendash.gallery.file.serialise import from_state, state_of
from eigendash.recognition import recogniser
from eigendash.recognition.embedding_cache import EmbeddingCache
from eigendash.recognition.methods import DISTANCES, LIGHTINGS, METHODS
from eigendash.recognition.recogniser import Recogniser
from eigendash.recognition.subspace_model import SubspaceModel
from eigendash.subspace.resample import resize
from eigendash.teaching.experiments import non_faces
from eigendash.types import clipped

PERSON, PHOTO = np.divmod(np.arange(400), 10)


@pytest.fixture(scope="module")
def fit(att):
    """Fit some of the bundled faces. Each is embedded only once, to keep the tests quick."""
    shared = {"framer": Framer.of(att), "cache": EmbeddingCache()}

    def fit(enrolled, method="learned", labels=att.labels, **options):
        method = Method(method, **options)
        return Recogniser.fit(att.images[enrolled], labels[enrolled], method, **shared)

    return fit


def names(fitted, images, strangers=0.01):
    scores = fitted.score(images)
    known = fitted.verdicts(scores, strangers) == "known"
    return np.where(known, fitted.people[scores.by_person.argmax(axis=1)], None)


def share_named(fitted, faces, probes):
    return (names(fitted, faces.images[probes]) == faces.labels[probes]).mean()


@pytest.fixture(scope="module", params=METHODS)
def half(request, fit):
    return fit((PERSON < 20) & (PHOTO < 5), request.param)


def test_strangers_are_seldom_named_and_enrolled_people_are(half, att):
    assert np.not_equal(names(half, att.images[200:]), None).mean() <= 0.02
    least = 0.4 if half.method.name == "eigenfaces" else 0.85
    assert share_named(half, att, (PERSON < 20) & (PHOTO >= 5)) >= least


def test_what_is_no_face_never_gets_a_name(half, att):
    blanks = np.broadcast_to(np.uint8([0, 90, 128, 255])[:, None, None], (4, *att.shape))
    noise = np.random.default_rng(0).integers(0, 256, (4, *att.shape), np.uint8)
    assert set(half.verdicts(half.score(np.concatenate([blanks, noise])))) == {"no_face"}
    assert set(names(half, non_faces(att))) == {None}


def test_a_probe_scores_the_same_alone_and_after_a_round_trip(half, att):
    enrolled = (PERSON < 20) & (PHOTO < 5)
    again = from_state(state_of(half), att.labels[enrolled], half.method, att.shape)
    together = half.score(att.images[195:205]).by_person
    assert again.score(att.images[[199]]).by_person[0] == pytest.approx(together[4], 1e-3, 1e-3)
    assert again.threshold() == half.threshold() < half.threshold(0.001)


@pytest.mark.parametrize("strangers", [0.001, 0.01, 0.2])
def test_a_name_follows_the_score_and_a_named_probe_keeps_the_method_s_own(half, att, strangers):
    scores = half.score(att.images[5::9], strangers)
    known = half.verdicts(scores, strangers) == "known"
    assert np.array_equal(known, scores.by_person.max(axis=1) > half.threshold(strangers))
    assert known.any()
    assert not scores.lowered[known].any()


def test_no_probes_get_no_verdicts(half, att):
    assert half.verdicts(half.score(att.images[:0])).shape == (0,)


def test_the_threshold_of_eigenfaces_follows_how_much_people_differ(att):
    usual, flatter = (
        Recogniser.fit(att.images[PHOTO < 3] // by, att.labels[PHOTO < 3], Method("eigenfaces"))
        for by in (1, 2)
    )
    assert flatter.threshold() == pytest.approx(usual.threshold() / 2, rel=0.15)


@pytest.mark.parametrize(
    ("method", "people", "photos"), [*((method, 1, 5) for method in METHODS), ("learned", 3, 1)]
)
def test_a_few_people_from_one_camera_do_not_lend_their_names(fit, att, method, people, photos):
    strangers, right = [], []
    for start in (0, 9, 18, 27):
        inside = np.isin(PERSON, range(start, start + people))
        fitted = fit(inside & (photos > PHOTO), method)
        strangers += list(np.not_equal(names(fitted, att.images[~inside][::7]), None))
        right.append(share_named(fitted, att, inside & (photos <= PHOTO)))
    assert np.mean(strangers) <= 0.02
    assert np.mean(right) >= (0.8 if method == "learned" else 0.3)


@pytest.mark.parametrize("method", METHODS)
def test_the_only_person_from_a_camera_does_not_lend_its_other_visitors_their_name(att, method):
    camera = clipped(resize(att.images[300:, 25:105, 13:79], att.shape))  # It stands much closer.
    images = np.concatenate([att.images[:300:5], camera[:3]])
    fitted = Recogniser.fit(images, [*att.labels[:300:5], *["Ada"] * 3], Method(method))
    assert (names(fitted, camera[10::2]) == "Ada").mean() <= 0.03
    assert "Ada" in names(fitted, camera[:10])


@pytest.mark.parametrize("method", ["learned", "pcanet", "fisherfaces"])
def test_misfiled_photos_and_a_second_name_cost_the_others_little(fit, att, method):
    enrolled, others = (PERSON < 14) & (PHOTO < 6), (PERSON >= 7) & (PERSON < 14) & (PHOTO >= 6)
    labels = att.labels.copy()
    labels[[0, 1, 10, 11, 20, 21, 30, 40]] = ["s2", "s3", "s3", "s4", "s5", "s1", "s6", "s1"]
    labels[[60, 61, 62]] = "s7 again"
    clean, spoiled = fit(enrolled, method), fit(enrolled, method, labels)
    assert share_named(spoiled, att, others) >= 0.95 * share_named(clean, att, others) > 0.8


@pytest.mark.parametrize("method", METHODS)
def test_a_person_with_one_photo_scores_as_that_photo_does(fit, att, method):
    scores = fit([0, 10, 20], method).score(att.images[:40:3])
    assert scores.by_photo == pytest.approx(scores.by_person, rel=1e-3, abs=1e-3)


def test_fisherfaces_with_one_photo_each_still_learns_how_a_person_varies(fit, att):
    single, probes = PHOTO == 0, PHOTO % 3 == 1
    fisher, whitened = fit(single, "fisherfaces"), fit(single, "eigenfaces", distance="whitened")
    right = [
        (each.score(att.images[probes]).by_person.argmax(axis=1) == PERSON[probes]).mean()
        for each in (fisher, whitened)
    ]
    assert right[0] > right[1] + 0.03
    assert "Nobody has two photos" in fisher.remark
    assert not fit(PHOTO < 2, "fisherfaces").remark


@pytest.mark.parametrize(
    "options",
    [{"distance": d} for d in DISTANCES]
    + [{"lighting": light} for light in LIGHTINGS[1:]]
    + [{"drop": 3}, {"window": True}, {"match": "mean"}, {"standardize": True}],
    ids=str,
)
def test_each_option_of_eigenfaces_acts_and_recognises(fit, att, options):
    enrolled = (PERSON < 12) & (PHOTO < 5)
    probes = att.images[(PERSON < 12) & (PHOTO >= 5)]
    plain, scores = (fit(enrolled, "eigenfaces", **o).score(probes) for o in ({}, options))
    assert (scores.by_person.argmax(axis=1) == np.arange(60) // 5).mean() > 0.7
    assert np.allclose(plain.by_person, scores.by_person) == (options == {"distance": "euclidean"})


def test_the_correlation_baseline_ranks_as_numpy_does(fit, att):
    pixels = att.images[:60].reshape(60, -1)
    expected = np.corrcoef(pixels[1::2], pixels[::2])[:30, 30:].argmax(axis=1)
    scores = fit(np.arange(0, 60, 2), "correlation").score(att.images[1:60:2])
    assert np.array_equal(scores.by_photo.argmax(axis=1), expected)


@pytest.mark.parametrize("method", ["learned", "pcanet"])
def test_a_gallery_learns_from_a_sample_and_grows_without_a_new_fit(att, monkeypatch, method):
    monkeypatch.setattr(recogniser, "REFIT_BELOW", 100)
    before = Gallery(att.take((PERSON < 30) & (PHOTO < 4)), method, sample=80)
    space = before.recogniser.model.space
    after = before.enroll("Ada", att.images[300:308]).recogniser
    assert space.n_components == 79
    assert (after.model.space is space) == (method == "learned")
    assert before.enroll("s1", att.images[9]).recogniser.model.space is space
    assert list(after.people[after.score(att.images[308:310]).by_person.argmax(1)]) == ["Ada"] * 2
    assert np.not_equal(names(after, att.images[310::2]), None).mean() <= 0.03


def test_in_loose_crops_the_head_alone_counts(att):
    def loose(faces, seed):
        walls = np.random.default_rng(seed).integers(60, 90, (len(faces), 200, 200), np.uint8)
        walls[:, 44:156, 54:146] = faces
        return walls

    fitted = Recogniser.fit(loose(att.images[:100:2], 0), att.labels[:100:2], Method())
    again = from_state(state_of(fitted), att.labels[:100:2], Method(), (200, 200))
    assert again.model.features.head == pytest.approx((63, 56, 76, 94), abs=12)
    assert (names(again, loose(att.images[1:100:2], 1)) == att.labels[1:100:2]).mean() > 0.9


def test_pictures_that_are_not_faces_are_matched_without_the_learned_face_space():
    digits = load("digits")
    fitted = Gallery(digits.take(range(200))).recogniser
    scores = fitted.score(digits.images[200:300])
    assert (fitted.people[scores.by_person.argmax(axis=1)] == digits.labels[200:300]).mean() > 0.85
    assert "no_face" not in fitted.verdicts(scores)
    assert "do not look like faces" in fitted.remark


def test_among_photos_without_names_a_match_names_a_photo_or_whoever_was_enrolled(att):
    gallery = Gallery(FaceSet.from_arrays(att.images[:100:2])).enroll("Ada", att.images[300:303])
    found = [match.person for match in gallery.identify(att.images[[61, 303, 200]])]
    assert found[0] in {f"face {i}" for i in range(31, 36)}
    assert found[1:] == ["Ada", None]


def test_pcanet_is_spared_the_clear_cases_and_that_changes_no_answer(fit, att, monkeypatch):
    fitted, probes = fit(PHOTO == 0), att.images[PHOTO > 6]
    asked, score = [], SubspaceModel.score
    monkeypatch.setattr(SubspaceModel, "score", lambda m, x: asked.extend(x) or score(m, x))
    spared = fitted.score(probes).by_person
    assert 0 < len(asked) < len(probes) / 2
    monkeypatch.setattr(recogniser, "CLEAR_LEAD", np.inf)
    always = fitted.score(probes).by_person
    assert np.array_equal(spared.argmax(axis=1), always.argmax(axis=1))
    assert spared.max(axis=1) == pytest.approx(always.max(axis=1))


def test_the_default_method_gives_a_residual_that_is_larger_for_what_is_no_face(fit, att):
    fitted = replace(fit(PHOTO == 0), model=None)
    faces, others = (fitted.score(each).residual for each in (att.images[1::10], non_faces(att)))
    assert 0 < faces.max() < np.median(others)
