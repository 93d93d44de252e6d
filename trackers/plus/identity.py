"""Whether a shape holds the very target, judged only by memories that were verified."""

from dataclasses import dataclass

import numpy as np

from trackers.features.colours import BINS
from trackers.geometry import Box
from trackers.plus.shape import Shape
from trackers.plus.view import View, mean
from trackers.runtime import Array

USUAL_RATE, COLOUR_RATE = 0.03, 0.05
CEILING = 1.2  # no sign counts for more than this share of its usual value
WEIGHTS = np.array([0.35, 0.35, 0.12, 0.18])  # of the signs, in the order of `Signs.values`
LEAST_USUAL = np.array([0.05, 0.1, 0.05, 0.1])


@dataclass(frozen=True)
class Signs:
    belief: float  # of the verified model
    match: float  # to the target's exemplars...
    rival_match: float  # ...and to those of the background
    chance_match: float  # of the surroundings to the target's exemplars
    colours: Array  # each bin's share

    @classmethod
    def of(cls, view: View, shape: Shape) -> "Signs":
        inside = view.coverage(shape) * view.visible
        weights = inside * (view.belief + view.verified_belief + 0.2)
        return cls(
            mean(view.verified_belief, inside),
            mean(view.target_match, weights),
            mean(view.background_match, weights),
            mean(view.target_match, (1 - view.coverage(shape, 1.5)) * view.visible),
            np.bincount(view.colours.ravel(), weights.ravel(), BINS) / (weights.sum() + 1e-6),
        )

    def values(self, chance_match: float, colours: Array) -> Array:
        colour_match = np.sqrt(self.colours * colours).sum()
        return np.array([self.belief, self.match - chance_match, self.match - self.rival_match, colour_match])


class Identity:
    """No threshold on a sign suits all videos, so each counts as a share of its usual value for this target."""

    def __init__(self, first: Signs) -> None:
        self.colours, self._chance_match = first.colours, float(min(first.chance_match, first.match - 0.1))
        self._usual, self._count = first.values(self._chance_match, self.colours), 1

    @property
    def usual_belief(self) -> float:
        return float(max(self._usual[0], LEAST_USUAL[0]))

    def of(self, signs: Signs) -> float:
        """About 1 for the target as it was lately, and near 0 for the background."""
        shares = signs.values(self._chance_match, self.colours) / np.maximum(self._usual, LEAST_USUAL)
        return float(WEIGHTS @ shares.clip(0, CEILING))

    def beliefs(self, view: View, box: Box) -> Array:
        """For each place, the verified model's belief in a box there, as a share of the usual."""
        return np.asarray(view.box_means(view.verified_belief, box) / self.usual_belief)

    def matches(self, view: View, box: Box) -> Array:
        """For each place, how well a box there matches the target's exemplars, as a share of the usual."""
        means = view.box_means(np.maximum(view.target_match - self._chance_match, 0), box)
        return np.asarray(means / max(self._usual[1], LEAST_USUAL[1]))

    def learn(self, signs: Signs) -> None:
        self._count += 1
        rate = max(1 / (self._count + 1), USUAL_RATE)
        self._usual += rate * (signs.values(self._chance_match, self.colours) - self._usual)
        self._chance_match += rate * (min(signs.chance_match, signs.match - 0.1) - self._chance_match)
        self.colours = self.colours + COLOUR_RATE * (signs.colours - self.colours)
