"""The top-down step's decisions, with the real filter and with class maps that the test draws."""

import numpy as np
import pytest

import trackers
from trackers import Box
from trackers.wsjssc.semantics import ActivationMap

START = Box(100, 100, 40, 40)
JUMPED = START.shifted(48, 0)  # beyond the filter's reach
CROWD = [JUMPED, *(START.shifted(x, y) for x in (-40, 0, 40) for y in (-42, 42))]
BOTH = {"WSJSSC": {"vote_interval": 1}, "WSJSSC_Reference": {"backbone": "resnet18", "low_precision": True}}


@pytest.fixture(params=BOTH)
def tracker(request, draw, device):
    tracker = trackers.create(request.param, device=device, classes=2, input_size=64, **BOTH[request.param])
    show(tracker, [START])
    tracker.init(draw(START), START)
    return tracker


def show(tracker, objects):
    """The first class is on these objects, and most on the first. The second class is on none."""

    def activation(frame, region, mixture):
        x, y = region.at(*[(np.arange(56) + 0.5) / 56] * 2)
        blobs = [np.exp(-((x - b.centre[0]) ** 2 + (y[:, None] - b.centre[1]) ** 2) / 200) for b in objects]
        return ActivationMap(region, sum(blobs) + 0.05 * blobs[0], objects[0].centre, [objects[0].centre, (0, 0)])

    tracker.semantics.activation = activation


def test_votes_go_to_the_class_that_agrees_with_the_filter(tracker, draw):
    for _ in range(3):
        tracker.update(draw(START))
    assert [count for _, count in tracker.explain().votes] == [4, 1]
    assert tracker.explain().redetection is None


def test_a_conflict_brings_a_redetection_that_finds_the_target(tracker, draw):
    show(tracker, [JUMPED])
    assert tracker.update(draw(JUMPED)).box == pytest.approx(JUMPED, abs=3)
    assert tracker.explain().redetection_won


def test_equation_3_rejects_a_salient_point_among_many_distractors(tracker, draw):
    show(tracker, CROWD)
    tracker.update(draw(JUMPED))
    assert tracker.explain().salient_point == JUMPED.centre
    assert tracker.explain().redetection is None


def test_a_redetection_on_something_else_loses(tracker, draw):
    show(tracker, [JUMPED])
    assert tracker.update(draw(START)).box == pytest.approx(START, abs=1)
    assert tracker.explain().redetection is not None
    assert not tracker.explain().redetection_won
