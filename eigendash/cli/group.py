"""The command that sorts unnamed photos by person."""

import json
import shlex
from functools import partial
from typing import TYPE_CHECKING, Annotated

from typer import Option

from eigendash.cli.folders import warn_of_nesting
from eigendash.cli.options import (
    AsCsv,
    AsJson,
    Source,
    check_one_format,
    parse_outside_method,
    with_source_options,
)
from eigendash.cli.sources import print_skipped
from eigendash.cli.terminal import print_csv, print_json, print_notes, print_result, progress_bar
from eigendash.recognition.methods import Method
from eigendash.words import count, csv_text

if TYPE_CHECKING:
    from eigendash.grouping.result import Grouping
    from eigendash.loading import LoadOptions


READING = ("exclude", "frame", "shape", "layout", "encoding")


@partial(with_source_options, only=READING)
def group(
    source: Source,
    options: "LoadOptions",
    output: Annotated[
        str | None,
        Option(
            "-o", "--output", metavar="FOLDER", help="Copy each group to a folder inside this one."
        ),
    ] = None,
    path: Annotated[
        str | None,
        Option("--gallery", metavar="GALLERY", help="The people of this gallery come out by name."),
    ] = None,
    as_json: AsJson = False,
    as_csv: AsCsv = False,
    method: Annotated[
        Method | None,
        Option(
            metavar="MODULE:NAME",
            parser=parse_outside_method,
            help="An embedding function to use in place of the learned face space.",
        ),
    ] = None,
) -> None:
    """Sort every face in some photos by person."""
    from eigendash.gallery.gallery import Gallery
    from eigendash.grouping import api
    from eigendash.grouping.folders import check_empty

    check_one_format(as_json, as_csv)
    if output is not None:
        check_empty(output)
    gallery = None if path is None else Gallery.load(path)
    if path is not None and gallery and gallery.method.is_outside:
        gallery = Gallery.load(path, method=method)
    with progress_bar() as progress:
        reading = {name: getattr(options, name) for name in READING}
        grouping = api.group(source, gallery=gallery, method=method, progress=progress, **reading)
        if output is not None:
            grouping.write_folders(output, progress=progress)

    print_skipped(grouping.faces)
    if as_json:
        print_json(json.dumps(grouping.records(), indent=2))
    elif as_csv:
        print_csv(csv_text(grouping.columns, grouping.rows()))
    else:
        print_result(*_describe_groups(grouping))
    if output is not None:
        print_notes(
            *_describe_folders(grouping, output, path), *warn_of_nesting([output], [source])
        )


def _describe_groups(grouping: "Grouping") -> list[str]:
    faces = [
        path if box is None else "{} (x={}, y={}, {}x{})".format(path, *box)
        for path, box in zip(grouping.paths, grouping.found.boxes, strict=True)
    ]
    names = {number: f", {name}" for number, name in (grouping.names or {}).items()}
    titled = {f"Group {n}{names.get(n, '')}": faces for n, faces in enumerate(grouping.groups, 1)}
    lines = []
    for title, members in (titled | {"Alone": grouping.alone}).items():
        if members:
            lines += [
                f"{title}: {count(len(members), 'face')}",
                *(f"  {faces[i]}" for i in members),
            ]
    return [*lines, grouping.summary]


def _describe_folders(grouping: "Grouping", output: str, gallery: str | None) -> list[str]:
    if not grouping.groups:
        return [f"Nobody was seen twice, so nothing was written to {output}."]
    wrote = f"Wrote {count(len(grouping.groups), 'folder')} to {output}."
    if gallery is None:
        command = shlex.join(["eigendash", "fit", output, "-o", "people.eigendash"])
        lines = [f"{wrote} Rename each after its person, and run: {command}"]
    else:
        command = f"eigendash enroll {shlex.quote(gallery)} NAME FOLDER"
        lines = [f"{wrote} To add one to the gallery, run: {command}"]
    if grouping.alone:
        lines.append(
            f"Faces that are alone were not copied: {len(grouping.alone):,}. "
            "`eigendash enroll` adds any that you know."
        )
    return lines
