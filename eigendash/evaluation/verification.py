"""Verification: whether two photos show the same person, judged on pairs in folds."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from eigendash.errors import EigendashError
from eigendash.evaluation.fitting import Job
from eigendash.evaluation.methods import AnyMethod, training_notes
from eigendash.evaluation.pairs import Pairs
from eigendash.evaluation.results import Evaluation, Result
from eigendash.evaluation.roc import Roc, best_threshold
from eigendash.evaluation.statistics import ClusteredSample
from eigendash.faces.report import Note
from eigendash.progress import Progress
from eigendash.recognition.methods import LEARNED, Method
from eigendash.recognition.ranker import Ranker
from eigendash.types import Array, Grey, read_only
from eigendash.words import count

MAX_FITTED = 3000  # The most faces that one fold is fitted to.
MAX_PER_PERSON = 10  # People with many photos must not outweigh the rest.
FACES_PER_PAIR = 6  # One validation pair of each kind is drawn for this many fitted faces.
FEW_FACES = 16
BATCH = 256


@dataclass(frozen=True, eq=False)
class TrainingFold:
    """The training data of one fold. None of its people is in the pairs that the fold judges.

    Attributes
    ----------
    fitted : ndarray
        The photos that the method is fitted to, as positions in the pool.
    same, different : ndarray of shape (pairs, 2)
        The validation pairs that set the threshold. Their people are not among the fitted ones.
    """

    fitted: Array
    same: Array
    different: Array

    @classmethod
    def of(cls, pairs: Pairs, fold: int, seed: int, most: int = MAX_FITTED) -> Self:
        """Draw a fold's training data at random, with at most `most` photos to fit to."""
        pool, random = pairs.pool, np.random.default_rng([seed, fold])
        judged = set(pool.labels[pairs.photos[pairs.fold == fold].ravel()])
        found = pool.by_person(np.flatnonzero(pool.usable[: len(pool.faces)]))
        others = [
            photos[:MAX_PER_PERSON] for person, photos in found.items() if person not in judged
        ]
        shuffled = [others[i] for i in random.permutation(len(others))]
        others = sorted(shuffled, key=lambda photos: len(photos) < 2)
        if len(others) < 4 or len(others[0]) < 2:
            raise EigendashError(
                "A method and its threshold are learned only from people outside the pairs that "
                "they judge, which takes four of them, one with two photos. Add more people."
            )
        # A method overfits its training people, so the threshold comes from held-out ones.
        is_held_out = np.arange(len(others)) % 4 == 0
        is_held_out[2] |= len(others) == 4  # A pair of two people needs two held out.
        held_out = [others[i] for i in np.flatnonzero(is_held_out)]
        fitted = np.concatenate([others[i] for i in np.flatnonzero(~is_held_out)])
        several = [photos for photos in held_out if len(photos) > 1]
        draws = range(max((most if len(fitted) > most else MAX_FITTED) // FACES_PER_PAIR, 1))
        same = [random.permutation(several[i % len(several)])[:2] for i in draws]
        couples = (random.choice(len(held_out), 2, replace=False) for _ in draws)
        different = [[random.choice(held_out[i]) for i in couple] for couple in couples]
        return cls(fitted[:most], np.array(same), np.array(different))


@dataclass(frozen=True, eq=False, repr=False)
class PairResult(Result):
    """One method's answers on pairs.

    Attributes
    ----------
    scores : ndarray
        Each pair's score, or NaN if one of its photos has no face.
    thresholds : ndarray
        Each fold's threshold.
    """

    scores: Array
    thresholds: Array


@dataclass(frozen=True, eq=False, repr=False)
class Verification(Evaluation[PairResult]):
    """Several methods' results on the same pairs of photos.

    Attributes
    ----------
    pairs : Pairs
        The pairs that were judged.
    seed : int
        The seed with which each fold's training data was drawn.
    """

    pairs: Pairs
    seed: int

    @classmethod
    def run(
        cls,
        pairs: Pairs,
        methods: Mapping[str, AnyMethod],
        seed: int,
        most_fitted: int,
        progress: Progress,
    ) -> Self:
        """Judge pairs with each method, which is fitted to at most `most_fitted` photos a fold."""
        usable = {name: _refuse_classifier(name, method) for name, method in methods.items()}
        folds = [TrainingFold.of(pairs, fold, seed, most_fitted) for fold in range(pairs.folds)]
        job = Job(pairs.pool, "Evaluating", len(folds) * len(methods), progress)
        results = {
            name: _judge_pairs(pairs, folds, job, name, method) for name, method in usable.items()
        }
        same, found = pairs.same, pairs.pool.has_face(pairs.photos).all(axis=1)
        people = pairs.pool.labels[np.unique(pairs.photos)]
        notes = [*pairs.notes, *job.notes, *training_notes(methods, people)]
        if missed := (~found).sum():
            fact = f"Pairs counted as errors, with no face found in a photo: {missed:,}."
            notes.append(Note(fact, "no_face"))
        description = (
            f"{same.sum():,} pairs of one person and {(~same).sum():,} of two, in "
            f"{count(len(folds), 'fold')}. Each is judged by a method and a threshold learned "
            "from other people."
        )
        return cls("pairs", description, tuple(notes), results, pairs, seed)

    @property
    def measure(self) -> str:
        """What `accuracy` is called: it is the plain share only if the two kinds are as many."""
        balanced = 2 * self.pairs.same.sum() == len(self.pairs.same)
        return "Accuracy" if balanced else "Balanced accuracy"

    def table(self) -> pd.DataFrame:
        """Return the results as text for display, with the area under each ROC curve."""
        return super().table().assign(AUC=[f"{self[name].roc.auc:.3f}" for name in self])

    def record(self, *, all_differences: bool = False) -> dict[str, Any]:
        """Return the fields of `Evaluation.record`, with the number of folds as `splits`."""
        return super().record(all_differences=all_differences) | {"splits": self.pairs.folds}

    def splits_frame(self) -> pd.DataFrame:
        """Return a row for each pair: its `fold`, `file_a`, `file_b` and `same`."""
        pairs = self.pairs
        first, second = pairs.pool.files[pairs.photos].T
        return pd.DataFrame(
            {"fold": pairs.fold + 1, "file_a": first, "file_b": second, "same": pairs.same}
        )

    def _design(self) -> object:
        pairs = self.pairs
        return pairs.pool.faces.digest, pairs.photos.tolist(), pairs.fold.tolist(), self.seed

    def _scores_of(self, result: PairResult) -> pd.DataFrame:
        thresholds = result.thresholds[result.split]
        return self.splits_frame().assign(
            score=result.scores, threshold=thresholds, right=result.right
        )


def _refuse_classifier(name: str, method: AnyMethod) -> Method:
    if not isinstance(method, Method):
        raise EigendashError(
            f"{name} is a classifier, so it knows only the people that it was fitted to and "
            "cannot judge pairs of others. Give an embedding function, or choose another protocol.",
            code="classifier_on_pairs",
        )
    return method


def _judge_pairs(
    pairs: Pairs, folds: list[TrainingFold], job: Job, name: str, method: Method
) -> PairResult:
    pool, images, same = pairs.pool, pairs.pool.faces.images, pairs.same
    found = pool.has_face(pairs.photos).all(axis=1)
    scores, thresholds = np.full(len(same), np.nan), np.zeros(len(folds))
    is_fixed = method.name == LEARNED or method.is_outside
    for number, fold in enumerate(folds):
        # A fixed embedding scores a pair without the fitted faces, so a few of them will do.
        fitted = fold.fitted[:FEW_FACES] if is_fixed else fold.fitted
        ranker = job.fit_ranker(name, method, images, fitted)
        if is_fixed and not ranker.is_fixed:  # The pictures are not faces.
            is_fixed, ranker = False, job.fit_ranker(name, method, images, fold.fitted)
        validation = _score(ranker, images, np.vstack([fold.same, fold.different]))
        thresholds[number] = best_threshold(*np.split(validation, 2))
        judged = found & (pairs.fold == number)
        scores[judged] = _score(ranker, images, pairs.photos[judged])
    margins = scores - thresholds[pairs.fold]  # Unlike scores, these compare between folds.
    right = read_only(found & ((margins > 0) == same))
    sample = ClusteredSample.of(pairs.photos, pool.labels, classes=same)
    roc = Roc.of(margins[same], margins[~same])
    return PairResult(
        method, right, pairs.fold, sample, roc, read_only(scores), read_only(thresholds)
    )


def _score(ranker: Ranker, images: Grey, pairs: Array) -> Array:
    scores = np.zeros(len(pairs))
    for start in range(0, len(pairs), BATCH):
        photos, places = np.unique(pairs[start : start + BATCH], return_inverse=True)
        a, b = ranker.embed(images[photos])[places.reshape(-1, 2).T]
        scores[start : start + BATCH] = ranker.fitted.similarity(a, b)
    return scores
