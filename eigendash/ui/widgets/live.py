"""Pictures that the browser redraws while a slider moves. Their scripts lie in browser/live/.

When a slider is let go, its value goes into the page's address, and the rest of the page follows.
"""

import json
import math
import zlib
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from eigendash.faces.pictures import in_color
from eigendash.faces.summary import spaced_indices
from eigendash.figures import colours, pictures, tiles
from eigendash.figures.pictures import Picture
from eigendash.subspace.pca import FaceSpace
from eigendash.subspace.resample import resize, scaled_to
from eigendash.teaching.worked import TwoPixels
from eigendash.types import Array, Grey
from eigendash.ui.dataset import OpenDataset
from eigendash.ui.hosting import address
from eigendash.ui.widgets import components, controls, downloads, wording

LONGEST = 200  # pixels; a larger face is sent shrunk
LONGEST_IN_COLOUR = 160
BATCH_BYTES = 1_100_000  # of eigenfaces, sent at a time
LEAST_BATCH = 50  # eigenfaces; so many cover the default k, and each batch costs a drawing
SLIDERS = 12
MOST_THUMBNAILS = 400
THUMBNAIL = 56  # pixels on the longer side
# The scatter's zoom, its offset across and up, its yaw and pitch, and whether it has thumbnails.
CAMERA = (1, 0, 0, 0.6, 0.35, 1)


def rebuild(
    dataset: OpenDataset, face: Picture, weights: Array, errors: Array, usual: Array | None = None
) -> None:
    """Show a face rebuilt from k of its `weights`, with a slider for the sidebar's k.

    `errors` holds its reconstruction error with each number of eigenfaces, from none to all, and
    `usual` any errors to compare them with.
    """
    space, k = dataset.full_space, dataset.space.n_components
    _face(
        "rebuild",
        "k",
        [k],
        space.mean,
        "Rebuilt from its weights",
        before=still(face, "Original: "),
        **send_eigenfaces(dataset),
        weights=weights.tolist(),
        errors=errors.tolist(),
        unit=tiles.levels(space.mean),
        usual=None if usual is None else usual.tolist(),
        colour=colours.BLUE,
    )


def send_eigenfaces(dataset: OpenDataset) -> dict[str, Any]:
    """Send the eigenfaces in use to the browser in batches, and return how a script finds them."""
    space, k = dataset.full_space, dataset.space.n_components
    size = max(BATCH_BYTES // shrunk(space.mean[None]).size, LEAST_BATCH)
    name = f"{dataset.faces.digest} {dataset.fit_key}"

    def batch(number: int) -> bytes:
        eigenfaces = space.eigenfaces[number * size : (number + 1) * size]
        eigenfaces = eigenfaces if space.scale is None else eigenfaces * space.scale
        return pack("layers", [], name=f"{name} {number}", **layers(eigenfaces))

    with st.container(key="unseen-layers"):
        for number in range(math.ceil(k / size)):
            packed = dataset.cached(("layers", name, number), partial(batch, number))
            components.mount("live", f"layers-{number}", packed)
    return {"batches": name, "batch_size": size}


def mixer(space: FaceSpace, face: Grey) -> tuple[list[float], float]:
    """Show a face with a slider for each leading eigenface, and one for the detail of `face`.

    Return the leading weights in standard deviations, and the share of that detail from 0 to 1.
    """
    numbers = controls.read_numbers("mix", [0] * (SLIDERS + 1), -100, 100)
    leading, weights, k = space.truncate(SLIDERS), space.project(face), space.n_components
    deviations = np.sqrt(leading.eigenvalues)
    detail = space.reconstruct(weights) - space.reconstruct(weights[:SLIDERS])
    _face(
        "mixer",
        "mix",
        numbers,
        space.mean,
        "Your mixture",
        **layers(np.concatenate([leading.eigenfaces * space.unit, detail[None]])),
        deviations=deviations.tolist(),
        origin="Mean face" if space.is_centred else "Zero",
        face=(weights[:SLIDERS] / deviations).tolist(),
        detail=f"Chosen face’s detail, up to {k}" if k > SLIDERS else "",
    )
    return numbers[: leading.n_components], numbers[-1] / 100


def morph(ends: Array, start: Picture, end: Picture) -> float:
    """Show a blend of the two faces in `ends` between their originals, and return its position.

    The position runs from 0 at the first face to 1 at the second.
    """
    percent = controls.read_number("t", 0, 100, 50)
    stills = {"before": still(start, "From "), "after": still(end, "To ")}
    change = layers(np.diff(ends, axis=0))
    _face("morph", "t", [percent], ends[0], "In between", **change, **stills)
    return percent / 100


def axis(pixels: TwoPixels) -> float:
    """Show two-pixel faces as points, with an axis to turn, and return its angle in degrees."""
    (angle,) = controls.read_numbers("angle", [0], 0, 180)
    points = pixels.points[spaced_indices(len(pixels.points), 400)]
    by_brightness = np.argsort(points.sum(axis=1))
    data = pack(
        "axis",
        [angle],
        saves=downloads.allowed(),
        points=points.tolist(),
        mean=pixels.points.mean(axis=0).tolist(),
        covariance=pixels.covariance.tolist(),
        best=pixels.angle,
        pair=by_brightness[[-1 - len(points) // 20, len(points) // 20]].tolist(),
        colours={"points": colours.BLUE, "axis": colours.ORANGE, "pair": colours.PINK},
    )
    mount("angle", data)
    return angle


def profiles(chosen: Array, alike: Array, others: Array, axis_name: str) -> None:
    """Show the weights of a chosen face, and of two groups of faces, as lines in three colours."""
    groups = [
        {"lines": [chosen.tolist()], "colour": colours.PINK, "thickness": 4},
        {"lines": alike.tolist(), "colour": colours.BLUE, "thickness": 2},
        {"lines": others.tolist(), "colour": colours.ORANGE, "thickness": 2, "dash": [4, 4]},
    ]
    _weights(groups, axis_name, "Weight", "The first weights of each face, as lines")


def bars(weights: Array, unit: str) -> None:
    """Show a face's weight on each eigenface as a bar."""
    groups = [{"lines": [weights.tolist()], "colour": colours.BLUE, "as_bars": True}]
    _weights(groups, "Eigenface", f"Weight ({unit})", "The face's weight on each eigenface")


def _weights(groups: list[dict[str, Any]], axis_name: str, weight_name: str, alt: str) -> None:
    labels = {"axis_name": axis_name, "weight_name": weight_name, "alt": alt}
    mount("profiles", pack("profiles", [], saves=downloads.allowed(), groups=groups, **labels))


def scatter(
    dataset: OpenDataset,
    points: Array,
    axes: Sequence[str],
    *,
    chosen: int | None,
    neighbours: Sequence[int],
    photo: tuple[Grey, Array] | None,
    on_pick: Callable[[int | None], None],
) -> None:
    """Show every face as a point that can be clicked, with thumbnails of a sample.

    `points` has a column for each of the two or three `axes`, in standard deviations. `chosen` is
    the position of the face that is joined to its `neighbours`, or None for the visitor's `photo`,
    which is a face with its point. A click calls `on_pick` with such a position.
    """
    faces = dataset.faces
    people = {name: number for number, name in enumerate(dict.fromkeys(faces.labels))}
    shown, atlas = thumbnails(dataset)
    zoom, *camera = controls.read_numbers("camera", CAMERA, -1e4, 1e4)
    featured = [faces.picture(chosen or 0), *(photo or ())[:1]]
    data = pack(
        "scatter",
        [min(max(zoom, 0.5), 30), *camera],
        saves=downloads.allowed(),
        sharp=tiles.is_tiny(faces.images[0]),
        home=CAMERA,
        alt=f"{len(faces):,} faces as points on {len(axes)} axes, coloured by person",
        points=points.astype(np.float32),
        axes=list(axes),
        owners=[people[name] for name in faces.labels],
        names=[name or pictures.NO_NAME for name in people],
        palette=colours.SERIES,
        atlas=atlas,
        thumbnails=shown.tolist(),
        featured=_atlas(featured, faces.shape),
        chosen=chosen,
        neighbours=list(neighbours),
        probe=photo and photo[1].tolist(),
        probe_colour=colours.PINK,
    )
    count = len(faces)
    mount("camera", data, picked=lambda at: on_pick(int(at) if at in range(count) else None))


def thumbnails(dataset: OpenDataset) -> tuple[Array, str]:
    """Return the positions of the faces that have thumbnails in the scatter, and their atlas."""
    faces = dataset.faces
    shown = spaced_indices(len(faces), MOST_THUMBNAILS)
    return shown, dataset.cached("atlas", lambda: _atlas(map(faces.picture, shown), faces.shape))


def _atlas(faces: Iterable[Grey], shape: tuple[int, int]) -> str:
    """Return thumbnails of these faces, in one column, as a data URL."""
    small = [in_color(face, scaled_to(shape, THUMBNAIL)) for face in faces]
    return tiles.data_url(tiles.sheet(small, 1), exact=False)


def still(picture: Picture, prefix: str) -> dict[str, str]:
    """Return a picture that stands beside a live one, with `prefix` before its title."""
    url = tiles.fine_url(tiles.shrunk(picture.image, 2 * LONGEST))
    return {"url": url, "caption": prefix + picture.title}


def _face(
    kind: str, key: str, numbers: Sequence[float], base: Array, caption: str, **data: Any
) -> None:
    """Show a face that is `base` plus layers, which the `numbers` under `key` weight."""
    base = np.rint(shrunk(base[None])[0]).astype(np.int16)
    data |= {"base": base, "height": base.shape[0], "width": base.shape[1], "caption": caption}
    data |= {"alt": f"{caption}: a face that follows the sliders", "sharp": tiles.is_tiny(base)}
    mount(key, pack(kind, numbers, saves=downloads.allowed(), **data))


def shrunk(images: Array) -> Array:
    """Return a stack of faces at the size in which they are sent to the browser."""
    shape = scaled_to(images.shape[1:], LONGEST if images.ndim == 3 else LONGEST_IN_COLOUR)
    return images if shape == images.shape[1:3] else resize(images, shape)


def layers(images: Array) -> dict[str, Any]:
    """Quantise layers to a byte a pixel. Their rounding errors average out in the sum."""
    rows = shrunk(images).reshape(len(images), -1)
    units = np.maximum(np.maximum(rows.max(axis=1), -rows.min(axis=1)), 1e-9) / 127
    # A row at a time stays in the processor's cache, and is several times as quick.
    levels = np.array(
        [np.rint(r / unit).astype(np.int8) for r, unit in zip(rows, units, strict=True)]
    )
    return {"layers": levels, "units": units.tolist()}


def pack(kind: str, numbers: Sequence[float], **data: Any) -> bytes:
    """Encode data for the script: a line of JSON, followed by the bytes of the arrays."""
    arrays = {name: value for name, value in data.items() if isinstance(value, np.ndarray)}
    fields = {name: value for name, value in data.items() if name not in arrays}
    fields["arrays"] = [(name, array.dtype.name, array.nbytes) for name, array in arrays.items()]
    body = b"".join(array.tobytes() for array in arrays.values())
    fields["words"] = wording.FOR_DIGITS if wording.shows_digits() else {}
    # The stamp tells the script whether anything but the numbers has changed.
    stamp = str(zlib.crc32(body, zlib.crc32(json.dumps(fields).encode())))
    header = fields | {"kind": kind, "numbers": list(numbers), "stamp": stamp}
    return json.dumps(header).encode() + b"\n" + body


def mount(key: str, data: bytes, **handlers: Callable[[Any], None]) -> None:
    """Draw a live picture whose numbers lie in the address under `key`."""
    components.mount("live", f"live-{key}", data, moved=partial(address.write, key), **handlers)
