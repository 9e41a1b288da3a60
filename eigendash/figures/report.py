"""Reports: one HTML file of captioned tables and figures, which opens without a network."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

from plotly.graph_objects import Figure
from plotly.offline import get_plotlyjs

from eigendash.evaluation.curves import Curves, Grid
from eigendash.evaluation.identification import Identification
from eigendash.evaluation.results import Evaluation
from eigendash.faces.faceset import FaceSet
from eigendash.faces.summary import describe
from eigendash.figures import distances, grids, pictures, spectrum
from eigendash.figures import evaluation as charts
from eigendash.figures.templating import render
from eigendash.subspace.pca import FaceSpace
from eigendash.words import count

if TYPE_CHECKING:
    import pandas as pd

_AXIS = {"gridcolor": "#E6E9EE", "zerolinecolor": "#C5CAD3", "title": {"standoff": 12}}
_TEMPLATE = {"layout": {"font": {"size": 14, "color": "#1D2430"}, "xaxis": _AXIS, "yaxis": _AXIS}}


@dataclass(frozen=True)
class Captioned:
    """A table or a figure, with a title and a caption that says how to read it."""

    content: "Figure | pd.DataFrame"
    title: str
    caption: str


def face_space_report(faces: FaceSet, space: FaceSpace, *, title: str = "these faces") -> str:
    """Make the report that `eigendash export` writes.

    Parameters
    ----------
    faces : FaceSet
        The faces.
    space : FaceSpace
        A face space that was fitted to them.
    title : str, optional
        What to call the faces in the heading.

    Returns
    -------
    str
        The content of an HTML file, to be saved in UTF-8.
    """
    share = pictures.percent(space.explained_variance_ratio.sum())
    pixels = "centred" if space.is_centred else "left uncentred"
    pixels += "" if space.scale is None else " and standardised"
    summary = (
        f"{describe(faces)}. The pixels were {pixels}. The face space has "
        f"{count(space.n_components, 'eigenface')} and holds {share} of the variance."
    )
    skipped = [f"Skipped {count(len(faces.skipped), 'file')}."] if faces.skipped else []
    figures = list(_face_space_figures(faces, space))
    return _page(f"Eigenfaces of {title}", [summary], [], figures, [*faces.notes, *skipped])


def evaluation_report(
    evaluation: Evaluation[Any], curves: Iterable[Curves | Grid] = (), *, title: str = "these faces"
) -> str:
    """Make the report that `eigendash evaluate --report` writes.

    Parameters
    ----------
    evaluation : Evaluation
        What `evaluate` returned.
    curves : iterable of Curves or Grid, optional
        What its `against` or `grid` returned.
    title : str, optional
        What to call the faces in the heading.

    Returns
    -------
    str
        The content of an HTML file, to be saved in UTF-8.
    """
    tables = [table for table in _evaluation_tables(evaluation) if not table.content.empty]
    figures = list(_evaluation_figures(evaluation, curves))
    summary = [evaluation.description, evaluation.conclusion]
    notes = list(evaluation.notes)
    if isinstance(evaluation, Identification):  # its report shows faces, whose credit is a note
        notes += evaluation.plan.pool.faces.notes
    return _page(f"Evaluation on {title}", summary, tables, figures, notes)


def _face_space_figures(faces: FaceSet, space: FaceSpace) -> Iterator[Captioned]:
    yield Captioned(
        grids.faces(faces, most=16),
        "Some of the faces",
        "Each is shown as it was framed for the fit, with its person and its file.",
    )
    yield Captioned(
        grids.eigenfaces(space),
        "The mean face and the leading eigenfaces",
        "An eigenface is a direction in which the faces differ from the mean. Orange pixels grow "
        "lighter along it, and blue ones darker. Under each is its share of the variance.",
    )
    if not space.n_components:
        return
    yield Captioned(
        spectrum.eigenvalues(space),
        "The spectrum",
        "Each eigenvalue is the variance of the faces along one eigenface. The vertical axis is "
        "logarithmic.",
    )
    yield Captioned(
        spectrum.cumulative(space),
        "The variance that the leading eigenfaces hold",
        "The curve is the running sum of the eigenvalues, as a share of the total variance.",
    )
    yield Captioned(
        grids.reconstructions(space, faces.images[0]),
        "A face rebuilt from k weights",
        "The error is the root mean square over its pixels, in grey levels. This face was in the "
        "fit, so a new photo would be rebuilt less well.",
    )
    if space.n_components > 1:
        yield Captioned(
            distances.projection(space, faces),
            "The faces in face space",
            "Each point is a face, placed by its first two weights, which hold "
            f"{pictures.percent(space.explained_variance_ratio[:2].sum())} of the variance."
            + (" A sample of the faces is drawn." if len(faces) > distances.MAX_POINTS else ""),
        )


def _evaluation_tables(evaluation: Evaluation[Any]) -> Iterator[Captioned]:
    yield Captioned(
        evaluation.table(),
        "Results",
        "The equal error rate is where as many right matches are refused as wrong ones accepted.",
    )
    yield Captioned(
        evaluation.difference_table(),
        "Differences between methods",
        "All methods saw the same photos, so each difference is judged trial by trial.",
    )
    if isinstance(evaluation, Identification):
        yield Captioned(
            evaluation.stranger_table(),
            "Verdicts",
            f"Each threshold was set to name {100 * evaluation.strangers:g} % of strangers. "
            "The last column is the people recognised at the threshold that does exactly that on "
            "these probes, which no gallery could know beforehand.",
        )


def _evaluation_figures(
    evaluation: Evaluation[Any], curves: Iterable[Curves | Grid]
) -> Iterator[Captioned]:
    yield Captioned(
        charts.accuracy(evaluation),
        f"{evaluation.measure} of each method",
        "The bars are 95 % intervals. They allow for one person's photos tending to succeed or "
        "fail together.",
    )
    yield Captioned(
        charts.roc(evaluation),
        "ROC curves",
        "Lowering the threshold moves to the right along a curve. A higher curve is better.",
    )
    if isinstance(evaluation, Identification):
        yield from _identification_figures(evaluation)
    for varied in (each for each in curves if each.accuracy):
        yield Captioned(
            charts.grid(varied) if isinstance(varied, Grid) else charts.curves(varied),
            varied.title,
            "Every point is measured on the same probes.",
        )


def _identification_figures(evaluation: Identification) -> Iterator[Captioned]:
    best = evaluation.best[0]
    yield Captioned(
        charts.ranks(evaluation),
        "Cumulative match curves",
        "Each shows how often the right person is among a probe's closest few.",
    )
    if evaluation[best].open_set:
        yield Captioned(
            charts.strangers(evaluation),
            "People recognised against strangers named",
            "Each curve covers every threshold. The table of verdicts uses each gallery's own.",
        )
    yield Captioned(
        charts.confusion(evaluation, best),
        f"Who was taken for whom by {best}",
        "Right answers lie on the diagonal, and each cell off it is a mistake. A darker cell "
        "holds more probes. Of a large set, only the people in the most mistakes are shown.",
    )
    if (mistakes := grids.mistakes(evaluation, best)).layout.images:
        yield Captioned(
            mistakes,
            f"The most persistent mistakes of {best}",
            "Each group of three shows a probe, the photo that it was taken for, and the nearest "
            "photo of the right person.",
        )


def _page(
    title: str,
    summary: Sequence[str],
    tables: Sequence[Captioned],
    figures: Sequence[Captioned],
    notes: Sequence[str],
) -> str:
    plots = [json.loads(figure.content.to_json()) for figure in figures]
    for plot in plots:
        plot["layout"]["template"] = _TEMPLATE
    return render(
        "report.html",
        title=title,
        summary=summary,
        tables=tables,
        figures=figures,
        plots=plots,
        notes=notes,
        version=version("eigendash"),
        plotly_js=get_plotlyjs(),
    )
