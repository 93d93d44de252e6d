"""Whole trackers, through the public interface."""

import math

import numpy as np
import pytest
import torch

import trackers
from trackers import Box
from trackers.devices import precision

MAIN = ["JSSC", "WSJSSC", "TCNN", "WSJSSC_Plus"]
# It moves and grows by half.
PATH = [Box.around((90 + 4 * n, 110 + n), 40 * 1.017**n, 32 * 1.017**n) for n in range(25)]

needs_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")


def follow(tracker, draw, path=PATH):
    tracker.init(draw(path[0]), path[0])
    return [tracker.update(draw(box)) for box in path[1:]]


@pytest.mark.parametrize("name", [name for name in trackers.NAMES if "Reference" not in name])
def test_it_follows_position_and_size(name, draw, device):
    last = follow(trackers.create(name, device=device), draw)[-1]
    assert last.box.overlap(PATH[-1]) > 0.7  # a box of the first size could reach 0.45
    assert not last.lost
    assert all(type(value) is float for value in (*last.box, last.confidence))


def test_the_filter_finds_a_shift_smaller_than_a_cell(draw, device):
    start = Box(100, 80, 60, 60)  # a cell is 4.7 px
    tracker = trackers.create("JSSC", device=device)
    tracker.init(draw(start), start)
    assert math.dist(tracker.update(np.roll(draw(start), (-2, 1), (0, 1))).box.centre, (131, 108)) < 0.6


def test_wsjssc_reference_runs_googlenet_on_every_frame(draw, device, googlenet_file):
    tracker = trackers.create("WSJSSC_Reference", device=device, weights=googlenet_file)
    tracker.init(draw(PATH[0]), PATH[0])
    for box in PATH[1:4]:
        found = tracker.update(draw(box)).box
        assert found.overlap(box) > 0.8
        assert tracker.explain().activation.region.w == pytest.approx(2 * math.hypot(found.w, found.h))


def test_top_down_reasoning_recovers_a_jump_that_jssc_misses(draw, device):
    start = Box(100, 100, 40, 40)
    path = [start, start, start, start._replace(x=145)]
    assert follow(trackers.create("JSSC", device=device), draw, path)[-1].box.overlap(path[-1]) < 0.1
    tracker = trackers.create("WSJSSC", device=device)
    assert follow(tracker, draw, path)[-1].box.overlap(path[-1]) > 0.7
    assert tracker.explain().redetection_won


@pytest.mark.parametrize("name", ["JSSC", "WSJSSC", "WSJSSC_Plus"])
def test_init_forgets_the_old_target(name, draw, device):
    used = trackers.create(name, device=device)
    follow(used, lambda box: 255 - draw(box), PATH[:-5:-1])
    assert follow(used, draw, PATH[:4]) == follow(trackers.create(name, device=device), draw, PATH[:4])


def largest_error(name, device, draw):
    """In pixels, against float32 on the CPU."""
    settings = {"rest": 0} if name == "WSJSSC_Plus" else {}  # a last digit may decide which frames the network skips
    exact = trackers.create(name, device="cpu", **settings, **({} if name == "JSSC" else {"low_precision": False}))
    quick = trackers.create(name, device=device, **settings)
    expected, boxes = ([e.box for e in follow(t, draw)] for t in (exact, quick))
    return np.abs(np.subtract(boxes, expected)).max()


@needs_cuda
@pytest.mark.parametrize("name", MAIN)
def test_cpu_and_cuda_agree(name, draw):
    # Half precision can change which of TCNN's random candidates are best.
    assert largest_error(name, "cuda", draw) < (3 if name == "TCNN" else 0.5)


@pytest.mark.skipif(precision(torch.device("cpu"), low=True) != "int8", reason="int8 needs an x86 CPU with AVX2")
@pytest.mark.parametrize("name", ["WSJSSC", "TCNN", "WSJSSC_Plus"])
def test_int8_agrees_with_float32(name, draw):
    assert largest_error(name, "cpu", draw) < {"WSJSSC": 1, "WSJSSC_Plus": 2, "TCNN": 6}[name]
