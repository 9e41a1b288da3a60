"""Probing the methods in each split, and recording what they answer."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import product

import numpy as np
import pandas as pd

from eigendash.evaluation.fitting import Job, Model
from eigendash.evaluation.methods import AnyMethod
from eigendash.evaluation.pool import Pool
from eigendash.evaluation.rotation import Inputs
from eigendash.evaluation.splits import Plan
from eigendash.types import Array

BATCH_SCORES = 1 << 22  # Probes are scored in batches, so that memory is not probes × gallery.
IMPOSTOR_SCORES = 200_000  # This many place a ROC curve down to one false match in 10,000.
NO_PHOTO = -1


def batches(photos: Array, n_enrolled: int) -> Iterator[Array]:
    """Yield the photos in batches whose scores against `n_enrolled` others fit in memory."""
    step = min(max(BATCH_SCORES // n_enrolled, 1), 1024)
    return (photos[start : start + step] for start in range(0, len(photos), step))


def run_trials(
    plan: Plan, job: Job, methods: Mapping[str, AnyMethod], strangers: float | None
) -> dict[str, tuple[pd.DataFrame, Array]]:
    """Return each method's trials, as `Ranking` has them, and a sample of its impostor scores.

    Verdicts are given only with `strangers`, the share of them that a threshold may name.
    """
    per_probe = max(IMPOSTOR_SCORES // len(plan.probes), 1)
    trials, impostor_scores = defaultdict(list), defaultdict(list)
    calibrate = strangers is not None
    inputs = Inputs(plan, need_pictures=calibrate)
    randoms = {name: np.random.default_rng(0) for name in methods}
    for (number, split), (name, method) in product(enumerate(plan.splits), methods.items()):
        enrolled = split.enrolled
        with inputs.of([method], enrolled) as images:
            model = job.fit(name, method, images, enrolled, calibrate)
            for probes in batches(split.probes, len(enrolled)):
                answers, scores = _probe(plan.pool, images, enrolled, model, probes, strangers)
                trials[name].append(pd.DataFrame({"split": number, "probe": probes, **answers}))
                kept = min(len(scores), per_probe * len(probes))
                sample = randoms[name].choice(scores, kept, replace=False, shuffle=False)
                impostor_scores[name].append(sample)
    return {
        name: (pd.concat(trials[name], ignore_index=True), np.concatenate(impostor_scores[name]))
        for name in methods
    }


def _probe(
    pool: Pool, images: Array, enrolled: Array, model: Model, probes: Array, strangers: float | None
) -> tuple[dict[str, Array], Array]:
    """Return a model's answers for one batch of probes, and all of its impostor scores."""
    people = {person: number for number, person in enumerate(model.people)}
    owners, truth = (
        np.array([people.get(label, -1) for label in pool.labels[photos]])
        for photos in (enrolled, probes)
    )
    found, stranger = pool.has_face(probes), truth < 0
    match, own = np.full((2, len(probes)), NO_PHOTO)
    score, own_score = np.full((2, len(probes)), np.nan)
    rank, named = np.zeros(len(probes), int), np.zeros(len(probes), bool)
    impostor_scores = np.zeros(0)
    if found.any():
        by_person, by_photo, named[found] = model.score(images[probes[found]], strangers)
        truth = truth[found]
        for nearest, person in ((match, by_person.argmax(axis=1)), (own, truth)):
            of_person = np.where(owners == person[:, None], by_photo, -np.inf)
            nearest[found] = enrolled[of_person.argmax(axis=1)]
        score[found] = by_person.max(axis=1)
        own_score[found] = by_person[np.arange(len(truth)), truth]
        rank[found] = _ranks(by_person, truth)
        impostor_scores = by_person[np.arange(len(people)) != truth[:, None]]
    own[stranger], own_score[stranger], rank[stranger] = NO_PHOTO, np.nan, 0
    answers = {"stranger": stranger, "match": match, "score": score, "named": named}
    return answers | {"own": own, "own_score": own_score, "rank": rank}, impostor_scores


def _ranks(by_person: Array, truth: Array) -> Array:
    """Return the place of the right person in each row. A tie goes to the earlier column."""
    own = by_person[np.arange(len(truth)), truth, None]
    earlier = np.arange(by_person.shape[1]) < truth[:, None]
    return 1 + ((by_person > own) | ((by_person == own) & earlier)).sum(axis=1)
