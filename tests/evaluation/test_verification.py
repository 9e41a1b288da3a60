import json
from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import balanced_accuracy_score, roc_auc_score

from eigendash import EigendashError, evaluate
from eigendash.evaluation import Budget
from eigendash.evaluation.files import read_pairs
from eigendash.evaluation.pool import Pool
from eigendash.evaluation.verification import TrainingFold
from eigendash.sources.entries import Upload


def listing(people=10, folds=True, more=""):
    """Couples of people, a fold each, with four pairs of one person and four of two."""
    lines = ["fold,a,b,same" if folds else "note,a,b,same"]
    for person in range(people):
        for i in (1, 3):
            start = f"{person // 2},s{person + 1}/{i}.pgm"
            lines += [
                f"{start},s{person + 1}/{i + 1}.pgm,1",
                f"{start},s{(person ^ 1) + 1}/2.pgm,0",
            ]
    return Upload("pairs.csv", "\n".join([*lines, more]).encode())


@pytest.fixture(scope="module")
def judged(small):
    return evaluate(small, "eigenfaces", pairs=listing())


def test_pairs_are_judged_far_better_than_by_chance(judged):
    assert len(judged["eigenfaces"].accuracy_by_split) == 5
    assert judged["eigenfaces"].accuracy.value > 0.7
    assert judged["eigenfaces"].roc.equal_error_rate < 0.3
    json.dumps(judged.record(), allow_nan=False)


@pytest.mark.parametrize("folds", [True, False])
def test_a_fold_learns_only_from_other_people_and_others_again_set_its_threshold(small, folds):
    pairs = read_pairs(listing(folds=folds), Pool.of(small))
    for fold in np.unique(pairs.fold):
        training = TrainingFold.of(pairs, fold, seed=0)
        parts = (
            pairs.photos[pairs.fold == fold],
            training.fitted,
            [training.same, training.different],
        )
        people = [set(small.labels[np.ravel(part)]) for part in parts]
        assert len(set.union(*people)) == sum(map(len, people))
        assert np.equal(*small.labels[training.same].T).all()
        assert not np.equal(*small.labels[training.different].T).any()


def test_changing_a_folds_photos_cannot_change_its_threshold(small, judged):
    images = small.images.copy()
    images[:8] = 255 - images[:8, ::-1]
    changed = evaluate(replace(small, images=images), "eigenfaces", pairs=listing())["eigenfaces"]
    assert changed.thresholds[0] == judged["eigenfaces"].thresholds[0]
    assert changed.thresholds[1] != judged["eigenfaces"].thresholds[1]


def test_a_pair_without_a_face_is_an_error_whatever_its_answer(with_faceless):
    result = evaluate(with_faceless, "pixels", pairs=listing(more="0,s1/5.pgm,s2/1.pgm,0"))
    assert len(result["pixels"].right) == 41 and not result["pixels"].right[-1]
    assert "no face" in result.notes[-1]


def test_unnamed_photos_take_their_people_from_the_pairs(small):
    linked = listing(more="\n".join(f"{p // 2},s{p + 1}/2.pgm,s{p + 1}/3.pgm,1" for p in range(10)))
    result = evaluate(replace(small, labels=np.full(40, "")), "pixels", pairs=linked)
    assert result.scores_csv() == evaluate(small, "pixels", pairs=linked).scores_csv()
    assert "no name" in result.notes[0]


def test_exported_pairs_read_back_to_the_same_scores(small, judged):
    again = evaluate(small, "eigenfaces", pairs=Upload("again", judged.splits_csv().encode()))
    assert again.scores_csv() == judged.scores_csv()


def test_a_sample_keeps_both_kinds_of_pair_and_says_so(small):
    result = evaluate(small, "pixels", pairs=listing(), budget=Budget(per_split=8, pairs=12))
    assert (result.pairs.same.sum(), len(result.pairs.same)) == (6, 12)
    assert "12 of the 40 pairs, 8 of the 40 photos in a fit" in result.notes[0]


def test_pairs_within_a_budget_give_the_very_same_result(small, judged):
    result = evaluate(small, "eigenfaces", pairs=listing(), budget=Budget())
    assert not result.notes
    assert result.scores_csv() == judged.scores_csv()


def test_unbalanced_pairs_get_balanced_accuracy_and_auc(small, judged):
    more = (f"0,s1/{i}.pgm,s2/{j}.pgm,0" for i in range(1, 5) for j in (1, 3, 4))
    result = evaluate(small, "pixels", pairs=listing(more="\n".join(more)))
    scores = result.scores_frame()
    margins = scores.score - scores.threshold
    row = result.to_frame().loc["pixels"]
    assert row.accuracy == pytest.approx(balanced_accuracy_score(scores.same, margins > 0))
    assert row.accuracy != pytest.approx(scores.right.mean())
    assert row.auc == pytest.approx(roc_auc_score(scores.same, margins))
    assert "Balanced accuracy" in str(result) and "AUC" in str(result)
    assert judged.measure == "Accuracy"


def test_too_few_people_to_learn_from_get_a_remedy(small):
    with pytest.raises(EigendashError, match="Add more people"):
        evaluate(small.take(np.arange(16)), "pixels", pairs=listing(people=4))
