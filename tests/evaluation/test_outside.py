"""Classifiers and embedding functions in `evaluate`."""

import json
from collections import Counter

import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import RidgeClassifier
from sklearn.metrics import top_k_accuracy_score
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

from eigendash import EigendashError, FaceClassifier, evaluate
from eigendash.evaluation.splits import PROTOCOLS
from tests.evaluation.conftest import options_of
from tests.evaluation.test_verification import listing
from tests.test_examples import check_script, examples


def rows(faces):
    return faces.images.reshape(len(faces), -1).astype(float)


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_a_nearest_neighbour_classifier_answers_as_the_baseline_does(with_faceless, protocol):
    mine = KNeighborsClassifier(1, algorithm="ball_tree")
    result = evaluate(with_faceless, {"mine": mine}, **options_of(protocol))
    assert list(result) == ["pixels", "mine"]
    assert result["mine"].right.tolist() == result["pixels"].right.tolist()
    assert result["mine"].mistakes == result["pixels"].mistakes
    assert not hasattr(mine, "classes_")  # Only its clones were fitted.
    json.dumps(result.record(), allow_nan=False)


@pytest.mark.parametrize("people", [2, 10])
def test_a_pipeline_gets_the_figures_of_scikit_learns_own_loop(small, people):
    faces, pipeline = small.take(np.arange(4 * people)), make_pipeline(PCA(2), RidgeClassifier())
    pipeline.set_params(pca__svd_solver="full")
    result = evaluate(faces, pipeline, repeats=3, baseline=False)
    splits = [(split.enrolled, split.probes) for split in result.plan.splits]
    theirs = cross_val_score(pipeline, rows(faces), faces.labels, cv=splits)
    assert result["Pipeline"].accuracy_by_split == pytest.approx(theirs)


def test_ranks_follow_the_decision_function(small):
    result = evaluate(small, SVC(), 1, protocol="first")
    (split,) = result.plan.splits
    model = SVC().fit(rows(small)[split.enrolled], small.labels[split.enrolled])
    scores = model.decision_function(rows(small)[split.probes])
    expected = top_k_accuracy_score(small.labels[split.probes], scores, k=2)
    assert result["SVC"].rank_curve[1] == pytest.approx(expected)


def test_our_own_classifier_is_told_the_shape_of_the_faces(small):
    methods = {"wrapped": make_pipeline(FaceClassifier("eigenfaces")), "plain": "eigenfaces"}
    result = evaluate(small, methods, repeats=2)
    assert result["wrapped"].trials.score.tolist() == result["plain"].trials.score.tolist()


def test_on_strangers_a_classifier_has_a_curve_but_no_verdicts(small):
    result = evaluate(small, RidgeClassifier(), protocol="strangers", repeats=2)
    verdicts = result["RidgeClassifier"].open_set
    assert verdicts.strangers_named is None and verdicts.curve.auc > 0.5
    assert "no threshold" in str(result)


def test_a_classifiers_curve_starts_where_it_can_be_fitted(small):
    lda = make_pipeline(PCA(5, svd_solver="full"), LinearDiscriminantAnalysis())
    result = evaluate(small, {"lda": lda}, 3, protocol="first")
    curve = result.against_photos()["lda"]
    assert list(curve) == [2, 3] and curve[3] == result["lda"].accuracy
    assert not result.against_components().accuracy


class Thumbnails:
    """An embedding that counts how often it meets each face."""

    def __init__(self):
        self.seen = Counter()

    def __call__(self, faces):
        self.seen.update(face.tobytes() for face in faces)
        return faces[:, ::4, ::4].reshape(len(faces), -1) - 128.0


@pytest.mark.parametrize("design", [*map(options_of, PROTOCOLS), {"pairs": listing()}])
def test_an_embedding_serves_every_protocol_and_meets_each_face_once(small, design):
    embed = Thumbnails()
    result = evaluate(small, {"mine": embed}, **design, baseline=False)
    assert result["mine"].roc.auc > 0.7  # Chance is 0.5.
    if design.get("protocol") == "random":
        assert result.against_photos()["mine"][2] == result["mine"].accuracy
    assert set(embed.seen.values()) == {1}
    json.dumps(result.record(), allow_nan=False)


def test_an_embedding_whose_cosines_are_all_high_still_names_people(att):
    def grey_levels(faces):
        return faces[:, ::4, ::4].reshape(len(faces), -1)

    result = evaluate(att, {"mine": grey_levels}, protocol="strangers", repeats=1, baseline=False)
    verdicts = result["mine"].open_set
    assert verdicts.recognised.value > 0.1
    assert verdicts.strangers_named.value <= 0.01


def test_an_embedding_is_compared_by_cosine(small):
    result = evaluate(small, {"mine": Thumbnails()}, 1, protocol="first", baseline=False)
    vectors, (split,) = Thumbnails()(small.images), result.plan.splits
    cosines = cosine_similarity(vectors[split.probes], vectors[split.enrolled])
    np.testing.assert_allclose(result["mine"].trials.score, cosines.max(axis=1), atol=1e-3)


def test_classifiers_of_one_kind_are_numbered(small):
    result = evaluate(small, [SVC(C=1), SVC(C=10)], protocol="first")
    assert list(result) == ["pixels", "SVC", "SVC #2"]


@pytest.mark.parametrize(
    ("method", "options", "cause"),
    [
        (SVC(), {"pairs": listing()}, "mine is a classifier.*cannot judge pairs"),
        (make_pipeline(PCA(500), SVC()), {}, "mine could not be fitted. ValueError: n_components"),
        (SVC(decision_function_shape="ovo"), {}, "one number for each probe and person"),
        (PCA(), {}, "Unknown method"),
    ],
)
def test_a_method_that_cannot_serve_is_named_with_the_cause(small, method, options, cause):
    with pytest.raises(EigendashError, match=cause):
        evaluate(small, {"mine": method}, **options)


def test_the_manual_prints_what_it_promises(capsys):
    check_script(examples("own-methods.md", "python"), capsys)
