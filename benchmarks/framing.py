"""Whether faces are found, and whether a face in a scene is recognised as well as its crop."""

import io
from collections.abc import Iterator

import numpy as np
from PIL import Image

from benchmarks import sets
from benchmarks.harness import DATA, Row, show
from eigendash import Gallery, load
from eigendash.types import Grey


def in_a_scene(face: Grey, random: np.random.Generator) -> bytes:
    """The face at 5 to 10 times its size, tilted by up to 15 degrees, on a mottled 12 MP wall."""
    wall = Image.fromarray(random.integers(30, 200, (12, 16), np.uint8))
    scene = wall.resize((4000, 3000), Image.Resampling.BILINEAR)
    size = np.rint(np.multiply(face.shape[::-1], random.uniform(5, 10))).astype(int).tolist()
    head = Image.fromarray(face).resize(size, Image.Resampling.BICUBIC).convert("LA")
    head = head.rotate(random.uniform(-15, 15), Image.Resampling.BICUBIC, expand=True)
    corner = random.integers(0, np.subtract(scene.size, head.size)).tolist()
    scene.paste(head.convert("L"), corner, head)
    file = io.BytesIO()
    scene.save(file, "JPEG", quality=90)
    return file.getvalue()


def run() -> Iterator[Row]:
    for name, faces, photos, target in (
        ("Georgia Tech", sets.georgia_tech(), 748, "99 %"),
        ("Yale A", load(DATA / "yale-a.zip"), 156, "100 %"),
    ):
        share = f"{100 * len(faces) / photos:.1f} %"
        yield Row(f"Faces found: {name}", f"{len(faces)}", f"{photos} photos", share, target)

    att, first, random = sets.att(), np.arange(400) % 10 < 5, np.random.default_rng(0)
    gallery, probes = Gallery.fit(att.take(first)), att.take(~first)

    def ranked_first(photos: list[bytes] | Grey) -> float:
        found = (gallery.identify(photo)[0].candidates for photo in photos)
        closest = np.array([candidates[0].person if candidates else "" for candidates in found])
        return 100 * float((closest == probes.labels).mean())

    crops = ranked_first(probes.images)
    scenes = ranked_first([in_a_scene(face, random) for face in probes.images])
    yield Row(
        "Ranked first: 200 held-out AT&T faces in 12 MP scenes",
        f"{scenes:.1f} %",
        f"their crops: {crops:.1f} %",
        f"{crops - scenes:.1f} points less",
        "5 points",
    )


if __name__ == "__main__":
    show(run())
