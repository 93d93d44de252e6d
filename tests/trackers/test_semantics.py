"""Reading class activation maps, on maps that are drawn by formula."""

import numpy as np
import pytest

from trackers import Box
from trackers.wsjssc.semantics import MAP_SIZE, ActivationMaps

REGION = Box(100, 200, 4 * MAP_SIZE, 4 * MAP_SIZE)


def blob(x, y):
    places = 4 * (np.arange(MAP_SIZE) + 0.5)
    return np.outer(*(np.exp(-0.5 * ((places + start - at) / 5) ** 2) for start, at in ((200, y), (100, x))))


def maps(*values):
    return ActivationMaps(REGION, np.stack(values), [])


def test_equation_3_is_the_share_of_activation_in_the_box():
    two_objects = maps(3 * blob(150, 250) + blob(280, 380))
    assert two_objects.share_inside(0, Box.around((150, 250), 50, 50)) == pytest.approx(0.75, abs=1e-3)
    assert maps(np.zeros((MAP_SIZE, MAP_SIZE))).share_inside(0, REGION) == 0


def test_the_consensus_follows_the_classes_with_votes():
    disagreeing, box = maps(blob(200, 300), 50 * blob(230, 330)), Box.around((215, 315), 30, 30)
    assert disagreeing.consensus_near(box, np.array([20, 2])) == pytest.approx((200, 300), abs=1)
    assert disagreeing.consensus_near(box, np.array([2, 20])) == pytest.approx((230, 330), abs=1)


def test_the_consensus_prefers_the_nearer_of_two_objects_of_a_class():
    twins = maps(blob(200, 300) + 1.5 * blob(300, 400))
    assert twins.consensus_near(Box.around((210, 300), 30, 30), np.ones(1)) == pytest.approx((200, 300), abs=1)
