import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from vot_wrappers.cli import main

from ..evaluate.conftest import draw, easy_sequences

__all__ = ["easy_sequences"]


@pytest.fixture(scope="session")
def hard_sequences(tmp_path_factory):
    """Rotated boxes, jumps, an absent target, and enough frames for EAO."""
    folder = tmp_path_factory.mktemp("hard")
    draw(folder / "jumps", 96, [5 + n % 20 + 50 * (n // 130 % 2) for n in range(380)], rotated=True)
    draw(folder / "hides", 80, [None if 20 <= n < 30 else 5 + n for n in range(50)])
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
