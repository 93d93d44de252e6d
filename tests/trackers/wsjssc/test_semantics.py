"""Reading class activation maps, on maps that are drawn by formula."""

import numpy as np
import pytest
import torch

from trackers import Box
from trackers.wsjssc.semantics import ActivationMap, Votes, salient_cells

REGION = Box(100, 200, 224, 224)


def blob(x, y):
    places = 4 * (np.arange(56) + 0.5)
    return np.outer(*(np.exp(-0.5 * ((places + start - at) / 5) ** 2) for start, at in ((200, y), (100, x))))


def activation(values, class_points=()):
    return ActivationMap(REGION, values, (0, 0), list(class_points))


def test_equation_3_is_the_share_of_activation_in_the_box():
    two_objects, box = activation(3 * blob(150, 250) + blob(280, 380)), Box.around((150, 250), 50, 50)
    assert two_objects.share_inside(box) == pytest.approx(0.75, abs=1e-3)
    assert two_objects.share_inside(box, floor=1.0) == pytest.approx(1)
    assert activation(np.zeros((56, 56))).share_inside(REGION) == 0


def test_the_salient_point_is_the_median_of_the_highest_cells():
    maps = torch.from_numpy(np.stack([blob(150, 250), blob(282, 382)]))
    maps[0, 50, 50] = 9  # the highest of all, but alone
    assert salient_cells(maps, 50).tolist() == [[12, 12], [45, 45]]


def test_a_class_gains_a_vote_when_its_salient_point_is_on_the_target():
    votes, target = Votes(["cat", "dog", "bus"]), Box(0, 0, 10, 10)
    on, off = (5, 5), (15, 5)
    for points in ([on, on, off], [off, on, off], [off, on, off]):
        votes.count(activation(blob(0, 0), points), target)
    assert votes.ranking() == (("dog", 4), ("cat", 2), ("bus", 1))
    assert votes.leader().tolist() == [0, 1, 0]
    assert votes.shares() == pytest.approx(np.array([4, 16, 1]) / 21)
