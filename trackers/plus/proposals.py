"""Where in the whole frame a lost target may be. Cheap signs rank the places, and the network checks one."""

from collections import deque
from itertools import cycle

import cv2
import numpy as np

from trackers.features.colours import BINS, colour_bins
from trackers.geometry import Box, Point
from trackers.imaging import crop, sample
from trackers.interface import Frame
from trackers.plus.search import nearness
from trackers.plus.view import places
from trackers.runtime import Array

TARGET_SIDE, LARGEST_SIDE = 10, 320  # pixels, in the shrunken frame
CONTEXT = 1.2  # of the box, in the template
NEARNESS_WEIGHT, WIDENING = 0.7, 0.3
TRIED_PLACES, TRIED_PENALTY = 40, 2.0
FORGETTING = (0.7, 0.98)  # of a tried place, in turn: the target may have come there since, or be somewhere unlikely


class Proposals:
    def __init__(self, frame: Frame, box: Box) -> None:
        self._tried: deque[Box] = deque(maxlen=TRIED_PLACES)
        self.learn(frame, box)

    def learn(self, frame: Frame, box: Box) -> None:
        self._template = crop(frame, box.scaled(CONTEXT), 24)
        self._tried.clear()
        self._forgetting = cycle(FORGETTING)

    def follow_camera(self, shift: Point) -> None:
        self._tried = deque((box.shifted(*shift) for box in self._tried), TRIED_PLACES)

    def next(self, frame: Frame, expected: Box, current: Box, colours: Array, frames_lost: int) -> Box:
        """The best place by template, colours and nearness to `expected`, but for `current` and those tried lately."""
        bounds = Box(0, 0, frame.shape[1], frame.shape[0])
        zoom = min(TARGET_SIDE / expected.side, LARGEST_SIDE / bounds.side, 1)
        columns, rows = max(round(bounds.w * zoom), 8), max(round(bounds.h * zoom), 8)
        samples = sample(frame, bounds, 2 * columns, 2 * rows)
        picture = np.asarray(cv2.resize(samples, (columns, rows), interpolation=cv2.INTER_AREA), np.uint8)
        x, y = places(bounds, picture.shape)

        w, h = _odd(expected.w * zoom * CONTEXT, columns), _odd(expected.h * zoom * CONTEXT, rows)
        sigma = expected.side * (2 + WIDENING * frames_lost)
        scores = self._template_match(picture, w, h) + _colour_match(picture, colours, w, h)
        scores += NEARNESS_WEIGHT * nearness(bounds, scores.shape, bounds.nearest(expected.centre), sigma)
        forgetting = next(self._forgetting)
        for age, box in enumerate([current, *self._tried]):
            seen = box.padded(1.2)
            (left, right), (top, bottom) = (
                x.searchsorted([seen.x, seen.x + seen.w]),
                y.searchsorted([seen.y, seen.y + seen.h]),
            )
            scores[top:bottom, left:right] -= TRIED_PENALTY * forgetting**age
        row, column = np.unravel_index(scores.argmax(), scores.shape)
        self._tried.appendleft(expected.moved_to((float(x[column]), float(y[row]))))
        return self._tried[0]

    def _template_match(self, picture: Frame, w: int, h: int) -> Array:
        framed = cv2.copyMakeBorder(picture, h // 2, h // 2, w // 2, w // 2, cv2.BORDER_REPLICATE)
        template = cv2.resize(self._template, (w, h), interpolation=cv2.INTER_AREA)
        return np.asarray(cv2.matchTemplate(framed, template, cv2.TM_CCOEFF_NORMED))


def _colour_match(picture: Frame, colours: Array, w: int, h: int) -> Array:
    """How far colours that are the target's, and rare in the frame, gather in a box of w x h and not round it."""
    bins = colour_bins(picture)
    everywhere = np.bincount(bins.ravel(), minlength=BINS) / bins.size
    belief = (colours / (colours + 4 * everywhere + 1e-4)).astype(np.float32)[bins]
    gathered = cv2.blur(belief, (int(0.7 * w), int(0.7 * h))) - 0.5 * cv2.blur(belief, (2 * w, 2 * h))
    return np.asarray(gathered / (gathered.max() + 1e-6))


def _odd(length: float, limit: int) -> int:
    return max(3, min(int(length), limit) | 1)
