import numpy as np

from trackers import Box

from .scenes import SIZE, START, assert_on_target, assert_size_kept, backdrop, path, run, scene

BEFORE = [START, *path(START, 3)]
AFTER = path(BEFORE[-1], 6)

BLACK = np.zeros_like(scene(START))


def interrupted_by(pause, tracker):
    """The estimates before and during the pause, once the target was followed through it."""
    estimates = run(tracker, [*map(scene, BEFORE), *pause, *map(scene, AFTER)])
    for estimate in estimates:
        assert_size_kept(estimate.box, START)
    assert_on_target(estimates[-1].box, AFTER[-1])
    assert not estimates[-1].lost
    return estimates[: len(BEFORE) - 1], estimates[len(BEFORE) - 1 : -len(AFTER)]


def assert_confidence_falls(before, during):
    assert max(estimate.confidence for estimate in during) < min(estimate.confidence for estimate in before) / 2


def test_100_black_frames(tracker):
    assert_confidence_falls(*interrupted_by([BLACK] * 100, tracker))


def test_100_frames_of_a_covered_lens(create):
    """A camera's black has noise in it."""
    noise = np.random.default_rng(0).normal(6, 3, (100, *BLACK.shape)).clip(0).astype(np.uint8)
    before, during = interrupted_by(noise, create())
    assert_confidence_falls(before, during)
    assert all(estimate.lost for estimate in during)


def test_100_frozen_frames(create):
    _, during = interrupted_by([scene(BEFORE[-1])] * 100, create())
    assert_on_target(during[-1].box, BEFORE[-1])
    assert not any(estimate.lost for estimate in during)


def test_a_target_that_leaves(tracker):
    start = Box(SIZE[0] - 44, 50, 32, 32)
    truth = path(start, 24, dx=4, dy=0)  # wholly gone after 11 frames
    estimates = run(tracker, [scene(box) for box in (start, *truth)], start)
    for estimate in estimates:
        assert_size_kept(estimate.box, start)
        assert estimate.box.intersection(Box(0, 0, *SIZE)).area > 0


def test_a_hidden_target_is_lost_and_then_found(create):
    before, during = interrupted_by([backdrop(SIZE)] * 12, create())
    assert not any(estimate.lost for estimate in before)
    assert all(estimate.lost for estimate in during)
