"""A tracker that costs nothing: it centres its box on the bright pixels near it."""

import numpy as np

from trackers import Estimate


class BrightSpot:
    def init(self, frame, box):
        if box.w <= 0:
            raise ValueError("the box has no area")
        self.box, self.shape = box, frame.shape

    def update(self, frame):
        if frame.shape != self.shape:
            raise ValueError("the frame's size changed")
        left, top, width, height = (max(0, int(value)) for value in self.box.scaled(2))
        rows, columns = np.nonzero(frame[top : top + height, left : left + width, 1] > 160)
        if rows.size == 0:
            return Estimate(self.box, confidence=0.0, lost=True)
        self.box = self.box.moved_to((left + columns.mean() + 0.5, top + rows.mean() + 0.5))
        return Estimate(self.box, confidence=0.75)
