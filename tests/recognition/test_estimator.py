import numpy as np
import pytest
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, StratifiedKFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from eigendash import EigendashError, FaceClassifier, Method, evaluate


@pytest.fixture(scope="module")
def faces(att):
    return att.take(np.flatnonzero(np.arange(120) % 10 < 4))


@pytest.mark.parametrize("method", ["eigenfaces", "pcanet"])
def test_cross_validation_agrees_with_evaluate(faces, method):
    splits = list(StratifiedKFold(2).split(faces.images, faces.labels))
    scores = cross_val_score(FaceClassifier(method), faces.images, faces.labels, cv=splits)
    ours = evaluate(faces, method, splits=splits, baseline=False)[method]
    assert scores.tolist() == ours.accuracy_by_split


def test_it_is_a_step_of_a_pipeline_and_can_be_tuned(faces):
    step = FaceClassifier("eigenfaces", image_shape=faces.shape)
    pipeline = make_pipeline(step, KNeighborsClassifier(1))
    search = GridSearchCV(pipeline, {"faceclassifier__components": [1, 20]}, cv=2)
    search.fit(faces.images.reshape(len(faces), -1) / 255, faces.labels)
    assert search.best_params_ == {"faceclassifier__components": 20}
    assert search.best_score_ > 0.8


def test_scores_follow_the_order_of_the_classes_and_labels_keep_their_type(faces):
    squares, people = faces.images[:, :92].reshape(len(faces), -1), 100 - np.arange(48) // 4
    model = FaceClassifier("eigenfaces").fit(squares, people)
    assert model.predict(squares).tolist() == people.tolist()
    assert (model.classes_[model.decision_function(squares).argmax(axis=1)] == people).all()
    two = model.fit(squares[:8], people[:8]).decision_function(squares[:8])
    assert (two > 0).tolist() == (people[:8] == 100).tolist()


@pytest.mark.parametrize(
    ("method", "excused"),
    [
        ("fisherfaces", {}),
        ("eigenfaces", {"check_methods_subset_invariance": "float32 rounds a distance of zero"}),
    ],
)
def test_it_passes_scikit_learns_estimator_checks(method, excused):
    results = check_estimator(FaceClassifier(method), expected_failed_checks=excused, on_skip=None)
    assert sum(result["status"] == "passed" for result in results) >= 50


def test_every_option_of_a_method_is_a_parameter(faces):
    options = {"components": 9, "distance": "cosine", "drop": 1, "lighting": "histogram"}
    options |= {"window": True, "standardize": True, "match": "photo", "neighbors": 2}
    options |= {"discriminants": 5, "regularization": 0.5, "center": True}
    assert set(Method().options) == set(options)
    model = FaceClassifier("fisherfaces").set_params(**options).fit(faces.images, faces.labels)
    assert model.method_ == Method("fisherfaces", **options)
    assert model.transform(faces.images[:2]).shape == (2, 5)


def test_a_pipeline_can_ask_it_for_data_frames(faces):
    pipeline = make_pipeline(FaceClassifier("eigenfaces", 3), KNeighborsClassifier(1))
    pipeline.set_output(transform="pandas").fit(faces.images, faces.labels)
    assert pipeline.score(faces.images, faces.labels) == 1
    assert list(pipeline[0].transform(faces.images[:2])) == [f"faceclassifier{i}" for i in range(3)]


@pytest.mark.parametrize("scaler", [MinMaxScaler(), StandardScaler()], ids=str)
def test_it_works_behind_a_scaler_even_for_one_probe_at_a_time(faces, scaler):
    rows, enrolled = faces.images.reshape(48, -1).copy(), np.arange(48) % 4 < 3
    rows[enrolled, :200] = 0  # A scaler passes on the probes' values here as they are.
    model = make_pipeline(scaler, FaceClassifier("eigenfaces"))
    model.fit(rows[enrolled], faces.labels[enrolled])
    names = model.predict(rows[~enrolled])
    assert np.mean(names == faces.labels[~enrolled]) > 0.8
    assert [model.predict(row[None])[0] for row in rows[~enrolled]] == names.tolist()


@pytest.mark.parametrize(("enrolled", "probed"), [(1, 255), (255, 1)])
def test_faces_may_be_enrolled_on_one_usual_scale_and_probed_on_the_other(faces, enrolled, probed):
    model = FaceClassifier("eigenfaces").fit(faces.images / enrolled, faces.labels)
    assert model.score(faces.images / probed, faces.labels) == 1


def test_misuse_is_refused(faces):
    model = FaceClassifier("eigenfaces")
    with pytest.raises(NotFittedError):
        model.predict(faces.images)
    with pytest.raises(EigendashError, match="image_shape"):
        model.fit(faces.images[:, 1:].reshape(len(faces), -1), faces.labels)
    with pytest.raises(EigendashError, match=r"\(112, 92\)"):
        model.fit(faces.images, faces.labels).predict(faces.images.swapaxes(1, 2))
