"""Tiny trackers for the benchmark's tests."""

import math
import random

import numpy as np

from trackers import Box, Estimate


class Lagging:
    """Moves at most `speed` pixels a frame towards the bright square, and says so when there is none."""

    def __init__(self, speed=2.0, jitter=0.0, seed=0, crash_at_width=0):
        self.speed, self.jitter, self.random, self.crash_at_width = speed, jitter, random.Random(seed), crash_at_width

    def init(self, frame, box):
        self.box = np.array(box)
        if frame.shape[1] == self.crash_at_width:
            raise ValueError("the toy broke")

    def update(self, frame):
        bright = np.argwhere(frame[..., 0] > 128)
        if not len(bright):
            return Estimate(Box(*self.box), confidence=0.0, lost=True)
        step = bright.mean(axis=0)[::-1] + 0.5 - self.box[:2] - self.box[2:] / 2
        self.box[:2] += np.clip(step, -self.speed, self.speed)
        return self.box + np.array([self.random.uniform(-self.jitter, self.jitter), 0, 0, 0])


class Echo:
    """Repeats the mask that it starts from, or else the box."""

    def init(self, frame, box, mask=None):
        self.estimate = Estimate(box, mask=mask)

    def update(self, frame):
        return self.estimate


class Chaotic(Lagging):
    """The last bit of its start box decides its speed, TraX's rounding tips its widths over, and it has corners."""

    def init(self, frame, box):
        super().init(frame, box)
        self.speed = 2 * (math.fsum(box) * 1e9 % 1)

    def update(self, frame):
        super().update(frame)
        box = Box(*self.box[:2], 11.49997, 12)
        return Estimate(box, corners=(box.at(0.1, 0), box.at(1, 0.1), box.at(0.9, 1), box.at(0, 0.9)))
