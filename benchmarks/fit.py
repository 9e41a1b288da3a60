"""From uint8 images to a fitted face space, beside every solver of every peer."""

from collections.abc import Callable, Iterator
from functools import partial

import cv2
import faiss
import numpy as np
from sklearn.decomposition import PCA

from benchmarks import sets
from benchmarks.harness import Row, race, show
from eigendash import Eigenfaces, FaceSpace
from eigendash.types import Array, Grey

SMALL = 4096  # rows; past this a whole decomposition takes a peer minutes, and is never the fastest


def rows(images: Grey) -> Array:
    return images.reshape(len(images), -1).astype(np.float32)


def with_scikit_learn(images: Grey, k: int, solver: str) -> None:
    PCA(k, svd_solver=solver, copy=False, random_state=0).fit(rows(images))


def with_faiss(images: Grey, k: int) -> None:
    matrix = faiss.PCAMatrix(images[0].size, k)
    matrix.max_points_per_d = len(images)  # or it would learn from a sample
    matrix.train(rows(images))


def with_opencv(images: Grey, k: int) -> None:
    cv2.face.EigenFaceRecognizer.create(k).train(list(images), np.arange(len(images)))


def peers(images: Grey, k: int) -> dict[str, Callable[[], object]]:
    solvers = ["randomized", "arpack"]
    solvers += ["full"] * (len(images) <= SMALL) + ["covariance_eigh"] * (images[0].size <= SMALL)
    found = {f"scikit-learn ({s})": partial(with_scikit_learn, images, k, s) for s in solvers}
    found["faiss"] = partial(with_faiss, images, k)
    return found | ({"OpenCV": partial(with_opencv, images, k)} if len(images) <= 400 else {})


def error(images: Grey, k: int) -> float:
    """The largest relative error of an eigenvalue, against float64."""
    x = rows(images).astype(float)
    x -= x.mean(axis=0)
    exact = np.linalg.eigvalsh(x @ x.T if len(x) < x.shape[1] else x.T @ x)[::-1] / (len(x) - 1)
    return float(np.abs(FaceSpace.fit(images, k).eigenvalues / exact[:k] - 1).max())


def transformer_rows() -> Iterator[Row]:
    """Race `fit_transform` on rows of floats from 0 to 1, in each precision."""
    for name, load, k in (
        ("Olivetti", sets.olivetti, 40),
        ("Yale B", sets.yale_b, 150),
        ("LFW at 64x64", sets.small_lfw, 150),
    ):
        pixels = rows(load().images)
        for dtype in ("float32", "float64"):
            x = np.divide(pixels, 255, dtype=dtype)
            # On the large sets the randomised solver is the fastest, as the rows above show.
            solvers = ["randomized"] + ["arpack", "full"] * (len(x) <= 400)
            theirs = {
                f"PCA ({s})": partial(PCA(k, svd_solver=s, random_state=0).fit_transform, x)
                for s in solvers
            }
            job = f"`Eigenfaces.fit_transform` on {name} as {dtype} rows, {k} components"
            yield race(job, partial(Eigenfaces(k).fit_transform, x), theirs, "3x")


def run() -> Iterator[Row]:
    for name, load, counts, target in (
        ("Olivetti", lambda: sets.olivetti().images, (40, 399), "3x"),
        ("AT&T", lambda: sets.att().images, (40, 399), "3x"),
        ("Yale B", lambda: sets.yale_b().images, (150,), "3x"),
        ("LFW at 64x64", lambda: sets.small_lfw().images, (150,), "2x"),
    ):
        images = load()
        for k in counts:
            job = f"Fit {name}, {k} components (eigenvalues within {error(images, k):.0e})"
            yield race(job, partial(FaceSpace.fit, images, k), peers(images, k), target, 9)
    yield from transformer_rows()


if __name__ == "__main__":
    show(run())
