"""From a folder of photos to a face space as a whole process, and the memory that LFW takes."""

import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterator

from benchmarks.harness import DATA, Row, process, race, show

OURS = """
import sys, eigendash
faces = eigendash.load(sys.argv[1], exclude=["*Ambient*", "*.bad"])
space = eigendash.FaceSpace.fit(faces.images, int(sys.argv[2]))
assert len(faces) == int(sys.argv[3])
"""

# The peer is told which files to read and that they are cropped. We work that out.
PEER = """
import sys, pathlib, numpy as np
from PIL import Image
from sklearn.decomposition import PCA
paths = [p for p in sorted(pathlib.Path(sys.argv[1]).rglob("*.pgm")) if "Ambient" not in p.name]
x = np.stack([np.asarray(Image.open(p).convert("L")).ravel() for p in paths]).astype(np.float32)
PCA(int(sys.argv[2]), svd_solver=sys.argv[4], copy=False).fit(x)
assert len(x) == int(sys.argv[3])
"""

MEMORY = """
import sys, time, eigendash
start = time.perf_counter()
faces = eigendash.load(sys.argv[1])
peak = next(line for line in open("/proc/self/status") if line.startswith("VmHWM"))
print(len(faces), faces.images.nbytes, int(peak.split()[1]) * 1024, time.perf_counter() - start)
"""

SETS = (("AT&T", "att.zip", 40, 400), ("Yale B", "yale-b.zip", 150, 2414))


def run() -> Iterator[Row]:
    for name, archive, components, count in SETS:
        with tempfile.TemporaryDirectory() as folder, zipfile.ZipFile(DATA / archive) as photos:
            photos.extractall(folder)
            job = [folder, components, count]
            yield race(
                f"Folder to face space, whole process: {name}, {components} components",
                process([sys.executable, "-c", OURS, *job]),
                {
                    f"Pillow and scikit-learn ({solver})": process(
                        [sys.executable, "-c", PEER, *job, solver]
                    )
                    for solver in ("randomized", "arpack")
                },
                "2x",
            )
    if sys.platform == "linux":
        output = subprocess.check_output([sys.executable, "-c", MEMORY, DATA / "lfw.zip"])
        count, pixels, peak, seconds = map(float, output.split())
        yield Row(
            f"Load all {count:,.0f} faces of LFW from its ZIP",
            f"{seconds:.1f} s, peak {peak / 1e6:.0f} MB",
            f"the faces alone: {pixels / 1e6:.0f} MB",
            f"{peak / pixels:.2f}x the memory",
            "under 2 GB",
        )


if __name__ == "__main__":
    show(run())
