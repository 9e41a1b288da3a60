"""Learn the face space that ships with the package, from four fifths of LFW and FairFace.

python -m scripts.train_face_space lfw.zip fairface.zip

This rewrites the two data files in eigendash/recognition/learned. Run it again whenever the finder
changes its framing, since it learns from framed faces. FairFace's labels are never read.
"""

import sys
from collections.abc import Callable
from pathlib import PurePosixPath

import numpy as np
import scipy.linalg
from sklearn.linear_model import LogisticRegression, Ridge

import eigendash
from eigendash.cores import in_parts
from eigendash.faces.faceset import FaceSet
from eigendash.faces.summary import positions_by
from eigendash.recognition.features import unit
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
from scripts.variations import (
    covered,
    harsh_light,
    no_face,
    other_camera,
    spectacles,
    tight_crop,
    varied,
)

MOST_EACH = 30  # photos of one person, so that the much-photographed do not outweigh the rest
ROUNDS = 7  # of aligning the faces and learning from the result
STAGE_SPREADS = (1.3, 0.8, 0.5)  # how far off the warp may be at each stage
BLOCK_COMPONENTS = 40
RIDGE = 0.2  # of the mean variance within people
# How much each made-up variation counts as variation within a person, beside LFW's own.
VARIATIONS = {other_camera: 0.3, harsh_light: 0.1, tight_crop: 0.1, covered: 0.05, spectacles: 0.1}
HARD_CASES = {covered: 0.2, other_camera: 0.4, harsh_light: 0.6, tight_crop: 0.4}  # chances
FAIRFACE_SHARE = 0.3  # of the scatter between people
CENTRES = 384  # of the cohorts
LEAST_MEMBERS = 20  # A centre of fewer faces would come too close to one person's template.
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


def train_projection(
    lfw: Array, owners: Array, fairface: Array, changes: list[Array]
) -> tuple[Array, Array]:
    """Return one view's discriminant and then principal directions, as columns, and the origin.

    Only LFW has several photos of a person, but FairFace's single ones show more of how people
    differ. `changes` holds what each of the VARIATIONS did to some faces' weights.
    """
    means, counts = group_means(lfw, owners), np.bincount(owners)
    within = scatter(lfw - means[owners]) * len(lfw) / (len(lfw) - len(means))
    ridge = RIDGE * np.diag(within).mean() * np.eye(len(within), dtype=np.float32)
    for share, change in zip(VARIATIONS.values(), changes, strict=True):
        within += share * scatter(change)
    # The mean of several photos is surer than one photo, and counts for up to three.
    sureness = (np.minimum(counts, 3) / np.minimum(counts, 3).mean()).astype(np.float32)
    mean = (means.mean(axis=0) + fairface.mean(axis=0)) / 2
    others = scatter(fairface - mean)
    between = scatter((means - mean) * np.sqrt(sureness)[:, None])
    between += FAIRFACE_SHARE * (others - between)
    identity = scipy.linalg.eigh(between, within + ridge)[1][:, ::-1][:, :IDENTITY]
    nuisance = scipy.linalg.eigh(scatter(lfw - mean) + others)[1][:, ::-1][:, :NUISANCE]
    matrix = np.hstack([identity, nuisance])
    return matrix, mean @ matrix


def train_centres(identities: Array) -> Array:
    """Return the means of clusters of similar faces, by spherical k-means."""
    centres = random.permutation(identities)[:CENTRES]
    for _ in range(8):
        members = np.unique((identities @ unit(centres).T).argmax(axis=1), return_inverse=True)[1]
        centres = group_means(identities, members)[np.bincount(members) >= LEAST_MEMBERS]
    return centres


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


def train(lfw: Grey, owners: Array, fairface: Grey) -> dict[str, Array]:
    """Return every array of the statistics file. `owners` gives the person of each LFW face."""
    faces = np.concatenate([lfw, fairface])
    arrays = {"stages": train_stages(lfw)}  # FairFace's tight crops made the warp no better.
    ahead = in_batches(
        lambda some: frontal.warped(some, frontal.find_warps(some, arrays["stages"])), faces
    )
    shown = varied(ahead[::5], {spectacles: 0.1}, random)  # Few of the real faces wear thick ones.
    described = in_parts(lambda part: describe(shown[part]), len(shown), 8)
    for view, blocks in zip(VIEWS, zip(*described, strict=True), strict=True):
        fitted = BlockSpaces.fit(np.concatenate(blocks), BLOCK_COMPONENTS)
        arrays |= {f"{view}_{part}": array for part, array in vars(fitted).items()}
    space = LearnedSpace(arrays)

    def view_weights(some: Grey) -> list[Array]:
        parts = in_parts(lambda part: space.locate(space.frontal(some[part]))[0], len(some))
        return [np.concatenate(view) for view in zip(*parts, strict=True)]

    plain = view_weights(faces)
    changed = [view_weights(varied(faces[::4], {variation: 1}, random)) for variation in VARIATIONS]
    for i, (view, weights) in enumerate(zip(VIEWS, plain, strict=True)):
        arrays[f"{view}_projection"], arrays[f"{view}_origin"] = train_projection(
            weights[: len(lfw)],
            owners,
            weights[len(lfw) :],
            [other[i] - weights[::4] for other in changed],
        )
    identity, nuisance = space.project(plain)
    typical = np.linalg.norm(nuisance[: len(lfw)], axis=1).mean()  # Its length becomes 1.
    for view in VIEWS:
        arrays[f"{view}_projection"][:, IDENTITY:] /= typical
        arrays[f"{view}_origin"][IDENTITY:] /= typical

    # Each person counts once. A fifth appear in a hard case, so that those have cohorts too.
    people = random.permutation(np.append(np.unique(owners, True)[1], range(len(lfw), len(faces))))
    hard, usual = np.split(people, [len(people) // 5])
    spoiled = view_weights(varied(faces[hard], {spectacles: 0.2} | HARD_CASES, random))
    arrays["centres"] = train_centres(np.vstack([identity[usual], space.project(spoiled)[0]]))
    arrays["faceness"] = train_faceness(space, faces[::2])
    arrays["mean_face"] = ahead.mean(axis=0)
    arrays["identity_faces"] = direction_pictures(ahead, identity[:, :SHOWN])
    arrays["nuisance_faces"] = direction_pictures(ahead, nuisance[:, :SHOWN])
    return arrays


def main(lfw: FaceSet, fairface: FaceSet) -> None:
    people = {
        name: photos[:MOST_EACH]
        for name, photos in positions_by(lfw.labels).items()
        if not is_held_out(name)
    }
    owners = np.repeat(np.arange(len(people)), [len(photos) for photos in people.values()])
    others = fairface.images[[int(PurePosixPath(file).stem) % 5 != 0 for file in fairface.files]]
    arrays = train(lfw.images[np.concatenate(list(people.values()))], owners, others)
    np.savez(STATISTICS, **{name: array.astype(np.float16) for name, array in arrays.items()})
    np.save(training_people.FILTER, training_people.bloom_filter(people))
    print(
        f"Learned from {len(owners):,} faces of {len(people):,} people of LFW, "
        f"and {len(others):,} of FairFace."
    )


if __name__ == "__main__":
    main(
        eigendash.load(sys.argv[1], frame="detect"),
        eigendash.load(sys.argv[2], frame="detect", names="none"),
    )
