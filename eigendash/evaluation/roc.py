"""The trade-off between false and true matches as a threshold moves."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from eigendash.types import Array, read_only

CURVE_POINTS = 200


@dataclass(frozen=True, eq=False)
class Roc:
    """A receiver operating characteristic.

    Attributes
    ----------
    wrong, right : ndarray
        The shares of impostor and of genuine scores that pass, as the threshold falls.
    equal_error_rate : float
        The error rate at the threshold where false matches and false rejections are equally common.
    auc : float
        The area under the curve: the chance that a genuine score beats an impostor's.
    """

    wrong: Array
    right: Array
    equal_error_rate: float
    auc: float

    @classmethod
    def of(cls, genuine: Array, impostor: Array) -> Self:
        """Compute the curve of the scores for the right person and for wrong ones."""
        wrong, right, _ = _rates(genuine, impostor)
        equal = np.interp(1, wrong + right, 1 - right)  # where wrong = 1 − right
        area = np.trapezoid(right, wrong) + (1 - wrong[-1]) * right[-1]
        # Even steps in the right share and in the logarithm of the wrong one keep the shape.
        at_right = np.searchsorted(right, np.linspace(0, 1, CURVE_POINTS))
        at_wrong = np.searchsorted(wrong, np.geomspace(1e-5, 1, CURVE_POINTS), side="right") - 1
        kept = np.unique(np.concatenate([at_right, at_wrong]).clip(0, len(right) - 1))
        return cls(read_only(wrong[kept]), read_only(right[kept]), float(equal), float(area))

    def __repr__(self) -> str:
        return f"Roc(equal_error_rate={self.equal_error_rate:.4f}, auc={self.auc:.4f})"

    def right_at(self, wrong: float) -> float:
        """Read one point off the curve.

        Parameters
        ----------
        wrong : float
            The largest share of impostor scores that may pass.

        Returns
        -------
        float
            The largest share of genuine scores that then pass.
        """
        return float(self.right[self.wrong <= wrong].max(initial=0))

    def record(self) -> dict[str, list[float]]:
        """Return the curve's points as lists for JSON."""
        return {"wrong": self.wrong.round(6).tolist(), "right": self.right.round(6).tolist()}


def best_threshold(genuine: Array, impostor: Array) -> float:
    """Return the threshold with the highest balanced accuracy, midway between two scores."""
    wrong, right, thresholds = _rates(genuine, impostor)
    best = 1 + np.argmax((right - wrong)[1:])  # The first threshold is infinite.
    return float(thresholds[best : best + 2].mean())


def _rates(genuine: Array, impostor: Array) -> tuple[Array, Array, Array]:
    """Return `roc_curve` of the scores. NaN, from a photo without a face, passes no threshold."""
    from sklearn.metrics import roc_curve

    scores = np.concatenate([genuine, impostor if len(impostor) else [np.nan]], dtype=float)
    missing = np.isnan(scores)
    scores[missing] = np.nanmin(scores, initial=0) - 1
    curve = roc_curve(np.arange(len(scores)) < len(genuine), scores, drop_intermediate=False)
    wrong, right, thresholds = (each[:-1] if missing.any() else each for each in curve)
    return wrong, right, thresholds
