"""What the heading of a column, or the name of a variable or file, says that it holds."""

import re

_LABELS = re.compile(r"(\w*name|label|target|person|people|who|identity|gnd)s?")
_CLASSES = re.compile(r"class|subjects?|ids?")
_FILES = {"file", "filename", "filenames", "path", "image", "img", "photo", "picture"}
# What a table may say about a person or a photo, which is never taken for a name.
_TRAITS = {
    *("age", "gender", "sex", "male", "race", "ethnicity", "emotion", "expression", "pose"),
    *("split", "fold", "role", "usage", "session", "date", "comment", "note", "notes"),
}


def words_of(heading: str) -> list[str]:
    """Return a heading's words in lower case, so that `personId` and `Person ID` are alike."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading[:200]).lower())


def heads_other_things(heading: str) -> bool:
    """Return whether a heading is of something that names nobody, such as `age` or `file name`."""
    words = set(words_of(heading))
    others = _TRAITS if words & {"label", "labels"} else _TRAITS | _FILES
    return not words.isdisjoint(others)


def heads_labels(heading: str) -> bool:
    """Return whether a heading speaks of names or labels, as `Surname` and `person_id` do."""
    return any(map(_LABELS.fullmatch, words_of(heading))) and not heads_other_things(heading)


def is_known_heading(heading: str) -> bool:
    """Return whether this text is a heading of either kind."""
    return heads_labels(heading) or heads_other_things(heading)


def heads_classes(heading: str) -> bool:
    """Return whether a heading may be of labels, or else of a school's classes or subjects."""
    return any(map(_CLASSES.fullmatch, words_of(heading))) and not heads_other_things(heading)


def is_called_labels(stem: str) -> bool:
    """Return whether a file or variable is named as labels. Unlike a column, it may be `y`."""
    return heads_labels(stem) or heads_classes(stem) or "y" in words_of(stem)


def labels_of(pixels: str, stems: list[str]) -> list[str]:
    """Return the stems that best name the labels of `pixels`, such as `train_y` for `train_x`."""
    own = set(words_of(pixels))
    shared = {}
    for stem in filter(is_called_labels, stems):
        words = {word for word in words_of(stem) if not is_called_labels(word)}
        if words <= own | {"face", "faces", "image", "images", "data"}:
            shared[stem] = len(words & own)
    return [stem for stem in shared if shared[stem] == max(shared.values())]
