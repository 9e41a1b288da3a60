"""Whether the calibration's constants carry over to a set that they were not chosen on.

The constants are fitted again without each set in turn, and then measured on that set alone. The
last row fits them to all the sets. Those that ship are rounded, and allow more for a witness, which
the classic methods need.
"""

from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass

import numpy as np
from scipy.optimize import differential_evolution

from benchmarks import galleries
from benchmarks.galleries import EMBEDDINGS, Cell
from benchmarks.harness import Row
from eigendash.recognition.calibration import DEFAULT_STRANGERS, Calibration
from eigendash.recognition.templates import Cues
from eigendash.types import Array

MOST_STRANGERS = 1.85  # % in any cell, which leaves room below the 2 % that is promised
SETS = ("JAFFE", "Children", "VGGFace2", "LFW", "Georgia Tech", "London", "Yale", "AT&T")
BOUNDS = ((0.08, 0.2), (0.3, 0.9), (0.3, 0.9), (0.2, 1), (0.3, 0.7))


@dataclass(frozen=True)
class Probes:
    """The probes of a cell's galleries that could get a name, with their weights in its rates."""

    cell: Cell
    people: int
    scores: Array
    cues: Cues
    weights: Array

    @classmethod
    def of(cls, cell: Cell) -> "Probes":
        rows, draws = [], list(cell.draws(30))
        for draw in draws:
            fitted, probes = draw.fit("learned"), np.append(draw.known, draw.strangers)
            templates, is_known = fitted.templates, np.isin(probes, draw.known)
            embedded = templates.embedder(draw.faces.images[probes], EMBEDDINGS).rows
            scores = templates.score(embedded)
            closest = scores.argmax(axis=1)
            right = (fitted.people[closest] == draw.faces.labels[probes]) / is_known.sum()
            cues = templates.cues(embedded, scores, closest)
            rows.append([scores.max(axis=1), *cues, right, ~is_known / len(draw.strangers)])
        table = np.hstack(rows).astype(np.float32)
        table = table[:, table[0] > BOUNDS[0][0]]
        weights = 100 * table[5:] / len(draws)
        return cls(cell, len(fitted.people), table[0], Cues(*table[1:5]), weights)

    def rates(self, calibration: Calibration) -> Array:
        """Return the % of known probes that are named rightly, and of strangers that are named."""
        allowance = calibration.allowance(*self.cues)
        needed = calibration.threshold(allowance, DEFAULT_STRANGERS, self.people)
        return self.weights @ (self.scores > needed)


def fitted_to(cells: Sequence[Probes]) -> Calibration:
    """Return the constants that name the most people while few strangers pass in every cell."""
    targets = np.array([probes.cell.target for probes in cells])

    def loss(constants: Array) -> float:
        calibration = Calibration(*constants.tolist())
        named, strangers = np.transpose([probes.rates(calibration) for probes in cells])
        excess, shortfall = (strangers - MOST_STRANGERS).clip(0), (targets - named).clip(0)
        return 12 * excess.sum() + shortfall.sum() - 0.1 * named.sum()

    found = differential_evolution(loss, BOUNDS, popsize=5, maxiter=25, polish=False, rng=0)
    return Calibration(*found.x.tolist())


def run() -> Iterator[Row]:
    tables = galleries.people, galleries.studios, galleries.mixed, galleries.photo_counts
    cells = [Probes.of(cell) for table in tables for cell in table()]
    for name in (*SETS, ""):
        held_out = [probes for probes in cells if probes.cell.name.startswith(name)]
        others = [probes for probes in cells if not (name and probes.cell.name.startswith(name))]
        calibration = fitted_to(others)
        named, strangers = np.transpose([probes.rates(calibration) for probes in held_out])
        yield Row(
            f"Without {name}" if name else "With every set",
            f"at most {strangers.max():.1f} % of strangers in a cell",
            ", ".join(f"{constant:.3f}" for constant in astuple(calibration)),
            f"{named.mean():.0f} % named on average",
            "2 %",
        )
