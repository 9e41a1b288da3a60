"""Learn the face space that ships with the package, from four fifths of LFW's people.

python -m scripts.train_face_space lfw.zip

This rewrites the two data files in eigendash/recognition/learned. Run it again whenever the finder
changes, since it learns from faces as the finder frames them.
"""

import sys
from collections.abc import Callable

import numpy as np
import scipy.linalg
from sklearn.linear_model import LogisticRegression, Ridge

import eigendash
from eigendash.cores import in_parts
from eigendash.faces.faceset import FaceSet
from eigendash.faces.summary import positions_by
from eigendash.recognition.learned import frontal, training_people
from eigendash.recognition.learned.descriptors import VIEWS, BlockSpaces, describe
from eigendash.recognition.learned.space import (
    IDENTITY,
    NUISANCE,
    STATISTICS,
    LearnedSpace,
    face_layout,
)
from eigendash.subspace.discriminant import group_means
from eigendash.types import Array, Grey
from scripts.lfw_split import is_held_out
from scripts.variations import covered, harsh_light, no_face, other_camera, tight_crop, varied

MOST_EACH = 30  # photos of one person, so that the much-photographed do not outweigh the rest
ROUNDS = 7  # of aligning the faces and learning from the result
STAGE_SPREADS = (1.3, 0.8, 0.5)  # how far off the warp may be at each stage
BLOCK_COMPONENTS = 40
RIDGE = 0.2  # of the mean variance within people
# How much each made-up variation counts as variation within a person, beside LFW's own.
VARIATIONS = {other_camera: 0.3, harsh_light: 0.1, tight_crop: 0.1, covered: 0.05}
HARD_CASES = {covered: 0.2, other_camera: 0.4, harsh_light: 0.6, tight_crop: 0.4}  # chances
SHOWN = 8  # directions of each kind that the dashboard draws

random = np.random.default_rng(0)


def in_batches(work: Callable[..., Array], *arrays: Array) -> Array:
    """Apply `work` to the same few rows of each array at a time, and join the results."""
    parts = in_parts(lambda part: work(*(array[part] for array in arrays)), len(arrays[0]), 32)
    return np.concatenate(parts)


def train_stage(smooth: Grey, warps: Array, spread: float) -> Array:
    """Learn to undo random errors of this spread in the faces' warps."""
    errors = random.normal(0, spread, warps.shape).astype(np.float32)
    edges = in_batches(frontal.inner_edges, smooth, warps + errors)[:, :-1]
    ridge = Ridge(alpha=len(edges) * edges.var(axis=0).mean()).fit(edges, -errors)
    return np.vstack([ridge.coef_.T, ridge.intercept_]).astype(np.float32)


def train_stages(faces: Grey) -> Array:
    """Learn to turn faces to the front, with no landmarks to go by.

    A stage that undoes made-up errors also moves each real face towards the average one. So each
    round aligns the faces better, and the next round learns from that.
    """
    faces = np.concatenate([faces[::2], faces[1::2, :, ::-1]])
    smooth, warps = frontal.smoothed(faces), np.zeros((len(faces), frontal.FLOWS), np.float32)
    for _ in range(ROUNDS):
        stages = np.array([train_stage(smooth, warps, spread) for spread in (1.2, 0.7)])
        warps = in_batches(lambda some, stages=stages: frontal.find_warps(some, stages), faces)
        warps -= warps.mean(axis=0)  # the average face must not drift
    smooth = np.concatenate([smooth, frontal.smoothed(varied(faces, HARD_CASES, random))])
    warps = np.concatenate([warps, warps])
    return np.array([train_stage(smooth, warps, spread) for spread in STAGE_SPREADS])


def scatter(rows: Array) -> Array:
    return rows.T @ rows / len(rows)


def train_projection(weights: Array, owners: Array, changes: list[Array]) -> Array:
    """Return one view's discriminant directions and then its principal ones, as columns.

    `changes` holds what each of the VARIATIONS did to some faces' weights.
    """
    means, counts = group_means(weights, owners), np.bincount(owners)
    within = scatter(weights - means[owners]) * len(weights) / (len(weights) - len(means))
    ridge = RIDGE * np.diag(within).mean() * np.eye(len(within))
    for share, change in zip(VARIATIONS.values(), changes, strict=True):
        within += share * scatter(change)
    # The mean of several photos is surer than one photo, and counts for up to three.
    sureness = np.minimum(counts, 3) / np.minimum(counts, 3).mean()
    between = scatter(means * np.sqrt(sureness)[:, None])
    ratios, directions = scipy.linalg.eigh(between, within + ridge)
    identity = (directions[:, -IDENTITY:] / ratios[-IDENTITY:] ** 0.05)[:, ::-1]
    nuisance = np.linalg.eigh(scatter(weights))[1][:, ::-1][:, :NUISANCE]
    return np.hstack([identity, nuisance]).astype(np.float32)


def train_faceness(space: LearnedSpace, faces: Grey) -> Array:
    """Learn the log-odds that a picture shows a face, however dark, cropped or covered."""
    others = varied(
        faces, {no_face: 1, other_camera: 0.5, harsh_light: 0.2, tight_crop: 0.3}, random
    )
    pictures = np.concatenate([faces[::2], varied(faces, HARD_CASES, random), others])
    layouts = in_batches(lambda some: face_layout(space.frontal(some)), pictures)[:, :-1]
    is_face = np.arange(len(pictures)) < len(pictures) - len(others)
    model = LogisticRegression(C=0.05, max_iter=500).fit(layouts, is_face)
    return np.append(model.coef_[0], model.intercept_)


def direction_pictures(faces: Grey, coordinates: Array) -> Array:
    """Return how the average face changes over one standard deviation of each coordinate."""
    standard = (coordinates - coordinates.mean(axis=0)) / coordinates.std(axis=0)
    return np.tensordot(standard.T.astype(np.float32), faces, 1) / len(faces)


def train(faces: Grey, owners: Array) -> dict[str, Array]:
    """Return every array of the statistics file."""
    arrays = {"stages": train_stages(faces)}
    ahead = in_batches(
        lambda some: frontal.warped(some, frontal.find_warps(some, arrays["stages"])), faces
    )
    for view, blocks in zip(VIEWS, describe(ahead[::3]), strict=True):
        fitted = BlockSpaces.fit(blocks, BLOCK_COMPONENTS)
        arrays |= {f"{view}_{part}": array for part, array in vars(fitted).items()}
    space = LearnedSpace(arrays)

    def view_weights(some: Grey) -> list[Array]:
        parts = in_parts(lambda part: space.locate(space.frontal(some[part]))[0], len(some))
        return [np.concatenate(view) for view in zip(*parts, strict=True)]

    plain = view_weights(faces)
    changed = [view_weights(varied(faces[::2], {variation: 1}, random)) for variation in VARIATIONS]
    projections = [
        train_projection(weights, owners, [other[i] - weights[::2] for other in changed])
        for i, weights in enumerate(plain)
    ]
    placed = np.stack(
        [weights @ matrix for weights, matrix in zip(plain, projections, strict=True)], 1
    )
    identity, nuisance = (part.reshape(len(faces), -1) for part in np.split(placed, [IDENTITY], 2))
    # Each part is scaled so that a typical face has unit length, and a commonness of 1.
    lengths = [np.median(np.linalg.norm(part, axis=1)) for part in (identity, nuisance)]
    for view, matrix in zip(VIEWS, projections, strict=True):
        arrays[f"{view}_projection"] = matrix / np.repeat(lengths, [IDENTITY, NUISANCE])
    shares = identity**2 / (identity**2).sum(axis=1, keepdims=True)
    arrays["commonness"] = shares.mean(axis=0) / np.median(shares @ shares.mean(axis=0))
    arrays["faceness"] = train_faceness(space, faces)
    arrays["mean_face"] = ahead.mean(axis=0)
    arrays["identity_faces"] = direction_pictures(ahead, identity[:, :SHOWN])
    arrays["nuisance_faces"] = direction_pictures(ahead, nuisance[:, :SHOWN])
    return arrays


def main(lfw: FaceSet) -> None:
    people = {
        name: photos[:MOST_EACH]
        for name, photos in positions_by(lfw.labels).items()
        if not is_held_out(name)
    }
    owners = np.repeat(np.arange(len(people)), [len(photos) for photos in people.values()])
    arrays = train(lfw.images[np.concatenate(list(people.values()))], owners)
    np.savez(STATISTICS, **{name: array.astype(np.float16) for name, array in arrays.items()})
    np.save(training_people.FILTER, training_people.bloom_filter(people))
    print(f"Learned from {len(owners):,} faces of {len(people):,} people.")


if __name__ == "__main__":
    main(eigendash.load(sys.argv[1], frame="detect"))
