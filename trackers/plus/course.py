"""Where the target should be by now, from its last verified place, its heading and the camera's motion."""

import math

import cv2
import numpy as np

from trackers.geometry import Box, Point
from trackers.interface import Frame
from trackers.plus import camera
from trackers.plus.probation import LONG_LOSS
from trackers.runtime import Array

THUMBNAIL = 160, 112
HEADING_RATE = 0.25
PERSISTENCE = 0.96  # of the heading from one unseen frame to the next
CALMING = 0.9  # of the unrest, from frame to frame
ABSENCE = 18  # frames over which a target that has left comes to be expected again
BLUR = 0.03  # how much less the expected place says with each unseen frame


class Course:
    def __init__(self, frame: Frame, box: Box) -> None:
        self._thumbnail = _thumbnail(frame)
        self.box = box  # it may lie outside the frame
        self.shift: Point = 0.0, 0.0  # of the picture since the last frame
        self._heading = np.zeros(2)  # in the scene, in pixels a frame
        self._unseen = 0
        self._before_find: Box | None = None
        self.unrest = box.side / 2  # how far off the course the target has lately been, at the most

    @property
    def awaited(self) -> Box:
        """Where to look for the target. A find does not change that until it is confirmed, for it may be wrong."""
        return self._before_find or self.box

    def advance(self, frame: Frame) -> None:
        previous, self._thumbnail = self._thumbnail, _thumbnail(frame)
        x, y = camera.shift(previous, self._thumbnail)
        self.shift = x * frame.shape[1] / THUMBNAIL[0], y * frame.shape[0] / THUMBNAIL[1]
        self.box = self.box.shifted(*(self._heading * PERSISTENCE**self._unseen + self.shift).tolist())
        self._unseen += 1
        if self._before_find:
            self._before_find = self._before_find.shifted(*self.shift)

    def note(self, box: Box) -> None:
        """The target was verified here."""
        if self._unseen == 1:
            self.unrest = max(CALMING * self.unrest, 2 * math.dist(box.centre, self.box.centre))
            self._heading += HEADING_RATE * np.subtract(box.centre, self.box.centre)
        else:
            self._heading *= PERSISTENCE**self._unseen
        if self._unseen > LONG_LOSS:
            self._before_find = self.awaited
        self.box, self._unseen = box, 0

    def confirm(self) -> None:
        self._before_find = None

    def absence(self, bounds: Box) -> float:
        """How sure it is, from 0 to 1, that the target has left the frame and cannot be back yet."""
        return 0.0 if bounds.contains(self.box.centre) else math.exp(-self._unseen / ABSENCE)

    def surprise(self, box: Box) -> float:
        """From 0 at the expected place to 1 at two sides from it, or farther if the target has long been unseen."""
        distance = min(math.dist(box.centre, expected.centre) for expected in (self.box, self.awaited))
        return min(distance / (2 * self.box.side * (1 + BLUR * self._unseen)), 1.0)


def _thumbnail(frame: Frame) -> Array:
    samples = cv2.resize(frame, (2 * THUMBNAIL[0], 2 * THUMBNAIL[1]))
    small = np.atleast_3d(cv2.resize(samples, THUMBNAIL, interpolation=cv2.INTER_AREA))
    return np.ascontiguousarray(small[..., min(1, small.shape[2] - 1)])  # green, or grey
