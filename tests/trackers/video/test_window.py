"""The real window on a virtual screen, driven by a real pointer and keyboard."""

import shutil
import subprocess
import sys

import pytest

from trackers.video.prompt_files import read_prompts

SELECTING = "Drag a box"


@pytest.fixture(scope="module")
def display():
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("needs Xvfb and xdotool")
    pytest.importorskip("tkinter")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1000x800x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        yield f":{server.stdout.readline().strip()}"
        server.terminate()


class User:
    def find(self, title):
        self.window = self._do("search", "--sync", "--onlyvisible", "--name", title)
        self._do("mousemove", "--window", self.window, 5, 5)  # with no window manager, keys follow the pointer

    def drag(self, start, end):
        move = "mousemove", "--window", self.window
        self._do(*move, *start, "mousedown", 1, *move, *end, "mouseup", 1, *move, 5, 5)

    def press(self, key):
        self._do("key", key)

    def _do(self, *words):
        return subprocess.check_output(["xdotool", *map(str, words)], text=True, timeout=60).strip()


@pytest.fixture
def user(display, monkeypatch):
    monkeypatch.setenv("DISPLAY", display)
    return User()


def start_boxes(rows):
    return [(row["x"], row["y"], row["w"], row["h"]) for row in rows() if row["frame"] == 0]


def test_targets_are_drawn_with_the_mouse(user, launch, folder, rows):
    process = launch(folder)
    user.find(SELECTING)
    user.press("Return")  # too early: there is no box yet
    user.drag((10, 20), (30, 40))
    user.drag((60, 60), (90, 90))
    user.press("BackSpace")
    user.drag((70, 70), (70, 71))  # a stray click
    user.drag((140, 100), (120, 80))
    user.drag((150, 10), (400, 30))  # past the window's edge
    user.press("Return")
    assert process.wait(timeout=60) == 0
    assert start_boxes(rows) == [(10, 20, 20, 20), (120, 80, 20, 20), (150, 10, 10, 20)]
    assert rows()[-3]["x"] == 32


def test_a_box_in_a_shrunken_window_is_in_the_video_s_pixels(user, launch, film, scene, rows):
    process = launch(film(frames=[scene(0, size=(1800, 600))]))  # shown at half its size
    user.find(SELECTING)
    user.drag((100, 50), (400, 250))
    user.press("space")
    assert process.wait(timeout=60) == 0
    assert start_boxes(rows) == [(200, 100, 600, 400)]


def test_a_run_is_paused_corrected_and_stopped(user, launch, film, scene, rows, tmp_path):
    process = launch(film(frames=[scene(0)] * 300, rate=5), "--box", "10,20,20,20", "--show")
    user.find("Space: pause")
    user.press("Right")
    user.find("Space: go on")
    for key in ("shift+Right", "Left", "Left"):
        user.press(key)
    user.drag((120, 80), (140, 100))
    for key in ("Right", "Escape"):
        user.press(key)
    said = process.communicate(timeout=60)[1]
    assert process.returncode == 0
    corrected = read_prompts(tmp_path / "boxes.prompts.csv")[1].frame
    assert corrected >= 9
    assert [row["x"] for row in rows()] == [10] * corrected + [120] * 2
    assert f"Frames 0 to {corrected + 1} are kept" in said


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
@pytest.mark.parametrize(
    ("arguments", "advice"), [([], "pass --box"), (["--box", "1,1,9,9", "--show"], "use --render")]
)
def test_without_a_display_one_line_says_what_to_do(arguments, advice, track, folder, monkeypatch, capsys):
    monkeypatch.delenv("DISPLAY", raising=False)
    assert track(folder, *arguments) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert advice in line
