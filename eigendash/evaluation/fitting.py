"""Fitting methods to one split or fold. An evaluation learns nothing in any other way."""

from dataclasses import dataclass, field, replace

from eigendash.detection.framing import Framer
from eigendash.evaluation.classifiers import Classifier, FittedClassifier
from eigendash.evaluation.methods import AnyMethod
from eigendash.evaluation.pool import Pool
from eigendash.faces.report import Note
from eigendash.progress import Progress
from eigendash.recognition.methods import Method
from eigendash.recognition.ranker import Ranker
from eigendash.types import Array

Model = Ranker | FittedClassifier


@dataclass(eq=False)
class Job:
    """A known number of fits, which report their progress together and gather their remarks."""

    pool: Pool
    task: str
    fits: int
    progress: Progress
    notes: list[Note] = field(default_factory=list)
    started: int = 0

    def begin(self, name: str) -> Progress:
        """Report that a fit begins. Return a repeat of that report, at which a page can cancel."""
        step = f"{self.task} {name}", min(self.started, self.fits), self.fits
        self.started += 1
        self.progress(*step)
        return lambda *_: self.progress(*step)

    def fit(
        self, name: str, method: AnyMethod, images: Array, enrolled: Array, calibrate: bool = False
    ) -> Model:
        """Fit any method to those of the pool's images that are enrolled, and to no others."""
        if isinstance(method, Classifier):  # It is never calibrated.
            self.begin(name)
            return method.fit(images[enrolled], self.pool.labels[enrolled])
        return self.fit_ranker(name, method, images, enrolled, calibrate)

    def fit_ranker(
        self, name: str, method: Method, images: Array, enrolled: Array, calibrate: bool = False
    ) -> Ranker:
        """Fit a built-in method or an embedding, as `fit` does."""
        faces, framer = images[enrolled], Framer.of(self.pool.faces)
        ranker = Ranker.fit(
            faces,
            self.pool.labels[enrolled],
            method,
            calibrate=calibrate,
            framer=framer if framer.kept is None else replace(framer, kept=faces),
            cache=self.pool.embeddings,
            progress=self.begin(name),
        )
        if (remark := ranker.fitted.remark) and remark not in self.notes:
            self.notes.append(Note(remark, "method"))
        return ranker
