"""The recognition methods, each a configuration of one pipeline."""

from dataclasses import dataclass, fields, replace
from numbers import Integral
from typing import Any

from eigendash.errors import EigendashError

METHODS = ("eigenfaces", "fisherfaces", "pcanet")
DISTANCES = ("euclidean", "cityblock", "cosine", "whitened")
LIGHTINGS = ("none", "histogram", "tantriggs")
MATCHES = ("photo", "mean")
BASELINE = "pixels"

_DEFAULTS: dict[str, dict[str, Any]] = {
    BASELINE: {"distance": "euclidean", "lighting": "none", "match": "photo"},
    "eigenfaces": {"components": 40, "distance": "euclidean", "lighting": "none", "match": "photo"},
    "fisherfaces": {"distance": "cosine", "lighting": "none", "match": "photo"},
    "pcanet": {"distance": "cosine", "lighting": "none", "match": "mean"},
}


@dataclass(frozen=True)
class Method:
    """How faces are described and compared. An option left at None takes the method's default.

    `components` is the most dimensions of face space to use, counting the `drop` leading ones that
    are then left out. `match` compares a probe with each person's nearest photo or with their mean.
    """

    name: str = "pcanet"
    components: int | None = None
    distance: str | None = None
    drop: int = 0
    lighting: str | None = None
    window: bool = False
    standardize: bool = False
    match: str | None = None

    def __post_init__(self) -> None:
        _check_choice("method", self.name, (*METHODS, BASELINE))
        for option, default in _DEFAULTS[self.name].items():
            if getattr(self, option) is None:
                object.__setattr__(self, option, default)
        _check_choice("distance", self.distance, DISTANCES)
        _check_choice("lighting", self.lighting, LIGHTINGS)
        _check_choice("match", self.match, MATCHES)
        for option in ("window", "standardize"):
            _check_choice(option, getattr(self, option), (False, True))
            object.__setattr__(self, option, bool(getattr(self, option)))
        object.__setattr__(self, "drop", _count("drop", self.drop, least=0))
        if self.components is not None:
            object.__setattr__(self, "components", _count("components", self.components, least=1))
            if self.drop >= self.components:
                raise EigendashError(
                    f"Dropping {self.drop} of {self.components} components leaves none. "
                    "Drop fewer, or use more components."
                )

    @classmethod
    def of(cls, method: "str | Method", **options: Any) -> "Method":
        """The method with this name, or this method, with the options that are not None."""
        for option in options:
            _check_choice("option", option, tuple(field.name for field in fields(cls)[1:]))
        given = {option: value for option, value in options.items() if value is not None}
        return replace(method, **given) if isinstance(method, Method) else cls(method, **given)


def _check_choice(what: str, value: object, choices: tuple[object, ...]) -> None:
    if value not in choices:
        raise EigendashError(
            f"Unknown {what} {value!r}. Choose one of: {', '.join(map(str, choices))}."
        )


def _count(what: str, value: object, *, least: int) -> int:
    if not isinstance(value, Integral) or int(value) < least:
        raise EigendashError(f"{what} must be a whole number of at least {least}, not {value!r}.")
    return int(value)
