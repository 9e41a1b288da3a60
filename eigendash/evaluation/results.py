"""What every evaluation reports: each method's accuracy, and the differences between methods."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import Any, Generic, TypeVar

import numpy as np
import pandas as pd

from eigendash.display import Displayable
from eigendash.errors import EigendashError
from eigendash.evaluation.methods import AnyMethod, method_record
from eigendash.evaluation.roc import Roc
from eigendash.evaluation.statistics import ClusteredSample, Estimate
from eigendash.evaluation.tables import as_csv, as_lines
from eigendash.faces.report import Note
from eigendash.recognition.methods import BASELINE, Method
from eigendash.types import Array


@dataclass(frozen=True, eq=False, repr=False)
class Result(Displayable):
    """One method's answers.

    Attributes
    ----------
    method : Method or Classifier
        The method that was evaluated.
    right : ndarray of bool
        Whether it got each trial right.
    split : ndarray of int
        Each trial's split or fold, counted from 0.
    sample : ClusteredSample
        How the trials depend on each other.
    roc : Roc
        Its genuine scores against its impostor scores.
    """

    method: AnyMethod
    right: Array
    split: Array
    sample: ClusteredSample
    roc: Roc

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.method.name}: {self.accuracy})"

    @cached_property
    def accuracy(self) -> Estimate:
        """The share of right answers. Pairs of one person and of two count equally towards it."""
        return self.sample.share(self.right)

    @property
    def accuracy_by_split(self) -> list[float]:
        """The accuracy within each split or fold."""
        strata = self.sample.strata
        splits = (self.split == number for number in np.unique(self.split))
        return [
            float(np.mean([self.right[own & (strata == s)].mean() for s in np.unique(strata[own])]))
            for own in splits
        ]

    def record(self) -> dict[str, Any]:
        """Return this method's fields of `evaluate --json`."""
        return {
            "method": method_record(self.method),
            **self.accuracy.record("accuracy"),
            "accuracy_by_split": self.accuracy_by_split,
            "trials": len(self.right),
            "errors": int((~self.right).sum()),
            "equal_error_rate": self.roc.equal_error_rate,
            "auc": self.roc.auc,
            "roc": self.roc.record(),
        }


R = TypeVar("R", bound=Result)


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation(Displayable, ABC, Generic[R]):
    """Several methods' results on the same trials.

    Index it by a method's name, as in `evaluation["pcanet"].accuracy`. Printing gives its tables.

    Attributes
    ----------
    protocol : str
        One of PROTOCOLS, or "probes", "splits" or "pairs".
    description : str
        What was enrolled and probed, in words.
    notes : tuple of Note
        What was left out, sampled or counted as an error.
    results : mapping of str to Result
        Each method's result, by its name.
    """

    protocol: str
    description: str
    notes: tuple[Note, ...]
    results: Mapping[str, R]

    def __getitem__(self, name: str) -> R:
        if name not in self.results:
            raise EigendashError(f"{name!r} was not evaluated, only {', '.join(self.results)}.")
        return self.results[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.results)

    def __repr__(self) -> str:
        shares = (f"{name} {100 * self[name].accuracy.value:.1f} %" for name in self)
        return f"{type(self).__name__}({self.protocol}: {', '.join(shares)})"

    def __str__(self) -> str:
        return "\n".join([*self.lines(), *self.notes])

    @property
    def methods(self) -> dict[str, AnyMethod]:
        """The methods that were evaluated, by name."""
        return {name: result.method for name, result in self.results.items()}

    @property
    def measure(self) -> str:
        """What `accuracy` is called in tables: "Accuracy" or "Balanced accuracy"."""
        return "Accuracy"

    @cached_property
    def best(self) -> tuple[str, ...]:
        """The methods that no other beats beyond chance, the most accurate first.

        One name is a winner. Several are a tie, which these trials cannot put in order.
        """
        ranked = sorted(self, key=lambda name: -self[name].accuracy.value)
        return tuple(a for a in ranked if not any(self.difference(b, a).low > 0 for b in ranked))

    @property
    def conclusion(self) -> str:
        """A sentence that names the most accurate method, or those that tie."""
        *others, last = self.best
        if others:
            return f"These trials cannot tell {', '.join(others)} and {last} apart."
        return f"The most accurate is {last}, at {self[last].accuracy}."

    def difference(self, name: str, other: str) -> Estimate:
        """Compare two methods on the very same trials.

        Parameters
        ----------
        name, other : str
            The methods' names.

        Returns
        -------
        Estimate
            How much more accurate `name` is than `other`.
        """
        return self[name].sample.difference(self[name].right, self[other].right)

    def differences(self, *, all_differences: bool = False) -> dict[tuple[str, str], Estimate]:
        """Compare each method with the baseline, and with the most accurate method.

        Parameters
        ----------
        all_differences : bool
            Whether to compare every two methods instead.

        Returns
        -------
        dict of (str, str) to Estimate
            The gain of the first method over the second.
        """
        if all_differences:
            pairs = [(later, earlier) for earlier, later in combinations(self, 2)]
        else:
            baseline = [name for name in self if self[name].method == Method(BASELINE)][:1]
            references = list(dict.fromkeys([*baseline, self.best[0]]))
            pairs = [
                (name, reference)
                for place, reference in enumerate(references, 1)
                for name in self
                if name not in references[:place]
            ]
        return {pair: self.difference(*pair) for pair in pairs}

    def to_frame(self) -> pd.DataFrame:
        """Tabulate the results as numbers.

        Returns
        -------
        DataFrame
            A row for each method, indexed by its name. The columns are `accuracy`, `low` and
            `high` (its interval), `errors`, `trials`, `equal_error_rate`, `auc` and `best`.
        """
        rows = [
            {
                "method": name,
                "accuracy": result.accuracy.value,
                "low": result.accuracy.low,
                "high": result.accuracy.high,
                "errors": (~result.right).sum(),
                "trials": len(result.right),
                "equal_error_rate": result.roc.equal_error_rate,
                "auc": result.roc.auc,
                "best": name in self.best,
            }
            for name, result in self.results.items()
        ]
        return pd.DataFrame(rows).set_index("method")

    def table(self) -> pd.DataFrame:
        """Return the results as text for display, with a row for each method."""
        results = self.results.values()
        return pd.DataFrame(
            {
                "Method": list(self.results),
                f"{self.measure} (95 % interval)": [str(r.accuracy) for r in results],
                "Errors": [f"{(~r.right).sum():,} of {len(r.right):,}" for r in results],
                "Equal error rate": [f"{100 * r.roc.equal_error_rate:.1f} %" for r in results],
            }
        )

    def difference_table(self, *, all_differences: bool = False) -> pd.DataFrame:
        """Tabulate `differences` as text for display."""
        rows = [
            (name, other, gain.in_points(), "yes" if gain.excludes_zero else "no")
            for (name, other), gain in self.differences(all_differences=all_differences).items()
        ]
        titles = ["Method", "Against", "Gain in points (95 % interval)", "Beyond chance"]
        return pd.DataFrame(rows, columns=titles)

    def lines(self, *, all_differences: bool = False) -> list[str]:
        """Write out the description, `table` and `difference_table` as plain text."""
        lines = [self.description, "", *as_lines(self.table())]
        if len(self.results) > 1:
            differences = self.difference_table(all_differences=all_differences)
            lines += ["", *as_lines(differences), "", self.conclusion]
        return lines

    def record(self, *, all_differences: bool = False) -> dict[str, Any]:
        """Gather the fields of `evaluate --json`, with `differences` among them."""
        return {
            "protocol": self.protocol,
            "description": self.description,
            "notes": list(self.notes),
            "measure": self.measure.lower(),
            "methods": {name: result.record() for name, result in self.results.items()},
            "best": list(self.best),
            "differences": [
                {"method": a, "against": b, **gain.record("gain")}
                for (a, b), gain in self.differences(all_differences=all_differences).items()
            ],
        }

    @abstractmethod
    def splits_frame(self) -> pd.DataFrame:
        """Return the splits, with a row for each photo of each, or the pairs, with a row each."""

    def scores_frame(self) -> pd.DataFrame:
        """Return a row for each method and trial, with the method's scores and answer."""
        parts = {name: self._scores_of(result) for name, result in self.results.items()}
        return pd.concat(parts, names=["method"]).reset_index("method").reset_index(drop=True)

    @abstractmethod
    def _design(self) -> object:
        """Return a value that is equal for two evaluations only if their trials are the same."""

    @abstractmethod
    def _scores_of(self, result: R) -> pd.DataFrame:
        """Return one method's rows of `scores_frame`."""

    def splits_csv(self) -> str:
        """Return `splits_frame` as the text of a CSV file, which `evaluate` reads back."""
        return as_csv(self.splits_frame())

    def scores_csv(self) -> str:
        """Return `scores_frame` as the text of a CSV file."""
        return as_csv(self.scores_frame())


E = TypeVar("E", bound=Evaluation[Any])


def combine(evaluations: Sequence[E]) -> E:
    """Put side by side the methods of evaluations that differ in nothing else."""
    first, *others = evaluations
    if any(other._design() != first._design() for other in others):
        raise EigendashError(
            "Only evaluations of the same trials can be combined. Give each the same faces, "
            "protocol and seed."
        )
    results = {name: each[name] for each in evaluations for name in each}
    notes = tuple(dict.fromkeys(note for each in evaluations for note in each.notes))
    return replace(first, results=results, notes=notes)
