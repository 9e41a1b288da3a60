"""Fitting methods to one split or fold. An evaluation learns nothing in any other way."""

from dataclasses import dataclass, field

from eigendash.detection.framing import Framer
from eigendash.evaluation.classifiers import Classifier, FittedClassifier
from eigendash.evaluation.methods import AnyMethod
from eigendash.faces.faceset import FaceSet
from eigendash.faces.report import Note
from eigendash.progress import Progress
from eigendash.recognition.embedding_cache import EmbeddingCache
from eigendash.recognition.methods import Method
from eigendash.recognition.ranker import Ranker

Model = Ranker | FittedClassifier


@dataclass(eq=False)
class Job:
    """A known number of fits, which report their progress together and gather their remarks."""

    task: str
    fits: int
    progress: Progress
    embeddings: EmbeddingCache
    notes: list[Note] = field(default_factory=list)
    started: int = 0

    def begin(self, name: str) -> Progress:
        """Report that a fit begins. Return a repeat of that report, at which a page can cancel."""
        step = f"{self.task} {name}", min(self.started, self.fits), self.fits
        self.started += 1
        self.progress(*step)
        return lambda *_: self.progress(*step)

    def fit(self, name: str, method: AnyMethod, faces: FaceSet, calibrate: bool = False) -> Model:
        """Fit any method to these faces, and to no others. A classifier is never calibrated."""
        if isinstance(method, Classifier):
            self.begin(name)
            return method.fit(faces.images, faces.labels)
        return self.fit_ranker(name, method, faces, calibrate)

    def fit_ranker(
        self, name: str, method: Method, faces: FaceSet, calibrate: bool = False
    ) -> Ranker:
        """Fit a built-in method or an embedding."""
        ranker = Ranker.fit(
            faces.images,
            faces.labels,
            method,
            calibrate=calibrate,
            framer=Framer.of(faces),
            cache=self.embeddings,
            progress=self.begin(name),
        )
        if (remark := ranker.fitted.remark) and remark not in self.notes:
            self.notes.append(Note(remark, "method"))
        return ranker
