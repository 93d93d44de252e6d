import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cv2
import numpy as np
import pytest

from vot_wrappers.cli import main


def draw(folder, width, lefts, rotated=False):
    """A bright square whose left edge is at each of `lefts` in turn; None hides it."""
    (folder / "color").mkdir(parents=True)
    rows = []
    for number, x in enumerate(lefts, start=1):
        frame = np.zeros((40, width, 3), np.uint8)
        if x is None:
            rows.append("nan,nan,nan,nan")
        else:
            frame[14:26, x : x + 12] = 255
            rows.append(f"{x + 1.123456},13,{x + 13},15,{x + 11},27,{x - 1},25.1" if rotated else f"{x},14,12,12")
        cv2.imwrite(str(folder / "color" / f"{number:08d}.png"), frame)
    (folder / "groundtruth.txt").write_text("\n".join(rows))


@pytest.fixture(scope="session")
def hard_sequences(tmp_path_factory):
    """Rotated boxes, jumps, an absent target, and enough frames for EAO."""
    folder = tmp_path_factory.mktemp("hard")
    draw(folder / "jumps", 96, [5 + n % 20 + 50 * (n // 130 % 2) for n in range(380)], rotated=True)
    draw(folder / "hides", 80, [None if 20 <= n < 30 else 5 + n for n in range(50)])
    return folder


@pytest.fixture(scope="session")
def easy_sequences(tmp_path_factory):
    folder = tmp_path_factory.mktemp("easy")
    for name, width, length in [("long", 64, 20), ("middle", 72, 16), ("short", 80, 12)]:
        draw(folder / name, width, range(5, 5 + length))
    return folder


@pytest.fixture
def draw_sequence(tmp_path):
    def make(lefts):
        draw(tmp_path / "drawn", 80, lefts)
        return tmp_path / "drawn"

    return make


@pytest.fixture(autouse=True)
def followers(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parent)


@pytest.fixture
def benchmark(tmp_path, monkeypatch):
    """Runs the command. One job runs in a thread, which saves starting a process."""

    def run(*arguments):
        with monkeypatch.context() as patch:
            if "--jobs" not in arguments:
                patch.setattr("vot_wrappers.benchmark.running.local_workers", lambda *_: ThreadPoolExecutor(1))
            assert main(["benchmark", *map(str, arguments), "--json", str(tmp_path / "scores.json")]) == 0
        return json.loads((tmp_path / "scores.json").read_text())

    return run
