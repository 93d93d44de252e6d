"""WSJSSC_Plus on drawn scenes in which the target leaves, turns or meets a twin."""

import math

import cv2
import numpy as np
import pytest

import trackers
from trackers import Box
from trackers.plus.course import Course

GONE = Box(-500, 0, 40, 40)


@pytest.fixture(scope="module")
def tracker(device):
    return trackers.create("WSJSSC_Plus", device=device)


def follow(tracker, frames, start):
    tracker.init(frames[0], start)
    return [tracker.update(frame) for frame in frames[1:]]


def is_on(estimate, box):
    return not estimate.lost and math.dist(estimate.box.centre, box.centre) < box.side / 4


def test_a_target_that_comes_back_far_away_is_found(tracker, draw):
    start, back = Box(30, 30, 40, 40), Box(240, 170, 40, 40)
    estimates = follow(tracker, [draw(box) for box in [start] * 2 + [GONE] * 10 + [back] * 6], start)
    assert all(estimate.lost for estimate in estimates[1:11])
    assert is_on(estimates[-1], back)


def test_a_small_target_on_a_plain_sky_is_found_again(tracker):
    def sky(*places):
        frame = np.full((480, 640, 3), (220, 180, 150), np.uint8)
        for place in places:
            cv2.circle(frame, place, 6, (30, 40, 60), cv2.FILLED)
        return frame

    estimates = follow(tracker, [sky((100, 100))] * 2 + [sky()] * 3 + [sky((533, 371))] * 8, Box(93, 93, 15, 15))
    assert is_on(estimates[-1], Box(526, 364, 15, 15))


def test_a_target_that_turns_is_kept(tracker, draw):
    start = Box(130, 105, 60, 30)
    turnings = (cv2.getRotationMatrix2D(start.centre, degrees, 1) for degrees in range(0, 91, 10))
    frames = [cv2.warpAffine(draw(start), turning, (320, 240), borderMode=cv2.BORDER_REFLECT) for turning in turnings]
    estimates = follow(tracker, frames, start)
    assert all(is_on(estimate, start) for estimate in estimates)
    assert estimates[-1].box.h > estimates[-1].box.w


def with_twin(draw, target, twin):
    frame, inside = draw(target), np.s_[twin.y : twin.y + twin.h, twin.x : twin.x + twin.w]
    frame[inside] = draw(twin)[inside]
    return frame


def test_a_twin_that_passes_in_front_does_not_take_the_box(tracker, draw):
    start, twin = Box(60, 100, 40, 40), Box(220, 108, 40, 40)
    frames = [with_twin(draw, start.shifted(5 * step, 0), twin.shifted(-5 * step, 0)) for step in range(28)]
    assert is_on(follow(tracker, frames, start)[-1], Box(195, 100, 40, 40))


def test_a_twin_that_stays_in_view_is_not_taken_for_a_target_that_has_left(tracker, draw):
    lefts = [*range(40, -60, -10), *[-60] * 20, *range(-60, 70, 10)]
    boxes = [Box(left, 100, 40, 40) for left in lefts]
    estimates = follow(tracker, [with_twin(draw, box, Box(220, 60, 40, 40)) for box in boxes], boxes[0])
    assert all(estimate.lost for estimate in estimates[9:30])
    assert is_on(estimates[-1], boxes[-1])


def test_the_course_follows_the_camera_out_of_the_frame():
    scenery = cv2.resize(np.random.default_rng(0).integers(0, 256, (30, 80, 3), np.uint8), (640, 240))
    course, bounds = Course(scenery[:, :320], Box(40, 100, 20, 20)), Box(0, 0, 320, 240)
    for left in range(12, 121, 12):
        course.advance(scenery[:, left : left + 320])
    assert course.box.centre == pytest.approx((-70, 110), abs=8)
    assert course.absence(bounds) > 0.5
    assert course.surprise(Box(100, 100, 20, 20)) == 1
