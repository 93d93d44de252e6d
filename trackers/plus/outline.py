"""The target's mask and shape, read from the object map and sharpened by colour."""

from dataclasses import replace

import cv2
import numpy as np

from trackers.features.colours import ColourModel
from trackers.plus.settings import PlusSettings
from trackers.plus.shape import Shape
from trackers.plus.view import View
from trackers.runtime import Array

EDGE_WIDTH = 0.2  # the range of belief over which the mask rises from 0 to 1
REACH = 1.4  # the mask counts this far round the shape, which keeps neighbours out
JOINED = 0.3  # places with this belief hold the mask together
LABEL_REACH = 1.15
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
        inside = view.coverage(shape)
        belief = view.belief / max(float((view.belief * inside).max()), 0.05)
        belief *= 1 + self._settings.colour_weight * self._colours.evidence(view.colours)
        mask = ((belief - self._settings.mask_threshold) / EDGE_WIDTH + 0.5).clip(0, 1)
        reach = view.coverage(shape, REACH)
        return np.asarray(mask * reach * _main_piece(belief * reach > JOINED, view.verified_belief * inside))

    def labels(self, view: View, shape: Shape) -> Array:
        """What the map should learn: mostly the box, and partly the mask."""
        by_box, by_mask = view.coverage(shape), self.mask(view, shape) * view.coverage(shape, LABEL_REACH)
        return np.asarray(by_box + self._settings.mask_labels * (by_mask - by_box))

    def measure(self, view: View, mask: Array, near: Shape) -> Shape:
        """The shape of the mask round `near`, or `near` itself if the mask is empty there."""
        if (shape := Shape.of_mask(mask, view.region)) is None:
            return near
        return replace(shape, box=shape.box.resized(shape.box.w * self._stretch[0], shape.box.h * self._stretch[1]))


def _main_piece(places: Array, weights: Array) -> Array:
    """The weightiest connected piece, so that a box over two look-alikes lets go of one when they part."""
    _, pieces = cv2.connectedComponents(places.astype(np.uint8))
    return np.asarray(pieces == np.bincount(pieces.ravel(), (places * weights).ravel()).argmax())
