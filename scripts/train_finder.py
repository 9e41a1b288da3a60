"""Learn the weights that find faces, from four fifths of LFW and of FairFace, and drawn clutter.

    python -m scripts.train_finder PATH_TO_LFW PATH_TO_FAIRFACE

The paths are a ZIP of LFW's aligned photos, with a folder for each person, and one of FairFace's
numbered photos at 128x128. The script rewrites eigendash/detection/data/finder.npz.

The last steps of alignment, which were learned from LFW alone, settle how a face is framed. Saved
galleries and the learned face space depend on that, so those steps are kept. `--reframe` learns
them again too.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.random import Generator

from eigendash.detection.align import CLOSE, FINE, ROUGH, Stage
from eigendash.detection.edges import CELL, DIRECTIONS
from eigendash.detection.pose import Pose, turn
from eigendash.detection.scan import FACE_SIZE, TILTS, WINDOW, filter_peaks, octaves_of
from eigendash.detection.weights import WEIGHTS_FILE, Weights, affine, bundled_weights, classify
from eigendash.types import Array, Grey
from scripts.finder.examples import EXAMPLE_POSE, face_example
from scripts.finder.labels import MEAN_POSE, label_poses, label_yaws
from scripts.finder.models import displaced, fit_classifier, fit_filter, fit_steps
from scripts.finder.photos import read_fairface, read_lfw, with_heads
from scripts.finder.scenes import SCENE_SIDE, faceless_scene

FAIRFACE_PHOTOS = 12_000  # more would crowd out LFW, whose faces come with their own heads
EXAMPLES = 100_000
SCENES = 6000
MIN_PEAK = -2.5  # lower than in a real scan, which yields more false alarms to learn from
# How far off an estimate may be at each stage: deviations of x, y, log size and rotation.
SPREADS = {
    ROUGH: (0.07, 0.07, 0.14, 0.22),
    CLOSE: (0.035, 0.035, 0.07, 0.09),
    FINE: (0.02, 0.02, 0.04, 0.05),
}
HIDDEN_UNITS = {ROUGH: 64, CLOSE: 96, FINE: 96}
FRAMING_STEPS = ("close_step", "fine_step")

Place = tuple[Grey, Pose]


def make_examples(photos: Grey, poses: list[Pose], scenes: list[Grey], random: Generator) -> Grey:
    """Return examples of faces. Turned heads are rare, so they are drawn more."""
    yaws = label_yaws(photos, poses, random)
    chances = 1 + np.minimum(yaws**2, 5) / 2
    chosen = random.choice(len(photos), EXAMPLES, p=chances / chances.sum())
    further = random.normal(0.025 * yaws[chosen].clip(-2, 2), 0.07)
    behind, beside = (random.integers(len(some), size=EXAMPLES) for some in (scenes, photos))
    examples = np.array(
        [
            face_example(photos[i], poses[i], float(yaw), scenes[j], photos[k], random)
            for i, yaw, j, k in zip(chosen, further, behind, beside, strict=True)
        ]
    )
    examples[::2] = examples[::2, :, ::-1]
    return examples


def describe_windows(greys: Sequence[Grey] | Grey, poses: list[Pose]) -> Array:
    """Return what the scan sees at each pose. Two cells around the window give it its context."""
    context = Stage("scan", (WINDOW + 4) * CELL, FACE_SIZE)
    features = context.describe(greys, [pose @ Pose(-0.04j, 1) for pose in poses])
    cells = features.reshape(len(poses), DIRECTIONS, WINDOW + 4, WINDOW + 4)
    return cells[:, :, 2:-2, 2:-2].reshape(len(poses), -1)


def train_scan(examples: Grey, scenes: list[Grey], random: Generator) -> dict[str, Array]:
    """Fit a filter for each tilt, and a classifier of the windows that the filters let through."""
    faces = []
    for tilt, some in zip(
        TILTS, np.array_split(examples, [EXAMPLES // 4, EXAMPLES * 3 // 4]), strict=True
    ):
        steps = random.uniform(-1, 1, (len(some), 4)) * (0.1, 0.1, 0.2, 0.25)
        guesses = displaced([EXAMPLE_POSE] * len(some), steps)
        faces.append(describe_windows(some, [pose @ Pose(0, turn(-tilt)) for pose in guesses]))
    spots = random.uniform(
        (10, 10, FACE_SIZE), (SCENE_SIDE - 10, SCENE_SIDE - 10, 80), (SCENES * 2, 3)
    )
    others = describe_windows(scenes * 2, [Pose(complex(x, y), size) for x, y, size in spots])
    filters = np.column_stack([fit_filter(some, others) for some in faces])
    others = np.concatenate([others, hardest_windows(scenes[:1000], filters, 16)])
    filters = np.column_stack([fit_filter(some, others) for some in faces])
    hidden, score = fit_classifier(
        np.concatenate(faces), hardest_windows(scenes, filters, 40), 96, random
    )
    return {"scan_filters": filters, "scan_hidden": hidden, "scan_score": score}


def hardest_windows(scenes: list[Grey], filters: Array, count: int) -> Array:
    """Return the features of the windows of each scene that the filters respond to most."""
    peaks = (filter_peaks(octaves_of(scene), FACE_SIZE, filters, MIN_PEAK)[0] for scene in scenes)
    return np.concatenate([p[np.argsort(-affine(p, filters).max(axis=1))[:count]] for p in peaks])


def false_alarms(scenes: list[Grey], weights: Weights, count: int) -> list[Place]:
    """Return the most face-like places of each scene."""
    alarms = []
    for scene in scenes:
        features, places = filter_peaks(
            octaves_of(scene), FACE_SIZE, weights["scan_filters"], MIN_PEAK
        )
        best = np.argsort(-classify(features, weights, "scan"))[:count]
        alarms += [(scene, Pose(centre, axis)) for centre, axis in places[best].tolist()]
    return alarms


def train_stages(
    examples: Grey, others: list[Place], kept: Weights, random: Generator
) -> dict[str, Array]:
    """Fit each stage, but for the steps that are `kept`.

    The hardest false alarms move on to the next stage, as they would in a photo.
    """
    weights = dict(kept)
    for stage, spread in SPREADS.items():
        steps = random.normal(0, spread, (len(examples), 4))
        faces = stage.describe(examples, displaced([EXAMPLE_POSE] * len(examples), steps))
        if f"{stage.name}_step" not in kept:
            weights[f"{stage.name}_step"] = fit_steps(faces, steps, shrinkage=0.5)
        greys, poses = zip(*others, strict=True)
        clutter = stage.describe(greys, poses)
        layers = fit_classifier(faces, clutter, HIDDEN_UNITS[stage], random)
        weights[f"{stage.name}_hidden"], weights[f"{stage.name}_score"] = layers
        if stage is not FINE:
            hardest = np.argsort(-stage.score(clutter, weights))[: len(others) * 3 // 5]
            greys, poses = zip(*(others[i] for i in hardest), strict=True)
            # Each step makes clutter look more like a face, so it takes two, as in a photo.
            moved = stage.move(poses, clutter[hardest], weights)
            moved = stage.move(moved, stage.describe(greys, moved), weights)
            others = list(zip(greys, moved, strict=True))
    return weights


def main(lfw: Path, fairface: Path, reframe: bool) -> None:
    """Train on the photos at these paths, and write the weights."""
    random = np.random.default_rng(0)
    heads = read_lfw(lfw)
    crops = with_heads(read_fairface(fairface)[:FAIRFACE_PHOTOS], heads, random)
    photos = np.concatenate([heads, crops])
    poses = label_poses(heads, random) + [MEAN_POSE] * len(crops)
    scenes = [faceless_scene(photos, random) for _ in range(SCENES)]
    examples = make_examples(photos, poses, scenes, random)
    weights = train_scan(examples, scenes, random)
    # The scan has seen its own scenes, and makes its real mistakes on new ones.
    scenes = [faceless_scene(photos, random) for _ in range(2 * SCENES)]
    kept = {} if reframe else {name: bundled_weights()[name] for name in FRAMING_STEPS}
    weights |= train_stages(examples, false_alarms(scenes, weights, 24), kept, random)
    np.savez_compressed(WEIGHTS_FILE, **weights)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Learn the weights that find faces.")
    parser.add_argument("lfw", type=Path)
    parser.add_argument("fairface", type=Path)
    parser.add_argument("--reframe", action="store_true", help="learn the framing again too")
    main(**vars(parser.parse_args()))
