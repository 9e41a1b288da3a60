"""Pictures that the browser redraws by itself. Their scripts lie in browser/."""

import json
import zlib
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import streamlit as st

from eigendash.faces.faceset import FaceSet
from eigendash.faces.summary import evenly, positions_by
from eigendash.figures import colours, pictures, tiles
from eigendash.figures.pictures import Picture
from eigendash.subspace.pca import FaceSpace
from eigendash.subspace.reconstruction import error_curve
from eigendash.subspace.resample import resize, scaled_to
from eigendash.subspace.worked import TwoPixels
from eigendash.types import Array, Grey

LONGEST = 200  # pixels; a larger face is sent shrunk
VALUES = 1_600_000  # in the layers that are sent beyond those that the sidebar asks for
MOST_LAYERS = 400
SLIDERS = 12


def rebuild(space: FaceSpace, face: Picture, k: int) -> None:
    """A face that appears as more eigenfaces are used, starting at k."""
    affordable = VALUES // min(space.mean.size, LONGEST**2)
    space = space.truncate(min(max(k, affordable), MOST_LAYERS))
    _face(
        "rebuild",
        space.mean,
        _layers(space),
        caption="Rebuilt from its weights",
        before=_still(face, "Original: "),
        weights=space.project(face.image).tolist(),
        errors=error_curve(space, face.image[None], range(space.n_components + 1)).tolist(),
        start=min(k, space.n_components),
        colour=colours.BLUE,
    )


def mixer(space: FaceSpace, face: Grey) -> None:
    """A slider for each leading eigenface, in standard deviations."""
    leading, weights = space.truncate(SLIDERS), space.project(face)
    first, deviations = weights[:SLIDERS], np.sqrt(leading.eigenvalues)
    later = space.reconstruct(weights) - space.reconstruct(first)
    _face(
        "mixer",
        space.mean,
        np.concatenate([_layers(leading), later[None]]),
        caption="Your mixture",
        deviations=deviations.tolist(),
        face=(first / deviations).tolist(),
    )


def morph(space: FaceSpace, start: Picture, end: Picture) -> None:
    """The straight line through face space from one face's weights to another's."""
    first, last = space.reconstruct(space.project([start.image, end.image]))
    stills = {"before": _still(start, "From "), "after": _still(end, "To ")}
    _face("morph", first, (last - first)[None], caption="In between", **stills)


def axis(pixels: TwoPixels) -> None:
    """Faces of two pixels, with an axis to turn."""
    points = pixels.points[evenly(len(pixels.points), 400)]
    brightness = np.argsort(points.sum(axis=1))
    _mount(
        "axis",
        "axis",
        points=points.tolist(),
        mean=pixels.points.mean(axis=0).tolist(),
        covariance=pixels.covariance.tolist(),
        best=pixels.angle,
        pair=brightness[[-1 - len(points) // 20, len(points) // 20]].tolist(),
        colours={"points": colours.BLUE, "axis": colours.ORANGE, "pair": colours.PINK},
    )


def scatter(
    faces: FaceSet,
    points: Array,
    components: Sequence[int],
    *,
    chosen: int | None,
    neighbours: Sequence[int],
    probe: tuple[Grey, Array] | None,
    on_pick: Callable[[int], None],
) -> None:
    """Every face at its point, with thumbnails of a sample. A probe is its face and its point."""
    people = {name: number for number, name in enumerate(positions_by(faces.labels))}
    shown = list(dict.fromkeys([chosen or 0, *evenly(len(faces), 400).tolist()]))
    thumbnails = [*(faces.images[i] for i in shown), *([probe[0]] if probe else [])]

    def picked() -> None:
        if (position := st.session_state.scatter.get("picked")) in range(len(faces)):
            on_pick(int(position))

    _mount(
        "scatter",
        "scatter",
        picked,
        alt=f"{len(faces):,} faces as points on {len(components)} eigenfaces, coloured by person",
        view=f"{faces.digest}{components}",
        points=points.astype(np.float32),
        axes=[f"Eigenface {number + 1}" for number in components],
        owners=[people[name] for name in faces.labels],
        names=[name or pictures.NOBODY for name in people],
        palette=colours.SERIES,
        atlas=tiles.data_url(pictures.atlas(thumbnails), exact=False),
        slots=len(thumbnails),
        thumbnails=shown,
        chosen=chosen,
        neighbours=list(neighbours),
        probe=probe and probe[1].tolist(),
        probe_colour=colours.PINK,
    )


def _layers(space: FaceSpace) -> Array:
    return space.eigenfaces if space.scale is None else space.eigenfaces * space.scale


def _still(picture: Picture, prefix: str) -> dict[str, str]:
    url = tiles.data_url(tiles.shrunk(picture.image, 2 * LONGEST))
    return {"url": url, "caption": prefix + picture.title}


def _face(mode: str, base: Array, layers: Array, **data: Any) -> None:
    if (shape := scaled_to(base.shape, LONGEST)) != base.shape:
        base, layers = resize(base[None], shape)[0], resize(layers, shape)
    # A byte a pixel: the rounding of many layers averages out to a fraction of a grey level.
    units = np.maximum(np.abs(layers).max(axis=(1, 2)), 1e-9) / 127
    _mount(
        "face",
        mode,
        mode=mode,
        alt=f"{data['caption']}: a face that follows the sliders",
        height=base.shape[0],
        width=base.shape[1],
        base=base.astype(np.float32),
        layers=np.rint(layers / units[:, None, None]).astype(np.int8),
        units=units.tolist(),
        **data,
    )


def _mount(
    script: str, key: str, on_pick: Callable[[], None] | None = None, /, **data: Any
) -> None:
    arrays = {name: value for name, value in data.items() if isinstance(value, np.ndarray)}
    fields = {name: value for name, value in data.items() if name not in arrays}
    fields["arrays"] = [(name, array.dtype.name, array.nbytes) for name, array in arrays.items()]
    body = b"".join(array.tobytes() for array in arrays.values())
    fields["stamp"] = str(zlib.crc32(body, zlib.crc32(json.dumps(fields).encode())))
    component = st.components.v2.component(
        f"eigendash_{script}",
        html='<div class="live"></div>',
        css=_source("live.css"),
        js=_source("shared.js") + _source(f"{script}.js"),
    )
    events: dict[str, Any] = {"on_picked_change": on_pick} if on_pick else {}
    component(key=key, data=json.dumps(fields).encode() + b"\n" + body, **events)


@cache
def _source(name: str) -> str:
    return (Path(__file__).with_name("browser") / name).read_text(encoding="utf-8")
