"""The recognition methods and their options."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, fields, replace
from numbers import Real
from typing import Any

from eigendash.errors import EigendashError, whole_number

LEARNED = "learned"
METHODS = ("eigenfaces", "fisherfaces", "pcanet", LEARNED)
BASELINE = "pixels"
BASELINES = (BASELINE, "correlation")  # They learn nothing, and show what the methods add.
DISTANCES = ("euclidean", "cityblock", "cosine", "whitened")
LIGHTINGS = ("none", "histogram", "tantriggs")
MATCHES = ("photo", "mean", "subspace")
CLASSIC = ("eigenfaces", "fisherfaces", "pcanet")  # They learn their face space from the gallery.
DISCRIMINANT = ("fisherfaces", "pcanet")
REGULARIZATION = 0.01

Embedding = Callable[[Any], Any]  # from (n, height, width) uint8 faces to (n, d) floats

_NEAREST_PHOTO = {"distance": "euclidean", "lighting": "none", "match": "photo"}
_NEAREST_MEAN = {"distance": "cosine", "lighting": "none", "match": "mean"}
_DEFAULTS: dict[str, dict[str, Any]] = {
    **dict.fromkeys(BASELINES, _NEAREST_PHOTO),
    "eigenfaces": _NEAREST_PHOTO | {"components": 40},
    "fisherfaces": _NEAREST_PHOTO | {"distance": "cosine", "regularization": REGULARIZATION},
    "pcanet": _NEAREST_MEAN | {"regularization": REGULARIZATION},
    LEARNED: _NEAREST_MEAN,
}


@dataclass(frozen=True)
class Method:
    """How faces are described and compared. An option left at None takes the method's default.

    The options of "learned" act on the part of it that is fitted to the gallery, which is pcanet.

    Parameters
    ----------
    name : str, default="learned"
        One of "learned", "pcanet", "fisherfaces" and "eigenfaces", or a baseline: "pixels" or
        "correlation". An embedding from outside is named `module:function`.
    components : int or float, optional
        The most dimensions of face space to use, counting those that `drop` leaves out. A share
        such as 0.95 keeps as many as it takes to explain that much of the variance.
    distance : {"euclidean", "cityblock", "cosine", "whitened"}, optional
        How two faces' weights are compared.
    drop : int, default=0
        How many leading components to leave out. They often hold the light.
    lighting : {"none", "histogram", "tantriggs"}, optional
        How to even out the light first.
    window : bool, default=False
        Whether to dim the background with a Gaussian window.
    standardize : bool, default=False
        Whether to divide each feature by its standard deviation.
    match : {"photo", "mean", "subspace"}, optional
        Whether a probe is compared with each person's nearest photo, with their mean, or with its
        reconstruction from their own eigenfaces. For the last, `components` counts each person's.
    neighbors : int, default=1
        How many of the nearest photos vote. A tie goes to the person who comes first.
    discriminants : int, optional
        How many of the directions that best tell the people apart are kept, for Fisherfaces and
        pcanet. There is one fewer than there are people. By default those are kept if there is no
        regularisation, and otherwise all of face space is.
    regularization : float, optional
        The share of the total scatter that is added to the scatter within people, for Fisherfaces
        and pcanet. The default is 0.01, and 0 gives the textbook's linear discriminant analysis.
    center : bool, default=True
        Whether eigenfaces subtracts the mean face. False matches faces in the space of a plain SVD.
    embedding : callable, optional
        The function from outside. `Method.of(function)` sets it, together with the name.
    """

    name: str = LEARNED
    components: int | float | None = None
    distance: str | None = None
    drop: int = 0
    lighting: str | None = None
    window: bool = False
    standardize: bool = False
    match: str | None = None
    neighbors: int = 1
    discriminants: int | None = None
    regularization: float | None = None
    center: bool = True
    embedding: Embedding | None = field(default=None, repr=False, hash=False, kw_only=True)

    def __post_init__(self) -> None:
        if not self.is_outside:
            _check_choice("method", self.name, (*METHODS, *BASELINES))
        for option, default in _DEFAULTS.get(self.name, _NEAREST_MEAN).items():
            if getattr(self, option) is None:
                object.__setattr__(self, option, default)
        _check_choice("distance", self.distance, DISTANCES)
        _check_choice("lighting", self.lighting, LIGHTINGS)
        _check_choice("match", self.match, MATCHES)
        for option in ("window", "standardize", "center"):
            _check_choice(option, getattr(self, option), (False, True))
            object.__setattr__(self, option, bool(getattr(self, option)))
        for option in ("components", "drop", "neighbors", "discriminants", "regularization"):
            if (value := getattr(self, option)) is not None or option in ("drop", "neighbors"):
                object.__setattr__(self, option, check_number(option, value))
        self._check_combination()

    def _check_combination(self) -> None:
        """Refuse options that would have no effect on this method, or that exclude each other."""
        if isinstance(self.components, int) and self.drop >= self.components:
            raise EigendashError(
                f"Dropping {self.drop} of {self.components} components leaves none. "
                "Drop fewer, or use more components."
            )
        for option, is_used, names in (
            ("match=subspace", self.match == "subspace", ("eigenfaces",)),
            ("center=false", not self.center, ("eigenfaces",)),
            ("neighbors", self.neighbors > 1, (*CLASSIC, *BASELINES)),
            ("discriminants", self.discriminants is not None, DISCRIMINANT),
            ("regularization", self.regularization is not None, DISCRIMINANT),
        ):
            if is_used and self.name not in names:
                raise EigendashError(
                    f"{option} has no meaning for {self.name}, only for: {', '.join(names)}."
                )
        if self.neighbors > 1 and self.match != "photo":
            raise EigendashError(f"Neighbors are photos, so give match=photo, not {self.match}.")
        if self.match == "subspace" and (self.distance != "euclidean" or self.drop):
            raise EigendashError(
                "match=subspace measures the Euclidean error of a whole reconstruction, so it "
                "takes no other distance and no drop."
            )
        if self.is_outside and self.options != Method(match=self.match).options:
            raise EigendashError(
                f"{self.name} is an embedding, which is compared by cosine as it is. "
                "Its only option is match."
            )

    @classmethod
    def of(cls, method: "MethodLike", **options: Any) -> "Method":
        """Make a method from a name, another method or an embedding function.

        Parameters
        ----------
        method : str, Method or callable
            A callable maps `(n, height, width)` uint8 faces to `(n, d)` floats.
        **options
            Fields of `Method` to change. Those that are None are ignored.

        Returns
        -------
        Method
        """
        for option in options:
            _check_choice("option", option, OPTIONS)
        given = {option: value for option, value in options.items() if value is not None}
        if isinstance(method, Method):
            return replace(method, **given)
        if callable(method):
            named = method if hasattr(method, "__qualname__") else type(method)
            return cls(f"{named.__module__}:{named.__qualname__}", **given, embedding=method)
        if hasattr(method, "predict"):
            raise EigendashError(
                f"{type(method).__name__} is a classifier, which cannot say that a face is "
                "unknown. It works in evaluate. A gallery needs an embedding function."
            )
        return cls(method, **given)

    @property
    def options(self) -> dict[str, Any]:
        """Every option by its name, without the method's name and its function."""
        return {option: getattr(self, option) for option in OPTIONS}

    @property
    def is_outside(self) -> bool:
        """Whether the method is an embedding from outside the package."""
        return isinstance(self.name, str) and ":" in self.name

    @property
    def is_available(self) -> bool:
        """Whether it can run. A file records an embedding's name, which is never imported."""
        return not self.is_outside or self.embedding is not None

    @property
    def has_filters(self) -> bool:
        """Whether its face space is made of pcanet's histograms, and not of pixels."""
        return self.name in ("pcanet", LEARNED)


MethodLike = str | Method | Embedding
OPTIONS = tuple(
    option.name for option in fields(Method) if option.name not in ("name", "embedding")
)


def _check_choice(what: str, value: object, choices: tuple[object, ...]) -> None:
    if value not in choices:
        raise EigendashError(
            f"Unknown {what} {value!r}. Choose one of: {', '.join(map(str, choices))}."
        )


def check_number(option: str, value: Any) -> int | float:
    """Return a numeric option's value as a plain number, or refuse one that it cannot take."""
    if option == "components":
        if isinstance(value, Real) and 0 < float(value) < 1:
            return float(value)
        return whole_number("components, unless it is a share between 0 and 1,", value)
    if option != "regularization":
        return whole_number(option, value, least=0 if option == "drop" else 1)
    if not isinstance(value, Real) or not 0 <= float(value) < math.inf:
        raise EigendashError(f"{option} must be a number of at least 0, not {value!r}.")
    return float(value)
