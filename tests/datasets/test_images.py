import cv2
import numpy as np
import pytest

from trackers.video.images import list_frames, read_image


@pytest.mark.parametrize("suffix", [".png", ".tif", ".pgm"])
def test_16_bit_files_keep_their_whole_range(tmp_path, suffix):
    levels = np.arange(256, dtype=np.uint16).reshape(16, 16)
    path = tmp_path / f"żółw 100%{suffix}"
    cv2.imencode(suffix, levels * 257)[1].tofile(path)
    image = read_image(path)
    assert image.dtype == np.uint8
    assert np.array_equal(image, np.dstack([levels] * 3))


@pytest.mark.parametrize("content", [b"", b"not a picture"])
def test_a_damaged_file_is_named(tmp_path, content):
    (tmp_path / "7.jpg").write_bytes(content)
    with pytest.raises(ValueError, match=r"7\.jpg is damaged"):
        read_image(tmp_path / "7.jpg")


def test_frames_come_in_the_order_of_their_numbers(tmp_path):
    for name in ["10.jpg", "2.PNG", "1.jpeg", "._1.jpeg", "Thumbs.db"]:
        (tmp_path / name).touch()
    assert [path.name for path in list_frames(tmp_path)] == ["1.jpeg", "2.PNG", "10.jpg"]
