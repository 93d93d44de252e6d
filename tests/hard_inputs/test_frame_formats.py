import cv2
import numpy as np
import pytest

from trackers import Box

from .scenes import START, run, short_clip

COLOUR = short_clip(2)
COLOURLESS = [cv2.cvtColor(cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR) for frame in COLOUR]


def grey(frame):
    return frame[..., 0].copy()


def bgra(frame):
    return np.dstack([frame, np.random.default_rng(0).integers(0, 256, frame.shape[:2], np.uint8)])


def read_only(frame):
    return np.frombuffer(frame.tobytes(), np.uint8).reshape(frame.shape)


def reversed_rgb(frame):
    return frame[..., ::-1].copy()[..., ::-1]


def every_other_pixel(frame):
    return frame.repeat(2, axis=0).repeat(2, axis=1)[::2, ::2]


def sixteen_bits(frame):
    """The low byte is noise, which a reader that keeps the wrong byte would track."""
    return frame.astype(np.uint16) << 8 | np.random.default_rng(0).integers(0, 256, frame.shape, np.uint16)


def grey_sixteen_bits(frame):
    return sixteen_bits(grey(frame))


@pytest.fixture(scope="module")
def plain(create):
    """The plain BGR frames from which a layout is made, and the estimates that they give."""
    colour, colourless = (
        (frames, run(create(), [frame.copy() for frame in frames])) for frames in (COLOUR, COLOURLESS)
    )
    return lambda layout: colourless if layout in (grey, grey_sixteen_bits) else colour


@pytest.mark.parametrize("layout", [np.copy, grey, bgra, read_only, reversed_rgb, every_other_pixel, np.asfortranarray])
@pytest.mark.filterwarnings("error")
def test_any_array_gives_the_plain_boxes_and_is_left_unchanged(layout, plain, create):
    frames, expected = plain(layout)
    arrays = [layout(frame) for frame in frames]
    assert run(create(), arrays) == expected
    assert all(np.array_equal(array, layout(frame)) for array, frame in zip(arrays, frames, strict=True))


def test_the_caller_may_reuse_its_buffer(plain, create):
    frames, expected = plain(np.copy)
    tracker, buffer = create(), frames[0].copy()
    tracker.init(buffer, START)
    for frame, estimate in zip(frames[1:], expected, strict=True):
        buffer[:] = frame
        assert tracker.update(buffer) == estimate


@pytest.mark.parametrize("layout", [grey, bgra, sixteen_bits, grey_sixteen_bits])
def test_any_image_file_gives_the_plain_boxes_over_trax(layout, plain, connect):
    frames, expected = plain(layout)
    for found, estimate in zip(run(connect(), [layout(frame) for frame in frames]), expected, strict=True):
        sent = Box.from_polygon(estimate.corners) if estimate.corners else estimate.box
        assert found.box == pytest.approx(sent, abs=0.01)
