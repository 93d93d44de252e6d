import argparse
import gc
import os
import signal
import struct
import tracemalloc
from unittest import mock

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from vot_wrappers.cli import main
from vot_wrappers.commands.track import parse_box

MOVING = "--box", "10,20,20,20"
RESTING = "--box", "120,80,20,20"


def test_the_table_has_a_row_for_each_frame_and_target(track, film, table, rows, capsys):
    assert track(film(), *MOVING, *RESTING) == 0
    assert table.read_text().splitlines()[:2] == [
        "frame,target,x,y,w,h,confidence,lost",
        "0,0,10.00,20.00,20.00,20.00,1.000,0",
    ]
    assert [(row["frame"], row["target"]) for row in rows()] == [(n, target) for n in range(30) for target in (0, 1)]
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
    second = [row | {"target": 0} for row in rows()[1::2]]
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


@pytest.mark.parametrize("inner", ["color", "img"])
def test_a_benchmark_sequence_is_a_source(inner, track, folder, tmp_path, rows):
    (sequence := tmp_path / "sequence").mkdir()
    folder.rename(sequence / inner)
    assert track(sequence, *MOVING) == 0
    assert len(rows()) == 12


def test_16_bit_grey_images_give_the_boxes_of_8_bit_ones(track, folder, rows):
    track(folder, *MOVING)
    expected = rows()
    for path in folder.iterdir():
        cv2.imwrite(str(path), cv2.imread(str(path), cv2.IMREAD_GRAYSCALE).astype(np.uint16) << 8)
    track(folder, *MOVING)
    assert rows() == expected


@pytest.mark.parametrize("name", ["12:30.mp4", "100%d.mp4", "été à la plage.mp4"])
def test_any_file_name_works(name, track, film, frames_of, tmp_path, monkeypatch):
    film().rename(tmp_path / name)
    monkeypatch.chdir(tmp_path)
    assert track(name, *MOVING, "--render", f"out-{name}") == 0
    assert len(frames_of((tmp_path / f"out-{name}").rename(tmp_path / "plain.mp4"))) == 30


@pytest.mark.parametrize(("clockwise_turns", "matrix"), [(1, (0, 1, -1, 0)), (2, (-1, 0, 0, -1)), (3, (0, -1, 1, 0))])
def test_a_phone_video_comes_out_upright(clockwise_turns, matrix, track, film, scene, rows, frames_of, tmp_path):
    """A phone stores the sensor's picture, and the turn that rights it as a matrix in the MP4's track header."""
    path = film("phone.mp4", [np.ascontiguousarray(np.rot90(scene(n), clockwise_turns)) for n in range(10)])
    data = bytearray(path.read_bytes())
    a, b, c, d = (value << 16 for value in matrix)
    struct.pack_into(">5i", data, data.rindex(b"tkhd") + 44, a, b, 0, c, d)
    path.write_bytes(data)

    assert track(path, *MOVING, "--render", tmp_path / "out.mp4") == 0
    assert (rows()[-1]["x"], rows()[-1]["y"]) == pytest.approx((28, 20), abs=0.5)
    assert frames_of(tmp_path / "out.mp4")[0].shape == (120, 160, 3)


@pytest.mark.parametrize("suffix", [".mp4", ".mov", ".avi", ".webm"])
def test_the_rendered_video_shows_the_box_at_the_source_s_rate(suffix, track, film, frames_of, tmp_path):
    rendered = tmp_path / "new folder" / f"out{suffix}"
    assert track(film(rate=12), *MOVING, "--render", rendered) == 0
    pictures = frames_of(rendered)
    assert len(pictures) == 30
    assert cv2.VideoCapture(str(rendered)).get(cv2.CAP_PROP_FPS) == 12
    blue, _, red = pictures[20][40, 55:65].mean(0)  # the box's lower edge
    assert red > blue + 80


def test_a_picture_holds_the_last_frame(track, folder, tmp_path):
    assert track(folder, *MOVING, "--end", 9, "--render", tmp_path / "last.png") == 0
    assert cv2.imread(str(tmp_path / "last.png"))[40, 38].tolist() == [40, 40, 230]


def test_a_full_disk_is_reported(track, folder, tmp_path, capsys):
    if not os.access("/dev/full", os.W_OK):
        pytest.skip("needs /dev/full")
    (tmp_path / "out.mp4").symlink_to("/dev/full")
    assert track(folder, *MOVING, "--render", tmp_path / "out.mp4") == 1
    assert "out.mp4" in capsys.readouterr().err.splitlines()[-1]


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
    assert peak(300) < peak(20) + scene(0, size=(320, 240)).nbytes


class TestEndingEarly:
    @pytest.mark.parametrize("name", ["clip.avi", "clip.mkv"])
    def test_a_truncated_video(self, name, track, film, rows, frames_of, tmp_path, capsys):
        path = film(name)
        os.truncate(path, path.stat().st_size * 3 // 4)
        readable = len(frames_of(path))
        assert 5 < readable < 30

        assert track(path, *MOVING, "--render", tmp_path / "out.mp4") == 1
        assert len(rows()) == len(frames_of(tmp_path / "out.mp4")) == readable
        said = capsys.readouterr().err
        assert "is truncated" in said
        assert f"Frames 0 to {readable - 1} are kept" in said

    def test_an_mp4_that_lost_its_index(self, track, film, capsys):
        path = film("clip.mp4")
        os.truncate(path, path.stat().st_size // 2)
        assert track(path, *MOVING) == 1
        assert "truncated" in capsys.readouterr().err

    def test_a_whole_video_whose_header_overstates_its_length_is_no_failure(self, track, film, rows, capsys):
        path = film()
        data = bytearray(path.read_bytes())
        struct.pack_into("<i", data, data.index(b"strh") + 40, 90)
        path.write_bytes(data)
        assert track(path, *MOVING) == 0
        assert len(rows()) == 30
        assert "gave 30 frames where its header suggests 90" in capsys.readouterr().err

    def test_a_video_that_is_damaged_halfway(self, track, film, rows, capsys):
        path = film()
        data = bytearray(path.read_bytes())
        chunk = data.index(b"00dc", len(data) // 2)
        (size,) = struct.unpack_from("<i", data, chunk + 4)
        data[chunk + 8 : chunk + 8 + size] = bytes(size)
        path.write_bytes(data)
        assert track(path, *MOVING) == 1
        assert f"damaged at frame {len(rows())}" in capsys.readouterr().err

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

    @pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
    def test_ctrl_c(self, stop, launch, folder, rows, frames_of, tmp_path):
        first = (folder / "1.png").read_bytes()
        os.mkfifo(gate := folder / "13.png")  # holds the run at frame 12 until the signal is sent
        (folder / "14.png").write_bytes(first)
        process = launch(folder, *MOVING, *RESTING, "--render", tmp_path / "out.mp4")
        with gate.open("wb") as pipe:
            assert len(rows()) == 2 * 12  # on the disk already, in case of a kill
            process.send_signal(stop)
            pipe.write(first)
        _, said = process.communicate(timeout=60)

        assert process.returncode == 130
        assert len(rows()) == 2 * 13
        assert len(frames_of(tmp_path / "out.mp4")) == 13
        assert "Frames 0 to 12 are kept" in said
        assert "interrupted" in said


class TestRefusals:
    @pytest.mark.parametrize("option", ["--output", "--render"])
    @pytest.mark.parametrize("link", [None, os.symlink, os.link])
    def test_an_output_never_overwrites_the_video(self, option, link, track, film, tmp_path, capsys):
        source = output = film()
        before = source.read_bytes()
        if link:
            link(source, output := tmp_path / "alias.avi")
        assert track(source, *MOVING, option, tmp_path / "absent" / ".." / output.name) == 1
        assert source.read_bytes() == before
        assert "would be overwritten" in capsys.readouterr().err

    @pytest.mark.parametrize(
        ("option", "name"),
        [("--render", "3.png"), ("--output", "3.png"), ("--render", "new.png"), ("--output", "groundtruth.txt")],
    )
    def test_an_output_never_changes_a_folder_s_sequence(self, option, name, track, folder):
        (folder / "groundtruth.txt").write_text("10,20,20,20\n")
        before = {path: path.read_bytes() for path in folder.iterdir()}
        assert track(folder, *MOVING, option, folder / name) == 1
        assert {path: path.read_bytes() for path in folder.iterdir()} == before

    def test_outputs_may_lie_beside_the_frames(self, track, folder):
        for _ in range(2):
            assert track(folder, *MOVING, "--output", folder / "boxes.csv", "--render", folder / "out.mp4") == 0

    @pytest.mark.parametrize(
        ("arguments", "cause"),
        [
            (["absent.mp4"], "absent.mp4 is not a video file"),
            (["boxes.csv"], "not a readable video"),
            (["."], "holds no images"),
            (["frames", "--start", 12], "has no frame 12"),
            (["clip.avi", "--start", 30], "has no frame 30"),
            (["frames", "--start", 5, "--end", 4], "--end 4 comes before --start 5"),
            (["frames", "--box", "5,5,0,0"], "no area"),
            (["frames", "--explain"], "add --render FILE or --show"),
            (["frames", "--render", "out.gif"], "must end in one of .mp4"),
            (["frames", "--render", "out.mp4", "--output", "out.mp4"], "both name"),
            (["frames", "--output", "frames"], "is a folder"),
            (["frames", "--tracker", "KCF"], "unknown tracker"),
        ],
    )
    def test_a_mistake_is_one_line_and_spares_the_old_table(
        self, arguments, cause, track, folder, film, table, monkeypatch, capsys
    ):
        monkeypatch.chdir(film().parent)
        table.write_text("earlier results")
        assert track(*arguments, *MOVING) == 1
        (line,) = capsys.readouterr().err.splitlines()
        assert cause in line
        assert table.read_text() == "earlier results"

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
