"""Tiny trackers for the tests. They tell the sequences apart by their frames' width."""

import os
import random
import time
from pathlib import Path

import numpy as np

from trackers import Estimate


class Lagging:
    """Moves at most `speed` pixels a frame towards the bright square, so it fails where the square jumps."""

    def __init__(self, speed=2.0, jitter=0.0, seed=0, journal=None, stall=None, crash_at_width=0):
        self.speed, self.jitter, self.random = speed, jitter, random.Random(seed)
        self.journal, self.stall, self.crash_at_width = journal, stall, crash_at_width
        self.starts = 0
        self.note(f"load {os.getpid()} {os.getppid()} {os.environ.get('CUDA_VISIBLE_DEVICES')}")

    def note(self, line):
        if self.journal:
            with Path(self.journal).open("a") as journal:
                print(line, file=journal)

    def init(self, frame, box):
        self.box = np.array(box)
        self.starts += 1
        if frame.shape[1] == self.crash_at_width:
            raise ValueError("the toy broke")
        if self.starts == 3 and self.stall and Path(self.stall).exists():
            Path(self.stall).unlink(missing_ok=True)
            self.note(f"stall {os.getpid()} {os.getppid()}")
            parent = os.getppid()
            while os.getppid() == parent:
                time.sleep(0.05)

    def update(self, frame):
        bright = np.argwhere(frame[..., 0] > 128)
        if len(bright):
            step = bright.mean(axis=0)[::-1] + 0.5 - self.box[:2] - self.box[2:] / 2
            self.box[:2] += np.clip(step, -self.speed, self.speed)
        return self.box + np.array([self.random.uniform(-self.jitter, self.jitter), 0, 0, 0])


class Stencil:
    """Keeps its first mask, and loses the target in the dark."""

    def init(self, frame, box, mask=None):
        self.box, self.mask = box, np.ones(frame.shape[:2], bool) if mask is None else mask

    def update(self, frame):
        return Estimate(self.box, float(frame.any()), lost=not frame.any(), mask=self.mask & frame.any())
