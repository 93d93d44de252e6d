"""Trackers that cost nothing: they follow the bright pixels near their box."""

import os

import cv2
import numpy as np

from trackers import Box, Estimate
from trackers.cues import box_of


class BrightSpot:
    def __init__(self, fail_at=None, signals=""):
        """At update number `fail_at` it sends its process these signals or, with none, fails."""
        self.fail_at, self.signals, self.updates = fail_at, str(signals).split(), 0

    def init(self, frame, box):
        self.box = box

    def update(self, frame):
        self.updates += 1
        if self.updates == self.fail_at and not self.signals:
            raise ValueError("the tracker broke")
        for number in self.signals * (self.updates == self.fail_at):
            os.kill(os.getpid(), int(number))
        left, top, width, height = (max(0, int(value)) for value in self.box.scaled(2))
        rows, columns = np.nonzero(frame[top : top + height, left : left + width, 1] > 160)
        if rows.size == 0:
            return Estimate(self.box, confidence=0.0, lost=True)
        self.box = self.box.moved_to((left + columns.mean() + 0.5, top + rows.mean() + 0.5))
        return Estimate(self.box, confidence=0.75)


class BrightPatch:
    """It has the whole interface, and its mask is the bright patch under its point."""

    def init(self, frame, box=None, *, mask=None, point=None):
        self.point = point or (box_of(mask) if box is None else Box(*box)).centre
        return self.update(frame)

    correct = init

    def update(self, frame):
        labels = cv2.connectedComponents((frame[..., 1] > 160).astype(np.uint8))[1]
        if not (label := labels[int(self.point[1]), int(self.point[0])]):
            return Estimate(Box.around(self.point, 20, 20), 0.0, lost=True, mask=labels < 0)
        box = box_of(labels == label)
        self.point = box.centre
        return Estimate(box, mask=labels == label)
