import csv
import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import trackers
from trackers import Box, Estimate, Prompt
from trackers.video.prompt_files import format_prompts, read_prompts
from trackers.video.prompts import identities

CLEAN = "frame,target,x,y,w,h\n2,cat,14.5,20,20,20\n0,dog,120,80,20,20\n9,cat,,,,\n"
MEANT = [Prompt(2, "cat", (14.5, 20, 20, 20)), Prompt(0, "dog", (120, 80, 20, 20)), Prompt(9, "cat")]


@pytest.fixture
def file(tmp_path):
    def file(text):
        (tmp_path / "prompts.csv").write_bytes(text.encode())
        return tmp_path / "prompts.csv"

    return file


class Recorder:
    """It notes each call, with the number that the frame was drawn for."""

    def __init__(self, calls):
        self.calls = calls

    def _note(self, call, frame):
        self.calls.append((call, (np.argmax(frame[30, :, 1] > 160) - 10) // 2))
        return Estimate(Box(self.calls[-1][1], 0, 9, 9))

    def init(self, frame, box, **_):
        return self._note("init", frame)

    def correct(self, frame, box, **_):
        return self._note("correct", frame)

    def update(self, frame):
        return self._note("update", frame)


def run(source, prompts, **options):
    calls = []
    frames = trackers.track(source, prompts, lambda: Recorder(calls), **options)
    return calls, [(frame.number, {name: found.box.x for name, found in frame.estimates.items()}) for frame in frames]


def test_a_target_starts_is_corrected_ends_and_comes_back(folder):
    box = 5, 5, 9, 9
    prompts = [
        Prompt(4, "a", box),
        Prompt(2, "a", box),
        Prompt(6, "a"),
        Prompt(9, "a", box),
        Prompt(10, "a", box, fresh=True),
    ]
    calls, frames = run(folder, prompts)
    assert calls == [
        ("init", 2),
        ("update", 3),
        ("correct", 4),
        ("update", 5),
        ("init", 9),
        ("init", 10),
        ("update", 11),
    ]
    assert frames == [(number, {"a": number} if number in (2, 3, 4, 5, 9, 10, 11) else {}) for number in range(12)]


def test_a_later_start_takes_a_target_up_at_its_latest_prompt(folder):
    calls, frames = run(folder, [Prompt(frame, "a", (5, 5, 9, 9)) for frame in (0, 3, 9)], start=5, end=6)
    assert calls == [("init", 3), ("update", 4), ("update", 5), ("update", 6)]
    assert frames == [(5, {"a": 5}), (6, {"a": 6})]


@pytest.mark.parametrize("kind", ["folder", "clip.mp4"])
def test_both_ways_gives_every_frame_in_order(kind, folder, film):
    prompts = [Prompt(7, "a", (5, 5, 9, 9)), Prompt(3, "b", (5, 5, 9, 9))]
    calls, frames = run(folder if kind == "folder" else film(kind), prompts, both_ways=True, start=1, end=9)
    assert calls[:4] == [("init", 7), ("update", 6), ("update", 5), ("update", 4)]
    assert frames == [(number, {"a": number, "b": number}) for number in range(1, 10)]


def test_both_ways_from_a_box_goes_back_to_the_first_frame(track, film, rows, frames_of, tmp_path):
    assert (
        track(film("clip.mp4"), "--box", "50,20,20,20", "--start", 20, "--both-ways", "--render", tmp_path / "o.mp4")
        == 0
    )
    assert [row["x"] for row in rows()] == pytest.approx(range(10, 70, 2), abs=0.5)
    assert len(frames_of(tmp_path / "o.mp4")) == 30


def test_both_ways_keeps_masks_in_flat_memory(toys, film, scene):
    def peak(length):
        source = film(frames=[scene(0)] * length)
        tracemalloc.start()
        try:
            frames = trackers.track(source, [Prompt(length - 1, "a", point=(20, 30))], toys.BrightPatch, both_ways=True)
            assert sum(frame.estimates["a"].mask.sum() for frame in frames) == 400 * length
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(300) < peak(30) + 50 * scene(0)[..., 0].nbytes


def test_a_camera_has_no_way_back(track, camera, capsys):
    assert track(0, "--box", "10,20,20,20", "--start", 3, "--both-ways") == 1
    assert "cannot be tracked both ways" in capsys.readouterr().err


def test_importing_the_package_loads_no_decoder():
    script = "import sys, trackers; assert not {'av', 'cv2', 'torch'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n\r\n"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t"),
        "My prompts,,,,,\n,,,,,\n"
        + CLEAN.replace("frame,target,x,y,w,h", "Frame, Target, X (px), Y (px), Width, Height"),
        CLEAN.partition("\n")[2].replace("9,cat,,,,", "9.0,cat"),
        "target,note,frame,w,h,x,y\ncat,asleep,2,20,20,14.5,20\ndog,,0,20,20,120,80\ncat,gone,9,NaN,NaN,NaN,NaN\n",
    ],
)
def test_a_file_from_a_spreadsheet_reads_as_a_clean_one(text, file):
    assert read_prompts(file(text)) == MEANT


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("5,cat,1,2,3", "give all of x,y,w,h"),
        ("5,cat,1,2,3,4,5", "has 7 cells"),
        ("5,cat,1,2,three,4", "'three' is not a number"),
        ("5.5,cat,1,2,3,4", "whole number"),
        ("-1,cat,1,2,3,4", "from 0 up"),
        ("5,,1,2,3,4", "needs a frame and a target"),
        ("2,cat,1,2,3,4", "has a prompt in frame 2 already"),
        ("5,Cat,1,2,3,4", "spell one target one way"),
        ("5,cta", "has not started"),
        ("5,cat,1,2,0,4", "no area"),
        ("5,cat,500,2,3,4", "wholly outside"),
        ("5,cat,0.1,0.2,0.3,0.4", "shares of the frame"),
        ("30,cat,1,2,3,4", "has no frame 30"),
    ],
)
def test_a_bad_row_is_named_before_any_tracking(row, cause, file, film):
    calls = []
    with pytest.raises(ValueError, match=f"prompts.csv, line 5: .*{cause}"):
        next(trackers.track(film("clip.ts"), file(CLEAN + row), lambda: Recorder(calls)))
    assert not calls


@pytest.mark.parametrize("text", ["", "frame,target,x1,y1,x2,y2\n0,a,1,2,30,40", "1,1,11,21,20,20,1,-1,-1,-1"])
def test_other_tables_are_refused(text, file):
    with pytest.raises(ValueError, match="frame,target,x,y,w,h"):
        read_prompts(file(text))


@pytest.mark.parametrize("name", ["=1+1", "'=1", "-5", "@home", "O'Neil", 'a;=b, "c"', "żółw 2"])
def test_the_output_serves_as_prompts_and_names_stay_text(name, track, folder, file, table, tmp_path):
    assert track(folder, "--prompts", file(format_prompts([Prompt(3, name, (16, 20, 20, 20))]))) == 0
    with table.open(encoding="utf-8") as opened:
        assert not any(row[1][0] in "=+-@" for row in csv.reader(opened))
    assert read_prompts(table) == [Prompt(frame, name, (10 + 2 * frame, 20, 20, 20)) for frame in range(3, 12)]
    assert track(folder, "--prompts", table, "--output", tmp_path / "again.csv") == 0
    assert track(folder, "--box", "1,1,9,9") == 0  # the table is still known as ours


def test_a_lost_row_is_no_prompt(file, capsys):
    text = "frame,target,x,y,w,h,confidence,lost\n0,0,1,2,3,4,1.000,0\n1,0,1,2,3,4,0.000,TRUE\n"
    assert read_prompts(file(text)) == [Prompt(0, "0", (1, 2, 3, 4))]
    assert "marked lost" in capsys.readouterr().err


@given(
    name=st.text(min_size=1).filter(lambda name: name.strip().splitlines() == [name] and "\0" not in name),
    box=st.none() | st.tuples(*[st.floats(-1e6, 1e6)] * 4),
    fresh=st.booleans(),
)
def test_saved_prompts_read_back(name, box, fresh, tmp_path_factory):
    prompts = [Prompt(3, name, box, fresh=fresh), Prompt(4, name, point=(1.5, 2))]
    (path := tmp_path_factory.getbasetemp() / "saved.csv").write_text(format_prompts(prompts), encoding="utf-8")
    assert read_prompts(path) == prompts


@pytest.mark.parametrize(("names", "ids"), [("01", [1, 2]), ("73", [7, 3]), ("a1", [1, 2]), (["07", "7"], [1, 2])])
def test_ids_count_from_one(names, ids):
    assert list(identities(names).values()) == ids
