"""Scenes that are hard for the finder: crowded selfies, and round things behind a portrait."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np
from numpy.random import Generator
from sklearn.datasets import load_sample_images

from benchmarks.framing import held_out_fairface, held_out_lfw
from benchmarks.harness import Row, show
from eigendash.detection.detect import find_faces
from eigendash.detection.pose import Pose, cut, turn
from eigendash.types import Grey
from scripts.finder.labels import MEAN_POSE
from scripts.finder.photos import with_heads
from scripts.finder.scenes import round_things

Scene = tuple[Grey, list[Pose]]  # a picture, and where its faces are

# The centre and the size of each face in a 1280x850 selfie, from the back to the front. The heads
# overlap, and the edge cuts the photographer's.
_SELFIE = [(430 + 200j, 130), (640 + 170j, 120), (850 + 210j, 140), (1190 + 330j, 200)]
_SELFIE += [(560 + 390j, 230), (830 + 450j, 250), (170 + 520j, 460)]
_Y, _X = np.indices((160, 160)) - 80
_HEAD = np.clip((1 - np.hypot(_X / 62, _Y / 78)) * 12, 0, 1).astype(np.float32)


def with_head(scene: Grey, photo: Grey, pose: Pose) -> Grey:
    """Return the scene with the head from one of LFW's photos at this pose."""
    view = MEAN_POSE @ pose.inverse()
    head, share = cut(photo, view, scene.shape), cut(_HEAD, view, scene.shape)
    return cv2.blendLinear(head, scene, share, 1 - share)


def selfie(room: Grey, photos: Sequence[Grey], random: Generator) -> Scene:
    """Return a selfie of seven people, who lean by up to 25 degrees, and their faces' poses."""
    scene, poses = cv2.resize(room, (1280, 850)), []
    for photo, (centre, size) in zip(photos, _SELFIE, strict=True):
        shift = complex(*random.normal(0, 0.08 * size, 2))
        poses.append(Pose(centre + shift, size * turn(random.uniform(-25, 25))))
        scene = with_head(scene, photo, poses[-1])
    return scene, poses


def portrait(poster: Grey, photo: Grey) -> Scene:
    """Return a portrait before a poster whose things are larger than the face, and its pose."""
    pose = Pose(320 + 370j, 110)
    return with_head(cv2.resize(poster, (640, 480)), photo, pose), [pose]


def poster(random: Generator) -> Grey:
    """Return a poster of globes, balls and clocks."""
    return round_things(np.empty(0, np.uint8), random).clip(0, 255).astype(np.uint8)


def counted(name: str, scenes: Iterator[Scene]) -> Row:
    found, false, total = 0, 0, 0
    for scene, faces in scenes:
        poses = find_faces(scene)
        right = sum(any(pose.distance(face) < 0.4 for pose in poses) for face in faces)
        found, false, total = found + right, false + len(poses) - right, total + len(faces)
    share = f"{100 * found / total:.1f} %, and {false} false faces"
    return Row(f"Faces found: {name}", f"{found}", f"{total} faces", share, "")


def run() -> Iterator[Row]:
    random = np.random.default_rng(1)
    rooms = [cv2.cvtColor(image, cv2.COLOR_RGB2GRAY) for image in load_sample_images().images]
    lfw = random.permutation(held_out_lfw())
    fairface = with_heads(np.array(list(held_out_fairface().values())[:350]), lfw, random)
    for name, photos in (("LFW", lfw), ("FairFace", fairface)):
        scenes = (selfie(rooms[i % 2], photos[7 * i : 7 * i + 7], random) for i in range(50))
        yield counted(f"selfies of seven, {name}", scenes)
    yield counted("portraits before round things", (portrait(poster(random), p) for p in lfw[:300]))


if __name__ == "__main__":
    show(run())
