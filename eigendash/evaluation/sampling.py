"""Drawing a random part of an evaluation before it runs, where time and memory are short."""

from dataclasses import dataclass, replace

import numpy as np

from eigendash.errors import LimitError, whole_number
from eigendash.evaluation.pairs import Pairs
from eigendash.evaluation.pool import Pool
from eigendash.evaluation.splits import Plan, Split
from eigendash.faces.report import Note
from eigendash.types import Array

MIN_TRIALS = 100  # A sample needs this many different trials, or half of all there are.
MIN_PEOPLE = 10  # One person's photos leave room for at least this many people in a fit.


@dataclass(frozen=True)
class Budget:
    """The most work that one method may take in an evaluation. The defaults suit a shared server.

    Parameters
    ----------
    per_split : int
        The most photos that a split or a fold is fitted to, and the most that a split probes.
    photos : int
        The most photos that are fitted to and probed in all splits together.
    pairs : int
        The most pairs that are judged.
    """

    per_split: int = 400
    photos: int = 4400
    pairs: int = 600

    def __post_init__(self) -> None:
        whole_number("per_split", self.per_split, least=4)
        whole_number("photos", self.photos)
        whole_number("pairs", self.pairs, least=2)


def sample_plan(plan: Plan, budget: Budget) -> Plan:
    """Cut a plan down to a budget, with a note that says so. No photo changes its role.

    The photos are put in one random order, and each split keeps the first that fit.
    """
    order = np.random.default_rng(0).permutation(len(plan.pool))
    splits: list[Split] = []
    left = budget.photos
    for whole in plan.splits:
        split = _within(plan.pool, whole, budget.per_split, order)
        left -= len(split.enrolled) + len(split.probes)
        if splits and left < 0:
            break
        splits.append(split)
    if tuple(splits) == plan.splits:
        return plan

    sample = replace(plan, splits=tuple(splits))
    probed, available = (len(np.unique(each.probes)) for each in (sample, plan))
    if probed < min(MIN_TRIALS, available / 2, budget.per_split / 4):
        raise _too_few(probed, available, "photos", "Choose a protocol with fewer splits.")
    first, first_whole = splits[0].enrolled, plan.splits[0].enrolled
    note = _sampled(
        trials=(len(sample.probes), len(plan.probes)),
        splits=(len(splits), len(plan.splits)),
        people=(len(set(plan.pool.labels[first])), len(set(plan.pool.labels[first_whole]))),
        enrolled_photos=(len(first), len(first_whole)),
    )
    return replace(sample, notes=(*plan.notes, note))


def sample_pairs(pairs: Pairs, budget: Budget) -> Pairs:
    """Cut pairs down to a budget: the first folds, and equally many pairs of each kind."""
    order = np.random.default_rng(0).permutation(len(pairs.same))
    kept = order[pairs.fold[order] < max(budget.photos // budget.per_split, 1)]
    kinds = [kept[pairs.same[kept] == same] for same in (True, False)]
    if len(kept) > budget.pairs:
        kinds = [kind[: budget.pairs // 2] for kind in kinds]
    kept = np.sort(np.concatenate(kinds))
    enough = min(MIN_TRIALS, len(order) / 2, budget.pairs / 4)
    if len(kept) < enough or not all(map(len, kinds)):
        raise _too_few(len(kept), len(order), "pairs", "Put both kinds in ten folds or fewer.")
    faces = len(pairs.pool.faces)
    if len(kept) == len(order) and faces <= budget.per_split:
        return pairs
    note = _sampled(pairs=(len(kept), len(order)), photos_in_a_fit=(budget.per_split, faces))
    fold = np.unique(pairs.fold[kept], return_inverse=True)[1]
    return Pairs(pairs.pool, pairs.photos[kept], pairs.same[kept], fold, (*pairs.notes, note))


def _within(pool: Pool, split: Split, most: int, order: Array) -> Split:
    """Shrink a split. Whole people go first, so that the others keep their enrolled photos."""
    if max(len(split.enrolled), len(split.probes)) <= most:
        return split
    enrolled, probes = (order[np.isin(order, part)] for part in (split.enrolled, split.probes))
    strangers = probes[~pool.shows(probes, enrolled)][: most // 2]
    if len(enrolled) > most:
        people, probed = pool.by_person(enrolled), set(pool.labels[probes])
        each = max(most // min(len(people), MIN_PEOPLE), 1)
        queue = sorted(people, key=lambda person: person not in probed)
        enrolled = np.concatenate([people[person][:each] for person in queue])[:most]
    known = probes[pool.shows(probes, enrolled)][: most - len(strangers)]
    return Split(split.name, np.sort(enrolled), np.sort(np.concatenate([strangers, known])))


def _sampled(**counts: tuple[int, int]) -> Note:
    parts = ", ".join(
        f"{part:,} of the {whole:,} {what.replace('_', ' ')}"
        for what, (part, whole) in counts.items()
        if part < whole
    )
    return Note(f"Sampled: {parts}. The whole protocol may give other figures.", "sampled")


def _too_few(part: int, whole: int, what: str, remedy: str) -> LimitError:
    return LimitError(
        f"Within the limit here, only {part:,} of the {whole:,} {what} could be tried, which is "
        f"too few to judge by. {remedy} On your own computer there is no such limit.",
        code="too_few_trials",
    )
