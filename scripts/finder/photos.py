"""The photos that the finder learns from. Those that are held out for measuring are never read."""

import zipfile
from collections import Counter
from pathlib import Path, PurePosixPath

import numpy as np
from numpy.random import Generator
from PIL import Image

from eigendash.detection.align import CLOSE, FINE, settle
from eigendash.detection.pose import Pose, cut
from eigendash.types import Grey
from scripts.finder.labels import MEAN_POSE
from scripts.lfw_split import is_held_out

SIDE = 160
_PHOTOS_PER_PERSON = 10
_FAIRFACE_POSE = Pose(64 + 52j, 124)  # the median pose in its 128x128 photos


def read_lfw(path: Path) -> Grey:
    """Return the central pixels of the first few photos of each person."""
    photos, counts = [], Counter[str]()
    with zipfile.ZipFile(path) as archive:
        for name in sorted(name for name in archive.namelist() if name.endswith(".jpg")):
            person = PurePosixPath(name).parent.name
            counts[person] += 1
            if not is_held_out(person) and counts[person] <= _PHOTOS_PER_PERSON:
                grey = np.asarray(Image.open(archive.open(name)).convert("L"))
                margin = (len(grey) - SIDE) // 2
                photos.append(grey[margin : margin + SIDE, margin : margin + SIDE])
    return np.array(photos)


def read_fairface(path: Path) -> Grey:
    """Return the photos whose number does not divide by five."""
    with zipfile.ZipFile(path) as archive:
        names = sorted(name for name in archive.namelist() if name.endswith(".jpg"))
        names = [name for name in names if int(PurePosixPath(name).stem) % 5]
        return np.array([Image.open(archive.open(name)).convert("L") for name in names])


def with_heads(crops: Grey, heads: Grey, random: Generator) -> Grey:
    """Set FairFace's tight crops into LFW's photos, each at `MEAN_POSE`.

    A finder that saw them bare would learn to look for the streaks beyond their edges. Their poses
    are model-labelled, by the bundled alignment.
    """
    poses = settle(crops, [_FAIRFACE_POSE] * len(crops), (CLOSE,) * 4 + (FINE,) * 2)
    width = crops.shape[2]
    ramp = np.clip(np.minimum(np.arange(width), np.arange(width)[::-1]) / 12, 0, 1)
    inside, photos = np.outer(ramp, ramp).astype(np.float32), []
    for crop, pose in zip(crops, poses, strict=True):
        view = pose @ MEAN_POSE.inverse()
        face, share = cut(crop, view, (SIDE, SIDE)), cut(inside, view, (SIDE, SIDE))
        head, seam = heads[random.integers(len(heads))], share * (1 - share)
        head = head * (np.sum(seam * face) / np.sum(seam * head))
        photos.append((head + share * (face - head)).clip(0, 255).astype(np.uint8))
    return np.array(photos)
