import math

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from trackers import Box
from trackers.plus.shape import Shape

REGION = Box(100, 50, 400, 200)


@given(st.floats(90, 150), st.floats(25, 45), st.floats(10, 80), st.sampled_from([-1, 1]))
def test_a_rotated_rectangle_is_found_again_from_its_mask(length, breadth, degrees, sign):
    corners = cv2.boxPoints(((310, 145), (length, breadth), sign * degrees))
    cells = (corners - REGION[:2]) / REGION[2:] * 1600 - 0.5  # finer, since `fillPoly` takes in the edge's cells
    fine = cv2.fillPoly(np.zeros((1600, 1600), np.float32), [np.int32(cells * 256)], 1, shift=8)
    mask = cv2.resize(fine, (400, 400), interpolation=cv2.INTER_AREA)

    shape = Shape.of_mask(mask, REGION)
    assert shape.rectangle() == pytest.approx((length, breadth, math.radians(sign * degrees)), rel=0.05)
    assert cv2.intersectConvexConvex(np.float32(shape.corners()), corners)[0] > 0.97 * length * breadth
    assert np.abs(shape.coverage(REGION, 400) - mask).sum() < 0.05 * mask.sum()


def test_a_round_or_level_shape_stays_upright():
    assert Shape(Box(0, 0, 20, 20), tilt=0.2).corners() is None
    assert Shape(Box(0, 0, 80, 20)).corners() is None


def test_an_empty_mask_has_no_shape():
    assert Shape.of_mask(np.zeros((10, 10), np.float32), REGION) is None
