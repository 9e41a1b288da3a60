"""The command that sorts unnamed photos by person."""

import json
import shlex
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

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
    from eigendash.grouping import api
    from eigendash.grouping.folders import check_empty
    from eigendash.grouping.result import COLUMNS

    check_one_format(as_json, as_csv)
    if output is not None:
        check_empty(output)
    with progress_bar() as progress:
        reading = {name: getattr(options, name) for name in READING}
        grouping = api.group(source, method=method, progress=progress, **reading)
        if output is not None:
            grouping.write_folders(output, progress=progress)

    print_skipped(grouping.faces)
    if as_json:
        print_json(json.dumps(grouping.records(), indent=2))
    elif as_csv:
        print_csv(csv_text(COLUMNS, grouping.rows()))
    else:
        print_result(*_describe_groups(grouping))
    if output is not None:
        print_notes(*_describe_folders(grouping, source, output))


def _describe_groups(grouping: "Grouping") -> list[str]:
    faces = [
        path if box is None else "{} (x={}, y={}, {}x{})".format(path, *box)
        for path, box in zip(grouping.paths, grouping.found.boxes, strict=True)
    ]
    titled = {f"Group {number}": members for number, members in enumerate(grouping.groups, 1)}
    lines = []
    for title, members in (titled | {"Alone": grouping.alone}).items():
        if members:
            lines += [
                f"{title}: {count(len(members), 'face')}",
                *(f"  {faces[i]}" for i in members),
            ]
    return [*lines, grouping.summary]


def _describe_folders(grouping: "Grouping", source: str, output: str) -> list[str]:
    if not grouping.groups:
        return [f"Nobody was seen twice, so nothing was written to {output}."]
    lines = [
        f"Wrote {count(len(grouping.groups), 'folder')} to {output}. Rename each after its person, "
        f"and run: eigendash fit {shlex.quote(output)} -o people.eigendash"
    ]
    if grouping.alone:
        lines.append(
            f"Faces that are alone were not copied: {len(grouping.alone):,}. "
            "`eigendash enroll` adds any that you know."
        )
    if Path(output).resolve().is_relative_to(Path(source).resolve()):
        lines.append(f"{output} lies in the source. Move it, or its copies will be read as photos.")
    return lines
