import math

import cv2
import pytest
from hypothesis import given
from hypothesis import strategies as st

from trackers import Box

places, sides = st.floats(-500, 500), st.floats(1, 500)
boxes = st.builds(Box, places, places, sides, sides)


@given(boxes, st.floats(0, 180))
def test_a_rotated_box_keeps_its_centre_and_area(box, angle):
    upright = Box.from_polygon(cv2.boxPoints((box.centre, (box.w, box.h), angle)))
    assert upright.centre == pytest.approx(box.centre, abs=1e-3)
    assert upright.area == pytest.approx(box.area, rel=1e-3)


@given(boxes)
def test_an_upright_polygon_is_its_own_box(box):
    corners = [box.at(u, v) for u, v in ((0, 0), (1, 0), (1, 1), (0, 1))]
    assert Box.from_polygon(corners) == pytest.approx(box, abs=1e-6)


@pytest.mark.parametrize("points", [[(0, 0), (1, 1), (2, 2)], [(0, 0), (1, 1)], [(0, 0), (1, math.nan), (2, 0)]])
def test_a_polygon_without_area_is_refused(points):
    with pytest.raises(ValueError, match="polygon"):
        Box.from_polygon(points)


@given(boxes, boxes)
def test_part_undoes_within(box, region):
    assert region.part(box.within(region)) == pytest.approx(box, abs=1e-6)


@given(boxes, boxes)
def test_the_intersection_is_shared_and_no_larger_than_either(a, b):
    common = a.intersection(b)
    assert common == b.intersection(a)
    assert common.area <= min(a.area, b.area) * (1 + 1e-9)
    assert common.area < 1e-6 or (a.contains(common.centre) and b.contains(common.centre))


@given(boxes, st.floats(0, 1))
def test_the_overlap_of_a_box_with_its_shifted_self(box, share):
    assert box.overlap(box.shifted(share * box.w, 0)) == pytest.approx((1 - share) / (1 + share), abs=1e-6)
