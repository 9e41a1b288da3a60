"""The methods that an evaluation compares, and the names that its results give them."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from eigendash.errors import EigendashError
from eigendash.evaluation.classifiers import Classifier
from eigendash.faces.report import Note
from eigendash.recognition.learned.training_people import learned_from
from eigendash.recognition.methods import BASELINE, LEARNED, METHODS, Method
from eigendash.recognition.outside import is_classifier
from eigendash.words import listed, made_unique

AnyMethod = Method | Classifier


def name_methods(methods: Any, *, baseline: bool = False) -> dict[str, AnyMethod]:
    """Give each of the methods that `evaluate` was passed a name, with the baseline first."""
    if isinstance(methods, Mapping):
        named = {str(name): _as_method(method, str(name)) for name, method in methods.items()}
    else:
        # Pipelines and ensembles can be iterated over, but each is one method.
        several = isinstance(methods, Iterable) and not isinstance(methods, str)
        given = methods if several and not is_classifier(methods) else [methods]
        named = _with_distinct_names([_as_method(method) for method in given], baseline)
    if not named:
        raise EigendashError(f"There is no method to evaluate. Choose from: {', '.join(METHODS)}.")
    if baseline and Method(BASELINE) not in named.values():
        return {BASELINE: Method(BASELINE)} | named
    return named


def training_notes(
    methods: Mapping[str, AnyMethod], people: Iterable[str], *, has_verdicts: bool = False
) -> list[Note]:
    """Return a note if the learned face space is judged on people whom it was trained on.

    It ranks for the learned method, and decides the verdicts of every built-in one.
    """
    built_in = {m.name for m in methods.values() if isinstance(m, Method) and not m.is_outside}
    if LEARNED not in built_in and not (has_verdicts and built_in):
        return []
    everyone = list(dict.fromkeys(people))
    if not (known := learned_from(everyone)):
        return []
    fact = (
        f"The learned face space was trained on LFW's photos of {len(known):,} of these "
        f"{len(everyone):,} people ({listed(known)}), so the figures that depend on it are too "
        "good. Measure it on other people."
    )
    return [Note(fact, "training_people")]


def method_record(method: AnyMethod) -> dict[str, Any]:
    """Return a method's name and options for JSON."""
    if isinstance(method, Classifier):
        return {"name": method.name, "classifier": " ".join(repr(method.estimator).split())}
    return {"name": method.name, **method.options}


def _as_method(method: Any, name: str = "") -> AnyMethod:
    if isinstance(method, Classifier):
        return method
    if is_classifier(method):
        name = name or getattr(method, "__name__", type(method).__name__)
        return Classifier.of(name, method, {})
    return Method.of(method)


def _with_distinct_names(methods: list[AnyMethod], baseline: bool) -> dict[str, AnyMethod]:
    """Tell the variants of a method apart by the options that they change, or else by number."""
    distinct = dict.fromkeys([Method(BASELINE), *methods] if baseline and methods else methods)
    variants = Counter(method.name for method in distinct)
    names = (_name_with_options(m) if variants[m.name] > 1 else m.name for m in distinct)
    return dict(zip(made_unique(names), distinct, strict=True))


def _name_with_options(method: AnyMethod) -> str:
    if isinstance(method, Classifier):
        return method.name
    defaults = Method(method.name).options
    changed = [f"{key}={value}" for key, value in method.options.items() if value != defaults[key]]
    return f"{method.name} ({', '.join(changed)})" if changed else method.name
