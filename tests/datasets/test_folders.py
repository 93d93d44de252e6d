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
        ({"groundtruth__txt": ROW * 2, "dark__tag": "0\n2\n"}, None, "dark.tag: a tag is 1 or 0 on each frame, not 2"),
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


def test_otb_follows_the_benchmark_s_own_code(tmp_path):
    make(tmp_path / "Tiger1", otb_frames(1, 354), groundtruth_rect__txt=ROW * 5 + "2,3,4,5\n" * 349)
    for name in ("Coke", "Crossing"):
        make(tmp_path / name, otb_frames(1, 1), groundtruth_rect__txt=ROW)
    coke, crossing, tiger = read_dataset(tmp_path)
    assert (tiger.frames[0].stem, len(tiger.frames), tiger.groundtruth[0]) == ("0006", 349, (1, 2, 4, 5))
    assert (set(coke.tags), set(crossing.tags)) == ({"IV", "OPR", "OCC", "FM", "IPR"}, {"SV", "DEF", "BC"})


@pytest.mark.parametrize("text", ["1.0\nTRUE\n0.0\n1\n", "\ufeffyes\r\n1,0\r\nFalse\r\n1;\r\n\r\n", "1,1,0,1"])
def test_tags_as_people_save_them(tmp_path, text):
    make(tmp_path, [f"{n}.jpg" for n in range(4)], groundtruth__txt=ROW * 4, dark__tag=text)
    assert read_dataset(tmp_path)[0].tags == {"dark": [True, True, False, True]}


def test_masks_stand_in_for_boxes_only_on_request(tmp_path):
    make(tmp_path, ["color/1.jpg", "color/2.jpg", "masks/1.png", "masks/2.png"], groundtruth__txt=ROW * 2)
    for number in (1, 2):
        cv2.imwrite(str(tmp_path / f"masks/{number}.png"), np.pad(np.full((2, 3), 255, np.uint8), [(1, 5), (4, 1)]))
    [sequence] = read_dataset(tmp_path)
    assert sequence.groundtruth[0] == (11, 21, 5, 6)
    assert [region.row for region in sequence.with_masks().groundtruth] == ["m4,1,3,2,0,6"] * 2


def test_a_picture_whose_objects_would_be_merged_or_dropped_is_refused(tmp_path):
    make(tmp_path, ["color/1.jpg", "masks/1.png"], groundtruth__txt=ROW)
    picture = np.zeros((20, 20, 3), np.uint8)
    picture[2:8, 2:8], picture[10:16, 10:16] = (255, 255, 255), (0, 0, 255)
    cv2.imwrite(str(tmp_path / "masks/1.png"), picture)
    with pytest.raises(ValueError, match=r"1\.png cannot be told apart"):
        read_dataset(tmp_path)[0].with_masks()


def test_a_protocol_for_one_target_gets_a_sequence_for_each(tmp_path):
    make(tmp_path / "a", ["1.jpg", "2.jpg"], sequence="", groundtruth_x__txt=ROW * 2, groundtruth_y__txt=f"0\n{ROW}")
    assert [(each.name, len(each.frames)) for each in read_dataset(tmp_path)] == [("a_x", 2), ("a_y", 1)]
