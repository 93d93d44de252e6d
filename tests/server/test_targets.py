import numpy as np
import pytest
import trax
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from vot.region import Mask
from vot.tracker.trax import convert_region, convert_traxregion

import trackers
from trackers import Box, Estimate
from vot_wrappers.targets import EMPTY, GUESS, WHEN_LOST, Targets

FRAME, BLACK = np.ones((12, 16, 3), np.uint8), np.zeros((12, 16, 3), np.uint8)
BOX, PATCH = trax.Rectangle.create(2, 3, 4, 5), trax.Mask.create(np.tri(4, dtype=np.uint8), 2, 3)


class Stencil:
    """Keeps its first mask, and loses the target in the dark."""

    def init(self, frame, box=None, *, mask=None):
        self.mask = np.ones(frame.shape[:2], bool) if mask is None else mask

    def update(self, frame):
        return Estimate(Box(1, 1, 5, 5), 0.5, lost=not frame.any(), mask=self.mask & frame.any())


def answer(start, frame, properties=None, among_others=False):
    targets = Targets(Stencil)
    targets.add(FRAME, start, properties or {}, among_others)
    [(region, _)] = targets.update(frame)
    return convert_traxregion(region)


@given(arrays(bool, (5, 6)), st.integers(-4, 10), st.integers(-4, 10))
def test_a_mask_comes_back_as_the_toolkit_draws_it_in_the_frame(patch, x, y):
    patch[:, -2:] = True  # the toolkit takes a mask of one column for an empty one
    start, frame = Mask(patch, (x, y)), (0, 0, 15, 11)
    assert np.array_equal(answer(convert_region(start), FRAME).rasterize(frame), start.rasterize(frame))


def test_a_tracker_with_masks_gives_boxes_after_a_start_box():
    assert str(answer(BOX, FRAME)) == "1.0,1.0,5.0,5.0"


@pytest.mark.parametrize(
    ("start", "properties", "among_others", "is_empty"),
    [
        (BOX, {}, False, False),
        (BOX, {}, True, True),
        (BOX, {WHEN_LOST: EMPTY}, False, True),
        (PATCH, {}, False, True),
        (PATCH, {WHEN_LOST: GUESS}, False, False),
    ],
)
def test_a_lost_target_is_an_empty_region_where_that_is_the_protocol(start, properties, among_others, is_empty):
    assert answer(start, BLACK, properties, among_others).is_empty() == is_empty
    assert not answer(start, FRAME, properties, among_others).is_empty()


@pytest.mark.parametrize(
    ("init", "expected"),
    [
        (lambda self, frame, box: self.got.append((box, None)), ((2, 3, 4, 5), None)),
        (lambda self, frame, box, mask=None: self.got.append((box, mask.sum())), ((2, 3, 4, 5), 20)),
        (lambda self, frame, box=None, *, mask=None: self.got.append((box, mask.sum())), (None, 20)),
    ],
)
def test_a_class_of_the_user_gets_the_mask_if_it_names_one(init, expected, monkeypatch):
    own = type("Own", (), {"init": init, "got": []})
    monkeypatch.setattr(trackers, "Own", own, raising=False)
    mask = np.zeros((12, 16), bool)
    mask[3:8, 2:6] = True
    trackers.create("trackers:Own").init(FRAME, mask=mask)
    assert own.got == [expected]
