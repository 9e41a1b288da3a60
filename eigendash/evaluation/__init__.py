"""How well methods recognise people, measured on photos that they were not fitted to."""

from eigendash.evaluation.api import evaluate
from eigendash.evaluation.curves import Curves, Grid
from eigendash.evaluation.identification import Identification
from eigendash.evaluation.results import Evaluation, combine
from eigendash.evaluation.sampling import Budget
from eigendash.evaluation.verification import Verification

__all__ = [
    "Budget",
    "Curves",
    "Evaluation",
    "Grid",
    "Identification",
    "Verification",
    "combine",
    "evaluate",
]
