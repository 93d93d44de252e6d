import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np
import pytest

from vot_wrappers.cli import main

HERE = Path(__file__).parent
ENTRY = """
[{name}]
protocol = traxpython
command = vot_wrappers.server
paths = {paths}
timeout = {timeout}
env_TRACKER = toys:Lagging
env_TRACKER_SETTINGS = {settings}
"""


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
def easy_sequences(tmp_path_factory):
    folder = tmp_path_factory.mktemp("easy")
    for name, width, length in [("long", 64, 20), ("middle", 72, 16), ("short", 80, 12)]:
        draw(folder / name, width, range(5, 5 + length))
    return folder


@pytest.fixture(autouse=True)
def toy_trackers_and_no_network(monkeypatch):
    monkeypatch.syspath_prepend(HERE)
    # `vot` looks for updates: this sends it to a closed port on loopback.
    for name in ("https_proxy", "HTTPS_PROXY"):
        monkeypatch.setenv(name, "http://127.0.0.1:9")
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)


class Lab:
    """A workspace with toy trackers."""

    def __init__(self, directory, sequences, repetitions, *more):
        self.directory = directory
        self.results = directory / "results"
        options = ["--workspace", str(directory), "--from", str(sequences), "--repetitions", str(repetitions)]
        assert main(["workspace", *options, *more]) == 0

    def register(self, timeout=30, **entries):
        sections = (ENTRY.format(name=n, settings=s, paths=HERE, timeout=timeout) for n, s in entries.items())
        (self.directory / "trackers.ini").write_text("".join(sections))

    def evaluate(self, *arguments):
        return main(["evaluate", "--workspace", str(self.directory), *arguments])

    def start_evaluate(self, *arguments):
        command = ["-m", "vot_wrappers.cli", "evaluate", "--workspace", self.directory, *arguments]
        return subprocess.Popen([sys.executable, *command], stderr=subprocess.PIPE, text=True)

    def vot(self, command, *arguments):
        line = [sys.executable, "-m", "vot", command, "--workspace", self.directory, *arguments]
        subprocess.run(line, check=True, capture_output=True, timeout=300)

    def files(self, tracker, pattern="*.*"):
        root = self.results / tracker
        return {str(file.relative_to(root)): file.read_bytes() for file in root.rglob(pattern)}


@pytest.fixture
def make_lab(tmp_path):
    return lambda sequences, repetitions=1, *more: Lab(tmp_path / "my läb 100%", sequences, repetitions, *more)
