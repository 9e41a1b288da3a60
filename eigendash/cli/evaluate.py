"""The command that measures how well methods recognise the people of a source."""

import json
import os
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import BadParameter, Option

from eigendash.cli.options import (
    METHOD_HELP,
    AsJson,
    Source,
    Strangers,
    as_wrong_call,
    parse_method_or_classifier,
    parse_value,
    with_source_options,
)
from eigendash.cli.sources import load_source
from eigendash.cli.terminal import print_json, print_notes, print_result, progress_bar
from eigendash.errors import EigendashError
from eigendash.recognition.methods import METHODS
from eigendash.words import encodable
from eigendash.writing import check_writable, real_path, write_file

if TYPE_CHECKING:
    from eigendash.evaluation import Curves, Evaluation, Grid, Identification
    from eigendash.faces.faceset import FaceSet
    from eigendash.loading import LoadOptions
    from eigendash.progress import Progress


@with_source_options
def evaluate(
    source: Source,
    options: "LoadOptions",
    methods: Annotated[
        list[str] | None,
        Option(
            "--method",
            metavar="M",
            help=f"{METHOD_HELP} That may also name a scikit-learn classifier. May be repeated. "
            "By default all the built-in methods are measured.",
        ),
    ] = None,
    protocol: Annotated[
        str | None,
        Option(
            metavar="P",
            help="How photos are split: random (the default), first, k-fold, leave-one-out, "
            "one-each or strangers. It excludes --probes, --splits and --pairs.",
        ),
    ] = None,
    probes: Annotated[
        str | None,
        Option(metavar="SOURCE", help="Enrol all of the first source, and probe with this one."),
    ] = None,
    splits: Annotated[
        str | None,
        Option(metavar="FILE", help="A table of photos and their roles: enrolled or probe."),
    ] = None,
    pairs: Annotated[
        str | None, Option(metavar="FILE", help="A table of pairs of photos, or LFW's pairs.txt.")
    ] = None,
    train_per_person: Annotated[
        int | None,
        Option(metavar="N", min=1, help="The photos to enrol. By default half, and 5 at most."),
    ] = None,
    repeats: Annotated[
        int | None, Option(metavar="R", min=1, help="How many random splits. By default 5.")
    ] = None,
    folds: Annotated[
        int | None,
        Option(metavar="K", min=2, help="Run k-fold with K stratified folds. By default 5."),
    ] = None,
    seed: Annotated[
        int | None,
        Option(
            metavar="S",
            min=0,
            help="The seed of random splits, by default 0. Folds are shuffled only if it is given.",
        ),
    ] = None,
    strangers: Strangers = None,
    curves: Annotated[
        bool, Option("--curves", help="Also vary the components and the photos enrolled.")
    ] = False,
    vary: Annotated[
        list[str] | None,
        Option(
            metavar="SETTING[=A,B,...]",
            help="Also give the accuracy as a setting varies: components, drop, neighbors, "
            "discriminants, regularization or photos. Two, such as components and discriminants, "
            "give a grid.",
        ),
    ] = None,
    all_differences: Annotated[
        bool,
        Option(
            "--all-differences",
            help="Compare every two methods, and not only each with the baseline and the best.",
        ),
    ] = False,
    save_splits: Annotated[
        str | None, Option(metavar="FILE", help="Write the splits or pairs as CSV.")
    ] = None,
    save_scores: Annotated[
        str | None, Option(metavar="FILE", help="Write every trial's score as CSV.")
    ] = None,
    report: Annotated[
        str | None,
        Option(
            metavar="FILE.html", help="Write the tables and figures as a page that opens offline."
        ),
    ] = None,
    force: Annotated[bool, Option("--force", help="Replace those files if they exist.")] = False,
    as_json: AsJson = False,
) -> None:
    """Measure how well each method recognises photos that it never saw."""
    from eigendash import evaluation
    from eigendash.evaluation.api import find_conflict
    from eigendash.recognition.calibration import DEFAULT_STRANGERS

    design: dict[str, Any] = {
        "protocol": protocol,
        "probes": probes,
        "splits": splits,
        "pairs": pairs,
        "train_per_person": train_per_person,
        "repeats": repeats,
        "folds": folds,
    }
    if conflict := find_conflict(design, spell=lambda name: f"--{name.replace('_', '-')}"):
        raise BadParameter(conflict)
    if (curves or vary) and pairs is not None:
        option = "--curves" if curves else "--vary"
        raise BadParameter(f"{option} has no meaning with --pairs, since nobody is enrolled.")
    steps = _parse_steps(vary or [])
    _check_outputs([path for path in (save_splits, save_scores, report) if path is not None], force)
    chosen = [parse_method_or_classifier(text) for text in methods or METHODS]

    faces = load_source(source, options)
    with progress_bar() as progress:
        if probes is not None:
            design["probes"] = _load_probes(probes, source, faces, options, progress)
        result = evaluation.evaluate(
            faces,
            chosen,
            seed=seed,
            encoding=options.encoding,
            keep_duplicates=options.keep_duplicates,
            strangers=strangers or DEFAULT_STRANGERS,
            progress=progress,
            **design,
        )
        curve_by_name = {}
        if isinstance(result, evaluation.Identification):
            curve_by_name = _vary(result, curves, steps, progress)

    print_notes(*result.notes)
    if as_json:
        records = {name: curve.record() for name, curve in curve_by_name.items()}
        print_json(json.dumps(result.record(all_differences=all_differences) | records, indent=2))
    else:
        drawn = (curve for curve in curve_by_name.values() if curve.accuracy)
        tables = (line for curve in drawn for line in ("", *curve.lines()))
        print_result(*result.lines(all_differences=all_differences), *tables)
    make_report = partial(_report, result, curve_by_name.values(), source)
    outputs: dict[str | None, Callable[[], str]] = {
        save_splits: result.splits_csv,
        save_scores: result.scores_csv,
        report: make_report,
    }
    for path, make_text in outputs.items():
        if path is not None:
            write_file(path, [encodable(make_text()).encode()])
            print_notes(f"Wrote {path}")


def _parse_steps(texts: list[str]) -> dict[str, list[float]]:
    """Parse each `setting` or `setting=1,2,3` of --vary, before the long work."""
    from eigendash.evaluation.sweeps import PHOTOS, check_steps

    steps = {}
    for setting, _, values in (text.partition("=") for text in texts):
        with as_wrong_call():
            steps[setting] = check_steps(setting, map(parse_value, filter(None, values.split(","))))
    if len(texts) > 1 and (len(texts) > 2 or len(steps) < 2 or PHOTOS in steps):
        raise BadParameter("Give --vary once for a curve, or for two options of a method.")
    return steps


def _vary(
    result: "Identification", curves: bool, steps: dict[str, list[float]], progress: "Progress"
) -> dict[str, "Curves | Grid"]:
    """Return the curves and the grid that were asked for, by their names in the JSON."""
    single: dict[str, list[float]] = {"components": [], "photos": []} if curves else {}
    found: dict[str, Curves | Grid] = {}
    for setting, values in (single | steps if len(steps) == 1 else single).items():
        found[f"against_{setting}"] = curve = result.against(setting, values, progress=progress)
        if not curve.accuracy:
            print_notes(f"{curve.setting} cannot vary in any of these methods.")
    if len(steps) == 2:
        found["grid"] = result.grid(None, progress=progress, **steps)
    return found


def _report(result: "Evaluation[Any]", curves: Iterable["Curves | Grid"], source: str) -> str:
    from eigendash.figures.report import evaluation_report

    # A report is made to be shared, so its title names none of the user's folders.
    return evaluation_report(result, curves, title=real_path(source).name)


def _load_probes(
    path: str, source: str, enrolled: "FaceSet", options: "LoadOptions", progress: "Progress"
) -> "FaceSet":
    """Load the probes, read and framed in the same way as the source's enrolled faces."""
    from eigendash.detection.framing import Framer
    from eigendash.loading import load

    alike: dict[str, Any] = {"framer": Framer.of(enrolled)}
    if enrolled.frame == "keep" and (options.size or options.crop):
        # The enrolled faces were cut again, so probes of their kind no longer look like them.
        alike = {"size": options.size, "crop": options.crop, "frame": options.frame}
    if Path(path).suffix == Path(source).suffix:
        alike |= {"shape": options.shape, "layout": options.layout}
    probes = load(
        path,
        exclude=options.exclude,
        names=options.names,
        encoding=options.encoding,
        keep_duplicates=options.keep_duplicates,
        progress=progress,
        **alike,
    )
    print_notes(*(f"Skipped the probe {item.file}: {item.reason}" for item in probes.skipped))
    return probes


def _check_outputs(paths: list[str], force: bool) -> None:
    """Refuse, before the long work, a file that cannot or may not be written."""
    if len(set(map(real_path, paths))) < len(paths):
        raise BadParameter("Give --save-splits, --save-scores and --report a file each.")
    for path in paths:
        check_writable(path)
        if os.path.exists(path) and not force:
            raise EigendashError(f"{path} exists. Choose another name, or give --force.")
