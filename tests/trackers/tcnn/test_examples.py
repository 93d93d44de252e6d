"""The examples of TCNN_Reference, and the altered views of TCNN."""

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from trackers import Box
from trackers.imaging import crop
from trackers.tcnn.examples import FrameExamples
from trackers.tcnn.sampling import overlaps
from trackers.tcnn.settings import TCNN_REFERENCE
from trackers.tcnn.views import altered_views

FRAME = Box(0, 0, 640, 480)


@given(st.floats(8, 1280), st.floats(8, 960))
def test_any_target_gets_all_its_examples_within_their_overlaps(w, h):
    examples = FrameExamples(np.random.default_rng(0), TCNN_REFERENCE)
    for draw, counts, most in ((examples.first, (500, 5000), 0.5), (examples.later, (50, 200), 0.3)):
        positives, negatives = draw(Box.around((320, 240), w, h), FRAME)
        assert (len(positives), len(negatives)) == counts
        assert overlaps(positives).min() >= 0.7
        assert overlaps(negatives).max() <= most


def test_negatives_cover_the_frame_at_first_and_stay_within_two_sides_later(random):
    examples, box = FrameExamples(random, TCNN_REFERENCE), Box(10, 200, 20, 40)
    first, later = (draw(box, FRAME)[1][:, :2] * box[2:] + box.centre for draw in (examples.first, examples.later))
    assert [*first.min(0), *first.max(0)] == pytest.approx([0, 20, 630, 460], abs=2)
    assert (np.abs(first - box.centre).max(1) <= 30).mean() == pytest.approx(0.5, abs=0.05)
    assert [*later.min(0), *later.max(0)] == pytest.approx([0, 160, 80, 280], abs=4)


def test_a_turned_view_of_an_oblong_region_shows_the_turned_frame(draw):
    region = Box.around((160, 120), 140, 80)
    frame = draw(region.scaled(0.4))
    turned = cv2.warpAffine(frame, cv2.getRotationMatrix2D((159.5, 119.5), 45, 1), (320, 240))
    view = altered_views(crop(frame, region, 96), region)[-1]
    assert cv2.absdiff(view, crop(turned, region, 96))[24:72, 24:72].mean() < 4
