"""The appearance model: its speed beside collection flow by OpenCV's DIS, and its sharpness."""

from collections.abc import Iterator
from functools import partial

import cv2
import numpy as np
from sklearn.decomposition import PCA

import eigendash
from benchmarks import sets
from benchmarks.harness import Row, race, show
from benchmarks.scale import growth
from eigendash import AppearanceModel, FaceSet, sharpness
from eigendash.types import Array, clipped


def with_dis_flow(faces: FaceSet) -> Array:
    """Four rounds of collection flow at full size and a PCA each of the results. Gives the mean."""
    grey = np.array([cv2.cvtColor(face, cv2.COLOR_RGB2GRAY) for face in faces.color])
    points = np.dstack(np.meshgrid(*map(np.arange, grey.shape[:0:-1]))).astype(np.float32)
    dis = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM)

    def rows(stack: Array) -> Array:
        return stack.reshape(len(stack), -1).astype(np.float32)

    def warped(pictures: Array, flows: Array) -> Array:
        remap = partial(cv2.remap, interpolation=cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)
        return np.array([remap(p, points + f, None) for p, f in zip(pictures, flows, strict=True)])

    aligned = grey
    for k in (3, 6, 10, 15):
        pca = PCA(k, copy=False, random_state=0)
        targets = clipped(pca.inverse_transform(pca.fit_transform(rows(aligned))))
        pairs = zip(targets.reshape(grey.shape), grey, strict=True)
        flows = np.array([cv2.GaussianBlur(dis.calc(*pair, None), (0, 0), 4) for pair in pairs])
        aligned = warped(grey, flows)
    textures = warped(faces.color, flows)
    for stack in (flows, textures):
        PCA(40, copy=False, random_state=0).fit(rows(stack))
    return clipped(textures.mean(axis=0))


def sharpening(name: str, faces: FaceSet) -> Row:
    model = AppearanceModel.fit(faces, sample=400)
    sharp, plain = sharpness(model.mean), sharpness(model.average(aligned=False))
    job = f"Sharpness of the mean of {name}"
    return Row(job, f"{sharp:.1f}", f"the plain mean: {plain:.1f}", f"{sharp / plain:.1f}x", "1.5x")


def run() -> Iterator[Row]:
    london = eigendash.load("london")
    fit, peer = partial(AppearanceModel.fit, london), partial(with_dis_flow, london)
    yield race("The appearance model of London", fit, {"DIS flow and scikit-learn": peer}, "4x", 2)
    tenfold = partial(AppearanceModel.fit, london[np.tile(np.arange(len(london)), 10)])
    yield growth("The appearance model of London ten times over", fit, tenfold, "about 10x")
    yield sharpening("London", london)
    for name, load in (
        ("Georgia Tech", sets.georgia_tech),
        ("AT&T", sets.att),
        ("Olivetti", sets.olivetti),
        ("Yale A", sets.yale_a),
    ):
        yield sharpening(name, load())


if __name__ == "__main__":
    show(run())
