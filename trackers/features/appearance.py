"""What a box holds, in a form that is cheap to compare: a thumbnail and a histogram of colours.

A correlation filter's peak cannot tell that: most of its window is background, which matches with the target gone.
"""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from trackers.features.colours import BINS, colour_bins
from trackers.geometry import Box
from trackers.imaging import sample
from trackers.interface import Frame
from trackers.runtime import Array

SIZE = 10  # of the thumbnail, in pixels: coarse enough to pass over small deformations
FAINT = 4.0 * 3 * SIZE**2  # the energy of a contrast of two grey levels, under which thumbnails count as alike
RIM = 2  # pixels of the patch, often background, that the histogram leaves out


@dataclass(frozen=True)
class Appearance:
    thumbnail: Array  # flat, with a mean of zero
    colours: Array  # each bin's share

    @classmethod
    def of(cls, frame: Frame, box: Box) -> "Appearance":
        patch = sample(frame, box, 2 * SIZE)
        values = cv2.resize(patch, (SIZE, SIZE), interpolation=cv2.INTER_AREA).ravel().astype(np.float64)
        bins = colour_bins(patch[RIM:-RIM, RIM:-RIM]).ravel()
        return cls(values - values.sum() / len(values), np.bincount(bins, minlength=BINS) / len(bins))

    def correlation(self, other: "Appearance") -> float:
        """Of the thumbnails, normalised, and cut to the range from 0 to 1."""
        a, b = self.thumbnail, other.thumbnail
        return min(max(float(a @ b + FAINT) / math.sqrt((a @ a + FAINT) * (b @ b + FAINT)), 0.0), 1.0)

    def colour_match(self, other: "Appearance") -> float:
        """Bhattacharyya's coefficient, from 0 to 1."""
        return min(float(np.sqrt(self.colours * other.colours).sum()), 1.0)

    def towards(self, other: "Appearance", share: float) -> "Appearance":
        return Appearance(
            self.thumbnail + share * (other.thumbnail - self.thumbnail),
            self.colours + share * (other.colours - self.colours),
        )
