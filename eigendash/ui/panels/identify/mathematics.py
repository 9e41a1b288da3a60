"""The mathematics of a verdict under each method, and the Python that gives it again."""

from textwrap import dedent

from eigendash.gallery.match import Match
from eigendash.recognition.learned.space import IDENTITY_SIZE, NUISANCE_PENALTY
from eigendash.recognition.recogniser import Recogniser
from eigendash.recognition.subspace_model import SubspaceModel
from eigendash.ui.panels import probe
from eigendash.ui.panels.identify.settings import IdentifySettings
from eigendash.ui.panels.probe import ChosenProbe
from eigendash.ui.widgets import show
from eigendash.words import figure

LEARNED = rf"""
A face is warped to look straight ahead and projected into a face space that was learned once, from
thousands of other people. That gives {IDENTITY_SIZE} weights $u$ along which people differ most,
and further weights $n$ that mostly hold pose, light and camera. Two faces $a$ and $b$ score about

$$s = \cos \angle (u_a, u_b) - {NUISANCE_PENALTY} \, \cos \angle (n_a, n_b),$$

so a resemblance counts for less between photos that were taken alike.
"""
OUTSIDE = r"""
The method from outside turns a face into a vector $e$. Two faces $a$ and $b$ score the cosine of
the angle between their vectors:

$$s = \frac{e_a \cdot e_b}{\lVert e_a \rVert \, \lVert e_b \rVert}.$$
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
            show.print_line("match.headline", " ".join(match.headline.split())),
            show.print_line("match.candidates[0].score", *printed(match.candidates[0].score)),
        ]
    else:
        lines.append(show.print_line("match.verdict", match.verdict))
    threshold = f"""
        A score is not a probability. Each enrolled photo is a stranger to every other enrolled
        person, so those scores show how high a stranger may get. They set the threshold, here
        {figure(match.threshold or 0)}. With few people, it leans on scores that were measured
        beforehand.
        """
    show.mathematics(_scoring(recogniser) + dedent(threshold), dataset.python(*lines))


def printed(score: float) -> tuple[float, str]:
    """Return a score with the format that prints it as the page's sentences do."""
    return score, f",.{len(figure(score).partition('.')[2])}f"


def _scoring(recogniser: Recogniser) -> str:
    method, model = recogniser.method, recogniser.model
    target = "nearest photo" if method.match == "photo" else "mean"
    sentences = [f"The probe's score for a person is its score with their {target}."]
    if recogniser.templates_lead:
        formula = OUTSIDE if method.is_outside else LEARNED
        if model:
            sentences.append(
                "If two people score nearly alike, pcanet helps to choose between them."
            )
    else:
        assert model
        formula = _subspace_formula(model)
        if recogniser.templates:
            sentences.append(
                "The learned face space must confirm a name. Where it does not, all the probe's "
                "scores are lowered together."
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
