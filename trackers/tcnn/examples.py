"""Where the training examples lie. Both kinds give the positives' and the negatives' offsets from the target."""

import numpy as np

from trackers.geometry import Box
from trackers.runtime import Array
from trackers.tcnn import sampling
from trackers.tcnn.settings import TreeSettings

FIRST_POSITIVES = 500
NEGATIVE_STOCK = 5000
SCALE_STEP = np.log(1.05)


class RegionExamples:
    """Negatives from all over the search region. Later frames pick from a stock, which costs less than drawing."""

    def __init__(self, random: np.random.Generator, settings: TreeSettings) -> None:
        self._random, self._settings = random, settings

    def first(self, box: Box, bounds: Box) -> tuple[Array, Array]:
        random, settings = self._random, self._settings
        reach = sampling.reach(box, box.padded(settings.padding))
        self._positives = sampling.positives(random, FIRST_POSITIVES)
        self._negatives = sampling.negatives(random, NEGATIVE_STOCK, settings.negative_overlap, reach)
        negatives = sampling.negatives(random, settings.first_negatives, settings.first_negative_overlap, reach)
        return self._positives, negatives

    def later(self, box: Box, bounds: Box) -> tuple[Array, Array]:
        return (
            self._positives[self._random.integers(FIRST_POSITIVES, size=self._settings.positives)],
            self._negatives[self._random.integers(NEGATIVE_STOCK, size=self._settings.negatives)],
        )


class FrameExamples:
    """As in MDNet (Nam and Han, 2016). Shifts are in mean sides, and scales in steps of 5%."""

    def __init__(self, random: np.random.Generator, settings: TreeSettings) -> None:
        self._random, self._settings = random, settings

    def first(self, box: Box, bounds: Box) -> tuple[Array, Array]:
        count, most_overlap = self._settings.first_negatives, self._settings.first_negative_overlap
        near, anywhere = self._near(count, box, bounds, shift=1, steps=10), self._anywhere(count, box, bounds)
        drawn = self._random.permutation(np.concatenate([near, anywhere]))
        return self._positives(FIRST_POSITIVES, box), self._negatives(drawn, count, most_overlap, box)

    def later(self, box: Box, bounds: Box) -> tuple[Array, Array]:
        count, most_overlap = self._settings.negatives, self._settings.negative_overlap
        drawn = self._near(2 * count, box, bounds, shift=2, steps=5)
        return self._positives(self._settings.positives, box), self._negatives(drawn, count, most_overlap, box)

    def _positives(self, count: int, box: Box) -> Array:
        shift, scale = 0.05 * sampling.mean_side(box), 2.5 * SCALE_STEP
        return sampling.selected(lambda: sampling.gaussian(self._random, 2 * count, shift, scale), count, 0.7, 1)

    def _negatives(self, drawn: Array, count: int, most_overlap: float, box: Box) -> Array:
        """A target that fills the frame leaves too few, and the rest then come from beyond the frame."""
        kept = drawn[sampling.overlaps(drawn) <= most_overlap][:count]
        beyond = sampling.negatives(self._random, count - len(kept), most_overlap, 2 * sampling.mean_side(box))
        return np.concatenate([kept, beyond])

    def _near(self, count: int, box: Box, bounds: Box, shift: float, steps: int) -> Array:
        """Their centres are kept in the frame."""
        centres = self._random.uniform(-shift, shift, (count, 2)) * sampling.mean_side(box)
        frame = bounds.within(box)
        return self._scaled(centres.clip(np.subtract(frame[:2], 0.5), np.subtract(frame.at(1, 1), 0.5)), steps)

    def _anywhere(self, count: int, box: Box, bounds: Box) -> Array:
        frame = bounds.within(box)
        return self._scaled(frame[:2] + self._random.random((count, 2)) * np.subtract(frame[2:], 1), steps=5)

    def _scaled(self, centres: Array, steps: int) -> Array:
        sides = np.exp(SCALE_STEP * self._random.uniform(-steps, steps, len(centres)))
        return np.column_stack([centres, sides, sides]).astype(np.float32)
