import numpy as np
import pandas as pd
import pytest
from sklearn.decomposition import PCA
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.svm import SVC
from sklearn.utils import estimator_checks

from eigendash import EigendashError, Eigenfaces
from eigendash.subspace import transformer

ATTRIBUTES = "explained_variance_ explained_variance_ratio_ singular_values_ mean_ noise_variance_"


@pytest.fixture(scope="module")
def rows(att):
    return att.images[::3, ::3, ::3].reshape(134, -1) / 255


@pytest.mark.filterwarnings("ignore:X .* feature names", "ignore:invalid value")
@pytest.mark.parametrize("small", [transformer.SMALL, 0], ids=["svd", "face space"])
def test_it_passes_the_estimator_checks(monkeypatch, small):
    monkeypatch.setattr(transformer, "SMALL", small)
    estimator_checks.check_estimator(Eigenfaces(whiten=not small), on_skip=None)
    estimator_checks.check_set_output_transform_pandas("Eigenfaces", Eigenfaces())
    estimator_checks.check_dataframe_column_names_consistency("Eigenfaces", Eigenfaces())


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize(("wanted", "whiten"), [(12, False), (12, True), (0.7, False)])
def test_it_agrees_with_pca_on_new_faces(rows, monkeypatch, wanted, whiten, dtype):
    monkeypatch.setattr(transformer, "_by_svd", None)
    ours = Eigenfaces(wanted, whiten=whiten).fit(rows[:120].astype(dtype))
    theirs = PCA(wanted, whiten=whiten, svd_solver="full").fit(rows[:120])
    assert ours.n_components_ == theirs.n_components_
    for name in ATTRIBUTES.split():
        assert getattr(ours, name) == pytest.approx(getattr(theirs, name), rel=1e-3), name
    assert ours.components_ == pytest.approx(theirs.components_, abs=1e-3)
    weights, expected = ours.transform(rows[120:].astype(dtype)), theirs.transform(rows[120:])
    assert (weights.dtype, weights) == (dtype, pytest.approx(expected, abs=0.02))
    rebuilt = theirs.inverse_transform(expected)
    assert ours.inverse_transform(weights) == pytest.approx(rebuilt, abs=2e-3)


def test_all_components_are_as_many_as_pcas_and_whitening_the_last_is_harmless(rows):
    fitted = Eigenfaces(whiten=True).fit(rows)
    assert fitted.components_ @ fitted.components_.T == pytest.approx(np.eye(134), abs=1e-3)
    assert not fitted.transform(1 - rows)[:, -1].any()
    assert np.abs(fitted.inverse_transform(fitted.transform(rows)) - rows).max() < 1e-3
    with pytest.raises(EigendashError, match="n_components=135"):
        Eigenfaces(135).fit(rows)


@pytest.mark.parametrize(("scales", "offset"), [(np.geomspace(1e4, 1e-4, 30), 0), (1, 1e8)])
def test_data_that_float32_cannot_hold_is_still_right(scales, offset):
    table = np.random.default_rng(0).normal(size=(4000, 30)) * scales + offset
    expected = PCA(svd_solver="full").fit(table).explained_variance_
    assert Eigenfaces().fit(table).explained_variance_ == pytest.approx(expected, rel=1e-5)


def test_a_pipeline_takes_a_face_set_and_gives_named_columns(att):
    pipeline = make_pipeline(Eigenfaces(20, whiten=True), SVC()).set_output(transform="pandas")
    enrolled, probes = att[:100:2], att[1:100:2]
    assert pipeline.fit(enrolled, enrolled.labels).score(probes, probes.labels) > 0.8
    weights = pipeline[0].transform(probes.images)
    assert isinstance(weights, pd.DataFrame) and weights.columns[0] == "eigenfaces0"


def test_code_written_for_pca_runs_and_gives_the_exact_result(rows):
    options = {"svd_solver": "randomized", "whiten": True, "random_state": 42, "copy": False}
    grid = {"pca__n_components": [2, 20], "pca__iterated_power": [3]}
    searches = [
        GridSearchCV(Pipeline([("pca", pca), ("svc", SVC())]), grid, cv=2)
        for pca in (Eigenfaces(**options), PCA(whiten=True, svd_solver="full"))
    ]
    ours, theirs = (each.fit(rows[:120], np.arange(120) // 10).cv_results_ for each in searches)
    assert ours["mean_test_score"] == pytest.approx(theirs["mean_test_score"])


def test_it_gives_pcas_likelihood(rows):
    ours, theirs = Eigenfaces(8).fit(rows[:120]), PCA(8, svd_solver="full").fit(rows[:120])
    images = rows[120:].reshape(-1, 38, 31)
    assert ours.score(images) == pytest.approx(theirs.score(rows[120:]), rel=1e-4)
