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


@pytest.mark.parametrize(
    "names",
    [
        ["0.0", "0.05", "0.1", "0.15", "0.2", "1.0", "10.0"],
        ["t1s", "t1.25s", "t1.5s", "t2s"],
        ["0.90", "0.95", "1.00", "10.00"],
        ["clip1.8", "clip1.9", "clip1.10", "clip1.11", "clip2.1"],
        ["frame.9", "frame.10"],
    ],
)
def test_a_dot_between_digits_is_a_decimal_point_unless_it_parts_two_counts(names, tmp_path):
    for name in names:
        (tmp_path / f"{name}.jpg").touch()
    assert [path.stem for path in list_frames(tmp_path)] == names


@pytest.mark.parametrize("bits", [8, 10, 12, 14, 16])
def test_deep_data_reads_as_its_8_bit_copy_also_in_a_dark_frame(bits, tmp_path):
    copies = [np.arange(256, dtype=np.uint8).reshape(16, 16) // dimming for dimming in (9, 1, 5)]
    for number, copy in enumerate(copies):
        cv2.imwrite(str(tmp_path / f"{number}.png"), copy.astype(np.uint16) << bits - 8)
    for number, copy in enumerate(copies):
        assert np.array_equal(read_image(tmp_path / f"{number}.png"), np.dstack([copy] * 3))
