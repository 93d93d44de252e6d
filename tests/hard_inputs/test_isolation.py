import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Barrier

import pytest
import torch

from .scenes import START, run, short_clip, steps_to_learn


@pytest.fixture(scope="module")
def clips(name):
    return [short_clip(steps_to_learn(name), look) for look in (1, 2)]


@pytest.fixture(scope="module")
def alone(create, clips):
    return [run(create(seed), clip) for seed, clip in enumerate(clips)]


def test_two_trackers_take_turns(create, clips, alone):
    pair = create(0), create(1)
    for tracker, clip in zip(pair, clips, strict=True):
        tracker.init(clip[0], START)
    for step in range(1, len(clips[0])):
        for tracker, clip, expected in zip(pair, clips, alone, strict=True):
            assert tracker.update(clip[step]) == expected[step - 1]


def test_two_trackers_in_two_threads(create, clips, alone):
    together = Barrier(2, timeout=120)

    def follow(seed):
        tracker = create(seed)
        together.wait()
        return run(tracker, clips[seed])

    with ThreadPoolExecutor(2) as threads:
        assert list(threads.map(follow, (0, 1))) == alone


@pytest.mark.parametrize("mode", [torch.no_grad, torch.inference_mode])
def test_inside_the_caller_s_gradient_mode(mode, create, clips, alone):
    with mode():
        tracker = create()
        estimates = run(tracker, clips[0][:-1])
        assert not torch.is_grad_enabled()
    assert [*estimates, tracker.update(clips[0][-1])] == alone[0]


def test_importing_and_tracking_change_no_global_state(device):
    script = Path(__file__).with_name("global_state.py")
    before, *later = map(json.loads, subprocess.check_output([sys.executable, script, device]).splitlines())
    assert later == [before] * 5
