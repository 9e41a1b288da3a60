import csv
import io
import json
from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import confusion_matrix, top_k_accuracy_score
from sklearn.metrics.pairwise import euclidean_distances

from eigendash import EigendashError, Gallery, Method, evaluate
from eigendash.evaluation import combine, trials
from eigendash.gallery.file.serialise import state_of
from eigendash.recognition.learned.training_people import learned_from
from eigendash.recognition.methods import METHODS
from eigendash.recognition.recogniser import Recogniser
from eigendash.sources.entries import Upload
from tests.making import encoded


@pytest.fixture(scope="module")
def classic(att):
    return evaluate(att, "eigenfaces", 5, protocol="first")


def test_the_classic_split_gives_the_reference_figure(classic):
    assert list(classic) == ["pixels", "eigenfaces"]
    assert classic["eigenfaces"].accuracy.value == 0.885
    assert "88.5 %" in str(classic)
    assert repr(classic) == "Identification(first: pixels 90.0 %, eigenfaces 88.5 %)"
    assert repr(classic["eigenfaces"]).startswith("Ranking(eigenfaces: 88.5 %")


def test_ranks_confusion_and_mistakes_agree_with_scikit_learn(att, classic):
    pixels, (split,) = att.images.reshape(400, -1).astype(float), classic.plan.splits
    distances = euclidean_distances(pixels[split.probes], pixels[split.enrolled])
    by_person, truth = -distances.reshape(200, 40, 5).min(axis=2), split.probes // 10
    result = classic["pixels"]
    ranks = [top_k_accuracy_score(truth, by_person, k=k) for k in range(1, 21)]
    assert result.rank_curve == pytest.approx(ranks)
    matrix = confusion_matrix(truth, by_person.argmax(axis=1))
    assert result.confusion == {
        (f"s{a + 1}", f"s{b + 1}"): matrix[a, b] for a, b in np.argwhere(matrix)
    }
    nearest = split.enrolled[distances.argmin(axis=1)]
    wrong = nearest // 10 != truth
    assert [m.probe for m in result.mistakes] == split.probes[wrong].tolist()
    assert [m.match for m in result.mistakes] == nearest[wrong].tolist()
    assert [m.own // 10 for m in result.mistakes] == truth[wrong].tolist()


@pytest.mark.parametrize("method", METHODS)
def test_changing_the_probes_cannot_change_the_model(small, method, monkeypatch):
    models, real_fit = [], Recogniser.fit

    def watched(*arguments, **options):
        models.append(real_fit(*arguments, **options))
        return models[-1]

    monkeypatch.setattr(Recogniser, "fit", watched)
    enrolled = np.flatnonzero(np.arange(32) % 4 < 2)  # the last two people are strangers
    probes = np.setdiff1d(np.arange(40), enrolled)
    images, labels = small.images.copy(), small.labels.copy()
    images[probes[1:]] = 255 - images[probes[1:], ::-1]
    labels[probes[1:]] = labels[probes[:0:-1]]
    before, after = (
        evaluate(faces, method, splits=[(enrolled, probes)], baseline=False)[method].trials
        for faces in (small, replace(small, images=images, labels=labels))
    )
    first, second = models
    np.testing.assert_equal(state_of(first), state_of(second))
    assert before.score[0] == pytest.approx(after.score[0], rel=1e-5)  # the one unchanged probe
    assert (before.score[1:] != after.score[1:]).all()


def test_a_later_split_learns_nothing_from_the_photos_that_the_first_enrolled(small):
    first, second = np.arange(0, 40, 2), np.arange(1, 40, 2)
    images = small.images.copy()
    images[first[1:]] = np.roll(images[first[1:]], (6, 6), axis=(1, 2))  # Their placement moves.
    splits = [(first, second), (second, first[:1])]
    before, after = (
        evaluate(faces, "learned", splits=splits, baseline=False)["learned"].trials.score.iloc[-1]
        for faces in (small, replace(small, images=images))
    )
    assert before == pytest.approx(after, rel=1e-3)


@pytest.mark.parametrize(
    "method",
    [
        Method("pixels"),
        Method("eigenfaces", 0.9, "cityblock", drop=1),
        Method("eigenfaces", match="subspace"),
        Method("eigenfaces", standardize=True),
        Method("fisherfaces"),
    ],
    ids=lambda method: method.name,
)
def test_folds_that_share_their_products_score_as_each_does_alone(small, method):
    faces, options = small.extend(small[:1]), {"baseline": False, "keep_duplicates": True}
    result = evaluate(faces, method, protocol="k-fold", folds=4, **options)
    apart = [[(split.enrolled, split.probes)] for split in result.plan.splits]
    alone = [evaluate(faces, method, splits=each, **options)[method.name].trials for each in apart]
    scores = np.concatenate([each.own_score for each in alone])
    np.testing.assert_allclose(
        result[method.name].trials.own_score, scores, atol=abs(scores).max() / 200
    )


def test_a_face_that_was_not_found_is_an_error(small, with_faceless):
    plain, result = (evaluate(f, "eigenfaces", protocol="first") for f in (small, with_faceless))
    assert result["eigenfaces"].right.sum() == plain["eigenfaces"].right.sum()
    assert len(result["eigenfaces"].right) == 21
    assert result["eigenfaces"].confusion["s1", None] == 1
    assert "s1/5.pgm" in result.notes[0]
    json.dumps(result.record(), allow_nan=False)


def test_verdicts_on_strangers_are_those_of_a_recogniser_of_the_enrolled(small):
    result = evaluate(small, "eigenfaces", protocol="strangers", repeats=1, strangers=0.2)
    (split,) = result.plan.splits
    enrolled = small.take(split.enrolled)
    recogniser = Recogniser.fit(enrolled.images, enrolled.labels, Method("eigenfaces"))
    scores = recogniser.score(small.images[split.probes])
    named = recogniser.verdicts(scores, 0.2) == "known"
    right = recogniser.people[scores.by_person.argmax(axis=1)] == small.labels[split.probes]
    stranger = ~np.isin(small.labels[split.probes], enrolled.labels)
    found = result["eigenfaces"].open_set
    assert found.strangers_named.value == named[stranger].mean()
    assert found.recognised.value == (named & right)[~stranger].mean() > 0
    assert len(result["eigenfaces"].right) == (~stranger).sum() == 10


def test_a_second_source_is_probed_like_the_same_split(small):
    first = np.arange(40) % 4 < 2
    apart = evaluate(small.take(first), "eigenfaces", probes=small.take(~first))
    together = evaluate(small, "eigenfaces", 2, protocol="first")
    scores = (result["eigenfaces"].trials.score for result in (apart, together))
    np.testing.assert_allclose(*scores, rtol=1e-5)


def test_probes_of_another_size_are_framed_as_the_enrolled_faces_are(att, small):
    result = evaluate(small, "eigenfaces", probes=att.take(np.arange(5, 100, 10)))
    assert result["eigenfaces"].accuracy.value >= 0.8


def test_small_batches_give_the_same_trials(small, monkeypatch):
    whole = evaluate(small, "pixels", repeats=2)["pixels"].trials
    monkeypatch.setattr(trials, "BATCH_SCORES", 60)
    parts = evaluate(small, "pixels", repeats=2)["pixels"].trials
    assert parts[["rank", "match"]].equals(whole[["rank", "match"]])


def test_variants_of_a_method_are_told_apart_and_compared_pair_by_pair(small):
    result = evaluate(small, [Method("eigenfaces", 1), "eigenfaces"], baseline=False)
    assert list(result) == ["eigenfaces (components=1)", "eigenfaces"]
    assert result.difference("eigenfaces", "eigenfaces (components=1)").low > 0


def test_a_winner_is_named_only_if_it_beats_the_others_beyond_chance(small):
    weak = Method("eigenfaces", 1)
    assert evaluate(small, weak).best == ("pixels",)
    tie = evaluate(small, [weak, "eigenfaces"])
    assert set(tie.best) == {"pixels", "eigenfaces"}
    assert "cannot tell" in tie.conclusion


def test_the_frame_has_a_row_of_numbers_for_each_method(classic):
    frame = classic.to_frame()
    assert list(frame.index) == ["pixels", "eigenfaces"]
    assert frame.loc["eigenfaces", ["accuracy", "errors", "trials"]].tolist() == [0.885, 23, 200]
    assert len(classic["eigenfaces"].mistakes_frame()) == 23


def test_methods_evaluated_apart_combine_into_the_result_of_one_call(small):
    parts = [evaluate(small, method, baseline=False) for method in ("pixels", "eigenfaces")]
    assert combine(parts).record() == evaluate(small, "eigenfaces").record()
    darker = replace(small, images=small.images // 2)
    for faces, options in ((small, {"train_per_person": 1}), (small, {"seed": 1}), (darker, {})):
        with pytest.raises(EigendashError, match="same trials"):
            combine([parts[0], evaluate(faces, "eigenfaces", baseline=False, **options)])


def test_a_probe_that_cannot_be_read_gets_a_note(att, small):
    probes = [Upload(f"s{i}/9.png", encoded(att.images[10 * i - 2], "PNG")) for i in (1, 2)]
    result = evaluate(small, "pixels", probes=[*probes, Upload("s3/9.png", b"damaged")])
    assert result.notes[0].code == "skipped" and "s3/9.png" in result.notes[0]


def test_exported_scores_add_up_to_the_accuracy_and_hold_no_formula(small):
    faces = replace(small, labels=np.where(small.labels == "s1", "=1+1", small.labels))
    result = evaluate(faces, "pixels", 1)
    rows = list(csv.DictReader(io.StringIO(result.scores_csv())))
    assert np.mean([r["person"] == r["closest"] for r in rows]) == result["pixels"].accuracy.value
    assert rows[0]["person"] == "'=1+1"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"protocol": "first", "pairs": "x"}, "either protocol or pairs"),
        ({"protocol": "loo"}, "Unknown protocol"),
        ({"protocol": "leave-one-out", "train_per_person": 2}, "no meaning"),
        ({"train_per_person": 0}, "at least 1"),
        ({"protocol": "random", "folds": 3}, "no meaning with random"),
        ({"protocol": "k-fold", "folds": 1}, "at least 2"),
        ({"protocol": "k-fold"}, "Choose at most 4"),
        ({"repeats": 2.5}, "whole number"),
        ({"seed": -1}, "at least 0"),
        ({"strangers": 5}, "between 0 and 1"),
        ({"methods": []}, "no method"),
        ({"splits": "absent.csv"}, "absent.csv"),
    ],
)
def test_options_that_make_no_sense_are_refused(small, options, cause):
    with pytest.raises(EigendashError, match=cause):
        evaluate(small, **options)


def test_differences_are_against_the_baseline_and_the_best_unless_all_are_asked_for(small):
    methods = {f"k={k}": Method("eigenfaces", k) for k in (1, 2)} | {"best": "pcanet"}
    result = evaluate(small, methods, 1, protocol="first")
    assert list(result.differences()) == [
        *((name, "pixels") for name in methods),
        *((name, "best") for name in ("k=1", "k=2")),
    ]
    assert len(result.record(all_differences=True)["differences"]) == 6


def test_duplicates_are_probed_only_if_they_are_kept(small):
    twice = small.extend(small)
    once, kept = (
        evaluate(twice, "pixels", protocol="one-each", keep_duplicates=keep)
        for keep in (False, True)
    )
    assert len(once["pixels"].right) == 40
    assert kept["pixels"].right.tolist() == [True] * 80
    assert "Kept 40 duplicates" in kept.notes[-1]


def test_it_says_when_the_learned_method_was_trained_on_the_people(small):
    faces = small.take(np.arange(8)).with_labels(["George W Bush"] * 4 + ["Ada"] * 4)
    assert learned_from(faces.people) == ["George W Bush"]
    (note,) = evaluate(faces, "learned", protocol="first").notes
    assert note.code == "training_people" and "1 of these 2 people (George W Bush)" in note
    assert not evaluate(faces, "eigenfaces", protocol="first").notes


def test_it_says_so_too_when_the_learned_face_space_only_decides_the_verdicts(small):
    faces = small[:16].with_labels(np.repeat(["George W Bush", "Ada", "Alan", "Grace"], 4))
    result = evaluate(faces, "eigenfaces", protocol="strangers")
    assert "training_people" in [note.code for note in result.notes]


def test_a_number_of_folds_alone_chooses_k_fold(small):
    assert evaluate(small, "pixels", folds=3).protocol == "k-fold"


def test_the_learned_method_scores_as_a_gallery_of_the_enrolled_photos_does(small):
    result = evaluate(small.take(np.arange(16)), "learned", protocol="first", baseline=False)
    (split,) = result.plan.splits
    matches = Gallery(small.take(split.enrolled)).identify(small.images[split.probes])
    scores = [match.candidates[0].score for match in matches]
    np.testing.assert_allclose(result["learned"].trials.score, scores, atol=1e-3)


def test_a_methods_remark_becomes_a_note(small):
    (note,) = evaluate(small, "fisherfaces", 1, repeats=2).notes
    assert note.code == "method"
