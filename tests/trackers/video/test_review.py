"""The window's logic, with a scripted user in place of Tk."""

from pathlib import Path

import pytest

from trackers import Box, Prompt
from trackers.video import review
from trackers.video.gestures import Click, Drag, Key, Pick, Press
from trackers.video.prompt_files import read_prompts
from trackers.video.session import Session

MOVING = "--box", "10,20,20,20"
RESTING = Box(120, 80, 20, 20)
SPACE, ENTER, LEFT, RIGHT = map(Key, ("space", "Return", "Left", "Right"))


@pytest.fixture
def user(monkeypatch):
    class User:
        """A script of gestures. A number waits for that frame, and None lets a moment pass."""

        def __call__(self, *script):
            self.script, self.texts = list(script), []

        def display(self, picture, title, text):
            self.texts.append(text)

        def gesture(self):
            assert self.script or "\n" not in self.texts[-1], "the window waits for ever"
            if self.script and isinstance(self.script[0], int):
                if not self.texts[-1].startswith(f"Frame {self.script[0]},"):
                    return None
                del self.script[0]
            return self.script.pop(0) if self.script else None

        hide = close = lambda self: None

    monkeypatch.setattr(review, "LONGEST_WAIT", 0)
    monkeypatch.setattr(Session, "_open_window", lambda *_: user)
    return (user := User())


def column(rows, name, target="0"):
    return [row[name] for row in rows() if row["target"] == target]


def test_a_correction_rewrites_what_follows_and_its_file_repeats_the_run(user, track, folder, table, rows, tmp_path):
    user(8, SPACE, LEFT, LEFT, LEFT, Press(), Drag(RESTING), SPACE)
    assert track(folder, *MOVING, "--box", "10,20,20,20", "--show") == 0
    assert column(rows, "x") == [10, 12, 14, 16, 18] + [120] * 7
    assert column(rows, "x", "1") == list(range(10, 34, 2))
    assert track(folder, "--prompts", tmp_path / "boxes.prompts.csv", "--output", tmp_path / "again.csv") == 0
    assert (tmp_path / "again.csv").read_text() == table.read_text()


def test_targets_are_added_picked_ended_and_taken_back(user, track, folder, rows, tmp_path):
    new = Key("n"), Drag(RESTING)
    user(3, *new, RIGHT, RIGHT, Drag(Box(1, 1, 9, 9)), Key("BackSpace"), Pick((25, 30)), Key("Delete"), ENTER)
    assert track(folder, *MOVING, "--show", "--save-prompts", tmp_path / "mine.csv") == 0
    assert column(rows, "frame") == [0, 1, 2, 3, 4]
    assert column(rows, "x", "1") == [120] * 9
    assert read_prompts(tmp_path / "mine.csv")[1:] == [Prompt(5, "0", fresh=True), Prompt(3, "1", RESTING)]


def test_stepping_back_stops_at_the_frames_that_are_written(user, track, folder, rows, monkeypatch):
    monkeypatch.setattr(review, "HELD_FRAMES", 3)
    user(9, Key("Left", shift=True), Drag(RESTING), SPACE)
    assert track(folder, *MOVING, "--show") == 0
    assert column(rows, "x")[6:] == [22] + [120] * 5
    assert any("as far back" in text for text in user.texts)


def test_escape_keeps_no_frame_that_a_correction_has_outdated(user, track, folder, rows):
    user(8, LEFT, LEFT, LEFT, Drag(RESTING), RIGHT, Key("Escape"))
    assert track(folder, *MOVING, "--show") == 0
    assert column(rows, "x") == [10, 12, 14, 16, 18, 120, 120]


def test_held_frames_survive_a_failure(user, track, folder, rows):
    user()
    (folder / "8.png").write_bytes(b"no picture")
    assert track(folder, *MOVING, "--show") == 1
    assert len(rows()) == 7


def test_a_click_starts_a_tracker_that_takes_points(user, with_masks, track, folder, rows, tmp_path):
    user(Click((125, 85)), ENTER)
    assert track(folder) == 0
    assert column(rows, "x") == [120] * 12
    assert read_prompts(tmp_path / "boxes.prompts.csv") == [Prompt(0, "0", point=(125, 85))]


def test_other_trackers_say_so_and_earlier_drawings_are_kept(user, track, folder, rows, tmp_path):
    (tmp_path / "boxes.prompts.csv").write_text("yesterday's work")
    user(Click((125, 85)), ENTER, Drag(RESTING), ENTER)
    assert track(folder) == 0
    assert "only WSJSSC_SAM" in user.texts[1]
    assert (tmp_path / "boxes.prompts.csv").read_text() == "yesterday's work"
    assert read_prompts(tmp_path / "boxes.prompts-2.csv") == [Prompt(0, "0", RESTING)]


@pytest.mark.parametrize("show", [[], ["--show"]])
def test_a_target_drawn_in_a_later_frame_is_tracked_both_ways(show, user, track, folder, rows):
    user(Key("Right", shift=True), Drag(Box(30, 20, 20, 20)), ENTER)
    assert track(folder, "--both-ways", *show) == 0
    assert column(rows, "x") == list(range(10, 34, 2))


def test_a_camera_s_picture_is_live_until_the_first_drag(user, camera, track, rows):
    user(None, None, None, None, Press(), None, Drag(Box(18, 20, 20, 20)), ENTER)
    assert track(0, "--end", 3) == 0
    assert column(rows, "x") == [18, 20, 22, 24]


def test_escape_cancels_the_first_drawing(user, track, folder, table, capsys):
    user(Drag(RESTING), Key("Escape"))
    assert track(folder) == 1
    assert "no target was selected" in capsys.readouterr().err
    assert list(Path(table.parent).glob("*.csv")) == []
