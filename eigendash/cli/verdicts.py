"""Verdicts, and suspicions about a gallery's names, as lines for a terminal."""

import shlex
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from eigendash.gallery.gallery import Gallery
    from eigendash.gallery.match import Match
    from eigendash.gallery.suspects import Suspects

SUSPECTS_SHOWN = 10


def describe_matches(
    matches: Sequence["Match"], gallery: "Gallery", strangers: float
) -> Iterator[str]:
    """Yield each verdict with its candidates, and then one explanation of the threshold."""
    from eigendash.gallery.match import explain_threshold

    for match in matches:
        place = "" if match.box is None else " (x={}, y={}, {}x{})".format(*match.box)
        yield f"{match.file}{place}: {match.person or match.verdict.replace('_', ' ')}"
        yield f"  {match.message}"
        yield from (f"  {each.score:>z10.3f}  {each.person}" for each in match.candidates)
    if any(match.threshold is not None for match in matches):
        yield explain_threshold(gallery.recogniser, strangers)


def describe_suspects(suspects: "Suspects", gallery: str) -> Iterator[str]:
    """Yield the first few suspicions, each with the command that mends it."""
    mends = [
        (pair.message, ["rename", gallery, pair.other, pair.person])
        for pair in suspects.same_person
    ]
    for photo in suspects.misfiled:
        command = "rename" if photo.likely else "forget"
        names = [photo.person, *filter(None, [photo.likely])]
        mends.append((photo.message, [command, gallery, *names, "--photo", photo.file]))
    for message, command_line in mends[:SUSPECTS_SHOWN]:
        yield message
        yield f"  If so: eigendash {shlex.join(command_line)}"
    if len(mends) > SUSPECTS_SHOWN:
        yield f"The dashboard's Dataset page shows all {len(mends):,} such doubts."
