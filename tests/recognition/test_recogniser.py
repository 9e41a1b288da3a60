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
    assert share_named(half, att, (PERSON < 20) & (PHOTO >= 5)) >= 0.85


def test_what_is_no_face_never_gets_a_name(half, att):
    blanks = np.broadcast_to(np.uint8([0, 90, 128, 255])[:, None, None], (4, *att.shape))
    noise = np.random.default_rng(0).integers(0, 256, (4, *att.shape), np.uint8)
    assert set(half.verdicts(half.score(np.concatenate([blanks, noise])))) == {"no_face"}
    assert set(names(half, non_faces(att))) == {None}


def test_a_probe_scores_the_same_alone_and_after_a_round_trip(half, att):
    enrolled = (PERSON < 20) & (PHOTO < 5)
    again = from_state(state_of(half), att.take(enrolled), half.method)
    together, alone = half.score(att.images[195:205]), again.score(att.images[[199]])
    assert alone.by_person[0] == pytest.approx(together.by_person[4], 1e-3, 1e-3)
    assert again.thresholds(alone)[0] == pytest.approx(half.thresholds(together)[4], abs=1e-3)


def test_a_stricter_share_names_only_some_of_those_whom_a_looser_one_names(half, att):
    scores = half.score(att.images[5::3])
    strict, usual, loose = (half.verdicts(scores, share) == "known" for share in (1e-9, 0.01, 0.9))
    assert (strict <= usual).all()
    assert (usual <= loose).all()
    assert strict.sum() < usual.sum() < loose.sum()


@pytest.mark.parametrize("method", ["eigenfaces", "fisherfaces"])
def test_a_classic_method_ranks_by_its_own_scores_and_the_learned_one_decides(fit, att, method):
    enrolled, probes = (PERSON < 10) & (PHOTO < 3), att.images[4:200:10]
    classic = fit(enrolled, method)
    scores = classic.score(probes)
    assert np.array_equal(scores.by_person, classic.model.score(probes)[0])
    learned = fit(enrolled).templates
    by_template = learned.score(learned.embedder(probes).rows)
    assert scores.deciding == pytest.approx(by_template[range(20), scores.by_person.argmax(axis=1)])


def test_no_probes_get_no_verdicts(half, att):
    assert half.verdicts(half.score(att.images[:0])).shape == (0,)


def test_the_own_threshold_of_eigenfaces_follows_how_much_people_differ(att):
    usual, flatter = (
        Recogniser.fit(att.images[PHOTO < 3] // by, att.labels[PHOTO < 3], Method("eigenfaces"))
        for by in (1, 2)
    )
    assert flatter.own_threshold() == pytest.approx(usual.own_threshold() / 2, rel=0.15)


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
    assert np.mean(right) >= 0.75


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


def test_a_gallery_learns_its_face_space_from_a_sample(att):
    fitted = Gallery(att.take((PERSON < 30) & (PHOTO < 4)), "pcanet", sample=80).recogniser
    assert fitted.model.space.n_components == 79
    assert share_named(fitted, att, (PERSON < 30) & (PHOTO == 4)) > 0.85


def test_in_loose_crops_the_head_alone_counts(att):
    def loose(faces, seed):
        walls = np.random.default_rng(seed).integers(60, 90, (len(faces), 200, 200), np.uint8)
        walls[:, 44:156, 54:146] = faces
        return walls

    faces = FaceSet.from_arrays(loose(att.images[:100:2], 0), att.labels[:100:2])
    again = from_state(state_of(Gallery(faces, "pcanet").recogniser), faces, Method("pcanet"))
    assert again.model.features.head == pytest.approx((63, 56, 76, 94), abs=12)
    assert (names(again, loose(att.images[1:100:2], 1)) == att.labels[1:100:2]).mean() > 0.9


def test_pictures_that_are_not_faces_are_matched_without_the_learned_face_space():
    digits = load("digits")
    fitted = Gallery(digits.take(range(200))).recogniser
    scores = fitted.score(digits.images[200:300])
    assert (fitted.people[scores.by_person.argmax(axis=1)] == digits.labels[200:300]).mean() > 0.85
    assert "no_face" not in fitted.verdicts(scores)
    assert "do not look like portraits" in fitted.remark
    named = names(fitted, digits.images[200:300])
    assert (named == digits.labels[200:300])[np.not_equal(named, None)].mean() > 0.9


@pytest.mark.parametrize("method", ["learned", "fisherfaces", "eigenfaces"])
@pytest.mark.parametrize("classes", ["01", "369", "12356789"])
def test_few_digits_that_are_not_enrolled_get_a_name_however_few_are(method, classes):
    digits = load("digits")[:600:2]
    is_known = np.isin(digits.labels, list(classes))
    enrolled, known = digits[is_known][::2], digits[is_known][1::2]
    fitted = Gallery(enrolled, method).recogniser
    assert np.not_equal(names(fitted, digits.images[~is_known][:100]), None).mean() < 0.1
    scores = fitted.score(known.images)
    usual, lenient = (np.mean(fitted.verdicts(scores, share) == "known") for share in (0.01, 0.5))
    assert 0.25 < usual < lenient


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
    fitted = fit(PHOTO == 0)
    faces, others = (fitted.score(each).residual for each in (att.images[1::10], non_faces(att)))
    assert 0 < faces.max() < np.median(others)
