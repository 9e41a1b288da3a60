"""Whether faces are found, and whether a face in a scene is recognised as well as its crop."""

import io
import zipfile
from collections.abc import Callable, Collection, Iterator

import numpy as np
import pandas as pd
from PIL import Image

from benchmarks import sets
from benchmarks.harness import DATA, Row, show
from eigendash import Gallery, load
from eigendash.detection.detect import find_faces
from eigendash.sources.photos.decode import decode
from eigendash.types import Grey
from scripts.lfw_split import is_held_out

LFW_CENTRE, LFW_FACE = 80 + 85j, 90  # where the face lies in a 160x160 photo, and its size


def in_a_scene(face: Grey, random: np.random.Generator) -> bytes:
    """Return the face 5 to 10 times as large, tilted up to 15 degrees, on a mottled 12 MP wall."""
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


def is_found(photo: Grey, tilt: float = 0) -> bool:
    """Return whether a face of about LFW's size is found, the right way up."""
    poses = find_faces(np.ascontiguousarray(photo))
    return any(
        p.size > 0.6 * LFW_FACE and abs((p.tilt - tilt + 180) % 360 - 180) < 45 for p in poses
    )


def cut_off(photo: Grey, side: int, share: float) -> Grey:
    """Return an LFW photo that ends within the face, at its left, right, top or bottom."""
    x, y, reach = int(LFW_CENTRE.real), int(LFW_CENTRE.imag), int((0.5 - share) * LFW_FACE)
    parts = photo[:, x - reach :], photo[:, : x + reach], photo[y - reach :], photo[: y + reach]
    return parts[side]


def photos_in(file: str, wanted: Callable[[str], bool] = bool) -> dict[str, Grey]:
    with zipfile.ZipFile(DATA / file) as archive:
        names = sorted(name for name in archive.namelist() if name.endswith(".jpg"))
        return {name: decode(archive.read(name)).grey for name in names if wanted(name)}


def held_out_lfw() -> list[Grey]:
    return list(photos_in("lfw.zip", lambda name: is_held_out(name.split("/")[-2])).values())


def held_out_fairface() -> dict[str, Grey]:
    return photos_in("fairface.zip", lambda name: int(name.removesuffix(".jpg")) % 5 == 0)


def share_found(name: str, found: Collection[bool]) -> Row:
    counts = f"{sum(found):,}", f"{len(found):,} photos", f"{100 * np.mean(found):.1f} %"
    return Row(f"Faces found: {name}", *counts, "")


def shows_a_face(photo: Grey) -> bool:
    """Return whether an upright face is found that is a fifth as wide as the photo, or more."""
    return any(abs(p.tilt) < 50 and p.size > min(photo.shape) / 5 for p in find_faces(photo))


def by_group() -> Iterator[Row]:
    """Count the faces found in each group, by the labels that the sets' makers gave."""
    found = pd.Series({name: shows_a_face(photo) for name, photo in held_out_fairface().items()})
    yield share_found("held-out FairFace", found)
    labels = pd.read_csv(DATA / "fairface-groups.csv", index_col="file")
    for column in labels:
        for group, own in found.groupby(labels[column]):
            yield share_found(f"held-out FairFace, {group}", own)
    for name in ("children", "jaffe", "vggface2-women", "vggface2-men"):
        yield share_found(name, [shows_a_face(p) for p in photos_in(f"{name}.zip").values()])


def turned_and_cut() -> Iterator[Row]:
    """Count the faces found in photos of people whom the finder did not learn from."""
    photos = held_out_lfw()
    some = photos[::10]
    trials = {
        "as they are": [is_found(photo) for photo in photos],
        "on their side or upside down": [
            is_found(np.rot90(photo, 1 + i % 3), -90 * (1 + i % 3)) for i, photo in enumerate(some)
        ],
    }
    for share in (0.15, 0.3):
        found = [is_found(cut_off(photo, i % 4, share)) for i, photo in enumerate(some)]
        trials[f"with {100 * share:.0f} % of the face cut off"] = found
    for name, found in trials.items():
        yield share_found(f"held-out LFW, {name}", found)


def run() -> Iterator[Row]:
    yield from turned_and_cut()
    yield from by_group()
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
