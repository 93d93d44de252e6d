import os
import signal
from fractions import Fraction

import av
import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis.extra.numpy import array_shapes, arrays
from PIL import Image

from trackers.video.outputs.tables import run_lengths

MOVING = "--box", "10,20,20,20"
RESTING = "--box", "120,80,20,20"
VIDEOS = [".mp4", ".mov", ".mkv", ".avi", ".webm"]
OUTPUTS = [
    *(("--output", f"out{suffix}") for suffix in (".csv", ".txt", ".json")),
    *(("--render", f"out{suffix}") for suffix in (*VIDEOS, ".png", ".jpg")),
]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def blinking(film, scene):
    """The targets are lost in frame 2."""
    return film(frames=[scene(0), scene(1), 0 * scene(2), scene(3)])


@pytest.mark.filterwarnings("ignore::DeprecationWarning")  # in the libraries that read them
class TestFormats:
    def test_motmetrics_reads_the_mot_rows(self, track, blinking, tmp_path):
        motmetrics = pytest.importorskip("motmetrics")
        assert track(blinking, *MOVING, *RESTING, "--output", tmp_path / "gt.txt") == 0
        assert (tmp_path / "gt.txt").read_text().startswith("1,1,11.00,21.00,20.00,20.00,1,1,")
        found = motmetrics.io.loadtxt(tmp_path / "gt.txt", min_confidence=1)  # it counts pixels from 0 again
        assert list(found.index) == [(frame, target) for frame in (1, 2, 4) for target in (1, 2)]
        assert found.loc[4, 1][["X", "Y", "Width", "Height"]].tolist() == [16, 20, 20, 20]

    def test_pycocotools_reads_the_boxes_and_masks(self, track, with_masks, blinking, scene, tmp_path):
        coco = pytest.importorskip("pycocotools.coco")
        assert track(blinking, "--point", "20,30", *RESTING, "--output", tmp_path / "out.JSON") == 0
        data = coco.COCO(str(tmp_path / "out.JSON"))
        assert [len(data.getAnnIds(image)) for image in data.imgs] == [2, 2, 0, 2]
        assert [category["name"] for category in data.cats.values()] == ["0", "1"]
        moving, resting = data.loadAnns(data.getAnnIds(4))
        assert (moving["bbox"], moving["area"]) == ([16, 20, 20, 20], 400)
        assert np.array_equal(data.annToMask(moving) | data.annToMask(resting), scene(3)[..., 0] > 160)

    @given(arrays(bool, array_shapes(min_dims=2, max_dims=2)))
    def test_run_lengths_are_those_of_pycocotools(self, mask):
        tools = pytest.importorskip("pycocotools.mask")
        ours = tools.frPyObjects({"size": mask.shape, "counts": run_lengths(mask)}, *mask.shape)
        assert ours["counts"] == tools.encode(np.asfortranarray(mask, np.uint8))["counts"]

    def test_the_format_may_be_named(self, track, folder, tmp_path):
        assert track(folder, *MOVING, "--output", tmp_path / "out.txt", "--format", "csv") == 0
        assert (tmp_path / "out.txt").read_text().startswith("frame,target")


class TestMasks:
    def test_masks_come_out_as_davis_has_them(self, track, with_masks, folder, tmp_path):
        labels = np.zeros((120, 160), np.uint8)
        labels[20:40, 10:30], labels[80:100, 120:140], labels[0] = 1, 3, 255
        start = Image.fromarray(labels)
        start.putpalette(bytes(range(256)) * 3)
        start.save(tmp_path / "start.png")
        assert track(folder, "--mask", tmp_path / "start.png", "--masks", tmp_path / "masks") == 0
        assert {path.name for path in (tmp_path / "masks").iterdir()} == {path.name for path in folder.iterdir()}
        with Image.open(tmp_path / "masks/1.png") as first:
            assert np.array_equal(first, labels * (labels < 255))
            assert first.getpalette()[:15] == [0, 0, 0, 128, 0, 0, 0, 128, 0, 128, 128, 0, 0, 0, 128]

    @pytest.mark.parametrize("kind", ["white.png", "one.png", "soft.jpg", "soft.png", "colour.png", "transparent.png"])
    def test_any_tracker_starts_from_any_picture_of_a_mask(self, kind, track, folder, rows, tmp_path):
        mask = np.zeros((120, 160), np.uint8)
        mask[20:40, 10:30] = 1
        colours = {"one.png": [1], "colour.png": [0, 0, 128], "transparent.png": [0, 0, 0, 255]}
        picture = mask[..., None] * np.uint8(colours.get(kind, [255]))
        cv2.imwrite(str(tmp_path / kind), cv2.blur(picture, (3, 3)) if kind == "soft.png" else picture)
        assert track(folder, "--mask", tmp_path / kind, "--end", 0) == 0
        assert [(row["x"], row["y"], row["w"], row["h"]) for row in rows()] == [(10, 20, 20, 20)]

    def test_a_shorter_run_leaves_no_old_masks_and_a_failed_one_leaves_all(self, track, with_masks, film, tmp_path):
        source, masks = film(), tmp_path / "masks"
        assert track(source, *MOVING, "--masks", masks) == 0
        before = contents(masks)
        assert track(source, *MOVING, "--masks", masks, "--start", "1s", "--end", 2) == 1
        assert contents(masks) == before
        assert track(source, *MOVING, "--masks", masks, "--end", 2) == 0
        assert sorted(path.name for path in masks.iterdir()) == ["00000.png", "00001.png", "00002.png"]

    def test_the_user_s_masks_and_frames_stay(self, track, with_masks, film, folder):
        before = contents(folder)
        assert track(film(), *MOVING, "--masks", folder) == 1
        assert track(folder, *MOVING, "--masks", folder, "--overwrite") == 1
        assert contents(folder) == before

    def test_the_render_shows_the_mask(self, track, with_masks, folder, tmp_path):
        assert track(folder, *RESTING, "--render", tmp_path / "last.png") == 0
        assert cv2.imread(str(tmp_path / "last.png"))[90, 130].tolist() == [158, 158, 244]


class TestRender:
    @pytest.mark.parametrize("suffix", VIDEOS)
    def test_it_shows_the_box_at_the_source_s_rate(self, suffix, track, film, frames_of, tmp_path):
        rendered = tmp_path / "new folder" / f"out{suffix}"
        assert track(film(rate=12), *MOVING, "--render", rendered) == 0
        pictures = frames_of(rendered)
        assert len(pictures) == 30
        assert cv2.VideoCapture(str(rendered)).get(cv2.CAP_PROP_FPS) == pytest.approx(12, abs=0.01)
        blue, _, red = pictures[20][40, 55:65].mean(0)  # the box's lower edge
        assert red > blue + 80
        assert pictures[20][100, 20] == pytest.approx([40] * 3, abs=4)

    @pytest.mark.parametrize("suffix", VIDEOS)
    def test_it_keeps_the_sound_in_step_and_the_pixels_shape(self, suffix, track, film, tmp_path):
        beep = np.sin(np.arange(16000) / 2) * (np.arange(16000) // 1600 == 3)  # from 0.6 to 0.8 s
        source = film("clip.mp4", sound=beep, sample_aspect_ratio=Fraction(4, 3))
        assert track(source, *RESTING, "--start", "0.4s", "--render", tmp_path / f"out{suffix}") == 0
        with av.open(str(tmp_path / f"out{suffix}")) as file:
            stream = file.streams.video[0]
            width, height = stream.codec_context.width, stream.codec_context.height
            assert width * (stream.sample_aspect_ratio or 1) / height == pytest.approx(16 / 9, abs=0.01)
            frames = list(file.decode(video=0, audio=0))
        began = next(frame.time for frame in frames if isinstance(frame, av.VideoFrame))
        heard = [frame for frame in frames if isinstance(frame, av.AudioFrame)]
        levels = np.abs(np.hstack([frame.to_ndarray() for frame in heard])[0].astype(float))
        loud = np.flatnonzero(levels > levels.max() / 2) / 48000 + heard[0].time - began
        assert (loud[0], loud[-1]) == pytest.approx((0.2, 0.4), abs=0.03)
        assert len(levels) / 48000 == pytest.approx(0.8, abs=0.07)

    def test_an_mp4_is_for_browsers_and_keeps_a_pause(self, track, film, tmp_path):
        stamps = [*range(15), *range(100, 115)]
        assert track(film("clip.mkv", stamps=stamps), *MOVING, "--render", tmp_path / "out.mp4") == 0
        with av.open(str(tmp_path / "out.mp4")) as file:
            stream = file.streams.video[0]
            assert (stream.codec_context.name, stream.codec_context.pix_fmt, stream.frames) == ("h264", "yuv420p", 30)
            assert [frame.time for frame in file.decode()] == pytest.approx(np.array(stamps) / 25)

    def test_a_picture_holds_the_last_frame(self, track, folder, tmp_path):
        assert track(folder, *MOVING, "--end", 9, "--render", tmp_path / "last.png") == 0
        assert cv2.imread(str(tmp_path / "last.png"))[40, 38].tolist() == [40, 40, 230]


class TestNothingIsLost:
    @pytest.mark.parametrize(("option", "name"), OUTPUTS)
    def test_only_our_own_output_is_replaced_unasked(self, option, name, track, folder, tmp_path, capsys):
        (path := tmp_path / name).write_text("1,1,11.00,21.00,20.00,20.00,1,1,1\n")
        before = contents(tmp_path)
        assert track(folder, *MOVING, option, path) == 1
        assert "--overwrite" in capsys.readouterr().err
        assert contents(tmp_path) == before
        assert track(folder, *MOVING, option, path, "--overwrite") == 0
        before = contents(tmp_path)
        assert track(folder, *RESTING, option, path, "--set", "fail_at=1") == 1
        assert contents(tmp_path) == before
        assert track(folder, *RESTING, option, path) == 0
        assert path.read_bytes() != before[path]
        assert contents(tmp_path).keys() == before.keys()

    def test_the_csv_of_version_0_2_is_ours_until_a_spreadsheet_saves_it(self, track, folder, table):
        table.write_text("frame,target,x,y,w,h,confidence,lost\n0,0,10,20,20,20,1,0\n")
        assert track(folder, *MOVING) == 1
        table.write_text("frame,target,x,y,w,h,confidence,lost\n0,0,10.00,20.00,20.00,20.00,1.000,0\n")
        assert track(folder, *MOVING) == 0

    @pytest.mark.parametrize("option", ["--output", "--render", "--save-prompts"])
    @pytest.mark.parametrize("link", [None, os.symlink, os.link])
    def test_an_output_never_overwrites_the_video(self, option, link, track, film, tmp_path, capsys):
        source = output = film()
        before = source.read_bytes()
        if link:
            link(source, output := tmp_path / "alias.avi")
        assert track(source, *MOVING, "--overwrite", option, tmp_path / "absent" / ".." / output.name) == 1
        assert source.read_bytes() == before
        assert "would be overwritten" in capsys.readouterr().err

    def test_nor_the_prompts(self, track, folder, table):
        track(folder, *MOVING)
        assert track(folder, "--prompts", table, "--overwrite") == 1

    @pytest.mark.parametrize(
        ("option", "name"),
        [("--render", "3.png"), ("--output", "3.png"), ("--render", "new.png"), ("--output", "groundtruth.txt")],
    )
    def test_an_output_never_changes_a_folder_s_sequence(self, option, name, track, folder):
        (folder / "groundtruth.txt").write_text("10,20,20,20\n")
        before = contents(folder)
        assert track(folder, *MOVING, option, folder / name) == 1
        assert contents(folder) == before

    def test_outputs_may_lie_beside_the_frames(self, track, folder):
        for _ in range(2):
            assert track(folder, *MOVING, "--output", folder / "boxes.csv", "--render", folder / "out.mp4") == 0

    def test_a_picture_too_large_to_encode_spares_the_table(self, track, folder, table, tmp_path, capsys):
        track(folder, *MOVING)
        (wide := tmp_path / "wide").mkdir()
        cv2.imwrite(str(wide / "1.png"), np.zeros((48, 20000, 3), np.uint8))
        before = contents(tmp_path)
        assert track(wide, *MOVING, "--render", tmp_path / "out.mp4") == 1
        assert "cannot encode 20000 x 48" in capsys.readouterr().err
        assert contents(tmp_path) == before

    @pytest.mark.parametrize(("option", "name"), OUTPUTS)
    @pytest.mark.parametrize("share", [0.1, 0.98])
    def test_a_full_disk_is_an_error(self, option, name, share, track, folder, tmp_path, capsys):
        resource = pytest.importorskip("resource")
        arguments = folder, *MOVING, "--output", os.devnull, option, tmp_path / name
        assert track(*arguments) == 0
        limits = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.setrlimit(resource.RLIMIT_FSIZE, (int(share * (tmp_path / name).stat().st_size), limits[1]))
        try:
            status = track(*arguments)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        assert status == 1
        assert f"cannot write {tmp_path / name}" in capsys.readouterr().err.splitlines()[-1]

    @pytest.mark.parametrize("update", [1, 11])
    def test_the_next_run_clears_what_a_killed_one_left(self, update, track, launch, folder, rows, tmp_path):
        arguments = folder, *MOVING, "--render", tmp_path / "out.mp4"
        track(*arguments)
        names = contents(tmp_path).keys()
        process = launch(*arguments, "--set", f"fail_at={update}", "--set", f"signals={signal.SIGKILL:d}")
        assert process.wait(timeout=60) == -signal.SIGKILL
        assert track(*arguments, "--set", "fail_at=1") == 1
        assert contents(tmp_path).keys() == names
        assert len(rows()) == 12 if update == 1 else 5 < len(rows()) < 12
        assert track(*arguments) == 0
