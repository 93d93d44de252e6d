import pytest
from hypothesis import given
from hypothesis import strategies as st

from vot_wrappers.datasets.annotations import read_annotations, upright, write_annotations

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
        ("m10,10,2,2,0,4\n", "is not a number"),
        ("x1,y1,x2,y2\n1,2,3,4\n", "columns must be x, y, w, h"),
    ],
)
def test_bad_rows_are_named(file, text, cause):
    with pytest.raises(ValueError, match=cause):
        read(file, text)


sizes = st.floats(0.01, 1e4)
places = st.floats(-1e4, 1e4)


@given(st.lists(st.none() | st.tuples(places, places, sizes, sizes) | st.tuples(*[places] * 7, sizes)))
def test_written_annotations_read_back_exactly(file, regions):
    write_annotations(file, regions)
    assert read_annotations(file) == regions


def test_a_rotated_box_starts_as_the_upright_one_of_its_centre_and_area():
    box = upright((10, 0, 20, 10, 10, 20, 0, 10))
    assert (*box.centre, box.area) == pytest.approx((10, 10, 200))
