"""Matches as CSV and JSON text."""

import json
from collections.abc import Iterable
from typing import TYPE_CHECKING

from eigendash.words import csv_text

if TYPE_CHECKING:
    from eigendash.gallery.match import Match

MATCH_COLUMNS = (
    *("file", "verdict", "person", "closest", "score"),
    *("x", "y", "width", "height", "message", "likely"),
)


def match_row(match: "Match") -> tuple[object, ...]:
    """Return a match as a row under MATCH_COLUMNS. None is an empty cell."""
    best = match.candidates[0] if match.candidates else None
    closest = (best.person, round(best.score, 6)) if best else (None, None)
    box = match.box or (None,) * 4
    return (match.file, match.verdict, match.person, *closest, *box, match.message, match.likely)


def matches_csv(matches: Iterable["Match"]) -> str:
    """Return CSV text with a row for each match and its closest candidate."""
    return csv_text(MATCH_COLUMNS, map(match_row, matches))


def matches_json(matches: Iterable["Match"]) -> str:
    """Return JSON text with a record for each match. Unlike in CSV, no name is altered."""
    return json.dumps([match.record() for match in matches], indent=2)
