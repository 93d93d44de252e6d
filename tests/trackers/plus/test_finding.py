"""The parts that find a lost target without the network, on a textured scene that the camera may move over."""

import cv2
import numpy as np
import pytest

from trackers import Box
from trackers.features.colours import BINS
from trackers.plus import camera
from trackers.plus.course import Course
from trackers.plus.departure import LONGEST, Departure
from trackers.plus.probation import Probation
from trackers.plus.proposals import Proposals
from trackers.plus.trail import Trail

BOUNDS = Box(0, 0, 320, 240)
AT_LEFT_BORDER, PAST_IT = Box(0, 100, 24, 24), Box(-20, 100, 24, 24)


def texture(seed, cells, size):
    return cv2.resize(np.random.default_rng(seed).integers(0, 256, (*cells, 3), np.uint8), size)


def picture(thing=None, panned=0):
    frame = texture(0, (30, 100), (800, 240))[:, 200 + panned : 520 + panned] // 4 + 96
    if thing:
        placing = np.array([[1.0, 0, thing.x], [0, 1, thing.y]])
        cv2.warpAffine(texture(1, (4, 4), (24, 24)), placing, (320, 240), frame, borderMode=cv2.BORDER_TRANSPARENT)
    return frame


def path(start, step, length=20):
    return [Box(start[0] + step[0] * index, start[1] + step[1] * index, 24, 24) for index in range(length)]


@pytest.mark.parametrize("seed", range(5))
def test_a_trail_leads_back_along_the_path_while_the_camera_pans(seed):
    random = np.random.default_rng(seed)
    boxes, pan = path((150, 110), random.integers(-4, 5, 2).tolist()), int(random.integers(-4, 5))
    trail = Trail(boxes[0], BOUNDS)
    for index, box in enumerate(boxes):
        trail.add(picture(box, pan * index), (-pan, 0))
    assert np.array(list(trail.back_from(boxes[-1]))) == pytest.approx(np.array(boxes[::-1]), abs=4)


@pytest.mark.parametrize(
    ("start", "step", "is_ruled_out"),
    [
        pytest.param((200, 60), (0, 0), True, id="it stood there all along"),
        pytest.param((160, 100), (-6, 0), True, id="it walks up to the place"),
        pytest.param((330, 100), (-6, 0), True, id="it comes from the opposite side"),
        pytest.param((-40, 160), (6, 0), False, id="it comes through that border"),
        pytest.param((120, -40), (0, 6), False, id="it comes round a corner"),
        pytest.param((10, 100), (4, 0), False, id="it never left"),
    ],
)
def test_what_a_departure_rules_out(start, step, is_ruled_out):
    departure = Departure.of(AT_LEFT_BORDER, PAST_IT, BOUNDS)
    for box in path(start, step):
        departure.advance(picture(box), (0, 0))
    assert departure.rules_out(box) == is_ruled_out


def test_what_appears_at_a_cut_is_not_ruled_out():
    departure, box = Departure.of(AT_LEFT_BORDER, PAST_IT, BOUNDS), Box(200, 60, 24, 24)
    for frame in [np.full((240, 320, 3), 90, np.uint8)] * 3 + [picture(box)] * 3:
        departure.advance(frame, (0, 0))
    assert not departure.rules_out(box)


def test_a_target_that_is_lost_far_from_the_border_has_not_left():
    assert Departure.of(Box(150, 100, 24, 24), PAST_IT, BOUNDS) is None
    assert Departure.of(AT_LEFT_BORDER, AT_LEFT_BORDER, BOUNDS) is None


def test_a_departure_holds_no_more_than_its_limit_of_frames():
    departure, frame = Departure.of(AT_LEFT_BORDER, PAST_IT, BOUNDS), picture()
    for _ in range(LONGEST):
        assert not departure.is_stale
        departure.advance(frame, (0, 0))
    assert departure.is_stale


def test_own_motion_leaves_out_the_cameras():
    before, after = picture(Box(100, 100, 24, 24)), picture(Box(110, 100, 24, 24), panned=7)
    change = camera.own_motion(camera.grey(before), camera.grey(after))
    assert change[100:124, 90:136].sum() > 0.8 * change.sum()


def test_a_thing_that_moves_is_proposed_whatever_it_looks_like():
    expected, boxes = Box(30, 190, 24, 24), path((250, 40), (-6, 3), length=3)
    proposals = Proposals(np.full((240, 320, 3), 90, np.uint8), expected)
    places = [proposals.next(picture(box), expected, expected, np.zeros(BINS), frames_lost=30) for box in boxes]
    assert any(place.overlap(box) > 0.2 for place, box in zip(places, boxes, strict=True))


def test_the_target_is_awaited_at_its_old_place_until_a_find_is_confirmed():
    start, find = Box(150, 100, 24, 24), Box(30, 30, 12, 12)
    course = Course(picture(), start)
    for panned in range(15):
        course.advance(picture(panned=2 * panned))
    course.note(find)
    assert course.awaited == pytest.approx(start.shifted(-28, 0), abs=3)
    assert course.surprise(course.awaited) == course.surprise(find) == 0
    course.confirm()
    assert course.awaited == find


def test_one_good_frame_does_not_end_a_probation():
    probation = Probation(cleared_above=0.82)
    probation.note(0.7, lost=False, frames_lost=20, was_broken=True)
    states = []
    for confidence in (0.7, 0.95, 0.7, 1, 1, 1):
        probation.note(confidence, lost=False, frames_lost=0, was_broken=False)
        states.append(probation.is_on)
    assert all(states[:3])
    assert not states[-1]
