"""Pictures as HTML, in which users' text stays text."""

from collections.abc import Sequence
from html import escape

from eigendash.faces.pose import Box
from eigendash.figures import tiles
from eigendash.figures.pictures import Picture, Strip

LONGEST = 1200  # pixels; no picture is shown larger


def figure(picture: Picture, name: str, exact: bool = True) -> str:
    """A picture over its caption. `name` says in the text alternative what it is a part of."""
    image = tiles.shrunk(picture.image, LONGEST if exact else 200)
    alt = ": ".join(filter(None, [name, picture.title, picture.note]))
    accent = f' class="ed-marked" style="--accent: {picture.accent}"' if picture.accent else ""
    return (
        f'<figure{accent}><img src="{tiles.data_url(image, exact=exact)}" alt="{escape(alt)}" '
        f'width="{image.shape[1]}" height="{image.shape[0]}">{_caption(picture)}</figure>'
    )


def strip(run: Strip, face_width: int) -> str:
    width = face_width * len(run.faces)
    image = tiles.shrunk(run.image, max(2 * width, 4 * face_width))
    height = round(width * image.shape[0] / image.shape[1])
    return (
        f'<figure style="width: {width}px">{_caption(run)}'
        f'<img src="{tiles.data_url(image, exact=False)}" width="{width}" height="{height}" '
        f'alt="{escape(f"{run.title}: {run.note}")}"></figure>'
    )


def scene(url: str, size: tuple[int, int], boxes: Sequence[tuple[Box, str, str]]) -> str:
    """A photo of this full size, with a box, a label and a colour for each face."""
    across, down = size
    drawn = "".join(
        f'<div style="--accent: {colour}; left: {x / across:.2%}; top: {y / down:.2%}; '
        f'width: {width / across:.2%}; height: {height / down:.2%}">'
        f'<span dir="auto" title="{escape(label)}">{escape(label)}</span></div>'
        for (x, y, width, height), label, colour in boxes
    )
    alt = "The photo, with a box about each face: " + "; ".join(label for _, label, _ in boxes)
    return (
        f'<div class="ed-scene" style="--width: {max(120, 400 * across // down)}px">'
        f'<img src="{url}" alt="{escape(alt if boxes else "The photo")}">{drawn}</div>'
    )


def _caption(shown: Picture | Strip) -> str:
    return f'<figcaption dir="auto"><b>{escape(shown.title)}</b>{escape(shown.note)}</figcaption>'
