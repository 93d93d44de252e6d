"""WSJSSC_SAM, through the public interface."""

import subprocess
import sys

import cv2
import numpy as np
import pytest

import trackers
from trackers.cues import box_of

BACKDROP = cv2.resize(np.random.default_rng(0).integers(90, 140, (12, 16, 3), np.uint8), (320, 240))


def scene(step):
    """A frame with a triangle that moves and turns, which fills under half of its box, and the triangle's mask."""
    turn = cv2.getRotationMatrix2D((0, 0), 8 * step, 1)[:, :2]
    corners = np.array([(-35, 25), (40, 20), (0, -40)]) @ turn + (120 + 6 * step, 110)
    mask = cv2.fillConvexPoly(np.zeros((240, 320), np.uint8), corners.astype(np.int32), 1) > 0
    return np.where(mask[..., None], np.uint8([30, 60, 230]), BACKDROP), mask


def jaccard(one, other):
    return (one & other).sum() / (one | other).sum()


@pytest.fixture(scope="module")
def tracker(device):
    return trackers.create("WSJSSC_SAM", device=device)


@pytest.mark.parametrize("cue", ["box", "mask", "point"])
def test_any_cue_gives_masks_and_their_boxes(cue, tracker):
    frame, truth = scene(0)
    given = {"box": box_of(truth), "mask": truth, "point": (120, 110)}[cue]
    estimates = [tracker.init(frame, **{cue: given}), *(tracker.update(scene(step)[0]) for step in (1, 2, 3))]
    for step, estimate in enumerate(estimates):
        assert estimate.mask.dtype == bool
        assert jaccard(estimate.mask, scene(step)[1]) > 0.9
        assert estimate.box == pytest.approx(box_of(scene(step)[1]), abs=6)


@pytest.mark.parametrize("without", [BACKDROP, BACKDROP * 0], ids=["gone", "black"])
def test_a_lost_target_has_an_empty_mask(without, tracker):
    tracker.init(scene(0)[0], mask=scene(0)[1])
    estimate = tracker.update(without)
    assert (estimate.lost, estimate.mask.shape, estimate.mask.any()) == (True, (240, 320), False)
    assert jaccard(tracker.update(scene(1)[0]).mask, scene(1)[1]) > 0.9


def test_a_correction_replaces_the_object(tracker):
    frame, triangle = scene(0)
    disc = cv2.circle(np.zeros((240, 320), np.uint8), (200, 130), 25, 1, -1) > 0
    frame[disc] = 220, 200, 20
    tracker.init(frame, mask=triangle)
    tracker.correct(frame, mask=disc)
    assert jaccard(tracker.update(frame).mask, disc) > 0.9


def test_plus_prompts_the_mask_when_sam_s_memory_is_not_trusted(device):
    tracker = trackers.create("WSJSSC_SAM", device=device, mask_above=1)
    tracker.init(scene(0)[0], mask=scene(0)[1])
    assert jaccard(tracker.update(scene(1)[0]).mask, scene(1)[1]) > 0.8


def test_a_wrong_file_for_sam_is_named(tracker, device):
    dinov2 = trackers.weights_file("WSJSSC_Plus")
    with pytest.raises(trackers.SetupError, match=r"does not hold SAM 2\.1 tiny"):
        trackers.create("WSJSSC_SAM", device=device, sam_weights=dinov2)


def test_without_transformers_one_line_says_what_to_install_and_the_others_work():
    script = """
import sys
sys.modules["transformers"] = None
import trackers
trackers.create("WSJSSC_Plus")
try:
    trackers.create("WSJSSC_SAM")
except trackers.SetupError as error:
    print(error)
"""
    [line] = subprocess.check_output([sys.executable, "-c", script], text=True).splitlines()
    assert 'pip install -e ".[masks]"' in line
