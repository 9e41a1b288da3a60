"""How well methods recognise people, measured on photos that they never saw."""

from eigendash.recognition.evaluation.api import clash, evaluate
from eigendash.recognition.evaluation.curves import Curves
from eigendash.recognition.evaluation.identification import Identification
from eigendash.recognition.evaluation.results import Evaluation
from eigendash.recognition.evaluation.verification import Verification

__all__ = [
    "Curves",
    "Evaluation",
    "Identification",
    "Verification",
    "clash",
    "evaluate",
]
