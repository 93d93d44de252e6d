import cv2
import numpy as np
import pytest
from vot.dataset import load_dataset

from vot_wrappers.datasets.folders import read_dataset
from vot_wrappers.datasets.writing import write_dataset

ROW = "11,21,5,6\n"


def make(folder, frames, **files):
    """Frames whose brightness is their place in `frames`, and text files whose names have __ for a dot."""
    for index, name in enumerate(frames):
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        cv2.imwrite(str(path), np.full((8, 8), index % 256, np.uint8))
    for name, text in files.items():
        (folder / name.replace("__", ".")).write_text(text)


def otb_frames(first, last):
    return [f"img/{number:04d}.jpg" for number in range(first, last + 1)]


@pytest.mark.parametrize("pattern", ["{}.jpg", "color/{}.PNG", "img/frame {}.bmp"])
def test_the_toolkit_reads_the_clean_copy_of_an_untidy_folder(tmp_path, pattern):
    frames = [pattern.format(number) for number in range(1, 12)]
    rows = ROW * 5 + "NaN,NaN,NaN,NaN\n" + ROW * 5
    make(tmp_path / "in/cat", frames, GroundTruth__txt=rows, groundtruth_old__txt="", dark__label="0\n1\n")
    (tmp_path / "in/list.txt").write_bytes(b"\xef\xbb\xbfcat \r\n\r\n")
    write_dataset(read_dataset(tmp_path / "in"), tmp_path / "out")

    cat = load_dataset(str(tmp_path / "out"))["cat"]
    assert [frame.image()[0, 0, 0] for frame in cat] == list(range(11))
    assert [cat.tags(index) for index in (0, 1, 5, 10)] == [[], ["dark"], ["absent"], []]
    assert (cat.groundtruth(0).x, cat.groundtruth(0).height) == (11, 6)


def test_a_sequence_starts_where_its_target_appears(tmp_path):
    make(tmp_path, ["1.jpg", "2.jpg", "3.jpg"], groundtruth__txt="NaN\n" + ROW * 2, dark__tag="0\n1\n0\n")
    [sequence] = read_dataset(tmp_path)
    assert [frame.name for frame in sequence.frames] == ["2.jpg", "3.jpg"]
    assert sequence.tags == {"dark": [True, False]}


@pytest.mark.parametrize(
    ("files", "listing", "cause"),
    [
        ({"groundtruth__txt": ROW * 3}, None, "cat has 2 frames but 3 annotations"),
        ({"groundtruth_rect__txt": ROW}, None, "cat has 2 frames but 1 annotations"),
        ({"groundtruth__txt": "NaN\nNaN\n"}, None, "no annotated frame"),
        ({}, None, "cat has no groundtruth.txt"),
        ({"groundtruth__txt": ROW * 2}, "cat\ndog\n", "names dog"),
        ({"groundtruth__txt": ROW * 2}, "cat\ncat\n", "2 sequences named cat"),
        ({"groundtruth__txt": ROW * 2}, "\n", "holds no sequence"),
    ],
)
def test_faults_are_named(tmp_path, files, listing, cause):
    make(tmp_path / "cat", ["1.jpg", "2.jpg"], **files)
    if listing:
        (tmp_path / "list.txt").write_text(listing)
    with pytest.raises(ValueError, match=cause):
        read_dataset(tmp_path)


def test_otb_as_it_is_distributed(tmp_path):
    make(tmp_path / "David", otb_frames(1, 770), groundtruth_rect__txt=ROW * 471)
    make(tmp_path / "football1", otb_frames(1, 81), groundtruth_rect__txt=ROW * 74)
    make(tmp_path / "BlurCar1", otb_frames(247, 249), groundtruth_rect__txt="11\t21\t5\t6\r\n" * 3)
    make(tmp_path / "Human4", otb_frames(1, 2), groundtruth_rect__1__txt="", groundtruth_rect__2__txt=ROW * 2)
    make(tmp_path / "Jogging", otb_frames(1, 1), groundtruth_rect__1__txt=ROW, groundtruth_rect__2__txt="2 3 4 5")
    make(tmp_path / "__MACOSX", ["img/._0001.jpg"])

    found = {sequence.name: sequence for sequence in read_dataset(tmp_path)}
    assert {name: (s.frames[0].stem, s.frames[-1].stem) for name, s in found.items()} == {
        "BlurCar1": ("0247", "0249"),
        "David": ("0300", "0770"),
        "football1": ("0001", "0074"),
        "Human4": ("0001", "0002"),
        "Jogging-1": ("0001", "0001"),
        "Jogging-2": ("0001", "0001"),
    }
    assert found["David"].groundtruth[0] == (10, 20, 5, 6)
    assert found["Jogging-2"].groundtruth == [(1, 2, 4, 5)]
    assert found["Jogging-2"].tags == {"OCC": [True], "DEF": [True], "OPR": [True]}

    (tmp_path / "list.txt").write_text("Jogging2\nblurcar1\n")
    write_dataset(read_dataset(tmp_path), tmp_path / "out")
    assert load_dataset(str(tmp_path / "out")).list() == ["Jogging-2", "BlurCar1"]
