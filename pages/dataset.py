from functools import partial
from itertools import groupby, zip_longest

import streamlit as st

from eigendash.figures import pictures, tiles
from eigendash.figures.pictures import Picture
from eigendash.ui import shell, sidebar, snippets
from eigendash.ui.panels import editing, suspects
from eigendash.ui.panels.importing import review
from eigendash.ui.widgets import controls, downloads, show, text
from eigendash.words import count

PER_PAGE = 40  # runs of faces

dataset = shell.page("Dataset", "Which faces is everything learned from?", faces=0)
faces = dataset.faces
n, (height, width) = len(faces), faces.shape


def ordered_runs() -> list[pictures.Run]:
    """Return the runs of faces, with the people taking turns if a few would fill the first page."""
    runs = pictures.runs(faces)
    if not len(faces.people) <= PER_PAGE < len(runs):
        return runs
    turns = zip_longest(*(list(own) for _, own in groupby(runs, key=lambda run: run[0])))
    return [run for turn in turns for run in turn if run]


def overview() -> None:
    require_faces()
    show.metrics(
        ("Faces", f"{n:,}"),
        ("People", f"{len(faces.people):,}"),
        ("Size in pixels", f"{width} × {height}"),
        ("Skipped files", f"{len(faces.skipped):,}"),
    )
    warning, sheet = st.container(), st.container()
    runs = controls.page_of(dataset.cached("runs", ordered_runs), PER_PAGE, "dataset-page")
    with sheet:
        first = runs[0][1][0]
        show.strips(
            "Faces", dataset.cached(("strips", first), lambda: pictures.strips(faces, runs))
        )
    if counts := faces.people.values():
        fewest, most = min(counts), max(counts)
        each = count(most, "photo") if fewest == most else f"{fewest:,} to {most:,} photos"
        text.notice(f"Each person has {each}. Every face has one size, so pixels can be compared.")
        downloads.table("People", {"person": faces.people, "photos": counts})
    review.report(faces)
    downloads.array("Images", faces.images)
    downloads.table("Labels", {"file": faces.files, "label": faces.labels})
    mathematics(
        snippets.printing("len(X)", n, ","),
        snippets.printing("len(faces.people)", len(faces.people), ","),
    )
    with warning:  # It comes last, so that the faces need not wait for it.
        suspects.point_out(dataset)


def as_numbers() -> None:
    require_faces()
    position = controls.face(dataset)
    image = faces.images[position]
    corner = image[:6, :8]
    left, right = st.columns([2, 3])
    with left:
        banded = Picture(pictures.with_row_bands(image), "Its rows", "tinted in four bands")
        show.row("A face and its rows", [pictures.face(faces, position), banded], ["→"])
    with right:
        show.table("Top left corner", {f"x = {x}": column for x, column in enumerate(corner.T)})
        text.footnote("The grey levels of its top left corner: 0 is black and 255 is white.")
    matrix = tiles.shrunk(pictures.data_matrix(faces.images, position), 900)
    note = f"{count(n, 'row')} of {width * height:,} numbers; row {position + 1:,} is drawn thicker"
    show.row("The data matrix", [Picture(matrix, "Part of the data matrix X", note)], width=1200)
    text.notice(
        f"The face's {height} rows of pixels lie end to end as one row of X. Each column of X is "
        "one pixel, seen across all the faces."
    )
    mathematics(
        snippets.printing("X.shape[1]", width * height, ","),
        snippets.printing(f"X[{position}, 0]", image[0, 0]),
    )


def require_faces() -> None:
    if not n:
        show.needs("This gallery is empty. Add photos under Edit.")


def mathematics(*lines: str) -> None:
    show.mathematics(
        rf"""
        A face of ${width} \times {height}$ pixels is a point $x$ with $d = {width * height}$
        coordinates. The $n = {n}$ faces are the rows of the data matrix

        $$X \in \mathbb{{R}}^{{{n} \times {width * height}}}.$$
        """,
        snippets.program(dataset, "X = faces.images.reshape(len(faces), -1)", *lines),
    )


with st.container():
    editing.offer_undo(dataset)
show.tabs(
    "dataset_tab",
    {
        "Faces": overview,
        "A face as numbers": as_numbers,
        sidebar.OWN_PHOTOS: partial(review.panel, dataset),
        "Edit": partial(editing.panel, dataset),
        suspects.TAB: partial(suspects.panel, dataset),
    },
)
