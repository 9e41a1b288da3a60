"""Edits to a gallery's faces: adding photos, finding a person's faces, and removing faces."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import PurePath
from unicodedata import normalize

import numpy as np
from numpy.typing import ArrayLike

from eigendash.detection.framing import Framed, Framer
from eigendash.errors import AmbiguousError, EigendashError
from eigendash.faces.duplicates import PictureIndex, first_copies
from eigendash.faces.faceset import FaceSet
from eigendash.faces.people import name_key
from eigendash.faces.pictures import Pictures
from eigendash.faces.report import Skipped
from eigendash.faces.summary import are_blank
from eigendash.gallery.match import NO_FACE
from eigendash.gallery.probes import Probe
from eigendash.recognition.embedding import LEAST_FACENESS, Embedder, holds_faces
from eigendash.types import Grey
from eigendash.words import count, encodable, listed, unused_name

_FILES_SHOWN = 10
_COPY_NUMBER = re.compile(r" \(\d+\)(?=(\.\w+)?$)")


@dataclass(frozen=True)
class Enrolment:
    """The outcome of enrolling some photos under one name.

    Parameters
    ----------
    faces : FaceSet
        The gallery's faces afterwards.
    name : str
        The person's name, as the gallery spells it.
    added : int
        How many faces the person gained.
    repeats : tuple of Probe
        The photos that were already enrolled under this name.
    refused : tuple of (Probe, EigendashError)
        The photos that could not be used, each with the reason.
    """

    faces: FaceSet
    name: str
    added: int
    repeats: tuple[Probe, ...]
    refused: tuple[tuple[Probe, EigendashError], ...]

    @property
    def failure(self) -> EigendashError | None:
        """The error to raise, if any. A bad photo in a folder that has usable ones is not one."""
        for probe, error in self.refused:
            if not probe.inside or not (self.added or self.repeats):
                return error.about(probe.file)
        return None

    @property
    def skipped(self) -> tuple[Skipped, ...]:
        """The refused photos, as records for `FaceSet.skipped`."""
        return tuple(
            Skipped.from_error(probe.short_name, error, self.name) for probe, error in self.refused
        )


def enrol(
    faces: FaceSet, framer: Framer, name: str, probes: Sequence[Probe], face: int | None = None
) -> Enrolment:
    """Add one face from each photo under a name. `face` chooses among several: 1 is the largest."""
    name = spelling(faces, name)
    labels = faces.labels.copy()
    enrolled, in_batch = PictureIndex.of(faces), PictureIndex()
    new: list[tuple[str, Framed]] = []
    repeats, refused = [], []
    needs_face = cache(partial(holds_faces, framer, len({*faces.identities, name})))
    # Two phones both make an IMG_0001.jpg, and a person's photos are addressed by their names.
    taken = {file.casefold() for file in faces.files[labels == name]}
    for probe in probes:
        try:
            framed = _chosen(probe, face, faces.shape)
            # The finder has never looked at a picture that came cropped.
            if framed.box is None and not _shows_face(framed.image, framer) and needs_face():
                raise EigendashError("It does not show a face.", code="no_face")
            copy = enrolled.find(framed.image, framed.surround)
            if copy is not None and labels[copy] not in ("", name):
                raise EigendashError(
                    f"This picture is enrolled already as {labels[copy]}. "
                    "Remove it there first, or use another photo.",
                    code="duplicate",
                )
        except EigendashError as error:
            refused.append((probe, error))
            continue
        if copy is not None and not labels[copy]:
            labels[copy] = name
        elif copy is None and in_batch.add(framed.image, len(new)) == len(new):
            new.append((unused_name(encodable(probe.short_name), taken), framed))
        else:
            repeats.append(probe)

    faces = replace(faces, labels=labels)
    if new:
        files, chosen = zip(*new, strict=True)
        added = FaceSet(
            np.stack([framed.image for framed in chosen]),
            np.array([name] * len(chosen), dtype=object),
            np.array(files, dtype=object),
            surrounds=Pictures(framed.surround for framed in chosen),
            portraits=Pictures(framed.portrait for framed in chosen),
        )
        faces = faces.extend(added)
    gained = len(probes) - len(repeats) - len(refused)
    return Enrolment(faces, name, gained, tuple(repeats), tuple(refused))


def spelling(faces: FaceSet, name: str, *, renaming: str | None = None) -> str:
    """Return a name as the gallery already spells it, ignoring case and spacing.

    An exact match wins, so a gallery that holds both "Yan" and "yan" can still address each.
    The person who is `renaming` does not count, so that their own spelling can be corrected.
    """
    if not isinstance(name, str):
        raise EigendashError(f"A name must be text, not {name!r}.")
    if not name.strip():
        raise EigendashError("The name is blank. Give one.")
    if name in faces.people:
        return name
    name = encodable(" ".join(name.split()))
    if name in faces.people:
        return name
    key = name_key(name)
    return next((p for p in faces.people if p != renaming and name_key(p) == key), name)


def positions(faces: FaceSet, name: str, file: str | None = None) -> list[int]:
    """Return the positions of a person's faces, or of their one face from the photo `file`.

    A face without a name is known by its file.
    Case and spacing must match, since the caller may be about to delete these faces.
    """
    spelt = spelling(faces, name)
    if normalize("NFC", spelt) != normalize("NFC", name.strip()):
        spelt = encodable(name.strip())
    found = [i for i, identity in enumerate(faces.identities) if identity in (name, spelt)]
    if not found:
        from difflib import get_close_matches

        # With accents split from their letters, and by single words too, `Jose` finds `José María`.
        folded = {
            normalize("NFD", text.casefold()): person
            for person in faces.people
            for text in (*person.split(), person)
        }
        close = get_close_matches(normalize("NFD", spelt.casefold()), folded, n=1)
        suggestion = f" Did you mean {folded[close[0]]}?" if close else ""
        raise EigendashError(
            f"{spelt} is not in this gallery.{suggestion}",
            code="unknown_person",
            hint="" if close else "`eigendash inspect` lists who is.",
        )
    return found if file is None else [_photo(faces, spelt, found, file)]


def _photo(faces: FaceSet, name: str, own: Sequence[int], file: str) -> int:
    """Return which of a person's faces came from a file, given with more folders or fewer."""
    asked = PurePath(normalize("NFC", file)).parts[::-1]

    def ends_alike(known: str) -> bool:
        parts = PurePath(normalize("NFC", known)).parts[::-1]
        return bool(asked) and all(a == b for a, b in zip(asked, parts, strict=False))

    found = [i for i in own if faces.files[i] == file]
    # A photo that was numbered when it was enrolled may be the one that is meant, too.
    spellings = {i: (faces.files[i], _COPY_NUMBER.sub("", faces.files[i])) for i in own}
    found = found or [i for i in own if any(map(ends_alike, spellings[i]))]
    if len(found) == 1:
        return found[0]
    choices = found or own
    files = ", ".join(faces.files[i] for i in choices[:_FILES_SHOWN])
    rest = f" and {len(choices) - _FILES_SHOWN:,} more" if len(choices) > _FILES_SHOWN else ""
    raise EigendashError(
        f"{name} has {count(len(found), 'photo')} named {file}. Choose one of {files}{rest}."
    )


def copies_elsewhere(faces: FaceSet, which: Sequence[int]) -> list[int]:
    """Return the positions of the other faces that are the same pictures as these."""
    pictures, own = first_copies(faces.images).tolist(), set(which)
    theirs = {pictures[i] for i in own}
    return [i for i, picture in enumerate(pictures) if picture in theirs and i not in own]


def describe_copies(faces: FaceSet, copies: Sequence[int], *, removed: bool) -> str:
    """Return a sentence on what became of the copies of removed faces, or "" if there are none."""
    if not copies:
        return ""
    places = listed(f"{faces.files[i]} ({faces.labels[i] or 'no name'})" for i in copies)
    fate = "were removed too" if removed else "stay in the gallery"
    return f"Copies of the same picture {fate}: {places}."


def traces(faces: FaceSet, name: str) -> list[int]:
    """Return the positions of a person's faces, and of the same pictures under any other name."""
    own = positions(faces, name)
    return own + copies_elsewhere(faces, own)


def without(faces: FaceSet, which: ArrayLike) -> FaceSet:
    """Return the set without the faces at some positions, and without any mention of them."""
    keep = np.ones(len(faces), dtype=bool)
    try:
        keep[np.asarray(which) if np.size(which) else []] = False
    except IndexError:
        raise EigendashError(
            f"Positions must be whole numbers below {len(faces):,}, not {which!r}."
        ) from None
    rest = faces.take(keep)
    # Notes, the reason for a duplicate, and a file of no known person may name a removed person.
    notes = tuple(note for note in faces.notes if note.code == "credit")
    return replace(rest, skipped=own_skipped(rest), notes=notes)


def own_skipped(faces: FaceSet) -> tuple[Skipped, ...]:
    """Return the skipped files whose records name their own person and nobody else."""
    return tuple(item for item in faces.skipped if item.person and item.code != "duplicate")


def named(faces: FaceSet, which: Sequence[int], name: str) -> FaceSet:
    """Return the faces with those at these positions under this name, exactly as it is spelt."""
    labels = faces.labels.copy()
    labels[list(which)] = name
    return faces.with_labels(labels)


def _shows_face(image: Grey, framer: Framer) -> bool:
    return bool(Embedder(framer.placement).faceness([image])[0] >= LEAST_FACENESS)


def _chosen(probe: Probe, face: int | None, shape: tuple[int, int]) -> Framed:
    found = len(probe.faces)
    if not found:
        raise EigendashError(probe.error or NO_FACE, code=probe.code if probe.error else "no_face")
    if found > 1 and face is None:
        places = "; ".join(
            f"{number} at x={each.box[0]}, y={each.box[1]}"
            for number, each in enumerate(probe.faces, 1)
            if each.box
        )
        raise AmbiguousError(
            f"It shows {found} faces ({places}).",
            code="several_faces",
            hint="Choose one by its number, with --face N or face=N, or crop the photo.",
        )
    if face is not None and not 1 <= face <= found:
        raise EigendashError(f"It has no face {face}. Choose from 1 to {found}.")
    chosen = probe.faces[(face or 1) - 1]
    if chosen.image.size > 1 and are_blank([chosen.image])[0]:
        raise EigendashError("It is blank.", code="blank")
    if chosen.image.shape != shape:
        raise EigendashError("It was framed for another gallery. Frame it with gallery.framer.")
    return chosen
