"""What the object map shows in one region of a frame. All arrays are square, and cover the region."""

from dataclasses import dataclass, field

import cv2
import numpy as np

from trackers.geometry import Box
from trackers.plus.shape import Shape
from trackers.runtime import Array


@dataclass(frozen=True)
class View:
    region: Box
    visible: Array  # 1 inside the frame, 0 outside
    colours: Array  # each place's colour bin
    belief: Array  # that each place is the target, from 0 to 1...
    verified_belief: Array  # ...and by the model as it was when the target was last verified
    target_match: Array  # the cosine to the nearest exemplar of the target...
    background_match: Array  # ...and of what is not the target
    _coverages: dict[tuple[Shape, float], Array] = field(default_factory=dict)  # a frame asks for each many times

    def coverage(self, shape: Shape, scale: float = 1.0) -> Array:
        if (shape, scale) not in self._coverages:
            self._coverages[shape, scale] = shape.coverage(self.region, len(self.belief), scale)
        return self._coverages[shape, scale]

    def box_means(self, values: Array, box: Box) -> Array:
        """For each place, the mean over the visible part of a box of this size centred there."""
        unit = box.within(self.region)
        size = [int(len(values) * side / 2) * 2 + 1 for side in (unit.w, unit.h)]
        seen = np.maximum(cv2.blur(self.visible, size), 0.5)  # a sliver at the border is weak evidence
        return np.asarray(cv2.blur(values, size, borderType=cv2.BORDER_CONSTANT) / seen)


def places(region: Box, shape: tuple[int, ...]) -> tuple[Array, Array]:
    """The x of each column and the y of each row, for an array of this shape that covers the region."""
    down, across = ((np.arange(count) + 0.5) / count for count in shape[:2])
    return region.x + across * region.w, region.y + down * region.h


def mean(values: Array, weights: Array) -> float:
    return float(np.vdot(values, weights) / (weights.sum() + 1e-6))
