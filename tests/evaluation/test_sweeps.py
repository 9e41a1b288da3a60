"""Accuracy as one setting varies, or two."""

import json
from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.distance import pdist
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

from eigendash import EigendashError, Method, evaluate, figures
from eigendash.evaluation.pool import Pool
from eigendash.evaluation.rotation import Inputs
from eigendash.evaluation.splits import by_protocol

PLAIN = Method("fisherfaces", distance="euclidean", regularization=0)


def test_accuracy_against_components_is_that_of_a_scikit_learn_loop(small):
    pixels, steps = small.images.reshape(40, -1).astype(float), [1, 2, 3, 8, 15]
    splits = list(StratifiedKFold(2).split(pixels, small.labels))
    curve = evaluate(small, "eigenfaces", splits=splits).against_components(steps)["eigenfaces"]
    for k in steps:
        model = make_pipeline(PCA(k, svd_solver="full"), KNeighborsClassifier(1))
        scores = [
            model.fit(pixels[a], small.labels[a]).score(pixels[b], small.labels[b])
            for a, b in splits
        ]
        assert curve[k].value == pytest.approx(np.mean(scores))


@pytest.mark.parametrize(
    "method",
    [
        Method("eigenfaces", distance="whitened", drop=1, lighting="histogram"),
        Method("eigenfaces", distance="cityblock", window=True, match="mean"),
        Method("eigenfaces", distance="cosine", lighting="tantriggs"),
        Method("eigenfaces", standardize=True),
        Method("fisherfaces"),
        Method("pcanet"),
    ],
    ids=str,
)
def test_each_point_of_a_curve_is_what_a_fit_of_its_own_gives(with_faceless, method):
    result = evaluate(with_faceless, method, repeats=2, baseline=False)
    curve = result.against_components([3, 6, 50])[method.name]
    for k, share in curve.items():
        alone = evaluate(with_faceless, replace(method, components=k), repeats=2, baseline=False)
        assert share == alone[method.name].accuracy
    assert len(curve) == 3


def test_accuracy_against_photos_keeps_the_probes_and_ends_at_the_result(small):
    result = evaluate(small, "pixels", 3, protocol="first")
    photos = np.arange(40)
    one = evaluate(small, "pixels", splits=[(photos % 4 == 0, photos % 4 == 3)])
    curve = result.against_photos()["pixels"]
    assert list(curve) == [1, 2, 3]
    assert (curve[1], curve[3]) == (one["pixels"].accuracy, result["pixels"].accuracy)


@pytest.mark.parametrize("people", [4, 10])
@pytest.mark.parametrize(
    ("method", "setting", "steps"),
    [
        (Method("eigenfaces"), "components", [0.5, 0.9, 2, 30]),
        (Method("eigenfaces", match="subspace"), "components", [1, 2]),
        (Method("eigenfaces", 4), "neighbors", [1, 3, 4]),
        (Method("eigenfaces", 4), "drop", [0, 3]),
        (Method("fisherfaces"), "discriminants", [1, 2]),
        (Method("fisherfaces", discriminants=1), "regularization", [0, 0.01, 1]),
    ],
)
def test_any_setting_varies_as_separate_fits_do(small, people, method, setting, steps):
    faces, options = small[: 4 * people], {"protocol": "k-fold", "folds": 4, "baseline": False}
    curves = evaluate(faces, method, **options).against(setting, steps)
    for step in steps:
        alone = evaluate(faces, replace(method, **{setting: step}), **options)
        assert curves[method.name][step] == alone[method.name].accuracy
    assert len(figures.curves(curves).data[0].x) == len(steps)


def test_the_grid_is_that_of_a_scikit_learn_loop(small):
    pixels = small.images.reshape(40, -1).astype(float)
    result = evaluate(small, ["eigenfaces", PLAIN], protocol="k-fold", folds=4)
    grid = result.grid(components=[4, 12, 20], discriminants=[1, 4])
    for (k, d), share in grid.accuracy.items():
        steps = PCA(k, svd_solver="full"), LinearDiscriminantAnalysis(n_components=d)
        model = make_pipeline(*steps, KNeighborsClassifier(1))
        assert share.value == pytest.approx(
            cross_val_score(model, pixels, small.labels, cv=4).mean()
        )
    assert grid.to_frame().loc[12, 4] == grid[12, 4].value
    assert figures.grid(grid).data[0].z[1][1] == 100 * grid[12, 4].value
    assert len(json.loads(json.dumps(grid.record()))["points"]) == 6


def test_the_usual_steps_show_where_the_plain_discriminant_collapses(small):
    curve = evaluate(small.take(range(36)), PLAIN, 3).against("components")["fisherfaces"]
    assert min(curve, key=lambda k: curve[k].value if k > 3 else 1) == 27 - 9


@pytest.mark.parametrize(
    ("vary", "cause"),
    [
        (lambda result: result.against("window"), "cannot be varied"),
        (lambda result: result.against("neighbors", [0, 1]), "at least 1"),
        (lambda result: result.against("neighbors", 3), "list of values"),
        (lambda result: result.grid(), "They can in fisherfaces"),
        (lambda result: result.grid(drop=[1]), "two options"),
    ],
)
def test_what_cannot_vary_is_refused(small, vary, cause):
    with pytest.raises(EigendashError, match=cause):
        vary(evaluate(small, "eigenfaces", protocol="first"))


@pytest.mark.parametrize("copies", [1, 6])
def test_rotated_photos_keep_their_distances_even_if_most_are_copies(small, copies):
    faces = small[np.arange(len(small)) // copies].with_labels(small.labels)
    plan = by_protocol(Pool.of(faces, keep_duplicates=True), "k-fold", folds=4)
    with Inputs(plan).of([Method("eigenfaces")], plan.splits[0].enrolled) as rotated:
        assert rotated.shape == (len(faces), 1, len(faces))
        pixels = faces.images.reshape(len(faces), -1)
        assert pdist(rotated[:, 0]) == pytest.approx(pdist(pixels), rel=1e-4, abs=0)
