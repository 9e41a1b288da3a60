"""The commands that make, change and use a gallery."""

import json
from typing import TYPE_CHECKING, Annotated

import typer

from eigendash.cli.options import AsJson, MethodName, Source, takes_source_options
from eigendash.cli.sources import load_source, say_people, summary
from eigendash.cli.terminal import count, note, progress_bar, say
from eigendash.errors import EigendashError

if TYPE_CHECKING:
    from eigendash.faces.sources import LoadOptions
    from eigendash.recognition.match import Match

# Paths stay text, because a result names each photo exactly as it was given.
GalleryFile = Annotated[
    str, typer.Argument(metavar="GALLERY", help="A gallery file.", show_default=False)
]
Name = Annotated[str, typer.Argument(metavar="NAME", help="The person.", show_default=False)]
Photo = Annotated[str, typer.Argument(metavar="PHOTO", show_default=False)]


def _share(value: float | None) -> float | None:
    if value is not None and not 0 < value < 1:
        raise typer.BadParameter("Give a share between 0 and 1, such as 0.01 for 1 %.")
    return value


Strangers = Annotated[
    float | None,
    typer.Option(
        metavar="RATE",
        callback=_share,
        help="The share of strangers who may pass, such as 0.01. Higher misses fewer people.",
    ),
]


@takes_source_options
def fit(
    source: Source,
    output: Annotated[
        str,
        typer.Option(
            "--output", "-o", metavar="GALLERY", help="The file to write.", show_default=False
        ),
    ],
    method: Annotated[MethodName, typer.Option(help="How faces are compared.")] = "pcanet",
    components: Annotated[
        int | None, typer.Option(min=1, metavar="K", help="The most components to use.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace an existing file.")] = False,
    *,
    options: "LoadOptions",
) -> None:
    """Make a gallery of the people in a source."""
    from eigendash.recognition.gallery import Gallery
    from eigendash.recognition.stored import check_replaceable

    check_replaceable(output, None if force else {})
    faces = load_source(source, options)
    with progress_bar() as progress:
        gallery = Gallery.fit(faces, method, components=components, progress=progress)
    gallery.save(output, overwrite=force)
    say_people(faces)
    say(f"Saved {summary(faces)} to {output}")


def enroll(
    path: GalleryFile,
    name: Name,
    photos: Annotated[
        list[str],
        typer.Argument(metavar="PHOTO...", help="Photos, or folders of them.", show_default=False),
    ],
    face: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Which face of a group photo: 1 is the largest."),
    ] = None,
) -> None:
    """Add photos of a new or known person to a gallery."""
    from eigendash.recognition.enrolment import enrol
    from eigendash.recognition.gallery import Gallery

    def add(gallery: Gallery) -> Gallery:
        nonlocal added, failed, name
        with progress_bar() as progress:
            probes = gallery.read(photos, progress=progress)
        done = enrol(gallery.faces, name, probes, face)
        note(*(f"{probe.file} is enrolled already, and counts once." for probe in done.repeats))
        note(*(f"Not enrolled: {probe.file}: {error}" for probe, error in done.refused))
        name, added = done.name, len(probes) - len(done.repeats) - len(done.refused)
        failed = len(done.refused) == len(probes) or any(not p.inside for p, _ in done.refused)
        return gallery.with_faces(done.faces) if added else gallery

    added, failed = 0, False
    faces = Gallery.update(path, add).faces
    if added:
        say(f"Enrolled {count(added, 'photo')} of {name}. {path} holds {summary(faces)}.")
    if failed:
        raise typer.Exit(1)


def forget(path: GalleryFile, name: Name) -> None:
    """Remove a person from a gallery, with all that was fitted from their faces."""
    from eigendash.recognition.gallery import Gallery

    faces = Gallery.update(path, lambda gallery: gallery.forget(name)).faces
    say(f"Forgot {name}. {path} holds {summary(faces)}.")


def identify(
    path: GalleryFile,
    photos: Annotated[list[str], typer.Argument(metavar="PHOTO_OR_FOLDER...", show_default=False)],
    top: Annotated[int, typer.Option(min=1, metavar="N", help="Candidates for each face.")] = 3,
    strangers: Strangers = None,
    as_json: AsJson = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print CSV.")] = False,
) -> None:
    """Say who each face in some photos is."""
    if as_json and as_csv:
        raise typer.BadParameter("Choose --json or --csv, not both.")

    from eigendash.recognition import reports
    from eigendash.recognition.gallery import Gallery
    from eigendash.recognition.recogniser import DEFAULT_STRANGERS

    gallery = Gallery.load(path)
    if not len(gallery.faces):
        raise EigendashError(f"{path} is empty. Add somebody with `eigendash enroll`.")
    with progress_bar() as progress:
        matches = gallery.identify(
            photos, top=top, strangers=strangers or DEFAULT_STRANGERS, progress=progress
        )
    if as_json:
        print(reports.matches_json(matches))
    elif as_csv:
        print(reports.matches_csv(matches), end="")
    else:
        for match in matches:
            say(*_lines(match))
    if errors := sum(match.verdict == "error" for match in matches):
        note(f"{count(errors, 'file')} could not be read.")
        raise typer.Exit(1)


def compare(
    first: Photo,
    second: Photo,
    path: Annotated[
        str | None,
        typer.Option(
            "--gallery", metavar="GALLERY", help="Judge as this gallery does, not as att does."
        ),
    ] = None,
    strangers: Strangers = None,
    as_json: AsJson = False,
) -> None:
    """Say whether two photos show the same person."""
    from eigendash.faces.bundled import bundled_faces
    from eigendash.recognition.gallery import Gallery
    from eigendash.recognition.recogniser import DEFAULT_STRANGERS

    gallery = Gallery(bundled_faces()) if path is None else Gallery.load(path)
    comparison = gallery.compare(first, second, strangers=strangers or DEFAULT_STRANGERS)
    if as_json:
        print(json.dumps(comparison.record(), indent=2))
    else:
        say("The same person." if comparison.same else "Not the same person.", comparison.message)


def _lines(match: "Match") -> list[str]:
    verdict = match.person or match.verdict.replace("_", " ")
    place = "" if match.box is None else " (x={}, y={}, {}x{})".format(*match.box)
    ranking = [f"  {c.score:>10.3f}  {c.person}" for c in match.candidates]
    return [f"{match.file}{place}: {verdict}", f"  {match.message}", *ranking]
