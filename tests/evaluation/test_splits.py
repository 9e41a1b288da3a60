from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, reject
from hypothesis import strategies as st
from sklearn.model_selection import StratifiedKFold

from eigendash import EigendashError, FaceSet, Method, evaluate
from eigendash.errors import LimitError
from eigendash.evaluation import Budget
from eigendash.evaluation.pool import Pool
from eigendash.evaluation.sampling import sample_plan
from eigendash.evaluation.splits import PROTOCOLS, by_protocol, from_splits
from eigendash.recognition.ranker import Ranker
from tests.evaluation.conftest import options_of

COUNTS = st.lists(st.integers(1, 8), max_size=10).map(lambda counts: [*counts, 3, 5])


def pool_of(counts):
    labels = [f"p{person}" for person, count in enumerate(counts) for _ in range(count)]
    images = np.random.default_rng(0).integers(0, 256, (len(labels), 4, 4), np.uint8)
    return Pool.of(FaceSet.from_arrays(images, labels))


def probes_of(plan):
    return [split.probes.tolist() for split in plan.splits]


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_no_picture_that_a_method_is_fitted_to_is_probed(small, protocol, monkeypatch):
    """This watches the pixels that reach the recogniser, in a set where each photo has a copy."""
    fit, score = Ranker.fit, Ranker.score
    fitted, probed = [], []

    def watch_fit(images, *others, **options):
        fitted.append({image.tobytes() for image in images})
        return fit(images, *others, **options)

    def watch_score(self, images, strangers):
        probed.append((fitted[-1], {image.tobytes() for image in images}))
        return score(self, images, strangers)

    monkeypatch.setattr(Ranker, "fit", watch_fit)
    monkeypatch.setattr(Ranker, "score", watch_score)
    windowed = Method("pixels", window=True)  # It is given the pictures, and no rotation of them.
    result = evaluate(small.extend(small), windowed, baseline=False, **options_of(protocol))
    assert len(probed) == len(result.plan.splits)
    assert all(probes and enrolled.isdisjoint(probes) for enrolled, probes in probed)
    assert result["pixels"].trials.stranger.any() == (protocol == "strangers")


@given(COUNTS, st.sampled_from(["first", "random", "strangers"]), st.integers(1, 2))
def test_each_enrolled_person_has_the_number_of_photos_asked_for(counts, protocol, n):
    pool = pool_of(counts)
    for split in by_protocol(pool, protocol, n).splits:
        assert set(Counter(pool.labels[split.enrolled]).values()) == {n}


@given(COUNTS, st.sampled_from(["k-fold", "leave-one-out", "one-each"]))
def test_leaving_out_probes_each_photo_once_that_has_a_fellow(counts, protocol):
    probed = np.concatenate(probes_of(by_protocol(pool_of(counts), protocol)))
    assert sorted(probed) == np.flatnonzero(np.repeat(counts, counts) > 1).tolist()


def test_first_enrols_the_first_photos():
    (split,) = by_protocol(pool_of([3, 4]), "first", 2).splits
    assert (split.enrolled.tolist(), split.probes.tolist()) == ([0, 1, 3, 4], [2, 5, 6])


def test_a_seed_fixes_the_splits_and_more_repeats_only_add_to_them():
    pool = pool_of([8] * 5)
    three, five, other = (
        probes_of(by_protocol(pool, repeats=repeats, seed=seed))
        for repeats, seed in ((3, 0), (5, 0), (3, 1))
    )
    assert three == five[:3] != other
    assert three[0] != three[1]


def test_copies_unnamed_photos_and_people_with_too_few_are_left_out_and_listed(small):
    images, labels = small.images.copy(), small.labels.copy()
    images[1] = images[0]
    labels[4], labels[8] = "", "alone"
    plan = by_protocol(Pool.of(replace(small, images=images, labels=labels)), "first", 1)
    assert set(range(40)) - set(plan.splits[0].photos) == {1, 4, 8}
    assert [name in " ".join(plan.notes) for name in ("s1/2.pgm", "s2/1.pgm", "alone")] == [
        True
    ] * 3


def test_a_photo_without_a_face_is_always_a_probe(with_faceless):
    pool = Pool.of(with_faceless)
    assert pool.labels[40] == "s1"
    assert all(40 in probes for probes in probes_of(by_protocol(pool, "random", 3)))


@pytest.mark.parametrize(
    ("counts", "n", "remedy"),
    [([5], 1, "two named people"), ([1, 1, 4], 1, "two photos each"), ([3, 4], 3, "at most 2")],
)
def test_too_few_photos_get_a_remedy(counts, n, remedy):
    with pytest.raises(EigendashError, match=remedy):
        by_protocol(pool_of(counts), "random", n)


def test_a_given_probe_that_is_also_enrolled_is_left_out():
    plan = from_splits(pool_of([3, 3]), {"1": ([0, 1, 3], [1, 2, 4])}, "splits", "")
    assert probes_of(plan) == [[2, 4]]
    assert "also enrolled: face 2" in plan.notes[0]


@pytest.mark.parametrize(
    ("split", "cause"),
    [
        (([0, 3], [0, 3]), "test nothing"),
        (([0, 3], [6]), "positions from 0 to 5"),
        (([0, 3], []), "no probe"),
        (([0], [3]), "same name on both sides"),
        (([0], [1]), "no answer could be wrong"),
    ],
)
def test_a_given_split_that_tests_nothing_is_refused(split, cause):
    with pytest.raises(EigendashError, match=cause):
        from_splits(pool_of([3, 3]), {"1": split}, "splits", "")


@given(COUNTS, st.sampled_from(PROTOCOLS), st.integers(4, 30), st.integers(1, 200))
def test_a_sample_is_bounded_keeps_each_photos_role_and_says_so(counts, protocol, most, in_all):
    pool, budget = pool_of(counts), Budget(most, in_all)
    plan = by_protocol(pool, protocol)
    try:
        sample = sample_plan(plan, budget)
    except LimitError:
        reject()
    whole = {split.name: split for split in plan.splits}
    for split in sample.splits:
        before = whole[split.name]
        assert max(len(split.enrolled), len(split.probes)) <= most
        assert set(split.enrolled) <= set(before.enrolled)
        assert set(split.probes) <= set(before.probes)
        strangers = split.probes[plan.is_stranger(split)]
        assert set(strangers) <= set(before.probes[plan.is_stranger(before)])
        assert len(strangers) < len(split.probes)
    photos = sum(len(split.enrolled) + len(split.probes) for split in sample.splits)
    assert photos <= in_all or len(sample.splits) == 1
    assert (sample.splits != plan.splits) == any(n.code == "sampled" for n in sample.notes)


def test_a_budget_refuses_a_protocol_that_it_could_run_on_only_a_few_photos(att):
    with pytest.raises(LimitError, match="only 11 of the 400 photos"):
        evaluate(att, "pixels", protocol="leave-one-out", budget=Budget())


def test_a_sample_of_a_few_large_classes_keeps_them_all():
    pool = pool_of([60] * 10)
    for split in sample_plan(by_protocol(pool, "k-fold"), Budget(per_split=100)).splits:
        assert list(Counter(pool.labels[split.enrolled]).values()) == [10] * 10


def test_a_note_says_whether_a_result_was_sampled(small):
    whole = evaluate(small, "pixels", budget=Budget())
    assert not whole.notes
    assert whole.scores_csv() == evaluate(small, "pixels").scores_csv()
    part = evaluate(small, "pixels", budget=Budget(photos=80))
    assert part["pixels"].right.tolist() == whole["pixels"].right[:40].tolist()
    (note,) = part.notes
    assert note.code == "sampled" and "40 of the 100 trials, 2 of the 5 splits." in note


@pytest.mark.parametrize("seed", [None, 0, 7])
def test_k_fold_makes_the_folds_of_scikit_learn(seed):
    pool = pool_of([4, 7, 9, 5])
    folds = StratifiedKFold(4, shuffle=seed is not None, random_state=seed)
    expected = [test.tolist() for _, test in folds.split(pool.labels, pool.labels)]
    assert probes_of(by_protocol(pool, "k-fold", seed=seed, folds=4)) == expected
