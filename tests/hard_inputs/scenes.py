"""Small frames with a known target, and what it means to have followed it."""

from functools import cache

import cv2
import numpy as np

from trackers import Box

SIZE = (200, 150)
START = Box(60, 50, 32, 32)


@cache
def backdrop(size):
    blotches = np.random.default_rng(0).integers(90, 150, (size[1] // 10, size[0] // 10, 3), np.uint8)
    return cv2.resize(blotches, size, interpolation=cv2.INTER_CUBIC)


def scene(box, size=SIZE, look=1):
    """A dull backdrop with a vivid patchwork in `box`, whose numbers are whole."""
    x, y, w, h = box
    patches = np.random.default_rng(look).choice(np.uint8([0, 255]), (max(4, h // 12), max(4, w // 12), 3))
    target = cv2.resize(patches, (w, h), interpolation=cv2.INTER_NEAREST_EXACT)
    frame = backdrop(size).copy()
    left, top, width, height = map(int, box.intersection(Box(0, 0, *size)))
    if width and height:
        frame[top : top + height, left : left + width] = target[top - y :, left - x :][:height, :width]
    return frame


def path(start, steps, dx=2, dy=1):
    """The boxes after `start` of a target that moves steadily."""
    return [start._replace(x=start.x + n * dx, y=start.y + n * dy) for n in range(1, steps + 1)]


def run(tracker, frames, start=START):
    tracker.init(frames[0], start)
    return [tracker.update(frame) for frame in frames[1:]]


def short_clip(steps=3, look=1):
    return [scene(box, look=look) for box in (START, *path(START, steps))]


def steps_to_learn(name):
    """Enough frames for the tracker to update its model and then use it."""
    return 11 if name == "TCNN" else 3


def assert_size_kept(box, truth):
    assert np.isfinite(box).all()
    assert 2 / 3 < box.w / truth.w < 3 / 2, f"{box} has not the width of {truth}"
    assert 2 / 3 < box.h / truth.h < 3 / 2, f"{box} has not the height of {truth}"


def assert_on_target(box, truth):
    """Off by at most a quarter of each side, or by 4 px for a tiny target."""
    assert_size_kept(box, truth)
    error = np.abs(np.subtract(box.centre, truth.centre))
    assert (error <= np.maximum(4, np.array(truth[2:]) / 4)).all(), f"{box} is not on {truth}"
