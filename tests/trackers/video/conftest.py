import csv
import importlib
import os
import subprocess
import sys
from pathlib import Path

import av
import cv2
import numpy as np
import pytest

import trackers
from vot_wrappers.cli import main

HERE = Path(__file__).parent


def draw(number, size=(160, 120)):
    """Two bright squares of 20 px: one leaves (10, 20) to the right at 2 px a frame, one rests at (120, 80)."""
    frame = np.full((size[1], size[0], 3), 40, np.uint8)
    frame[20:40, 10 + 2 * number : 30 + 2 * number] = frame[80:100, 120:140] = 255
    return frame


@pytest.fixture
def scene():
    return draw


CODEC_OPTIONS = {
    "libx264": {"sc_threshold": "0", "crf": "10"},
    "libvpx": {"crf": "10"},
    "mpeg2video": {"sc_threshold": "0"},
}


@pytest.fixture
def film(tmp_path):
    def film(name="clip.avi", frames=None, rate=25, *, stamps=None, sound=None, codec=None, options=None, **context):
        """`stamps` count frames, and `sound` is samples at 8 kHz."""
        frames = frames or [draw(number) for number in range(30)]
        codec = codec or {".avi": "mjpeg", ".webm": "libvpx", ".mpg": "mpeg2video"}.get(Path(name).suffix, "libx264")
        with av.open(str(tmp_path / name), "w", options=options) as file:
            stream = file.add_stream(codec, rate, {"g": "5", "qmax": "10"} | CODEC_OPTIONS.get(codec, {}))
            (height, width), pix_fmt = frames[0].shape[:2], "yuvj420p" if codec == "mjpeg" else "yuv420p"
            context = {"height": height, "width": width, "thread_count": 1, "pix_fmt": pix_fmt} | context
            if matrix := context.pop("matrix", None):
                stream.set_display_matrix(matrix)
            for key, value in context.items():
                setattr(stream.codec_context, key, value)
            if sound is not None:
                audio = file.add_stream("aac", 8000, layout="mono")
                samples = av.AudioFrame.from_ndarray(sound.astype(np.float32)[None], "fltp", "mono")
                samples.rate, samples.pts = 8000, 0
                file.mux([*audio.encode(samples), *audio.encode()])
            for stamp, image in zip(stamps or range(len(frames)), frames, strict=True):
                frame = av.VideoFrame.from_ndarray(image, "bgr24" if image.ndim == 3 else "gray16le")
                frame.pts = stamp
                file.mux(stream.encode(frame))
            file.mux(stream.encode())
        return tmp_path / name

    return film


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "frames").mkdir()
    for number in range(12):
        cv2.imwrite(str(folder / f"{number + 1}.png"), draw(number))
    return folder


@pytest.fixture
def table(tmp_path):
    return tmp_path / "boxes.csv"


@pytest.fixture
def rows(table):
    def rows():
        with table.open() as file:
            rows = list(csv.DictReader(file))
        return [{name: cell if name == "target" else float(cell) for name, cell in row.items()} for row in rows]

    return rows


@pytest.fixture
def frames_of():
    def frames_of(path):
        capture = cv2.VideoCapture(str(path))  # another reader than the one under test
        return [capture.retrieve()[1] for _ in iter(capture.grab, False)]

    return frames_of


@pytest.fixture
def command(table, monkeypatch):
    monkeypatch.syspath_prepend(HERE)
    monkeypatch.setenv("PYTHONPATH", str(HERE), prepend=os.pathsep)
    return ["track", "--tracker", "bright_spot:BrightSpot", "--output", str(table)]


@pytest.fixture
def track(command):
    """Run `vot-trackers track` in this process, and give its exit status."""
    return lambda *arguments: main([*command, *map(str, arguments)])


@pytest.fixture
def toys(command):
    return importlib.import_module("bright_spot")


@pytest.fixture
def with_masks(toys, monkeypatch):
    """The command's tracker takes points and gives masks."""
    monkeypatch.setattr(trackers, "create", lambda name, **options: toys.BrightPatch())


@pytest.fixture
def launch(command):
    """Start `vot-trackers track` as a process of its own."""
    started = []

    def launch(*arguments):
        line = [sys.executable, "-m", "vot_wrappers.cli", *command, *map(str, arguments)]
        started.append(subprocess.Popen(line, stderr=subprocess.PIPE, text=True))
        return started[-1]

    yield launch
    for process in started:
        process.kill()
        process.communicate()


@pytest.fixture
def camera(monkeypatch):
    """Stands in for OpenCV's camera 0, which sends 20 frames and is then unplugged."""

    class Capture:
        def __init__(self, index):
            self.index, self.frames = index, (draw(number) for number in range(20))

        def isOpened(self):
            return self.index == 0

        def set(self, name, value):
            return False

        def get(self, name):
            return 0.0

        def read(self):
            frame = next(self.frames, None)
            return frame is not None, frame

    monkeypatch.setattr(cv2, "VideoCapture", Capture)
