"""The pages' words for what is on show: faces and people, or else pictures and digits.

Pages are written about faces. The helpers in `text`, `show`, `controls` and `live` pass all that
they draw through `say`, so a page calls it only for what it gives to Streamlit itself.
"""

import re

import streamlit as st

# A phrase comes before any word that it starts with.
FOR_DIGITS = {
    "people who": "digits that",
    "strangers who": "new digits that",
    "face": "picture",
    "faces": "pictures",
    "photo": "picture",
    "photos": "pictures",
    "eigenface": "eigenpicture",
    "eigenfaces": "eigenpictures",
    "person": "digit",
    "people": "digits",
    "stranger": "new digit",
    "strangers": "new digits",
    "somebody": "some digit",
    "nobody": "no digit",
    "everybody": "every digit",
    "who is": "which digit is",
}
# A word that runs on into a suffix is part of a file's name, which stays as it was given.
_WORD = re.compile(rf"(?i)(?<![\w/])({'|'.join(FOR_DIGITS)})\b(?![\w ()-]*\.[a-z])")
_BETWEEN_TAGS = re.compile(r"(?<=>)[^<]+")


def follow(dataset_key: str | None) -> None:
    """Choose the words for the data set with this key."""
    st.session_state.shows_digits = dataset_key == "digits"


def shows_digits() -> bool:
    """Return whether the handwritten digits are on show, for a sentence that suits only faces."""
    return st.session_state.get("shows_digits", False)


def say(sentence: str) -> str:
    """Return a sentence about faces in the words for what is on show."""
    return _WORD.sub(_for_digits, sentence) if shows_digits() else sentence


def say_html(html: str) -> str:
    """Return HTML whose text is in the words for what is on show."""
    return _BETWEEN_TAGS.sub(lambda text: say(text[0]), html) if shows_digits() else html


def _for_digits(word: re.Match[str]) -> str:
    other = FOR_DIGITS[word[0].casefold()]
    return other.capitalize() if word[0][0].isupper() else other
