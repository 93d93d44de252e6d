import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from vot.region import Mask
from vot.region.io import parse_region

from vot_wrappers.datasets.annotations import read_annotations, upright, write_annotations
from vot_wrappers.datasets.masks import MaskRegion

BOXES = [(1.5, 2, 30, 40), (5, 6, 7, 8)]


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return tmp_path_factory.mktemp("annotations") / "groundtruth.txt"


def read(file, text):
    file.write_bytes(text.encode())
    return read_annotations(file)


@pytest.mark.parametrize(
    "text",
    [
        "1.5,2,30,40\n5,6,7,8",
        "1.5\t2\t30\t40\r\n5\t6\t7\t8\r\n",
        "  1.5   2 30 40 \n5, 6, 7, 8,\n",
        "\ufeff1.5,2,30,40\n\n,,,\n5,6,7,8\n\n",
        "1,5;2;30;40\n5;6;7;8\n",
        '"1,5","2","30","40"\n"5","6","7","8"\n',
        "Ground truth for bag\n1.5,2,30,40\n5,6,7,8\n",
        "x (px),y (px),bb_width,bb_height\n1.5,2,30,40\n5,6,7,8\n",
        "Boxes of the red car\nX,Y,Width,Height\n1.5,2,30,40\n5,6,7,8\n",
    ],
)
def test_files_as_people_save_them(file, text):
    assert read(file, text) == BOXES


@pytest.mark.parametrize("row", ["NaN,NaN,NaN,NaN", "nan nan nan nan", "NaN", "0", "0,0,0,0", "-1,-1,-1,-1", "3,4,0,0"])
def test_absent_target(file, row):
    assert read(file, f"{row}\n5,6,7,8\n") == [None, (5, 6, 7, 8)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1,2,3,4\n1,2,3\n", "line 2: .* found 3 numbers"),
        ("1,2,3,4\n\nend\n", "line 3: 'end' is not a number"),
        ("1,5\t2,5\t30,5\t40,5\n", "line 1: .* one kind of separator"),
        ("n/a,2,3,4\n", "line 1: 'n/a' is not a number"),
        ("1,2,inf,4\n", "infinite"),
        ("1,2,-3,4\n", "negative"),
        ("m10,10,2,2,0,5\n", "runs of a mask do not fit"),
        ("m0,0,99999,99999,0,5\n", "runs of a mask do not fit"),
        ("x min,y min,x max,y max\n1,2,3,4\n", "columns must be x, y, w, h"),
        ("xmin ymin xmax ymax\n1 2 3 4\n", "columns must be x, y, w, h"),
        ("Centre_X;Centre_Y;W;H\n1;2;3;4\n", "columns must be x, y, w, h"),
        ("frame,x,y,w,h,confidence,lost,id\n1,60,80,40,40,0.9,0,7\n", "columns must be x, y, w, h"),
        ("1,1,60,80,40,40,1,-1,-1,-1\n2,1,63,81,40,40,1,-1,-1,-1\n", "10 columns look like a box with"),
        ("60,80,40,40,0.93,17\n", "6 columns look like a box with"),
        ("".join(f"{n},7,{60 + n},80,40,40,93,3\n" for n in (11, 12, 13)), "8 columns look like a box with"),
        ('60,80,"1,040",40\n', "line 1: 1,040 is ambiguous"),
        ("60,5;80;1.040;40\n", "is ambiguous"),
        ("0.25,0.4,0.1,0.2\n", "shares of the frame"),
        ("x1,y1,x2,y2\n1,2,3,4\n", "columns must be x, y, w, h"),
    ],
)
def test_bad_rows_are_named(file, text, cause):
    with pytest.raises(ValueError, match=cause):
        read(file, text)


@pytest.mark.parametrize(
    "text", ["0,0,10,0,10,10,0,10\n", "12,9,50,14,44,60,8,41\n", "x1,y1,x2,y2,x3,y3\n0,0,10,0,10,10\n"]
)
def test_polygons(file, text):
    assert read(file, text) == [tuple(map(float, text.split()[-1].split(",")))]


@given(arrays(bool, (5, 7)))
def test_the_toolkit_reads_our_masks_and_we_read_its(file, pixels):
    ours = MaskRegion.of(pixels)
    if ours and ours[2] > 1:  # the toolkit takes a mask of one column for empty
        assert (parse_region(ours.row).rasterize((0, 0, 6, 4)) == pixels).all()
    (read_back,) = read(file, str(Mask(pixels)))
    rows, columns = np.nonzero(pixels)
    box = (columns.min(), rows.min(), np.ptp(columns) + 1, np.ptp(rows) + 1) if pixels.any() else ()
    assert (read_back, read_back.row) == (box, ours.row)


sizes = st.floats(1.01, 1e4)
places = st.floats(-1e4, 1e4)


@given(st.lists(st.none() | st.tuples(places, places, sizes, sizes) | st.tuples(*[sizes] * 8)))
def test_written_annotations_read_back_exactly(file, regions):
    write_annotations(file, regions)
    assert read_annotations(file) == regions


def test_a_rotated_box_starts_as_the_upright_one_of_its_centre_and_area():
    box = upright((10, 0, 20, 10, 10, 20, 0, 10))
    assert (*box.centre, box.area) == pytest.approx((10, 10, 200))
