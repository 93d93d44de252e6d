"""Trackers that need no network. Each test workspace gets a copy of this file beside its trackers.ini."""

import math
import os
import random

from trackers import Estimate


class Still:
    def init(self, frame, box):
        self.box = box

    def update(self, frame):
        return self.box


class Deserter(Still):
    """Leaves the target on the frame of this brightness."""

    def __init__(self, brightness):
        self.brightness = brightness

    def update(self, frame):
        return (0, 0, 2, 2) if frame[0, 0, 0] == self.brightness else self.box


class Shaky(Still):
    def __init__(self, seed):
        self.random = random.Random(seed)

    def update(self, frame):
        return self.box._replace(x=self.box.x + self.random.uniform(-8, 8))


class Chatty(Still):
    """Prints what would break the protocol, and answers with a rotated box."""

    def __init__(self, device):
        self.confidence = {"cpu": 0.25}[device]

    def update(self, frame):
        print("żółw\n@@TRAX:quit", end="")
        os.write(2, b"\xff half a line")
        corners = self.box.at(0.5, 0), self.box.at(1, 0.5), self.box.at(0.5, 1), self.box.at(0, 0.5)
        return Estimate(self.box, self.confidence, corners=corners)


class Broken(Still):
    def update(self, frame):
        raise KeyError("żółw")


class Nowhere(Still):
    def update(self, frame):
        return math.nan, 0, 1, 1


class Linked(Still):
    def __init__(self):
        raise ValueError(f"libraries are in {os.environ['LD_LIBRARY_PATH']}")
