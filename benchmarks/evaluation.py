"""Cross-validation, a curve and a grid, each beside the loop that scikit-learn's users write."""

from collections.abc import Iterator
from functools import partial
from itertools import product
from typing import Any

from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

from benchmarks import sets
from benchmarks.fit import rows
from benchmarks.harness import Row, race
from eigendash import FaceSet, Method, evaluate

PEER = "a scikit-learn loop"
PLAIN = Method("fisherfaces", 150, "euclidean", regularization=0)
STEPS = (1, 2, 3, 5, 10, 15, 20, 30, 40, 60, 80, 100, 150, 199)
GRID = {"components": (40, 80, 150), "discriminants": (5, 10, 20, 39)}


def loop(faces: FaceSet, pipelines: list[list[Any]], cv: int = 5) -> None:
    pixels = rows(faces.images)
    for steps in pipelines:
        cross_val_score(make_pipeline(*steps, KNeighborsClassifier(1)), pixels, faces.labels, cv=cv)


def run() -> Iterator[Row]:
    faces = sets.att()
    folds = partial(evaluate, faces, protocol="k-fold", baseline=False)
    for name, method, steps in (
        ("eigenfaces", "eigenfaces", [PCA(40)]),
        ("Fisherfaces", PLAIN, [PCA(150), LinearDiscriminantAnalysis()]),
    ):
        peer = {PEER: partial(loop, faces, [steps])}
        yield race(f"Five folds of AT&T, {name}", partial(folds, method), peer, "10x")
    yield race(
        f"Accuracy at {len(STEPS)} numbers of components, two folds",
        lambda: folds("eigenfaces", folds=2).against("components", STEPS),
        {PEER: partial(loop, faces, [[PCA(k)] for k in STEPS], 2)},
        "10x",
    )
    cells = [
        [PCA(k), LinearDiscriminantAnalysis(n_components=d)] for k, d in product(*GRID.values())
    ]
    yield race(
        f"A grid of {len(cells)} components by discriminants, two folds",
        lambda: folds(PLAIN, folds=2).grid(**GRID),
        {PEER: partial(loop, faces, cells, 2)},
        "10x",
    )
