"""How each of the library's values looks in Jupyter: static HTML, with no script."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import singledispatch

import pandas as pd

from eigendash.evaluation.curves import Curves, Grid
from eigendash.evaluation.identification import Identification
from eigendash.evaluation.results import Evaluation, Result
from eigendash.faces.faceset import FaceSet
from eigendash.faces.summary import describe
from eigendash.figures import grids, pictures
from eigendash.figures.pictures import Picture
from eigendash.figures.templating import render
from eigendash.gallery.comparison import Comparison
from eigendash.gallery.gallery import Gallery
from eigendash.gallery.match import Match
from eigendash.subspace.pca import FaceSpace
from eigendash.words import count, figure

MAX_FACES = 20
MAX_EIGENFACES = 9


@dataclass(frozen=True)
class View:
    """What a notebook shows of one value, from top to bottom."""

    title: str
    pictures: Sequence[Picture] = ()
    tables: Sequence[pd.DataFrame] = ()
    remarks: Sequence[object] = ()


def as_html(value: object) -> str:
    """Return the HTML with which Jupyter shows a `Displayable` value."""
    return render("notebook.html", view=_view(value))


@singledispatch
def _view(value: object) -> View:
    raise TypeError(f"{type(value).__name__} has no view for notebooks.")


@_view.register
def _face_set(faces: FaceSet) -> View:
    shown = grids.sample_pictures(faces, MAX_FACES)
    remarks = [f"{len(shown)} of them are shown." if len(shown) < len(faces) else "", *faces.notes]
    if faces.skipped:
        remarks.append(f"Skipped {count(len(faces.skipped), 'file')}, which `skipped` lists.")
    return View(describe(faces), shown, remarks=remarks)


@_view.register
def _face_space(space: FaceSpace) -> View:
    share = pictures.percent(space.explained_variance_ratio.sum())
    title = f"A face space of {count(space.n_components, 'eigenface')}: {share} of the variance"
    are_pictures = space.mean.ndim > 1  # a face space may also be fitted to rows
    return View(title, grids.space_pictures(space, MAX_EIGENFACES) if are_pictures else ())


@_view.register
def _gallery(gallery: Gallery) -> View:
    faces = gallery.faces
    people = list(faces.people.items())
    labels = faces.labels.tolist()
    shown = [
        pictures.face(faces, labels.index(person), count(photos, "photo"))
        for person, photos in people[:MAX_FACES]
    ]
    more = len(people) - len(shown)
    return View(
        f"A gallery of {describe(faces)}. Method: {gallery.method.name}",
        shown or grids.sample_pictures(faces, MAX_FACES),
        remarks=[f"The first {len(shown)} people are shown." if more else ""],
    )


@_view.register
def _match(match: Match) -> View:
    rows = [(candidate.person, figure(candidate.score)) for candidate in match.candidates]
    return View(
        f"{match.file}: {match.headline}",
        [Picture(match.framed.picture, "The probe")] if match.framed else (),
        [pd.DataFrame(rows, columns=["Candidate", "Score"])],
        [match.message],
    )


@_view.register
def _comparison(comparison: Comparison) -> View:
    both = zip(comparison.framed, comparison.files, strict=True)
    return View(
        comparison.headline,
        [Picture(face.picture, file) for face, file in both],
        remarks=[comparison.message],
    )


@_view.register
def _evaluation(evaluation: Evaluation) -> View:
    tables = [evaluation.table(), evaluation.difference_table()]
    if isinstance(evaluation, Identification):
        tables.append(evaluation.stranger_table())
    return View(evaluation.description, (), tables, [evaluation.conclusion, *evaluation.notes])


@_view.register
def _result(result: Result) -> View:
    row = {
        "Accuracy (95 % interval)": str(result.accuracy),
        "Errors": f"{(~result.right).sum():,} of {len(result.right):,}",
        "Equal error rate": pictures.percent(result.roc.equal_error_rate),
    }
    return View(result.method.name, tables=[pd.DataFrame([row])])


@_view.register
def _curves(curves: Curves | Grid) -> View:
    return View(curves.title, tables=[curves.table()])
