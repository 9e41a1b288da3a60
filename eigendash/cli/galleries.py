"""The commands that make, change and use a gallery."""

import json
import os
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

from typer import Argument, BadParameter, Exit, Option

from eigendash.cli.folders import check_folder, warn_of_nesting
from eigendash.cli.options import (
    AsCsv,
    AsJson,
    Components,
    Encoding,
    GalleryMethod,
    OutsideMethod,
    Source,
    Strangers,
    check_one_format,
    with_source_options,
)
from eigendash.cli.sources import describe_faces, list_people, load_source
from eigendash.cli.terminal import print_csv, print_json, print_notes, print_result, progress_bar
from eigendash.cli.verdicts import describe_matches, describe_suspects
from eigendash.errors import EigendashError
from eigendash.recognition.methods import Method
from eigendash.words import count

if TYPE_CHECKING:
    from collections.abc import Sequence

    from eigendash.gallery.match import Match
    from eigendash.loading import LoadOptions

GalleryPath = Annotated[str, Argument(metavar="GALLERY", help="A gallery file.")]
Name = Annotated[str, Argument(metavar="NAME", help="The person's name.")]
OnePhoto = Annotated[
    str | None, Option(metavar="FILE", help="Only this photo, by its name in the gallery.")
]


@with_source_options
def fit(
    source: Source,
    options: "LoadOptions",
    output: Annotated[str, Option("-o", "--output", metavar="GALLERY", help="The file to write.")],
    method: GalleryMethod = None,
    components: Components = None,
    force: Annotated[bool, Option("--force", help="Replace an existing file.")] = False,
) -> None:
    """Make a gallery of the people in a source."""
    from eigendash.gallery.file import storage
    from eigendash.gallery.file.stored import check_replaceable
    from eigendash.gallery.gallery import Gallery

    def load_and_fit() -> Gallery:
        faces = load_source(source, options)
        with progress_bar() as progress:
            return Gallery.fit(faces, method or Method(), components=components, progress=progress)

    check_replaceable(output, None if force else {})
    if force and os.path.exists(output):
        # The lock is taken before the source is read, since the source may be this very file.
        with storage.locked(output):
            gallery = load_and_fit()
            storage.replace(output, [gallery.to_bytes()])
    else:
        gallery = load_and_fit()
        gallery.save(output, overwrite=force)
    print_result(*list_people(gallery.faces), f"Saved {describe_faces(gallery.faces)} to {output}")
    with progress_bar() as progress:
        suspects = gallery.suspects(progress)
    print_notes(
        *filter(None, [gallery.recogniser.remark, gallery.recogniser.outlook]),
        *describe_suspects(suspects, output),
    )


def enroll(
    path: GalleryPath,
    name: Name,
    photos: Annotated[list[str], Argument(metavar="PHOTO...", help="Photos, or folders of them.")],
    face: Annotated[
        int | None,
        Option(metavar="N", min=1, help="Which face of a group to enrol. The largest is 1."),
    ] = None,
    method: OutsideMethod = None,
    encoding: Encoding = None,
) -> None:
    """Add photos of a new or known person to a gallery."""
    from eigendash.gallery.enrolment import Enrolment, enrol
    from eigendash.gallery.gallery import Gallery

    if "." in name and os.path.isfile(name):
        raise BadParameter(f"NAME is the file {name!r}. Put the person's name before the photos.")
    enrolment: Enrolment

    def add_photos(gallery: Gallery) -> Gallery:
        nonlocal enrolment
        probes = gallery.read(photos, encoding=encoding, progress=progress)
        enrolment = enrol(gallery.faces, gallery.framer, name, probes, face)
        return gallery.with_faces(enrolment.faces) if enrolment.added else gallery

    with progress_bar() as progress:
        gallery = Gallery.update(path, add_photos, method=method, progress=progress)
    print_notes(
        *(f"{probe.file} is enrolled already, and counts once." for probe in enrolment.repeats),
        *(f"Not enrolled: {probe.file}: {error}" for probe, error in enrolment.refused),
    )
    if enrolment.added:
        added = f"{count(enrolment.added, 'photo')} of {enrolment.name}"
        print_result(f"Enrolled {added}. {path} holds {describe_faces(gallery.faces)}.")
        if gallery.method.is_available:
            print_notes(*describe_suspects(gallery.suspects().about(enrolment.name), path))
    if enrolment.failure:
        raise Exit(1)


def forget(
    path: GalleryPath, name: Name, photo: OnePhoto = None, method: OutsideMethod = None
) -> None:
    """Remove a person, or one photo of them, with all that was fitted from those faces."""
    from eigendash.gallery.enrolment import copies_elsewhere, describe_copies, positions
    from eigendash.gallery.gallery import Gallery

    copies = ""

    def remove(gallery: Gallery) -> Gallery:
        nonlocal copies
        # A tab that has removed them already could undo that, until it sees a newer file.
        os.utime(path)
        own = positions(gallery.faces, name, photo)
        others = copies_elsewhere(gallery.faces, own)
        copies = describe_copies(gallery.faces, others, removed=photo is None)
        return gallery.forget(name) if photo is None else gallery.remove(own)

    with progress_bar() as progress:
        faces = Gallery.update(path, remove, method=method, progress=progress).faces
    what = name if photo is None else f"{photo} of {name}"
    print_notes(*filter(None, [copies]))
    print_result(f"Forgot {what}. {path} holds {describe_faces(faces)}.")


def rename(
    path: GalleryPath,
    name: Name,
    new: Annotated[str, Argument(metavar="NEW", help="The new name. One in use merges the two.")],
    photo: OnePhoto = None,
    method: OutsideMethod = None,
) -> None:
    """Give a person, or one photo of them, another name."""
    from eigendash.gallery.enrolment import positions
    from eigendash.gallery.gallery import Gallery

    def change(gallery: Gallery) -> Gallery:
        if photo is None:
            return gallery.rename(name, new)
        return gallery.name_faces(positions(gallery.faces, name, photo), new)

    with progress_bar() as progress:
        faces = Gallery.update(path, change, method=method, progress=progress).faces
    what = name if photo is None else f"{photo} of {name}"
    print_result(f"Renamed {what} to {new}. {path} holds {describe_faces(faces)}.")


def identify(
    path: GalleryPath,
    photos: Annotated[
        list[str], Argument(metavar="PHOTO_OR_FOLDER...", help="Photos, folders or archives.")
    ],
    top: Annotated[int, Option(metavar="N", min=1, help="How many candidates to list.")] = 3,
    strangers: Strangers = None,
    as_json: AsJson = False,
    as_csv: AsCsv = False,
    annotate: Annotated[
        str | None,
        Option(metavar="FOLDER", help="Also write each photo there, with its boxes and names."),
    ] = None,
    sort: Annotated[
        str | None,
        Option(
            metavar="FOLDER",
            help="Also copy each whole photo, with its dates, to a folder there for each known "
            "person in it. Files that are there already stay as they are.",
        ),
    ] = None,
    method: OutsideMethod = None,
    encoding: Encoding = None,
) -> None:
    """Say who each face in some photos is."""
    from eigendash.gallery import reports
    from eigendash.gallery.gallery import Gallery
    from eigendash.recognition.calibration import DEFAULT_STRANGERS

    check_one_format(as_json, as_csv)
    for folder in (annotate, sort):
        if folder is not None:
            check_folder(folder)
    gallery = Gallery.load(path, method=method)
    if not len(gallery.faces):
        raise EigendashError(f"{path} is empty. Add somebody with `eigendash enroll`.")
    with progress_bar() as progress:
        strangers = strangers or DEFAULT_STRANGERS
        found = gallery.stream(
            photos, top=top, strangers=strangers, encoding=encoding, progress=progress
        )
        matches = [replace(match, framed=None) for match in found]  # A long batch keeps no pixels.
    if as_json:
        print_json(reports.matches_json(matches))
    elif as_csv:
        print_csv(reports.matches_csv(matches))
    else:
        print_result(*describe_matches(matches, gallery, strangers))
    if annotate is not None:
        from eigendash.cli.annotate import write_annotated

        write_annotated(annotate, matches, encoding)
    if sort is not None:
        _sort(sort, matches, encoding)
    print_notes(*warn_of_nesting(filter(None, (annotate, sort)), photos))
    if unread := [match.file for match in matches if match.verdict == "error"]:
        print_notes(f"{count(len(unread), 'file')} could not be read.")
        # A README that a folder merely contains is no failure, but a broken photo in it is.
        if set(unread) & set(photos) or any(map(_has_photo_extension, unread)):
            raise Exit(1)


def compare(
    photos: Annotated[tuple[str, str], Argument(metavar="PHOTO PHOTO", help="Two photos.")],
    path: Annotated[
        str | None,
        Option("--gallery", metavar="GALLERY", help="Frame the photos as this gallery does."),
    ] = None,
    method: OutsideMethod = None,
    strangers: Strangers = None,
    as_json: AsJson = False,
) -> None:
    """Say whether two photos show the same person."""
    from eigendash.faces.bundled import bundled_faces
    from eigendash.gallery.gallery import Gallery
    from eigendash.recognition.calibration import DEFAULT_STRANGERS

    if path is None:
        gallery = Gallery(bundled_faces(), method or Method())
    else:
        gallery = Gallery.load(path, method=method, fitted=False)
    comparison = gallery.compare(*photos, strangers=strangers or DEFAULT_STRANGERS)
    if as_json:
        print_json(json.dumps(comparison.record(), indent=2))
    else:
        print_result(f"{comparison.headline}.", comparison.message)


def _sort(folder: str, matches: "Sequence[Match]", encoding: str | None) -> None:
    from eigendash.gallery.copies import sort_photos

    with progress_bar() as progress:
        people = count(
            len(sort_photos(matches, folder, encoding=encoding, progress=progress)), "folder"
        )
    read = {match.file for match in matches if match.verdict != "error"}
    known = {match.file for match in matches if match.person}
    print_notes(f"Sorted {count(len(known), 'photo')} into {people} in {folder}")
    if left := len(read - known):
        print_notes(
            f"Photos with nobody known were not copied: {left:,}. "
            "`eigendash group --gallery` sorts new people too."
        )


def _has_photo_extension(file: str) -> bool:
    from mimetypes import guess_type

    return (guess_type(file, strict=False)[0] or "").startswith("image/")
