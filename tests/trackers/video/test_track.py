import argparse
import gc
import signal
import tracemalloc
from pathlib import Path
from unittest import mock

import cv2
import pytest
from hypothesis import given
from hypothesis import strategies as st

from trackers.video.times import parse_moment
from vot_wrappers.cli import main
from vot_wrappers.commands.track import parse_box

MOVING = "--box", "10,20,20,20"
RESTING = "--box", "120,80,20,20"


def test_the_table_has_a_row_for_each_frame_and_target(track, film, table, rows, capsys):
    assert track(film(), *MOVING, *RESTING) == 0
    assert table.read_text().splitlines()[:2] == [
        "frame,target,x,y,w,h,confidence,lost,time,x1,y1,x2,y2,x3,y3,x4,y4",
        "0,0,10.00,20.00,20.00,20.00,1.000,0,0.000,10.00,20.00,30.00,20.00,30.00,40.00,10.00,40.00",
    ]
    assert [(row["frame"], row["target"]) for row in rows()] == [(n, target) for n in range(30) for target in "01"]
    assert [row["x"] for row in rows()] == pytest.approx([x for n in range(30) for x in (10 + 2 * n, 120)], abs=0.5)
    assert "fps" in capsys.readouterr().err


def test_without_output_the_table_alone_is_on_standard_output(track, command, folder, table, capsys):
    main([*command[:3], str(folder), *MOVING])
    printed = capsys.readouterr().out
    track(folder, *MOVING)
    assert printed == table.read_text()


def test_targets_share_one_network_and_do_not_affect_each_other(device, track, folder, rows):
    from trackers.features.networks.loading import Network

    options = "--tracker", "TCNN", "--device", device, "--end", 2
    gc.collect()  # a network that an earlier test left behind would be reused
    with mock.patch.object(Network, "__init__", autospec=True, side_effect=Network.__init__) as built:
        assert track(folder, *RESTING, *MOVING, *options) == 0
    assert built.call_count <= 1
    second = [row | {"target": "0"} for row in rows()[1::2]]
    track(folder, *MOVING, *options)
    assert rows() == second


def test_a_lost_target_is_marked(track, film, scene, rows):
    track(film(frames=[scene(0), scene(1), 0 * scene(2), scene(3)]), *MOVING)
    assert [(row["confidence"], row["lost"]) for row in rows()] == [(1, 0), (0.75, 0), (0, 1), (0.75, 0)]


@pytest.mark.parametrize("kind", ["clip.avi", "clip.mp4", "folder", "0"])
def test_start_and_end_choose_the_same_frames_in_every_source(kind, request, track, film, folder, rows):
    source = film(kind) if "." in kind else folder if kind == "folder" else request.getfixturevalue("camera") or kind
    assert track(source, "--box", "20,20,20,20", "--start", 5, "--end", 11) == 0
    assert [row["frame"] for row in rows()] == list(range(5, 12))
    assert [row["x"] for row in rows()] == pytest.approx(range(20, 34, 2), abs=0.5)


@pytest.mark.parametrize(("start", "end"), [("0.2s", "0.44s"), ("0:00.19", "0:00:00.45"), ("0.2", "11")])
@pytest.mark.parametrize("kind", ["clip.mkv", "clip.ts", "folder"])
def test_start_and_end_may_be_times(kind, start, end, track, film, folder, rows):
    source = (folder, "--fps", 25) if kind == "folder" else (film(kind),)
    assert track(*source, "--box", "20,20,20,20", "--start", start, "--end", end) == 0
    assert [(row["frame"], row["time"]) for row in rows()] == [(number, number / 25) for number in range(5, 12)]


@pytest.mark.parametrize("text", ["", "-1", "1:2", "1:75", "1:75:00", "1e3", "five", "3 s"])
def test_other_moments_are_refused(text):
    with pytest.raises(ValueError, match="neither a frame's number"):
        parse_moment(text)


@pytest.mark.parametrize("inner", ["color", "img"])
def test_a_benchmark_sequence_is_a_source(inner, track, folder, tmp_path, rows):
    (sequence := tmp_path / "sequence").mkdir()
    folder.rename(sequence / inner)
    assert track(sequence, *MOVING) == 0
    assert len(rows()) == 12


@pytest.mark.parametrize("name", ["12:30.mp4", "100%d.mp4", "été à la plage.mp4"])
def test_any_file_name_works(name, track, film, frames_of, tmp_path, monkeypatch):
    film().rename(tmp_path / name)
    monkeypatch.chdir(tmp_path)
    assert track(name, *MOVING, "--render", f"out-{name}") == 0
    assert len(frames_of((tmp_path / f"out-{name}").rename(tmp_path / "plain.mp4"))) == 30


def test_memory_is_flat(track, film, scene, tmp_path):
    def peak(length):
        source = film(frames=[scene(0, size=(320, 240))] * length)
        tracemalloc.start()
        try:
            assert track(source, *MOVING, "--render", tmp_path / "out.mp4") == 0
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(2)  # imports
    assert peak(200) < peak(20) + 20 * scene(0, size=(320, 240)).nbytes  # as many may wait in the threads


class TestEndingEarly:
    def test_a_damaged_image(self, track, folder, rows, capsys):
        (folder / "8.png").write_bytes(b"no picture")
        assert track(folder, *MOVING) == 1
        assert len(rows()) == 7
        assert "8.png" in capsys.readouterr().err

    def test_an_image_of_another_size(self, track, folder, scene, rows, capsys):
        cv2.imwrite(str(folder / "8.png"), scene(7, size=(200, 120)))
        assert track(folder, *MOVING) == 1
        assert len(rows()) == 7
        assert "frame 7: the frame's size" in capsys.readouterr().err

    def test_an_unplugged_camera(self, track, camera, rows, capsys):
        assert track(0, *MOVING) == 1
        assert len(rows()) == 20
        assert "camera 0 stopped" in capsys.readouterr().err

    @pytest.mark.parametrize("names", ["SIGINT", "SIGTERM", "SIGHUP", "SIGHUP SIGHUP"])
    def test_a_signal(self, names, track, folder, rows, frames_of, tmp_path, capsys):
        signals = " ".join(str(signal.Signals[name].value) for name in names.split())
        options = "--set", "fail_at=7", "--set", f"signals={signals}", "--render", tmp_path / "out.mp4"
        assert track(folder, *MOVING, *options) == 130
        assert len(rows()) == len(frames_of(tmp_path / "out.mp4")) == 8
        assert "Frames 0 to 7 are kept" in capsys.readouterr().err

    def test_nohup_is_respected(self, track, folder, rows):
        previous = signal.signal(signal.SIGHUP, signal.SIG_IGN)
        try:
            assert track(folder, *MOVING, "--set", "fail_at=7", "--set", f"signals={signal.SIGHUP:d}") == 0
        finally:
            signal.signal(signal.SIGHUP, previous)
        assert len(rows()) == 12

    def test_a_fault_after_the_end_is_not_met(self, track, folder):
        (folder / "8.png").write_bytes(b"no picture")
        assert track(folder, *MOVING, "--end", 6) == 0


class TestRefusals:
    @pytest.mark.parametrize(
        ("arguments", "cause"),
        [
            (["absent.mp4"], "absent.mp4 is not a video file"),
            (["notes.txt"], "not a readable video"),
            (["."], "holds no images"),
            (["frames", "--start", 12], "has no frame 12"),
            (["clip.avi", "--start", 30], "has no frame 30"),
            (["frames", "--start", 5, "--end", 4], "--end 4 comes before --start 5"),
            (["frames", "--box", "5,5,0,0"], "no area"),
            (["frames", "--explain"], "add --render FILE or --show"),
            (["frames", "--render", "out.gif"], "must end in one of .mp4"),
            (["frames", "--render", "out.mp4", "--output", "out.mp4"], "name the same file"),
            (["frames", "--output", "boxes.xlsx"], "must end in .csv"),
            (
                ["frames", "--box", "0.19,0.33,0.12,0.17"],
                "shares of the frame: give pixels, which would be 30,40,19,20",
            ),
            (["frames", "--point", "20,30"], "only WSJSSC_SAM can start from a point"),
            (["frames", "--masks", "masks"], "needs a tracker that gives masks"),
            (["frames", "--start", "9s"], "has no frame at 9 s"),
            (["clip.avi", "--start", "0:09"], "has no frame at 9 s"),
            (["clip.avi", "--start", "1s", "--end", 3], "no target is in the frames"),
            (["clip.avi", "--fps", 10], "has time stamps of its own"),
            (["frames", "--set", "fail_at=1"], "frame 1: the tracker broke"),
            (["frames", "--render", "notes.txt/out.mp4"], "notes.txt is not a folder"),
            (["frames", "--output", "frames"], "is a folder"),
            (["frames", "--tracker", "KCF"], "unknown tracker"),
        ],
    )
    def test_a_mistake_is_named_and_spares_the_old_table(
        self, arguments, cause, track, folder, film, table, monkeypatch, capsys
    ):
        monkeypatch.chdir(film().parent)
        Path("notes.txt").write_text("earlier results\n" * 100)
        table.write_text(earlier := "frame,target,x,y,w,h,confidence,lost\n0,0,10.00,20.00,20.00,20.00,1.000,0\n")
        assert track(*arguments, *MOVING) == 1
        assert cause in capsys.readouterr().err.splitlines()[-1]
        assert table.read_text() == earlier
        assert not list(Path().glob(".*"))

    def test_an_absent_camera(self, track, camera, capsys):
        assert track(3, *MOVING) == 1
        assert "cannot open camera 3" in capsys.readouterr().err


class TestBoxes:
    @given(st.tuples(*[st.floats(-1e6, 1e6)] * 4), st.sampled_from([",", ", ", " ", "\t"]), st.sampled_from(["", "\r"]))
    def test_numbers_survive_any_separator(self, box, separator, ending):
        assert parse_box(separator.join(map(str, box)) + ending) == box

    def test_corners_give_the_upright_box(self):
        assert parse_box("10,20,40,20,40,60,10,60") == (10, 20, 30, 40)

    @pytest.mark.parametrize("text", ["", "1,2,3", "1,2,3,4,5", "1,2,,3,4", "a,b,c,d"])
    def test_other_text_is_refused(self, text):
        with pytest.raises(argparse.ArgumentTypeError, match="x,y,w,h"):
            parse_box(text)

    def test_a_negative_x_is_not_taken_for_an_option(self, track, folder, rows):
        assert track(folder, "--box", "-5,20,40,20") == 0
        assert rows()[0]["x"] == -5
