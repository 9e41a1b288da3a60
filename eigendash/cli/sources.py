"""The commands that look at a source, `inspect` and `export`, and how any command loads one."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from eigendash.cli.options import AsJson, Components, Source, with_source_options
from eigendash.cli.terminal import print_json, print_notes, print_result, progress_bar
from eigendash.errors import EigendashError
from eigendash.words import count

if TYPE_CHECKING:
    from eigendash.faces.faceset import FaceSet
    from eigendash.loading import LoadOptions

MAX_SKIPPED_SHOWN = 10

Standardize = Annotated[
    bool, Option("--standardize", help="Give every pixel the same variance first.")
]
Center = Annotated[
    bool, Option("--center/--no-center", help="Subtract the mean face, or take the plain SVD.")
]


def load_source(source: str, options: "LoadOptions", *, list_skipped: bool = True) -> "FaceSet":
    """Load a source with a progress bar, then print how it was read and what was skipped."""
    from eigendash.loading import load

    with progress_bar() as progress:
        faces = load(source, **vars(options), progress=progress)
    if not len(faces):
        raise EigendashError(f"{source} is empty. Add somebody with `eigendash enroll`.")
    print_notes(*faces.notes)
    if list_skipped:
        print_skipped(faces, ", which `eigendash inspect` lists")
    return faces


def print_skipped(faces: "FaceSet", about_the_rest: str = "") -> None:
    """Print the first few files that were skipped, and how many more there are."""
    # A phone's videos and sidecar files come last, or they would hide the photos that were lost.
    ranked = sorted(faces.skipped, key=lambda item: item.code in ("duplicate", "not_an_image"))
    shown = ranked[:MAX_SKIPPED_SHOWN]
    print_notes(*(f"Skipped {item.file}: {item.reason}" for item in shown))
    if more := len(faces.skipped) - len(shown):
        print_notes(f"Skipped {more:,} more{about_the_rest}.")


def describe_faces(faces: "FaceSet") -> str:
    """Return a phrase such as "12 faces of 3 people"."""
    unnamed = len(faces) - sum(faces.people.values())
    text = f"{count(len(faces), 'face')} of {count(len(faces.people), 'person', 'people')}"
    if not faces.people:
        return f"{count(len(faces), 'face')} without names" if unnamed else "no faces"
    return f"{text} ({unnamed:,} without a name)" if unnamed else text


def list_people(faces: "FaceSet") -> list[str]:
    """Return a line for each person. The count comes first, since a name may have any width."""
    return [f"{number:>7,}  {person}" for person, number in faces.people.items()]


@with_source_options
def inspect(
    source: Source,
    options: "LoadOptions",
    standardize: Standardize = False,
    center: Center = True,
    as_json: AsJson = False,
) -> None:
    """Say what a source holds, what was skipped, and how its variance is spread."""
    from eigendash.subspace.pca import FaceSpace, affordable_components

    faces = load_source(source, options, list_skipped=False)
    height, width = faces.shape
    limit = affordable_components(faces.images)
    space = FaceSpace.fit(faces.images, limit, standardize=standardize, center=center)
    if limit == space.n_components:
        print_notes(f"This set is large, so only its first {limit:,} components were computed.")
    ratios = space.explained_variance_ratio
    if as_json:
        record = {
            "images": len(faces),
            "people": faces.people,
            "height": height,
            "width": width,
            "skipped": [asdict(item) for item in faces.skipped],
            "explained_variance_ratio": ratios.tolist(),
            "singular_values": space.singular_values.tolist(),
        }
        print_json(json.dumps(record, indent=2))
        return

    lines = [f"{source}: {describe_faces(faces)}, {width}x{height}", *list_people(faces)]
    if faces.skipped:
        lines += ["", f"Skipped {count(len(faces.skipped), 'file')}:"]
        lines += [f"  {item.file}: {item.reason}" for item in faces.skipped]
    if len(ratios):
        needed = map(space.components_for, (0.85, 0.9, 0.95, 0.99))
        steps = {k for k in (1, 10, 40, *needed, len(ratios)) if k and k <= len(ratios)}
        lines += ["", "Components  Variance explained  Singular value"]
        lines += [
            f"{k:>10,}  {ratios[:k].sum():<18.3f}  {space.singular_values[k - 1]:,.1f}"
            for k in sorted(steps)
        ]
    print_result(*lines)


@with_source_options
def export(
    source: Source,
    options: "LoadOptions",
    output: Annotated[str, Option("-o", "--output", metavar="FOLDER", help="Where to write.")],
    components: Components = 40,
    standardize: Standardize = False,
    center: Center = True,
    discriminants: Annotated[
        int | None,
        Option(
            metavar="D", min=1, help="Also write this many Fisherfaces, from K plain eigenfaces."
        ),
    ] = None,
    regularization: Annotated[
        float | None,
        Option(metavar="R", min=0, help="That of the Fisherfaces: 0.01, or the textbook's 0."),
    ] = None,
) -> None:
    """Write a report, with mean faces, eigenfaces, spectrum and weights as PNG, CSV and NPZ."""
    from eigendash.cli.export_files import export_files, fisher_files
    from eigendash.cli.export_folder import earlier_export, replace_export
    from eigendash.recognition.fisher_space import FisherSpace
    from eigendash.subspace.pca import FaceSpace

    folder = Path(output)
    earlier_export(folder)  # This refuses a file that is in the way before the long work.
    faces = load_source(source, options)
    space = FaceSpace.fit(faces, components, standardize=standardize, center=center)
    files = dict(export_files(faces, space, Path(source).resolve().name))
    if discriminants or regularization is not None:
        fisher = FisherSpace.fit(faces, components, discriminants, regularization=regularization)
        files.update(fisher_files(faces, fisher))
    replace_export(folder, files)
    if components and space.n_components < components:
        print_notes(f"These faces vary in only {count(space.n_components, 'direction')}.")
    if folder.resolve().is_relative_to(Path(source).resolve()):
        print_notes(
            f"{folder} lies in the source. Move it, or its pictures will be read as photos."
        )
    written = count(space.n_components, "eigenface")
    print_result(f"Wrote {written}, from {describe_faces(faces)}, to {folder}")
