import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from trackers import Box
from trackers.cues import box_of
from trackers.sam.boxing import Boxing, region_round
from trackers.sam.segment import Segment

BOUNDS = Box(0, 0, 200, 150)
boxes = st.builds(Box, st.floats(0, 199), st.floats(0, 149), st.floats(0.01, 300), st.floats(0.01, 300))


def segment_of(*cells, region=Box(40, 20, 128, 64)):  # noqa: B008
    logits = np.full((32, 32), -5, np.float32)
    for rows, columns in cells:
        logits[rows, columns] = 5
    return Segment(region, logits)


def test_the_mask_lands_where_its_cells_are():
    segment = segment_of(np.s_[8:16, 4:10])
    assert segment.box == box_of(segment.pasted(BOUNDS)) == (56, 36, 24, 16)
    assert segment.corners() is None


def test_an_empty_mask_has_no_box_and_no_trust():
    segment = segment_of().without_strays(BOUNDS)
    assert (segment.box, segment.trust, segment.pasted(BOUNDS).any()) == (None, 0, False)


@given(boxes)
def test_any_box_in_the_frame_has_a_crop_and_a_mask(box):
    region = region_round(box, 0.5, 96, BOUNDS)
    assert region.area > 0
    assert region.intersection(BOUNDS) == pytest.approx(region)
    visible = box.intersection(BOUNDS)
    assert box_of(Segment.filling(visible).pasted(BOUNDS)) == pytest.approx(visible, abs=1.01)


def test_a_slanted_mask_has_corners():
    stripe = [np.s_[n, n : n + 4] for n in range(4, 24)]
    corners = np.array(segment_of(*stripe, region=Box(0, 0, 128, 128)).corners())
    assert corners.mean(0) == pytest.approx((62, 56), abs=1)
    assert Box.from_polygon(corners).area == pytest.approx(20 * 16 * 4, rel=0.3)


def test_only_pieces_away_from_the_target_are_strays():
    body, limb, stray = np.s_[8:16, 4:10], np.s_[8:10, 12:14], np.s_[28:30, 28:30]
    assert segment_of(body, limb, stray).without_strays(Box(50, 30, 45, 30)).box == segment_of(body, limb).box
    assert segment_of(body, stray).without_strays(Box(0, 0, 5, 5)).box == segment_of(body).box


def test_the_frame_s_border_does_not_count_as_a_cut():
    assert segment_of(np.s_[8:16, :10]).is_cut(BOUNDS)
    assert not segment_of(np.s_[8:16, :10], region=Box(0, 20, 128, 64)).is_cut(BOUNDS)
    assert not segment_of(np.s_[8:16, 4:10]).is_cut(BOUNDS)


def test_the_box_keeps_its_proportion_to_the_mask_and_its_size_at_the_border():
    loose = Box(45, 45, 30, 30)
    boxing = Boxing(loose, Box(50, 50, 20, 20), BOUNDS)
    assert boxing.box(Box(100, 60, 40, 20), loose) == (90, 55, 60, 30)
    assert boxing.extent(Box(90, 55, 60, 30)) == pytest.approx((100, 60, 40, 20))
    assert boxing.box(Box(0, 146, 4, 4), loose) == (-25, 145, 30, 30)
