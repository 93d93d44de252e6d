"""Colour histograms of the target and its surroundings, which see finer edges than the object map."""

import numpy as np

from trackers.runtime import Array

BINS = 16**3
RARE = 4e-4  # a colour with less than this share of the pixels says little


def colour_bins(patch: Array) -> Array:
    levels = (patch >> 4).astype(np.intp)
    return np.asarray(levels[..., 0] << 8 | levels[..., 1] << 4 | levels[..., 2])


class ColourModel:
    def __init__(self) -> None:
        self._target, self._surroundings = np.zeros((2, BINS), np.float32)

    def learn(self, bins: Array, target: Array, surroundings: Array, rate: float) -> None:
        """Blend in the pixels, each with its weight for the target and for the surroundings."""
        for histogram, weights in ((self._target, target), (self._surroundings, surroundings)):
            histogram += rate * (np.bincount(bins.ravel(), weights.ravel(), BINS) / (weights.sum() + 1e-6) - histogram)

    def evidence(self, bins: Array) -> Array:
        """For each pixel, from -1 (surely the surroundings) to 1 (surely the target)."""
        target, surroundings = self._target[bins], self._surroundings[bins]
        return np.asarray((target - surroundings) / (target + surroundings + RARE))
