"""A verdict in the few words and the colour that the Identify page gives it."""

from eigendash.figures import colours
from eigendash.gallery.match import Match
from eigendash.ui.widgets import text

_WORDS = {"unknown": "Unknown", "no_face": "Not a face", "error": "Unreadable"}


def show(match: Match) -> None:
    """Show a verdict as a large headline over its reason."""
    headline = match.headline if match.likely else caption(match)
    text.verdict(headline, match.reason, colour(match))


def caption(match: Match) -> str:
    """Return a verdict in words that fit under a small face."""
    return f"Probably {match.likely}" if match.likely else match.person or _WORDS[match.verdict]


def colour(match: Match) -> str:
    """Return the colour of a verdict."""
    return colours.VERDICTS[match.verdict]
