"""A gallery's thresholds: the calibration applied to the parts of a recogniser."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from eigendash.faces.summary import spaced_indices
from eigendash.recognition.calibration import ImpostorScores, Prior
from eigendash.recognition.embedding import OutsideEmbedder
from eigendash.recognition.projection import background
from eigendash.recognition.subspace_model import SubspaceModel
from eigendash.recognition.templates import Templates
from eigendash.types import Array, Grey

IMPOSTOR_PHOTOS = 300  # At most this many enrolled photos stand in for strangers.
# Plain eigenfaces needs no confirmation with this many people, and this many photos per component.
CROWD_PEOPLE, PHOTOS_PER_COMPONENT = 20, 2.5
LOOK_ALIKE_SHARE = 0.63  # Strangers seldom come within this share of look-alikes' distance.
OUTLIER_DISTANCE = 1.4  # An outlier lies this many times the usual distance from the other people.
MOST_OUTLIERS = 0.05  # If a larger share of the people are outliers, every name needs confirming.
# The enrolled photos misjudge how much a stranger's cosines spread, since a discriminant was fitted
# to them. The estimate is kept within this range, and the learned face space confirms each name.
COSINE_SPREADS = (0.05, 0.09)
RESIDUAL_MARGIN = 1.25  # A face may lie this much further from face space than unseen faces do.


@dataclass(frozen=True, eq=False)
class Thresholds:
    """All that turns a recogniser's scores into verdicts.

    Attributes
    ----------
    impostors : ImpostorScores
        How a stranger scores for one person.
    unsure : bool array of shape (people,)
        The people whose name the learned face space must confirm.
    confirming : ImpostorScores or None
        How a stranger scores in that space.
    residual : float
        The distance from face space beyond which a picture is no face.
    """

    impostors: ImpostorScores
    unsure: Array
    confirming: ImpostorScores | None = None
    residual: float = np.inf

    @classmethod
    def for_templates(cls, templates: Templates, named: Array) -> Self:
        """Calibrate a method that leads with a fixed embedding."""
        prior = templates.embedder.prior_given(templates.own_scores())
        impostors, scores = _calibrate(prior, templates, templates.owners, named)
        people = len(templates.by_person)
        if isinstance(templates.embedder, OutsideEmbedder):
            # Cosines bunch up towards 1, and a normal curve would set the bar beyond it.
            look_alikes = max(prior.threshold(0.05), _look_alikes(scores) if len(scores) else -1)
            impostors = impostors.at_most(1 - LOOK_ALIKE_SHARE * (1 - look_alikes), people)
        return cls(impostors, np.zeros(people, bool))

    @classmethod
    def for_model(cls, model: SubspaceModel, images: Grey, named: Array) -> Self:
        """Calibrate a classic method. The bundled faces, as strangers, give its prior."""
        matcher, (bundled, _, residuals) = model.matcher, model.score(background(images.shape[1:]))
        impostors, scores = _calibrate(Prior.of(bundled), model, matcher.owners, named)
        unsure = np.ones(matcher.owners.max() + 1, bool)
        if matcher.by_angle:
            impostors = replace(impostors, spread=float(np.clip(impostors.spread, *COSINE_SPREADS)))
        else:
            # Distances bunch up towards zero, where a normal curve would set too strict a bar.
            look_alikes = _look_alikes(scores if len(scores) else bundled)
            impostors = impostors.at_most(LOOK_ALIKE_SHARE * look_alikes, len(unsure))
        if len(scores) and _can_judge_alone(model, named):
            nearest = np.fmax.reduce(scores, axis=0)
            outlier = ~(nearest > OUTLIER_DISTANCE * np.nanmedian(nearest))
            unsure = outlier | (outlier.mean() > MOST_OUTLIERS)
        # Mirrored faces are new to face space, as a probe is, and come from the gallery's camera.
        mirrored = model.locate(images[spaced_indices(len(images), 40), :, ::-1])[1]
        return cls(impostors, unsure, residual=RESIDUAL_MARGIN * float(max(*residuals, *mirrored)))

    def confirmed_by(self, templates: Templates, named: Array) -> Self:
        """Return these thresholds with those of the templates that confirm a name."""
        return replace(self, confirming=self.for_templates(templates, named).impostors)

    def ceiling(self, confirming_scores: Array) -> Array:
        """Return the highest scores allowed: those as rare in strangers as the confirming ones."""
        assert self.confirming
        deviations = (confirming_scores - self.confirming.level) / self.confirming.spread
        return self.impostors.level + deviations * self.impostors.spread


def _calibrate(
    prior: Prior, part: SubspaceModel | Templates, owners: Array, named: Array
) -> tuple[ImpostorScores, Array]:
    """Update a prior with the scores between named people, who alone are known to differ.

    Also return those scores, with a row for a photo, a column for a person, and NaN elsewhere.
    """
    photos, people = np.flatnonzero(named), np.unique(owners[named])
    if len(people) < 2:
        return prior.updated(np.zeros(0), len(people)), np.zeros((0, 0))
    photos = photos[spaced_indices(len(photos), IMPOSTOR_PHOTOS)]
    scores, whose = part.score_enrolled(photos), owners[photos]
    scores[:, owners[~named]] = scores[range(len(photos)), whose] = np.nan
    first = prior.updated(scores[~np.isnan(scores)], len(people))
    # Two people who get each other's name share a misfiled photo, or are one. They do not count.
    rows, confused = np.nonzero(scores > first.naming_threshold(len(people)))
    for a, b in set(zip(whose[rows], confused, strict=True)):
        scores[whose == a, b] = scores[whose == b, a] = np.nan
    counted = ~np.isnan(scores)
    return prior.updated(scores[counted], counted.any(axis=0).sum()), scores[counted.any(axis=1)]


def _look_alikes(scores: Array) -> float:
    """Return the score that one photo in twenty reaches with some other person."""
    return float(np.quantile(np.fmax.reduce(scores, 1), 0.95))


def _can_judge_alone(model: SubspaceModel, named: Array) -> bool:
    """Return whether the gallery can show a classic method, unaided, how close strangers come.

    A discriminant pushes the enrolled people apart, so their scores understate a stranger's.
    So do distances, if face space has nearly an axis for each photo.
    """
    matcher = model.matcher
    return (
        matcher.method.name == "eigenfaces"
        and not matcher.by_angle
        and len(set(matcher.owners[named])) >= CROWD_PEOPLE
        and len(matcher.owners) >= PHOTOS_PER_COMPONENT * model.space.n_components
    )
