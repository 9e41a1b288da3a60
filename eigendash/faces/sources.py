"""A source to a FaceSet."""

import io
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from eigendash.errors import EigendashError
from eigendash.faces.bundled import bundled_faces
from eigendash.faces.decode import decode
from eigendash.faces.entries import Source, entries
from eigendash.faces.faceset import FaceSet, Skipped
from eigendash.faces.limits import LOCAL, Limits
from eigendash.progress import Progress, silent

BUILT_IN = ("att", "olivetti", "lfw")
LAYOUTS = ("rows", "rows-turned", "columns", "columns-turned")
NAMES = ("folders", "files", "none")
FRAMES = ("auto", "keep", "detect")


@dataclass(frozen=True)
class LoadOptions:
    """The choices that `load` otherwise makes by itself. `shape` is (width, height)."""

    exclude: tuple[str, ...] = ()
    names: str | None = None
    frame: str = "auto"
    labels: Source | None = None
    shape: tuple[int, int] | None = None
    layout: str | None = None


def load(
    source: Source = "att",
    *,
    exclude: Sequence[str] = (),
    names=None,
    frame="auto",
    labels=None,
    shape=None,
    layout=None,
    limits: Limits = LOCAL,
    progress: Progress = silent,
) -> FaceSet:
    if source == "att" and not Path("att").exists():
        return bundled_faces()
    with entries(source, limits=limits, exclude=exclude) as found:
        if len(found) == 1 and found[0].name.endswith(".mat"):
            from scipy.io import loadmat

            table = loadmat(io.BytesIO(found[0].read()))["faces"]
            return FaceSet.from_arrays(table.T.reshape(-1, 64, 64).transpose(0, 2, 1))
        photos, skipped = [], []
        for entry in found:
            try:
                photos.append((entry.name, decode(entry.read()).grey))
            except EigendashError as error:
                skipped.append(Skipped(entry.name, str(error)))
    size = Counter(grey.shape for _, grey in photos).most_common(1)[0][0]
    files, images = zip(*(p for p in photos if p[1].shape == size), strict=True)
    flat = len({Path(f).parent for f in files}) == 1
    people = [Path(f).name.split(".")[0] if flat else Path(f).parent.name for f in files]
    return FaceSet(np.stack(images), np.array(people), np.array(files), skipped=tuple(skipped))
