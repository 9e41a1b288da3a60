"""Identification: who each probe shows, judged on the splits of a plan."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from eigendash.errors import EigendashError
from eigendash.evaluation.curves import Curves, Grid, title_of
from eigendash.evaluation.fitting import Job
from eigendash.evaluation.methods import AnyMethod, training_notes
from eigendash.evaluation.ranking import Ranking
from eigendash.evaluation.results import Evaluation
from eigendash.evaluation.splits import Plan
from eigendash.evaluation.sweeps import PHOTOS, steps_of, vary_options, vary_photos
from eigendash.evaluation.tables import as_lines
from eigendash.evaluation.trials import run_trials
from eigendash.faces.report import Note
from eigendash.progress import Progress, silent
from eigendash.types import Array
from eigendash.words import count, listed

SCORES_ALONE = (
    "In these verdicts a classic method finds the closest person, and the learned face space "
    "decides whether to name them. The last column is the share that each method recognises alone, "
    "at the ideal threshold."
)


@dataclass(frozen=True, eq=False, repr=False)
class Identification(Evaluation[Ranking]):
    """Several methods' results on the same splits.

    Attributes
    ----------
    plan : Plan
        The splits that were run.
    strangers : float
        The share of strangers that the thresholds were set to name.
    """

    plan: Plan
    strangers: float

    @classmethod
    def run(
        cls, plan: Plan, methods: Mapping[str, AnyMethod], strangers: float, progress: Progress
    ) -> Self:
        """Fit and probe each method on each split."""
        probes = plan.probes
        stranger = np.concatenate([plan.is_stranger(split) for split in plan.splits])
        # Calibration takes time, and a threshold can be judged only against strangers.
        rate = strangers if stranger.any() else None
        job = Job(plan.pool, "Evaluating", len(plan.splits) * len(methods), progress)
        results = {
            name: Ranking.of(methods[name], plan.pool, *answers)
            for name, answers in run_trials(plan, job, methods, rate).items()
        }
        description = _describe(plan, probes, stranger)
        people = plan.pool.labels[np.unique(probes)]
        training = training_notes(methods, people, has_verdicts=rate is not None)
        notes = (*_notes(plan, probes, stranger), *job.notes, *training)
        return cls(plan.protocol, description, notes, results, plan, strangers)

    def against(
        self, setting: str, steps: Iterable[float] | None = None, *, progress: Progress = silent
    ) -> Curves:
        """Measure the accuracy on these probes as one setting varies.

        Parameters
        ----------
        setting : {"components", "drop", "neighbors", "discriminants", "regularization", "photos"}
            An option of `Method`, or how many of each person's enrolled photos are used.
        steps : iterable of numbers, optional
            Its values, by default a usual range that these splits allow.
        progress : callable
            As for `evaluate`.

        Returns
        -------
        Curves
            A curve for each method that has the setting.
        """
        values = steps_of(self.plan, self.methods, setting, steps)
        if setting == PHOTOS:
            curves = vary_photos(self.plan, self.methods, values, progress)
        else:
            points = vary_options(self.plan, self.methods, {setting: values}, progress)
            curves = {name: {at: s for (at,), s in own.items()} for name, own in points.items()}
        return Curves(title_of(setting), curves)

    def against_components(
        self, steps: Sequence[int] | None = None, *, progress: Progress = silent
    ) -> Curves:
        """Return `against("components", steps)`."""
        return self.against("components", steps, progress=progress)

    def against_photos(self, *, progress: Progress = silent) -> Curves:
        """Return `against("photos")`."""
        return self.against(PHOTOS, progress=progress)

    def grid(
        self,
        method: str | None = None,
        *,
        progress: Progress = silent,
        **steps: Iterable[float] | None,
    ) -> Grid:
        """Measure one method's accuracy on these probes at each combination of two options.

        Parameters
        ----------
        method : str, optional
            The method's name, by default the first that has both options.
        progress : callable
            As for `evaluate`.
        **steps : iterable of numbers, or None
            The values of two numeric options of `Method`, as in `components=[20, 40]`. None gives
            a usual range. By default they are `components` and `discriminants`.

        Returns
        -------
        Grid
        """
        if steps.keys() <= {"components", "discriminants"}:
            steps = {"components": None, "discriminants": None} | steps
        if len(steps) != 2 or PHOTOS in steps:
            raise EigendashError(f"A grid takes two options of a method, not {', '.join(steps)}.")
        values = {
            option: steps_of(self.plan, self.methods, option, given)
            for option, given in steps.items()
        }
        for name in [method] if method else self:
            if found := vary_options(self.plan, {name: self[name].method}, values, progress):
                return Grid(name, tuple(values), found[name])
        raise EigendashError(
            f"Both {' and '.join(values)} cannot vary in {method or 'any of these methods'}. "
            "They can in fisherfaces.",
            code="no_such_option",
        )

    def stranger_table(self) -> pd.DataFrame:
        """Return the verdicts as text for display. It has no rows unless strangers were probed.

        The last column reads the open-set curve at the share of strangers that was asked for. No
        gallery could know that threshold, but it compares all the methods on equal terms.
        """
        rows = [
            (
                name,
                str(verdicts.strangers_named or "no threshold"),
                str(verdicts.recognised or "no threshold"),
                f"{100 * verdicts.curve.right_at(self.strangers):.1f} %",
            )
            for name, result in self.results.items()
            if (verdicts := result.open_set)
        ]
        titles = ["Method", "Strangers named", "People recognised", "By its scores alone"]
        return pd.DataFrame(rows, columns=titles)

    def lines(self, *, all_differences: bool = False) -> list[str]:
        """Return the lines of `Evaluation.lines`, followed by any verdicts on strangers."""
        lines = super().lines(all_differences=all_differences)
        if (verdicts := self.stranger_table()).empty:
            return lines
        title = f"Verdicts, with thresholds set to name {100 * self.strangers:g} % of strangers:"
        return [*lines, "", title, *as_lines(verdicts), "", SCORES_ALONE]

    def record(self, *, all_differences: bool = False) -> dict[str, Any]:
        """Return the fields of `Evaluation.record`, with `splits` and `strangers`."""
        own = {"splits": len(self.plan.splits), "strangers": self.strangers}
        return super().record(all_differences=all_differences) | own

    def splits_frame(self) -> pd.DataFrame:
        """Return a row for each photo of each split: `split`, `file`, `person` and `role`."""
        pool = self.plan.pool
        rows = [
            (split.name, pool.files[photo], pool.labels[photo], role)
            for split in self.plan.splits
            for role, photos in (("enrolled", split.enrolled), ("probe", split.probes))
            for photo in photos
        ]
        return pd.DataFrame(rows, columns=["split", "file", "person", "role"], dtype=object)

    def _design(self) -> object:
        splits = [(split.photos.tobytes(), split.probes.tobytes()) for split in self.plan.splits]
        return self.plan.pool.faces.digest, splits, self.strangers

    def _scores_of(self, result: Ranking) -> pd.DataFrame:
        table = result.scores_frame()
        table.insert(0, "split", [self.plan.splits[number].name for number in result.trials.split])
        return table


def _describe(plan: Plan, probes: Array, stranger: Array) -> str:
    people = count(len(set(plan.pool.labels[probes])), "person", "people")
    probed = f"{count(len(np.unique(probes)), 'photo')} of {people}"
    if stranger.any():
        probed += f", with {count(stranger.sum(), 'trial')} of strangers that accuracy leaves out"
    splits = f"{len(plan.splits):,} splits probe" if len(plan.splits) > 1 else "One split probes"
    return f"{plan.description}. {splits} {probed}."


def _notes(plan: Plan, probes: Array, stranger: Array) -> tuple[Note, ...]:
    pool, notes = plan.pool, list(plan.notes)
    if len(faceless := np.unique(probes[~pool.has_face(probes) & ~stranger])):
        files = listed(pool.files[faceless])
        notes.append(Note(f"Counted as errors, with no face found: {files}.", "no_face"))
    if stranger.any() and plan.protocol != "strangers":
        people = listed(dict.fromkeys(pool.labels[probes[stranger]]))
        notes.append(Note(f"Not enrolled, so probed as strangers: {people}.", "strangers"))
    return tuple(notes)
