import numpy as np
import pytest
import torch

from trackers.runtime import Runtime


class Coordinates:
    """Features that are a box's own row, so that a test can tell where each example came from."""

    size = layout_size = 4

    def __init__(self, runtime):
        self.stage = runtime.stage
        self.origin = runtime.zeros(4)

    def look(self, frame, region):
        self.origin[0] = -float(frame.max())

    def descriptors(self, boxes):
        return boxes - self.origin

    def layouts(self, boxes):
        return torch.cat([(boxes[:, :2] - self.origin[:2]) / boxes[:, 2:], (boxes[:, 2:] / self.origin[2:]).log()], 1)


@pytest.fixture
def runtime():
    return Runtime("cpu")


@pytest.fixture
def coordinates(runtime):
    return Coordinates(runtime)


@pytest.fixture
def random():
    return np.random.default_rng(0)
