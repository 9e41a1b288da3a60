"""The `evaluate` function, which turns faces and options into a finished evaluation."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from os import PathLike
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from eigendash.detection.framing import Framer
from eigendash.errors import EigendashError, whole_number
from eigendash.evaluation.files import read_pairs, read_splits
from eigendash.evaluation.identification import Identification
from eigendash.evaluation.methods import name_methods
from eigendash.evaluation.photo_table import File
from eigendash.evaluation.pool import Pool
from eigendash.evaluation.results import Evaluation
from eigendash.evaluation.sampling import Budget, sample_pairs, sample_plan
from eigendash.evaluation.splits import (
    DEFAULT_PROTOCOL,
    PROTOCOLS,
    REPEATED,
    TAKES_COUNT,
    Plan,
    by_protocol,
    default_count,
    from_splits,
)
from eigendash.evaluation.verification import MAX_FITTED, Verification
from eigendash.faces.duplicates import first_copies
from eigendash.faces.faceset import FaceSet
from eigendash.faces.limits import LOCAL, Limits
from eigendash.faces.report import Note
from eigendash.gallery.match import check_options
from eigendash.loading import load
from eigendash.progress import Progress, silent
from eigendash.recognition.calibration import DEFAULT_STRANGERS
from eigendash.recognition.embedding_cache import EmbeddingCache
from eigendash.recognition.methods import METHODS
from eigendash.sources.entries import Source, Upload
from eigendash.words import count, listed

DESIGNS = ("protocol", "probes", "splits", "pairs")  # The ways to say what is tried.

Splits = File | Iterable[tuple[ArrayLike, ArrayLike]]


def evaluate(
    faces: FaceSet,
    methods: Any = METHODS,
    train_per_person: int | None = None,
    *,
    protocol: str | None = None,
    repeats: int | None = None,
    folds: int | None = None,
    seed: int | None = None,
    probes: FaceSet | Source | None = None,
    splits: Splits | None = None,
    pairs: File | None = None,
    strangers: float = DEFAULT_STRANGERS,
    baseline: bool = True,
    keep_duplicates: bool = False,
    encoding: str | None = None,
    limits: Limits = LOCAL,
    budget: Budget | None = None,
    cache: EmbeddingCache | None = None,
    progress: Progress = silent,
) -> Evaluation[Any]:
    """Measure how well methods recognise photos that they were not fitted to.

    Give at most one of `protocol`, `probes`, `splits` and `pairs`.

    Parameters
    ----------
    faces : FaceSet
        Named faces.
    methods : method, list of methods, or dict of str to method
        The methods to compare, which a dict also names. Each is fitted again inside every split.
        A method is a built-in one's name, a `Method`, a scikit-learn classifier, or an embedding
        function from uint8 faces of shape (n, height, width) to floats of shape (n, d).
    train_per_person : int, optional
        How many photos of each person are enrolled. By default it is half of what people
        typically have, and five at most.
    protocol : {"random", "first", "k-fold", "leave-one-out", "one-each", "strangers"}, optional
        How each person's photos are split. The default is "random", or with `folds` "k-fold".
    repeats : int, optional
        How many random splits are drawn, by default five.
    folds : int, optional
        How many stratified folds "k-fold" makes, by default five.
    seed : int, optional
        The seed of random splits, by default 0. Folds are shuffled only if it is given, so they
        are those of scikit-learn's `cv=5` or `StratifiedKFold(5, shuffle=True, random_state=seed)`.
    probes : FaceSet or source, optional
        Other photos to probe with, while all of `faces` are enrolled.
    splits : path, or iterable of (enrolled, probes), optional
        A table of photos and their roles, or positions in `faces`.
    pairs : path, optional
        A table of pairs of photos, each to be judged as one person or two.
    strangers : float
        The share of strangers that a threshold may name.
    baseline : bool
        Whether raw pixels are evaluated too.
    keep_duplicates : bool
        Whether identical pictures count as different photos, as they did in some papers. A probe
        may then meet its own copy. By default each picture is used once.
    encoding : str, optional
        The encoding of the text in those tables, by default UTF-8.
    limits : Limits
        The bounds on the files that are read.
    budget : Budget, optional
        The most work to do. A larger protocol is sampled, as a note of the result then says.
        By default nothing is sampled.
    cache : EmbeddingCache, optional
        Where to remember the faces' embeddings between calls. One call embeds each face once.
    progress : callable
        Called with the task, the steps done and the steps in all.

    Returns
    -------
    Identification or Verification
        The latter for `pairs`.
    """
    if not isinstance(faces, FaceSet):
        raise EigendashError("Give a FaceSet, from eigendash.load or FaceSet.from_arrays.")
    options: dict[str, object] = {
        "protocol": protocol,
        "probes": probes,
        "splits": splits,
        "pairs": pairs,
        "train_per_person": train_per_person,
        "repeats": repeats,
        "folds": folds,
        "seed": seed,
    }
    if conflict := find_conflict(options):
        raise EigendashError(conflict)
    check_options(strangers=strangers)
    for name, least in {"train_per_person": 1, "repeats": 1, "folds": 2, "seed": 0}.items():
        if options[name] is not None:
            whole_number(name, options[name], least)
    chosen = name_methods(methods, baseline=baseline)
    pool = Pool.of(faces, keep_duplicates=keep_duplicates, embeddings=cache or EmbeddingCache())

    if pairs is not None:
        listed_pairs = read_pairs(pairs, pool, limits, encoding)
        if budget:
            listed_pairs = sample_pairs(listed_pairs, budget)
        most = budget.per_split if budget else MAX_FITTED
        result: Evaluation[Any] = Verification.run(listed_pairs, chosen, seed or 0, most, progress)
    else:
        if probes is not None:
            plan = _probe_plan(pool, probes, encoding, limits, progress)
        elif splits is not None:
            plan = _given_plan(pool, splits, encoding, limits)
        else:
            protocol = protocol or _default_protocol(folds)
            plan = by_protocol(pool, protocol, train_per_person, repeats, seed, folds)
        plan = sample_plan(plan, budget) if budget else plan
        result = Identification.run(plan, chosen, strangers, progress)
    if keep_duplicates and (copies := len(faces) - len(set(first_copies(faces.images)))):
        fact = (
            f"Kept {count(copies, 'duplicate')}. A probe that meets its own copy is always right."
        )
        return replace(result, notes=(*result.notes, Note(fact, "duplicate")))
    return result


def default_train_per_person(faces: FaceSet) -> int:
    """Return how many photos of each person `evaluate` enrols from `faces` unless it is told."""
    pool = Pool.of(faces)
    return default_count(
        map(len, pool.by_person(np.flatnonzero(pool.usable[: len(faces)])).values())
    )


def _probe_plan(
    enrolled: Pool,
    probes: FaceSet | Source,
    encoding: str | None,
    limits: Limits,
    progress: Progress,
) -> Plan:
    faces = enrolled.faces
    if not isinstance(probes, FaceSet):
        framer = Framer.of(faces)
        probes = load(
            probes,
            keep_duplicates=enrolled.keep_duplicates,
            encoding=encoding,
            framer=framer,
            limits=limits,
            progress=progress,
        )
    pool = enrolled.with_probes(probes)
    only = {"1": (np.arange(len(faces)), np.arange(len(faces), len(pool)))}
    plan = from_splits(pool, only, "probes", "All photos enrolled, and a second set probed")
    if skipped := [item for item in probes.skipped if item.code != "no_face"]:
        files = listed(item.file for item in skipped)
        fact = f"Probes left out: {files}. {skipped[0].file}: {skipped[0].reason}"
        return replace(plan, notes=(Note(fact, "skipped"), *plan.notes))
    return plan


def _given_plan(pool: Pool, splits: Splits, encoding: str | None, limits: Limits) -> Plan:
    if isinstance(splits, str | PathLike | Upload):
        return read_splits(splits, pool, limits, encoding)
    numbered = {str(i): split for i, split in enumerate(splits, 1)}
    return from_splits(pool, numbered, "splits", "Photos enrolled and probed as given")


def _default_protocol(folds: object) -> str:
    return DEFAULT_PROTOCOL if folds is None else "k-fold"


def find_conflict(options: Mapping[str, object], spell: Callable[[str], str] = str) -> str:
    """Return a sentence on options of `evaluate` that do not go together, or "" if all do.

    `spell` turns an option's name into the form that the user typed.
    """
    given = [name for name in DESIGNS if options[name] is not None]
    if len(given) > 1:
        return f"Give either {spell(given[0])} or {spell(given[1])}, not both."
    if options["protocol"] not in (None, *PROTOCOLS):
        return f"Unknown protocol {options['protocol']!r}. Choose one of: {', '.join(PROTOCOLS)}."
    design = options["protocol"] or (
        spell(given[0]) if given else _default_protocol(options["folds"])
    )
    for option, neutral, protocols in (
        ("train_per_person", None, TAKES_COUNT),
        ("repeats", 1, REPEATED),
        ("folds", None, ("k-fold",)),
    ):
        if options[option] not in (None, neutral) and design not in protocols:
            suitable = ", ".join(protocols)
            return f"{spell(option)} has no meaning with {design}, only with: {suitable}."
    return ""
