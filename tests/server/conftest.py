import os
import shutil
import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np
import pytest

from vot_wrappers.cli import main


@pytest.fixture
def make_videos(tmp_path):
    """A folder with one sequence of 20 frames, each as bright as its index."""

    def make(name="videos", rows=("20,10,30,20",) * 20):
        folder = tmp_path / name / "cat"
        folder.mkdir(parents=True)
        for index in range(len(rows)):
            cv2.imencode(".png", np.full((48, 64), index, np.uint8))[1].tofile(folder / f"{index + 1}.png")
        (folder / "groundtruth.txt").write_text("\n".join(rows))
        return folder.parent

    return make


@pytest.fixture
def directory(tmp_path):
    return tmp_path / "żółw 100%d [a]"


@pytest.fixture
def prepare(directory):
    return lambda *options: main(["workspace", "--workspace", str(directory), *map(str, options)])


@pytest.fixture
def register(directory):
    def add(name, settings="", tracker=None):
        shutil.copy(Path(__file__).with_name("toy_trackers.py"), directory)
        with (directory / "trackers.ini").open("a") as file:
            file.write(
                f"[{name}]\nprotocol = traxpython\ncommand = vot_wrappers.server\nenv_TRACKER_DEVICE = cpu\n"
                f"env_TRACKER = {tracker or f'toy_trackers:{name}'}\nenv_TRACKER_SETTINGS = {settings}\n"
            )

    return add


@pytest.fixture
def vot(directory):
    """The toolkit's own command. A dead proxy on loopback stops its check for updates."""

    def run(command, *arguments):
        environment = os.environ | {"https_proxy": "http://127.0.0.1:9", "no_proxy": "127.0.0.1"}
        line = [sys.executable, "-m", "vot", command, "--workspace", directory, *arguments]
        done = subprocess.run(line, env=environment, capture_output=True, text=True, timeout=300)
        assert done.returncode == 0, done.stderr
        return done.stderr

    return run
