"""Accuracy as one setting varies, or two."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from eigendash.display import Displayable
from eigendash.evaluation.statistics import Estimate
from eigendash.evaluation.tables import as_lines

TITLES = {
    "neighbors": "Neighbours",
    "regularization": "Regularisation",
    "photos": "Photos enrolled",
    "drop": "Components dropped",
}


def title_of(setting: str) -> str:
    """Return what tables and charts call a setting."""
    return TITLES.get(setting, setting.capitalize())


@dataclass(frozen=True, repr=False)
class Curves(Displayable):
    """First-rank accuracy as one setting varies, as in `curves["eigenfaces"][40]`.

    Attributes
    ----------
    setting : str
        The setting that varies.
    accuracy : mapping of str to mapping of number to Estimate
        Each method's accuracy at each value of the setting.
    """

    setting: str
    accuracy: Mapping[str, Mapping[float, Estimate]]

    def __getitem__(self, name: str) -> Mapping[float, Estimate]:
        return self.accuracy[name]

    def __repr__(self) -> str:
        return f"Curves(accuracy against {self.setting.lower()}: {', '.join(self.accuracy)})"

    def __str__(self) -> str:
        return "\n".join(self.lines())

    @property
    def title(self) -> str:
        """What was measured, in words."""
        return f"Accuracy against {self.setting.lower()}"

    def to_frame(self) -> pd.DataFrame:
        """Return a row for each `method` and value (`at`), with `accuracy`, `low` and `high`."""
        rows = [
            (name, step, share.value, share.low, share.high)
            for name, curve in self.accuracy.items()
            for step, share in curve.items()
        ]
        return pd.DataFrame(rows, columns=["method", "at", "accuracy", "low", "high"])

    def table(self) -> pd.DataFrame:
        """Return the accuracies as text for display, with a column for each method."""
        steps = sorted({step for curve in self.accuracy.values() for step in curve})
        rows = [
            [f"{step:g}", *(curve.get(step, "") for curve in self.accuracy.values())]
            for step in steps
        ]
        return pd.DataFrame(rows, columns=[self.setting, *self.accuracy]).map(str)

    def lines(self) -> list[str]:
        """Return the table as lines of plain text."""
        return as_lines(self.table())

    def record(self) -> dict[str, Any]:
        """Return each method's points for JSON."""
        return {
            name: [{"at": step, **share.record("accuracy")} for step, share in curve.items()]
            for name, curve in self.accuracy.items()
        }


@dataclass(frozen=True, repr=False)
class Grid(Displayable):
    """One method's first-rank accuracy as two settings vary, as in `grid[40, 10]`.

    Attributes
    ----------
    method : str
        The method's name.
    settings : (str, str)
        The settings of the rows and of the columns.
    accuracy : mapping of (number, number) to Estimate
        The accuracy at each combination of their values.
    """

    method: str
    settings: tuple[str, ...]
    accuracy: Mapping[tuple[float, ...], Estimate]

    def __getitem__(self, values: tuple[float, float]) -> Estimate:
        return self.accuracy[values]

    def __repr__(self) -> str:
        return f"Grid({self.title})"

    def __str__(self) -> str:
        return "\n".join(self.lines())

    @property
    def title(self) -> str:
        """What was measured, in words."""
        return f"Accuracy of {self.method} against {' and '.join(self.settings)}"

    def to_frame(self) -> pd.DataFrame:
        """Return the accuracies, with the first setting's values as the index."""
        values = pd.Series({point: share.value for point, share in self.accuracy.items()})
        return values.rename_axis(self.settings).unstack()

    def table(self) -> pd.DataFrame:
        """Return the accuracies as text for display."""
        cells = self.to_frame().map(lambda share: f"{100 * share:.1f} %", na_action="ignore")
        cells = cells.fillna("").rename(index="{:g}".format, columns="{:g}".format)
        return cells.reset_index(names=" \\ ".join(self.settings)).rename_axis(columns=None)

    def lines(self) -> list[str]:
        """Return the title and the table as lines of plain text."""
        return [f"{self.title}:", *as_lines(self.table())]

    def record(self) -> dict[str, Any]:
        """Return the method's name and its points for JSON."""
        points = [
            dict(zip(self.settings, point, strict=True)) | share.record("accuracy")
            for point, share in self.accuracy.items()
        ]
        return {"method": self.method, "points": points}
