"""One method's identifications: its ranks, its mistakes and its verdicts on strangers."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from eigendash.evaluation.classifiers import Classifier
from eigendash.evaluation.methods import AnyMethod
from eigendash.evaluation.pool import Pool
from eigendash.evaluation.results import Result
from eigendash.evaluation.roc import Roc
from eigendash.evaluation.statistics import ClusteredSample, Estimate
from eigendash.evaluation.tables import as_records
from eigendash.evaluation.trials import NO_PHOTO
from eigendash.types import Array, read_only

RANKS = 20


@dataclass(frozen=True)
class Mistake:
    """A probe that was taken for the wrong person. Photos are given as positions in the pool.

    Attributes
    ----------
    probe : int
    match, own : int or None
        The photo that it was taken for, and the nearest photo of the right person. Both are None
        if no face was found in the probe.
    times : int
        The number of splits in which it was taken for that same person.
    """

    probe: int
    match: int | None
    own: int | None
    times: int


@dataclass(frozen=True, eq=False)
class OpenSet:
    """Open-set identification: the verdicts where some probes are strangers.

    Attributes
    ----------
    strangers_named : Estimate or None
        The share of strangers who got a name, at the gallery's own threshold. A classifier has no
        threshold, so this is None for one.
    recognised : Estimate or None
        The share of enrolled people's probes that got the right name, at that threshold.
    curve : Roc
        The same two shares at every threshold.
    """

    strangers_named: Estimate | None
    recognised: Estimate | None
    curve: Roc

    def record(self) -> dict[str, Any]:
        """Return the shares and the curve for JSON."""
        return {
            "strangers_named": self.strangers_named and self.strangers_named.record("share"),
            "recognised": self.recognised and self.recognised.record("share"),
            "curve": self.curve.record(),
        }


@dataclass(frozen=True, eq=False, repr=False)
class Ranking(Result):
    """One method's identifications. Its accuracy is of the first rank, over enrolled people.

    Attributes
    ----------
    pool : Pool
        The photos, which the trials refer to by position.
    trials : DataFrame
        A row for each `probe` of each `split`. `stranger` says whether its person was not
        enrolled, and `named` whether the verdict gave a name. `match` and `score` are the nearest
        photo and the score of the closest person. `own`, `own_score` and `rank` are those of the
        right person. Where there is none, a photo is NO_PHOTO, a score NaN and a rank 0.
    """

    pool: Pool
    trials: pd.DataFrame

    @classmethod
    def of(
        cls, method: AnyMethod, pool: Pool, trials: pd.DataFrame, impostor_scores: Array
    ) -> Self:
        """Summarise a method's answers, as `run_trials` returned them."""
        known = trials[~trials.stranger]
        sample = ClusteredSample.of(known.probe.to_numpy(), pool.labels)
        roc = Roc.of(known.own_score.to_numpy(), impostor_scores)
        right = read_only(known["rank"].to_numpy() == 1)
        return cls(method, right, known.split.to_numpy(), sample, roc, pool, trials)

    @cached_property
    def rank_curve(self) -> Array:
        """The share of probes whose person is among the first 1, 2, 3... candidates."""
        ranks = self._known["rank"]
        return np.cumsum(np.bincount(ranks, minlength=RANKS + 1)[1 : RANKS + 1]) / len(ranks)

    @cached_property
    def open_set(self) -> OpenSet | None:
        """The verdicts on strangers, or None if no probe is a stranger."""
        known, strangers = self._known, self.trials[self.trials.stranger]
        if strangers.empty:
            return None
        curve = Roc.of(np.where(self.right, known.score, np.nan), strangers.score.to_numpy())
        if isinstance(self.method, Classifier):
            return OpenSet(None, None, curve)
        sample = ClusteredSample.of(strangers.probe.to_numpy(), self.pool.labels)
        recognised = self.sample.share(self.right & known.named.to_numpy())
        return OpenSet(sample.share(strangers.named.to_numpy()), recognised, curve)

    @cached_property
    def confusion(self) -> Counter[tuple[str, str | None]]:
        """Trials counted by (person, closest person). The latter is None if no face was found."""
        people, closest = (_at(self.pool.labels, self._known[c]) for c in ("probe", "match"))
        return Counter(zip(people, closest, strict=True))

    @cached_property
    def mistakes(self) -> list[Mistake]:
        """Each probe that was taken for a wrong person, the most often repeated first."""
        wrong = self._known[~self.right]
        groups = wrong.groupby(["probe", _at(self.pool.labels, wrong.match)], dropna=False)
        found = groups.agg(match=("match", "first"), own=("own", "first"), times=("own", "size"))
        rows = found.sort_values("times", ascending=False, kind="stable").itertuples()
        return [
            Mistake(probe, _photo_or_none(match), _photo_or_none(own), times)
            for (probe, _), match, own, times in rows
        ]

    def mistakes_frame(self) -> pd.DataFrame:
        """Return a row for each mistake: `file`, `person`, `closest`, `closest_file`, `times`."""
        probes = [mistake.probe for mistake in self.mistakes]
        matches = [NO_PHOTO if m.match is None else m.match for m in self.mistakes]
        return self._name_photos(probes, matches).assign(times=[m.times for m in self.mistakes])

    def scores_frame(self) -> pd.DataFrame:
        """Return `trials` with files and people in place of positions."""
        trials = self.trials
        has_verdicts = self.open_set and self.open_set.recognised
        table = self._name_photos(trials.probe, trials.match).assign(
            score=trials.score,
            own_score=trials.own_score,
            rank=trials["rank"].where(trials["rank"] > 0),
            named=trials.named if has_verdicts else None,
        )
        table.insert(2, "stranger", trials.stranger)
        return table.astype({"rank": "Int64", "named": "boolean"})

    def record(self) -> dict[str, Any]:
        """Return this method's fields of `evaluate --json`."""
        return super().record() | {
            "rank_curve": self.rank_curve.tolist(),
            "strangers": self.open_set and self.open_set.record(),
            "confusion": [
                {"person": person, "closest": closest, "count": count}
                for (person, closest), count in self.confusion.items()
            ],
            "mistakes": as_records(self.mistakes_frame()),
        }

    @property
    def _known(self) -> pd.DataFrame:
        return self.trials[~self.trials.stranger]

    def _name_photos(self, probes: Any, matches: Any) -> pd.DataFrame:
        files, labels = self.pool.files, self.pool.labels
        columns = {
            "file": _at(files, probes),
            "person": _at(labels, probes),
            "closest": _at(labels, matches),
            "closest_file": _at(files, matches),
        }
        return pd.DataFrame(columns, dtype=object)


def _photo_or_none(photo: int) -> int | None:
    return None if photo == NO_PHOTO else photo


def _at(texts: Array, photos: Any) -> Array:
    """Return each photo's file or person, or None for NO_PHOTO, which indexes the last place."""
    return np.append(texts, [None])[np.asarray(photos, int)]
