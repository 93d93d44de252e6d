from math import inf, nan

import numpy as np
import pytest
from trax import TraxException

import trackers

from .scenes import START, run, scene, short_clip

FRAME = scene(START)

BAD_BOXES = {
    "no width": ((60, 50, 0, 32), "no area"),
    "negative height": ((60, 50, 32, -5), "no area"),
    "NaN": ((nan, 50, 32, 32), "NaN"),
    "infinite": ((60, 50, inf, 32), "finite"),
    "outside": ((300, 50, 32, 32), "outside"),
    "touching the border from outside": ((-32, 50, 32, 32), "outside"),
    "three numbers": ((60, 50, 32), "four numbers"),
}
BAD_FRAMES = {
    "None": (None, "None"),
    "floats": (FRAME.astype(np.float32), "float32"),
    "16 bits": (FRAME.astype(np.uint16), "uint16"),
    "channels first": (FRAME.transpose(2, 0, 1), "shape"),
    "empty": (FRAME[:0], "shape"),
}
SMALLER = FRAME[:100, :120], "120 x 100.*200 x 150"


def test_bad_calls_name_their_cause_and_leave_no_trace(create):
    def call_badly():
        for box, cause in BAD_BOXES.values():
            with pytest.raises(ValueError, match=cause):
                tracker.init(FRAME, box)
        for frame, cause in BAD_FRAMES.values():
            with pytest.raises(ValueError, match=cause):
                tracker.init(frame, START)

    tracker, frames = create(), short_clip()
    call_badly()
    with pytest.raises(RuntimeError, match="before init"):
        tracker.update(FRAME)

    tracker.init(frames[0], START)
    estimates = []
    for frame in frames[1:]:
        call_badly()
        for bad_frame, cause in (*BAD_FRAMES.values(), SMALLER):
            with pytest.raises(ValueError, match=cause):
                tracker.update(bad_frame)
        estimates.append(tracker.update(frame))
    assert estimates == run(create(), frames)


@pytest.mark.parametrize("variant", ["TCNN_Single", "TCNN_Linear", "TCNN_TreeMean", "TCNN_Reference"])
def test_the_variants_check_their_input_too(variant, device):
    tracker = trackers.create(variant, device=device)
    for box, cause in BAD_BOXES.values():
        with pytest.raises(ValueError, match=cause):
            tracker.init(FRAME, box)
    with pytest.raises(RuntimeError, match="before init"):
        tracker.update(FRAME)


@pytest.mark.parametrize("case", ["no width", "NaN", "outside"])
def test_a_bad_box_s_cause_crosses_trax(case, connect):
    box, cause = BAD_BOXES[case]
    with pytest.raises(TraxException, match=cause):
        connect().init(FRAME, box)


@pytest.mark.parametrize(("frame", "cause"), [SMALLER, (b"no picture", "frame.png is damaged")], ids=["size", "file"])
def test_a_bad_frame_s_cause_crosses_trax(frame, cause, connect):
    tracker = connect()
    tracker.init(FRAME, START)
    with pytest.raises(TraxException, match=cause):
        tracker.update(frame)


def test_a_frame_before_the_start_is_refused_over_trax(connect):
    answer = connect().update_unchecked(FRAME)
    assert answer.startswith("@@TRAX:quit")
    assert "before init" in answer
