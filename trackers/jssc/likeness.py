"""Whether the box still holds what it held lately.

The filter's peak cannot tell: most of its window is background, which matches well with the target gone.
"""

import numpy as np

from trackers.geometry import Box
from trackers.imaging import crop
from trackers.interface import Frame
from trackers.runtime import Array

SIZE = 10  # pixels: coarse enough to pass over small deformations
FAINT = 4.0 * 3 * SIZE**2  # the energy of a contrast of two grey levels, under which patches count as alike


class Likeness:
    def __init__(self, frame: Frame, box: Box) -> None:
        self._template = self._latest = _thumbnail(frame, box)

    def measure(self, frame: Frame, box: Box) -> float:
        """The normalised correlation with the recent thumbnails, cut to the range from 0 to 1."""
        new = self._latest = _thumbnail(frame, box)
        old = self._template
        return min(max(float((new @ old + FAINT) / np.sqrt((new @ new + FAINT) * (old @ old + FAINT))), 0.0), 1.0)

    def learn(self, rate: float) -> None:
        self._template = self._template + rate * (self._latest - self._template)


def _thumbnail(frame: Frame, box: Box) -> Array:
    values = crop(frame, box, SIZE).ravel().astype(np.float64)
    return np.asarray(values - values.mean())
