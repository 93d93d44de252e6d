"""The target's mask and shape, read from the object map and sharpened by colour."""

from dataclasses import replace

import numpy as np

from trackers.features.colours import ColourModel
from trackers.plus.object_map import View
from trackers.plus.settings import PlusSettings
from trackers.plus.shape import Shape
from trackers.runtime import Array

EDGE_WIDTH = 0.2  # the range of belief over which the mask rises from 0 to 1
REACH = 1.4  # the mask counts this far round the shape, which keeps neighbours out
COLOUR_RATE = 0.05
CALIBRATION = 0.8  # under 1, because the first mask is flattered by a map that was fitted to that very frame
SIZE_BIAS = 1.02  # a map that learns from its own masks slowly loses thin parts


class Outline:
    def __init__(self, settings: PlusSettings, view: View, shape: Shape) -> None:
        self._settings = settings
        self._colours = ColourModel()
        self.learn(view, shape, rate=1.0)
        # Users draw boxes loosely or tightly: keep the first box's proportion to the mask.
        self._stretch = [1.0, 1.0]
        first = self.measure(view, self.mask(view, shape), shape).box
        ratios = np.clip([shape.box.w / first.w, shape.box.h / first.h], 0.6, 1.6)
        self._stretch = (SIZE_BIAS * ratios**CALIBRATION).tolist()

    def learn(self, view: View, shape: Shape, rate: float = COLOUR_RATE) -> None:
        inside = view.coverage(shape)
        self._colours.learn(view.colours, inside * view.belief, 1 - inside, rate)

    def mask(self, view: View, shape: Shape) -> Array:
        top = max(float((view.belief * view.coverage(shape)).max()), 0.05)
        belief = view.belief / top * (1 + self._settings.colour_weight * self._colours.evidence(view.colours))
        return np.asarray(((belief - self._settings.mask_threshold) / EDGE_WIDTH + 0.5).clip(0, 1))

    def measure(self, view: View, mask: Array, near: Shape) -> Shape:
        """The shape of the mask round `near`, or `near` itself if the mask is empty there."""
        if (shape := Shape.of_mask(mask * view.coverage(near, REACH), view.region)) is None:
            return near
        return replace(shape, box=shape.box.resized(shape.box.w * self._stretch[0], shape.box.h * self._stretch[1]))
