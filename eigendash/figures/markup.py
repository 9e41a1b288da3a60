"""Pictures and small tables as HTML, in which users' text stays text."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape

from eigendash.figures import tiles
from eigendash.figures.pictures import Picture, Strip
from eigendash.types import Grey


def captioned(picture: Picture, name: str, exact: bool = True) -> str:
    """Return a captioned picture, as a thumbnail unless `exact`. `name` starts its alt text."""
    height, width = picture.image.shape[:2]
    alt = ": ".join(filter(None, [name, picture.title, picture.note]))
    accent = f' class="ed-marked" style="--accent: {picture.accent}"' if picture.accent else ""
    url = picture.url if exact else picture.thumbnail_url
    return (
        f'<figure{accent}><img src="{url}"{_rendering(picture.image)} '
        f'alt="{escape(alt)}" width="{width}" height="{height}">{_caption(picture)}</figure>'
    )


def row(name: str, shown: Sequence[Picture], signs: Sequence[str], width: int) -> str:
    """Return pictures in a row, each about `width` pixels wide, with `signs` between them."""
    before = ["", *(f'<span class="ed-sign">{escape(sign)}</span>' for sign in signs)]
    before += [""] * (len(shown) - len(before))
    cells = "".join(
        sign + captioned(picture, name, exact=width > 130)
        for sign, picture in zip(before, shown, strict=True)
    )
    wraps = " ed-wraps" if len(shown) > 4 else ""
    return f'<div class="ed-row{wraps}" style="--width: {width}px">{cells}</div>'


def strip(run: Strip) -> str:
    """Return a strip of faces under its caption."""
    height = round(run.width * run.image.shape[0] / run.image.shape[1])
    return (
        f'<figure style="width: {run.width}px">{_caption(run)}'
        f'<img src="{run.url}"{_rendering(run.image)} width="{run.width}" height="{height}" '
        f'alt="{escape(f"{run.title}: {run.note}")}"></figure>'
    )


def table(name: str, columns: Mapping[str, Iterable[object]]) -> str:
    """Return a table of these columns, with text aligned left and numbers right."""
    rows = list(zip(*columns.values(), strict=True))
    sides = ["" if isinstance(cell, str) else ' class="ed-number"' for cell in rows[0]]

    def line(tag: str, cells: Iterable[object]) -> str:
        each = zip(sides, map(escape, map(str, cells)), strict=True)
        return "<tr>" + "".join(f"<{tag}{side}>{cell}</{tag}>" for side, cell in each)

    return (
        f'<div class="ed-table" tabindex="0"><table aria-label="{escape(name)}">'
        f"{line('th', columns)}{''.join(line('td', cells) for cells in rows)}</table></div>"
    )


def _rendering(image: Grey) -> str:
    return ' class="ed-sharp"' if tiles.is_tiny(image) else ""


def _caption(shown: Picture) -> str:
    return f'<figcaption dir="auto"><b>{escape(shown.title)}</b>{escape(shown.note)}</figcaption>'
