import os
import struct

import av
import cv2
import numpy as np
import pytest

from trackers.video import decoding, tiff
from trackers.video.sources import open_source

MOVING = "--box", "10,20,20,20"
KINDS = [
    ("clip.mp4", None),
    ("clip.mkv", None),
    ("clip.ts", None),
    ("clip.webm", None),
    ("clip.avi", None),
    ("clip.avi", "libx264"),
    ("clip.h264", None),
    ("clip.mpg", None),
]


def shown(frames):
    """Each frame's number, and the number that its picture was drawn for."""
    return [(frame.number, round((np.argmax(frame.image[30, :, 1] > 160) - 10) / 2)) for frame in frames]


def pairs(numbers):
    return [(number, number) for number in numbers]


def places(path):
    with av.open(str(path)) as file:
        return [packet.pos for packet in file.demux(video=0) if packet.size]


@pytest.mark.parametrize(("name", "codec"), KINDS)
def test_a_frame_has_one_number_and_time_however_it_is_reached(name, codec, film, scene, monkeypatch):
    monkeypatch.setattr(decoding, "BATCH_FRAMES", 7)
    source = open_source(film(name, [scene(number) for number in range(50)], codec=codec))
    assert shown(source.backwards(43, 2)) == pairs(range(43, 1, -1))
    assert shown(source.frames(33)) == pairs(range(33, 50))
    assert [frame.time for frame in source.frames(0)] == pytest.approx(np.arange(50) / 25)
    assert source.number_at(1.0) == 25
    assert source.lacks(50)
    assert not source.lacks(49)


@pytest.mark.parametrize("name", ["clip.mp4", "clip.mkv", "clip.ts", "clip.webm"])
def test_the_way_back_does_not_decode_from_the_start_again(name, film, scene, monkeypatch):
    monkeypatch.setattr(decoding, "BATCH_FRAMES", 7)
    source = open_source(film(name, [scene(number % 50) for number in range(100)]))
    count, decoded = source._count, []
    monkeypatch.setattr(source, "_count", lambda *given: (decoded.append(1) or each for each in count(*given)))
    assert len(list(source.backwards(99, 0))) == 100
    assert len(decoded) < 230


@pytest.mark.parametrize("name", ["clip.mp4", "clip.mkv", "clip.ts"])
def test_a_pause_is_no_damage(name, film):
    stamps = [*range(15), *range(500, 515)]
    frames = list(open_source(film(name, stamps=stamps, sound=np.zeros(8000 * 22))).frames(0))
    assert shown(frames) == pairs(range(30))
    assert [frame.time for frame in frames] == pytest.approx(np.array(stamps) / 25)


@pytest.mark.parametrize("lost", [(11, 15), (12, 13), (21, 23), (27, 29)])
@pytest.mark.parametrize("name", ["clip.mp4", "clip.mkv", "clip.ts", "clip.webm", "clip.avi"])
def test_damage_never_renumbers_frames(name, lost, film):
    path = film(name, max_b_frames=0)
    data, (start, stop) = bytearray(path.read_bytes()), (places(path)[index] for index in lost)
    data[start:stop] = bytes(stop - start)
    path.write_bytes(data)
    frames = []
    with pytest.raises(ValueError, match=r"damaged at frame|truncated") as error:
        frames.extend(open_source(path).frames(0))
    assert f" {len(frames)}" in str(error.value)
    assert shown(frames[: lost[0]]) == pairs(range(len(frames[: lost[0]])))
    assert lost[0] - 3 <= len(frames) <= lost[0] + 1


@pytest.mark.parametrize("name", ["clip.avi", "clip.mkv", "clip.webm", "clip.mp4"])
def test_a_truncated_video_keeps_its_frames_and_fails(name, track, film, rows, frames_of, tmp_path, capsys):
    path = film(name, options={"movflags": "faststart"} if name == "clip.mp4" else None)
    os.truncate(path, places(path)[22] + 9)
    assert track(path, *MOVING, "--render", tmp_path / "out.mp4") == 1
    assert 18 <= len(rows()) == len(frames_of(tmp_path / "out.mp4")) <= 23
    said = capsys.readouterr().err
    assert "is truncated" in said
    assert f"Frames 0 to {len(rows()) - 1} are kept" in said


def test_damage_at_the_start_of_an_mkv(film):
    path = film("clip.mkv", options={"cluster_time_limit": "100"})
    data, (start, stop) = bytearray(path.read_bytes()), places(path)[:4:3]
    data[start - 4 : stop] = bytes(stop - start + 4)
    path.write_bytes(data)
    with pytest.raises(ValueError, match="damaged at frame 0"):
        open_source(path)


def test_an_mp4_that_lost_its_index(film):
    path = film("clip.mp4")
    os.truncate(path, path.stat().st_size // 2)
    with pytest.raises(ValueError, match="truncated"):
        open_source(path)


def test_a_whole_video_whose_header_overstates_its_length_is_no_failure(film, capsys):
    path = film()
    data = bytearray(path.read_bytes())
    struct.pack_into("<i", data, data.index(b"strh") + 40, 90)
    path.write_bytes(data)
    assert len(list(open_source(path).frames(0))) == 30
    assert "gave 30 frames where its header suggests 90" in capsys.readouterr().err


def test_recordings_joined_end_to_end_are_one_video(film, scene, tmp_path):
    parts = [film(f"{first}.ts", [scene(first + number) for number in range(20)]).read_bytes() for first in (0, 20)]
    (tmp_path / "all.ts").write_bytes(b"".join(parts))
    source = open_source(tmp_path / "all.ts")
    assert [frame.time for frame in source.frames(0)] == pytest.approx(np.arange(40) / 25)
    assert shown(source.frames(32)) == pairs(range(32, 40))


def test_a_turn_part_way_is_an_error(track, film, scene, rows, tmp_path, capsys):
    turned = [np.ascontiguousarray(np.rot90(scene(0)))] * 5
    (tmp_path / "all.ts").write_bytes(
        film("1.ts").read_bytes() + film("2.ts", turned, stamps=range(30, 35)).read_bytes()
    )
    assert track(tmp_path / "all.ts", *MOVING) == 1
    assert len(rows()) == 30
    assert "frame 30: the frame's size is 120 x 160" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("store", "matrix"),
    [
        (np.rot90, (0, 1, -1, 0)),
        (lambda image: np.rot90(image, 2), (-1, 0, 0, -1)),
        (lambda image: np.rot90(image, 3), (0, -1, 1, 0)),
        (np.fliplr, (-1, 0, 0, 1)),
    ],
)
def test_a_phone_video_comes_out_upright(store, matrix, film, scene):
    a, b, c, d = (value << 16 for value in matrix)
    path = film("phone.mp4", [np.ascontiguousarray(store(scene(0)))], matrix=(a, b, 0, c, d, 0, 0, 0, 1 << 30))
    (frame,) = open_source(path).frames(0)
    assert cv2.PSNR(frame.image, scene(0)) > 35


def test_interlaced_video(film):
    path = film("clip.ts", options=None, flags=av.codec.context.Flags.interlaced_dct)
    with av.open(str(path)) as file:
        assert next(file.decode(video=0)).interlaced_frame
    assert shown(open_source(path).frames(0)) == pairs(range(30))


def test_12_bit_data_in_a_16_bit_video(film, scene):
    path = film("clip.mkv", [scene(0)[..., 0].astype(np.uint16) << 4], codec="ffv1", pix_fmt="gray16le")
    assert np.array_equal(next(open_source(path).frames(0)).image, scene(0))


@pytest.mark.parametrize(
    "store", [np.copy, lambda image: image[..., 0].astype(np.uint16) << 2, lambda image: image.astype(np.uint16) << 4]
)
def test_a_tiff_stack_is_a_video(store, scene, tmp_path, monkeypatch):
    monkeypatch.setattr(tiff, "BATCH_BYTES", 10 * scene(0).nbytes)
    cv2.imwritemulti(str(tmp_path / "stack.TIF"), [store(scene(number)) for number in range(20)])
    source = open_source(tmp_path / "stack.TIF")
    assert np.array_equal([frame.image for frame in source.frames(3)], [scene(number) for number in range(3, 20)])
    assert shown(source.backwards(17, 1)) == pairs(range(17, 0, -1))
    with pytest.raises(ValueError, match="name it instead of its folder"):
        open_source(tmp_path)
    os.truncate(tmp_path / "stack.TIF", (tmp_path / "stack.TIF").stat().st_size // 2)
    with pytest.raises(ValueError, match="truncated"):
        open_source(tmp_path / "stack.TIF")


def test_a_picture_beside_a_sequence_s_frames_is_not_taken_for_them(folder):
    frames = folder.rename(folder.with_name("color"))
    (frames / "12.png").rename(frames.with_name("preview.png"))
    assert open_source(frames.parent).length == 11


def test_a_tag_that_is_not_utf_8_is_no_fault(film):
    path = film("clip.avi")
    data = path.read_bytes()
    assert b"Lavf" in data
    path.write_bytes(data.replace(b"Lavf", "Café".encode("latin-1")))
    assert shown(open_source(path).frames(0)) == pairs(range(30))
