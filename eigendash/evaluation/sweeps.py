"""Measuring accuracy as settings vary, on the same probes throughout."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import product
from typing import Any

import numpy as np

from eigendash.errors import EigendashError
from eigendash.evaluation.fitting import Job, Model
from eigendash.evaluation.methods import AnyMethod
from eigendash.evaluation.rotation import Inputs
from eigendash.evaluation.splits import Plan, Split
from eigendash.evaluation.statistics import ClusteredSample, Estimate
from eigendash.evaluation.trials import batches
from eigendash.progress import Progress
from eigendash.recognition.methods import CLASSIC, Method, check_number
from eigendash.recognition.subspace_model import MOST_COMPONENTS
from eigendash.recognition.variants import closest_people
from eigendash.types import Array

PHOTOS = "photos"  # The one setting that belongs to the protocol, and not to a method.
STEPS: dict[str, Sequence[float]] = {
    "components": (1, 2, 3, 5, 10, 15, 20, 30, 40, 60, 80, 100, 150, 200),
    "drop": (0, 1, 2, 3, 4, 5, 7, 10),
    "neighbors": (1, 2, 3, 4, 5, 7, 10, 15),
    "discriminants": (1, 2, 3, 5, 10, 15, 20, 30, 50, 100),
    "regularization": (0, 0.0001, 0.001, 0.01, 0.1, 1),
    PHOTOS: (1, 2, 3, 4, 5, 7, 10, 15, 20, 30, 50, 100),
}
SETTINGS = tuple(STEPS)

Point = tuple[float, ...]  # a value for each setting that varies


def check_steps(setting: str, steps: Iterable[Any]) -> list[float]:
    """Return a setting's values in order, or refuse the setting or a value that it cannot take."""
    if setting not in SETTINGS:
        raise EigendashError(f"{setting!r} cannot be varied. Choose one of: {', '.join(SETTINGS)}.")
    if not isinstance(steps, Iterable):
        raise EigendashError(f"Give a list of values for {setting}, not {steps!r}.")
    return sorted({check_number(setting, step) for step in steps})


def steps_of(
    plan: Plan, methods: Mapping[str, AnyMethod], setting: str, given: Iterable[float] | None
) -> list[float]:
    """Return the values given for a setting, or else the usual ones that these splits allow."""
    if steps := check_steps(setting, () if given is None else given):
        return steps
    pool, usual = plan.pool, STEPS[setting]
    counts = [list(map(len, pool.by_person(split.enrolled).values())) for split in plan.splits]
    photos, people = min(map(sum, counts)), min(map(len, counts))
    most = {
        "components": min(photos - 1, pool.faces.images[0].size),
        "neighbors": photos,
        "discriminants": people - 1,
        PHOTOS: max(map(max, counts)),
    }.get(setting, usual[-1])
    if setting != PHOTOS:
        most = min(most, usual[-1])
    steps = [*(step for step in usual if step < most), max(most, 1)]
    is_plain = any(isinstance(m, Method) and m.regularization == 0 for m in methods.values())
    if setting == "components" and is_plain and 0 < photos - people <= MOST_COMPONENTS:
        steps.append(photos - people)  # Here the plain discriminant collapses.
    return check_steps(setting, steps)


def vary_options(
    plan: Plan,
    methods: Mapping[str, AnyMethod],
    steps: Mapping[str, list[float]],
    progress: Progress,
) -> dict[str, dict[Point, Estimate]]:
    """Return the accuracy at each combination of options, for each method that has them all."""
    varied = {name: own for name, each in methods.items() if (own := _variants(each, steps))}
    pool, (splits, sample) = plan.pool, _without_strangers(plan)
    task = f"Varying the {' and '.join(steps)} of"
    job, inputs = Job(pool, task, len(splits) * len(varied), progress), Inputs(plan)
    accuracy = {}
    for name, variants in varied.items():
        hits = []
        for split in splits:
            enrolled, found = split.enrolled, pool.has_face(split.probes)
            probes = split.probes[found]
            with inputs.of(variants.values(), enrolled) as images:
                names = closest_people(
                    images[enrolled],
                    pool.labels[enrolled],
                    list(variants.values()),
                    images[probes],
                    list(batches(np.arange(len(probes)), len(enrolled))),
                    job.begin(name),
                )
            hits.append(np.zeros((len(variants), len(found)), bool))
            hits[-1][:, found] = names == pool.labels[probes]
        accuracy[name] = dict(zip(variants, map(sample.share, np.hstack(hits)), strict=True))
    return accuracy


def vary_photos(
    plan: Plan, methods: Mapping[str, AnyMethod], counts: list[float], progress: Progress
) -> dict[str, dict[float, Estimate]]:
    """Return the accuracies when only the first 1, 2, 3... of each person's are enrolled."""
    pool, (splits, sample) = plan.pool, _without_strangers(plan)
    fits = len(splits) * len(methods) * len(counts)
    job = Job(pool, "Varying the photos of", fits, progress)
    curves: dict[str, dict[float, Estimate]] = {name: {} for name in methods}
    for count, (name, method) in product(counts, methods.items()):
        hits = []
        try:
            for split in splits:
                each = [own[: int(count)] for own in pool.by_person(split.enrolled).values()]
                model = job.fit(name, method, pool.faces.images, np.concatenate(each))
                hits.append(_hits(plan, split, model))
            curves[name][count] = sample.share(np.concatenate(hits))
        except EigendashError as error:
            # A classifier that needs several photos has a curve that starts later.
            if error.code != "classifier_failed":
                raise
    return curves


def _variants(method: AnyMethod, steps: Mapping[str, list[float]]) -> dict[Point, Method]:
    """Return a classic method at each combination of values that it takes, if it can vary."""
    variants = {}
    if isinstance(method, Method) and method.name in CLASSIC:
        for point in product(*steps.values()):
            with suppress(EigendashError):
                variants[point] = Method.of(method, **dict(zip(steps, point, strict=True)))
    return variants if len(variants) > 1 or all(len(each) == 1 for each in steps.values()) else {}


def _without_strangers(plan: Plan) -> tuple[list[Split], ClusteredSample]:
    splits = [Split(s.name, s.enrolled, s.probes[~plan.is_stranger(s)]) for s in plan.splits]
    return splits, ClusteredSample.of(np.concatenate([s.probes for s in splits]), plan.pool.labels)


def _hits(plan: Plan, split: Split, model: Model) -> Array:
    """Return which probes of a split get the right name."""
    pool, probes = plan.pool, split.probes
    hits = np.zeros(len(probes), bool)
    for batch in batches(np.flatnonzero(pool.has_face(probes)), len(split.enrolled)):
        closest = model.score(pool.faces.images[probes[batch]])[0].argmax(axis=1)
        hits[batch] = model.people[closest] == pool.labels[probes[batch]]
    return hits
