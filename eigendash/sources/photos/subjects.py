"""Taking one face from each photo: that of the person whom the photo is of."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from eigendash.detection.framing import LONGEST
from eigendash.faces.faceset import FaceSet
from eigendash.faces.limits import Limits
from eigendash.faces.report import Skipped
from eigendash.faces.summary import positions_by, spaced_indices
from eigendash.progress import Progress
from eigendash.sources.photos.decode import from_pixels
from eigendash.sources.photos.found import PhotoFaces, nothing_usable
from eigendash.sources.photos.framing import files_note, find_in_photos
from eigendash.sources.photos.names.check import Comparer
from eigendash.sources.photos.reading import Decoded

DOMINANT = 2  # a photo's subject has this many times the area of the next face
_REFERENCES = 5  # a person's photos without anybody else, with which each face is compared

_LARGEST = "Photos with several faces, of which the largest was taken"
_SMALLER = "Of those, a smaller face was taken instead where it matches the person's other photos"


def largest_faces(found: PhotoFaces, dominance: float = DOMINANT) -> tuple[FaceSet, list[range]]:
    """Take each photo's largest face, and skip the photo if that face does not stand out.

    For each face that is taken, the positions in `found` of all its photo's faces are returned too.
    """
    faces, starts = found.faces, np.flatnonzero(np.diff(found.photos, prepend=-1)).tolist()
    taken, skipped = [], list(faces.skipped)
    for own in map(range, starts, [*starts[1:], len(faces)]):
        areas = [box[2] * box[3] for i in own[:2] if (box := found.boxes[i])]
        if len(areas) < 2 or areas[0] >= dominance * areas[1]:
            taken.append(own)
        else:
            reason = f"It shows {len(own)} faces, and none stands out."
            advice = "Crop it to the one that is meant."
            skipped.append(Skipped(faces.files[own[0]], f"{reason} {advice}", "several_faces"))
    if not taken:
        raise nothing_usable(skipped)
    if len(taken) == len(faces):
        return faces, taken
    shared = [faces.files[own[0]] for own in taken if len(own) > 1]
    notes = (*faces.notes, files_note(_LARGEST, shared)) if shared else faces.notes
    largest = faces.take([own[0] for own in taken])
    return replace(largest, skipped=tuple(skipped), notes=notes), taken


def with_right_subjects(
    faces: FaceSet, found: PhotoFaces, taken: Sequence[range], comparer: Comparer
) -> FaceSet:
    """Replace a photo's largest face by a smaller one that is clearly the named person."""
    if all(len(own) == 1 for own in taken):
        return faces
    chosen = [own[0] for own in taken]
    for person, photos in positions_by(faces.labels).items():
        alone = [taken[i][0] for i in photos if len(taken[i]) == 1]
        references = [alone[k] for k in spaced_indices(len(alone), _REFERENCES)]
        for i in photos:
            if person and references and len(taken[i]) > 1:
                pairs = comparer(found.faces, [*references, *taken[i]])
                margins = pairs.scores - pairs.allowance
                scores = margins[len(references) :, : len(references)].mean(axis=1)
                scores = np.nan_to_num(scores, nan=-np.inf)
                if scores[0] < pairs.likely and scores.max() > pairs.same:
                    chosen[i] = taken[i][scores.argmax()]
    changed = [faces.files[i] for i, own in enumerate(taken) if chosen[i] != own[0]]
    if not changed:
        return faces
    notes = (*faces.notes, files_note(_SMALLER, changed))
    return replace(
        found.faces.take(chosen), labels=faces.labels, skipped=faces.skipped, notes=notes
    )


def detect_in(faces: FaceSet, limits: Limits, progress: Progress) -> FaceSet:
    """Detect and align the faces in pictures that came as an array or were kept whole."""
    photos = [
        Decoded(file, partial(from_pixels, faces.picture(i), LONGEST, colour=True))
        for i, file in enumerate(faces.files)
    ]
    found = find_in_photos(photos, limits, progress, asked=True)
    detected, taken = largest_faces(found)
    person_of = dict(zip(faces.files, faces.labels, strict=True))
    skipped = (replace(item, person=person_of[item.file]) for item in detected.skipped)
    return replace(
        detected,
        labels=faces.labels[[found.photos[own[0]] for own in taken]],
        skipped=(*faces.skipped, *skipped),
        notes=(*faces.notes, *detected.notes),
    )
