"""The mathematics of a verdict under each method, and the Python that gives it again."""

from eigendash.gallery.match import Match
from eigendash.recognition.calibration import CALIBRATION
from eigendash.recognition.learned.space import IDENTITY_SIZE, NUISANCE_PENALTY
from eigendash.recognition.recogniser import ClassicRecogniser, EmbeddingRecogniser, Recogniser
from eigendash.recognition.subspace_model import SubspaceModel
from eigendash.ui import snippets
from eigendash.ui.panels import probe
from eigendash.ui.panels.identify.settings import IdentifySettings
from eigendash.ui.panels.probe import ChosenProbe
from eigendash.ui.widgets import show
from eigendash.words import figure

LEARNED = rf"""
A face is warped to look straight ahead and projected into a face space that was learned once, from
thousands of other people. That gives {IDENTITY_SIZE} weights $u$ along which people differ most,
and further weights $n$ that mostly hold pose, light and camera. What $u$ has in common with the
most similar training faces is taken out, so that every kind of face scores alike. Two faces $a$ and
$b$ then score

$$s = \cos \angle (u_a, u_b) - {NUISANCE_PENALTY} \, n_a \cdot n_b,$$

so a resemblance counts for less between photos that were taken alike.
"""
OUTSIDE = r"""
The method from outside turns a face into a vector $e$. Two faces $a$ and $b$ score the cosine of
the angle between their vectors:

$$s = \frac{e_a \cdot e_b}{\lVert e_a \rVert \, \lVert e_b \rVert}.$$
"""
THRESHOLD = rf"""
In the learned face space, strangers score about 0 unless their photos share something. So a name
needs a score there above

$$t = m + {CALIBRATION.most} \tanh (q / {CALIBRATION.most}),$$

$$q^2 = ({CALIBRATION.conditions} c h)^2 + ({CALIBRATION.witness} r)^2.$$

Here $q$ is what they share: $c$ is how alike the pose, light and camera are, $h$ is what a new
photo of the person should score, and $r$ is how much both the probe and the person resemble
somebody else in the gallery.
The margin $m$ is {CALIBRATION.margin}, and more in a large gallery or if fewer strangers may pass.
"""
OWN_THRESHOLD = """
The score that decides is minus the distance from $f$ to the closest name's nearest picture, as
rebuilt from $w$. The enrolled pictures' distances from each other set the threshold.
"""


def panel(chosen: ChosenProbe, settings: IdentifySettings, match: Match) -> None:
    """Draw the folded section for the verdict on one probe."""
    dataset = chosen.dataset
    recogniser = dataset.gallery(settings.method).recogniser
    if chosen.photo:
        lines = [probe.python_face(chosen.photo, "face"), settings.python_gallery(dataset)]
    else:
        lines = [
            "held = eigendash.Holdout.of(faces)",
            f"face = held.probes.images[{chosen.number}]",
            settings.python_gallery(dataset, "held.enrolled"),
        ]
    lines.append(f"match = gallery.identify(face, strangers={settings.strangers})[0]")
    if match.candidates:
        lines += [
            snippets.printing("match.headline", " ".join(match.headline.split())),
            snippets.printing("match.score", *printed(match.score or 0)),
            snippets.printing("match.threshold", *printed(match.threshold or 0)),
        ]
    else:
        lines.append(snippets.printing("match.verdict", match.verdict))
    threshold = THRESHOLD if recogniser.templates else OWN_THRESHOLD
    show.mathematics(_scoring(recogniser) + threshold, snippets.program(dataset, *lines))


def printed(score: float) -> tuple[float, str]:
    """Return a score with the format that prints it as the page's sentences do."""
    return score, f",.{len(figure(score).partition('.')[2])}f"


def _scoring(recogniser: Recogniser) -> str:
    method = recogniser.method
    if method.match == "subspace":
        sentences = [
            "A person scores minus the error with which their own face space rebuilds the probe."
        ]
    else:
        target = "nearest photo" if method.match == "photo" else "mean"
        sentences = [f"The probe's score for a person is its score with their {target}."]
    if method.neighbors > 1:
        sentences.append(f"The {method.neighbors} nearest photos vote on who is closest.")
    formula = OUTSIDE if method.is_outside else LEARNED
    if method.is_outside:
        sentences.append("Its threshold is the one below, carried over to its own scale.")
    if isinstance(recogniser, EmbeddingRecogniser) and recogniser.breaks_ties:
        sentences.append("If two people score nearly alike, pcanet helps to choose between them.")
    if isinstance(recogniser, ClassicRecogniser):
        formula = _subspace_formula(recogniser.model)
        if recogniser.templates:
            sentences.append(
                "That ranks the people. The closest one's score in the learned face space decides "
                "the verdict."
            )
    return f"{formula}\n{' '.join(sentences)}\n"


def _subspace_formula(model: SubspaceModel) -> str:
    method, space = model.matcher.method, model.space
    features = "filter histograms" if method.has_filters else "pixels"
    a, b, stretch = "w_a", "w_b", ""
    if method.name == "fisherfaces" or method.has_filters:
        stretch = "A matrix $W$ stretches face space so that one person's photos lie close. "
    elif method.distance == "whitened":
        stretch = "A diagonal matrix $W$ divides each weight by its standard deviation. "
    if stretch:
        a, b = rf"W^\top {a}", rf"W^\top {b}"
    norm = 1 if method.distance == "cityblock" else 2
    angle, distance = rf"\cos \angle ({a}, {b})", rf"-\lVert {a} - {b} \rVert_{norm}"
    return (
        f"A face's {features} give {space.mean.size:,} features $f$, and these give "
        rf"{space.n_components} weights $w = U (f - \mu)$. {stretch}Two faces $a$ and $b$ score"
        f"\n\n$$s = {angle if model.matcher.by_angle else distance}.$$\n"
    )
