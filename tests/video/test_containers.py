import os

import pytest

from trackers.video.containers import is_truncated


@pytest.mark.parametrize("name", ["clip.mp4", "clip.mov", "clip.avi", "clip.mkv"])
def test_every_cut_through_the_frames_is_seen(name, film):
    path = film(name)
    assert not is_truncated(path)
    for size in range(path.stat().st_size // 2, 100, -97):
        os.truncate(path, size)
        assert is_truncated(path)


@pytest.mark.parametrize("name", ["clip.mp4", "clip.avi", "clip.mkv"])
def test_data_after_the_end_is_no_truncation(name, film):
    path = film(name)
    path.write_bytes(path.read_bytes() + b"a phone maker's own trailer")
    assert not is_truncated(path)


@pytest.mark.parametrize(
    ("data", "truncated"),
    [
        (b"\0\0\0\x08ftyp\0\0\0\x01mdat" + (20).to_bytes(8) + b"1234", False),
        (b"\0\0\0\x08ftyp\0\0\0\x01mdat" + (21).to_bytes(8) + b"1234", True),
        (b"\0\0\0\x08ftyp\0\0\0\0mdat to the end", False),
        (b"RIFF\x04\0\0\0AVI RIFF\x08\0\0\0AVIX", True),
        (b"\x1a\x45\xdf\xa3\x80\x18\x53\x80\x67\x01" + b"\xff" * 7 + b"a live recording", False),
        (b"", False),
    ],
)
def test_long_and_open_ended_containers(data, truncated, tmp_path):
    (tmp_path / "clip").write_bytes(data)
    assert is_truncated(tmp_path / "clip") == truncated
