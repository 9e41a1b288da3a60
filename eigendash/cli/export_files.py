"""The files that `export` makes of a face space: a report, pictures, tables and arrays."""

import io
import math
import re
from collections.abc import Iterator

import numpy as np

from eigendash.faces.faceset import FaceSet
from eigendash.faces.summary import person_means
from eigendash.figures.report import face_space_report
from eigendash.figures.tiles import png, sheet, signed
from eigendash.recognition.fisher_space import FisherSpace
from eigendash.subspace.pca import FaceSpace
from eigendash.types import clipped
from eigendash.words import csv_text


def export_files(
    faces: FaceSet, space: FaceSpace, title: str = "these faces"
) -> Iterator[tuple[str, bytes]]:
    """Yield the name within the folder, and the content, of each file of an export.

    `title` is what the report calls the faces.
    """
    yield "report.html", face_space_report(faces, space, title=title).encode()
    yield "mean.png", png(clipped(space.mean))
    pictures = [signed(eigenface) for eigenface in space.eigenfaces]
    for number, picture in zip(_padded_numbers(len(pictures)), pictures, strict=True):
        yield f"eigenfaces/{number}.png", png(picture)
    if pictures:
        yield "eigenfaces.png", png(sheet(pictures, math.ceil(math.sqrt(len(pictures)))))

    means = person_means(faces, list(faces.people))
    rows = []
    for number, person, mean in zip(_padded_numbers(len(means)), faces.people, means, strict=True):
        # The number keeps like names apart on any disk, and the rest can never form a path.
        name = "people/{}-{}.png".format(number, re.sub(r"\W+", "_", person)[:40])
        rows.append((person, faces.people[person], name))
        yield name, png(clipped(mean))
    yield "people.csv", csv_text(("person", "faces", "mean_face"), rows).encode(errors="replace")

    ratios, weights = space.explained_variance_ratio, space.project(faces.images)
    components = range(1, space.n_components + 1)
    header = ("component", "eigenvalue", "explained_variance_ratio", "cumulative", "singular_value")
    columns = space.eigenvalues, ratios, np.cumsum(ratios), space.singular_values
    spectrum = zip(components, *columns, strict=True)
    yield "spectrum.csv", csv_text(header, spectrum).encode()
    table = ((*who, *row) for *who, row in zip(faces.files, faces.labels, weights, strict=True))
    text = csv_text(("file", "person", *(f"w{k}" for k in components)), table)
    yield "weights.csv", text.encode(errors="replace")

    archive = io.BytesIO()
    np.savez(
        archive,
        mean=space.mean,
        scale=np.ones_like(space.mean) * space.unit,
        eigenfaces=space.eigenfaces,
        eigenvalues=space.eigenvalues,
        singular_values=space.singular_values,
        explained_variance_ratio=ratios,
        weights=weights,
        files=faces.files.astype(str),
        labels=faces.labels.astype(str),
        people=np.array(list(faces.people), dtype=str),
        person_means=means,
    )
    yield "space.npz", archive.getvalue()


def fisher_files(faces: FaceSet, space: FisherSpace) -> Iterator[tuple[str, bytes]]:
    """Yield the Fisherfaces as a sheet of pictures, a table of eigenvalues, and arrays."""
    if pictures := [signed(fisherface) for fisherface in space.fisherfaces]:
        yield "fisherfaces.png", png(sheet(pictures, math.ceil(math.sqrt(len(pictures)))))
    values = enumerate(space.eigenvalues, 1)
    yield "fisherfaces.csv", csv_text(("fisherface", "eigenvalue"), values).encode()
    archive = io.BytesIO()
    np.savez(archive, **vars(space), weights=space.project(faces))
    yield "fisherfaces.npz", archive.getvalue()


def _padded_numbers(count: int) -> list[str]:
    """Return 1 to `count`, padded with zeros so that any program sorts them in order."""
    return [str(n).zfill(max(3, len(str(count)))) for n in range(1, count + 1)]
