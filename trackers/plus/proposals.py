"""Where in the whole frame a lost target may be. Cheap signs rank the places, and the network checks one."""

from collections import deque
from itertools import cycle

import cv2
import numpy as np

from trackers.features.colours import BINS, colour_bins
from trackers.geometry import Box, Point
from trackers.imaging import crop
from trackers.interface import Frame
from trackers.plus import camera
from trackers.plus.search import nearness
from trackers.plus.view import places
from trackers.runtime import Array

TARGET_SIDE, LARGEST_SIDE = 10, 320  # pixels, in the shrunken frame
CONTEXT = 1.2  # of the box, in the template
MOTION_WEIGHT, NEARNESS_WEIGHT, WIDENING = 0.8, 0.7, 0.3
MARGIN = 1.1  # a place keeps this padding inside the frame, so that little of the network's look is wasted...
SEEN = 1.5  # ...and counts as tried with this one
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
        self._last_picture: Frame | None = None

    def follow_camera(self, shift: Point) -> None:
        self._tried = deque((box.shifted(*shift) for box in self._tried), TRIED_PLACES)

    def next(self, frame: Frame, expected: Box, current: Box, colours: Array, frames_lost: int) -> Box:
        """The best place by template, colours, motion and nearness, but for `current` and those tried lately."""
        bounds = Box(0, 0, frame.shape[1], frame.shape[0])
        zoom = min(TARGET_SIDE / expected.side, LARGEST_SIDE / bounds.side, 1)
        picture = camera.shrunk(frame, zoom)
        x, y = places(bounds, picture.shape)

        w, h = _odd(expected.w * zoom * CONTEXT, len(x)), _odd(expected.h * zoom * CONTEXT, len(y))
        sigma = expected.side * (2 + WIDENING * frames_lost)
        scores = self._template_match(picture, w, h) + _colour_match(picture, colours, w, h)
        scores += MOTION_WEIGHT * self._motion(camera.grey(picture), w, h)
        scores += NEARNESS_WEIGHT * nearness(bounds, scores.shape, bounds.nearest(expected.centre), sigma)
        forgetting = next(self._forgetting)
        for age, box in enumerate([current, *self._tried]):
            seen = box.padded(SEEN)
            left, right = x.searchsorted([seen.x, seen.x + seen.w])
            top, bottom = y.searchsorted([seen.y, seen.y + seen.h])
            scores[top:bottom, left:right] -= TRIED_PENALTY * forgetting**age
        row, column = np.unravel_index(scores.argmax(), scores.shape)
        padded = expected.padded(MARGIN)
        inner = bounds.resized(max(bounds.w - padded.w, 0), max(bounds.h - padded.h, 0))
        self._tried.appendleft(expected.moved_to(inner.nearest((float(x[column]), float(y[row])))))
        return self._tried[0]

    def _motion(self, picture: Frame, w: int, h: int) -> Array:
        """How far a box of w x h has changed since the last proposal, and its surroundings have not."""
        before, self._last_picture = self._last_picture, picture
        if before is None:
            return np.zeros(picture.shape, np.float32)
        change = camera.own_motion(cv2.resize(before, picture.shape[::-1]), picture)
        gathered = cv2.blur(change, (w, h)) - 0.7 * cv2.blur(change, (3 * w, 3 * h))
        return np.asarray(gathered / (gathered.max(initial=0) + 1))  # under one grey level, it is noise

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
