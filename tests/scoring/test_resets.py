import tarfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from vot.analysis.supervised import compute_eao_curve
from vot.region import Rectangle, Special
from vot.region.io import read_trajectory

from vot_wrappers.results.stored import read_repetitions
from vot_wrappers.scoring import ResetScores, Run, frames_per_second

TRUTH = Rectangle(0, 0, 100, 10)
START, FAILURE, SKIPPED = Special(1), Special(2), Special(0)


def run_of(*frames, seconds=()):
    """Numbers are overlaps in percent."""
    regions = [frame if isinstance(frame, Special) else Rectangle(0, 0, frame, 10) for frame in frames]
    return Run(regions, [TRUTH] * len(frames), seconds=seconds)


def test_accuracy_leaves_out_the_burn_in_and_weights_sequences_by_length():
    long = run_of(START, *[100] * 9, *[60] * 5, FAILURE, *[SKIPPED] * 4, START, *[100] * 9, *[40] * 10)
    scores = ResetScores({"long": [long], "short": [run_of(START, *[90] * 19)]})
    assert scores.accuracy.value == pytest.approx((40 * (5 * 0.6 + 10 * 0.4) / 15 + 20 * 0.9) / 60)
    assert scores.failures.value == 1
    assert scores.survival == pytest.approx(np.exp(-30 / 60))


def test_a_failed_segment_is_padded_with_zeros_and_an_unfinished_one_is_dropped():
    scores = ResetScores({"a": [run_of(START, 80, 40, FAILURE, START, 60)]}, window=(2, 6))
    expected = [1, (0.8 + 0.6) / 2, 1.2 / 2, 1.2 / 3, 1.2 / 4, 1.2 / 5]
    assert scores.eao_curve == pytest.approx(expected)
    assert scores.eao.value == pytest.approx(np.mean(expected[1:]))


def test_repeating_a_sequence_gives_it_no_more_weight():
    good, bad = run_of(START, *[90] * 7), run_of(START, 50, FAILURE, *[SKIPPED] * 5)
    once, often = (ResetScores({"a": [good] * count, "b": [bad]}, window=(2, 8)) for count in (1, 15))
    assert often.eao.value == pytest.approx(once.eao.value)


def test_short_sequences_have_a_reason_in_place_of_eao():
    scores = ResetScores({"a": [run_of(START, 50, FAILURE)]})
    assert scores.eao is None
    assert "371" in scores.why_no_eao and "the longest has 3" in scores.why_no_eao


@given(st.lists(st.tuples(st.lists(st.integers(2, 100), max_size=11), st.booleans()), max_size=5))
def test_the_curve_is_the_toolkit_s_where_the_two_definitions_meet(segments):
    segments = [([70] * 12, False), *segments]  # one run as long as the longest sequence
    runs = {str(n): [run_of(START, *frames, *[FAILURE] * failed)] for n, (frames, failed) in enumerate(segments)}
    overlaps = [[0, *np.divide(frames, 100)] for frames, _ in segments]
    theirs = compute_eao_curve(overlaps, [1] * len(segments), [not failed for _, failed in segments])
    assert ResetScores(runs).eao_curve[1:] == pytest.approx(theirs[1:], abs=1e-6)


def test_the_frame_rate_counts_updates_only():
    run = run_of(START, 50, FAILURE, SKIPPED, seconds=[9.0, 0.1, 0.3, None])
    assert frames_per_second({"a": [run]}) == pytest.approx(5)
    assert frames_per_second({"a": [run_of(START, 50)]}) is None


@pytest.mark.parametrize("content", ["", "1\n", "1\n1,2,3\n", "1\n\n", "1\nx\n"])
def test_a_damaged_result_is_named(content, tmp_path):
    (tmp_path / "bag").mkdir()
    (tmp_path / "bag" / "bag_001.txt").write_text(content)
    with pytest.raises(ValueError, match="bag_001 is damaged"):
        read_repetitions(tmp_path / "bag", [TRUTH] * 2)


@pytest.fixture(scope="module")
def vot2015(shared, tmp_path_factory):
    folder = tmp_path_factory.mktemp("published")
    with tarfile.open(shared / "published" / "vot2015.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder / "vot2015"


@pytest.mark.parametrize(
    ("tracker", "published"), [("MDNet", 0.378), ("DeepSRDCF", 0.318), ("rajssc", 0.242), ("DSST", 0.172)]
)
def test_eao_is_that_of_the_vot2015_challenge(vot2015, tracker, published):
    runs = {
        truth.parent.name: read_repetitions(
            vot2015 / "results" / tracker / "baseline" / truth.parent.name, read_trajectory(str(truth))
        )
        for truth in vot2015.glob("annotations/*/groundtruth.txt")
    }
    assert len(runs) == 60
    assert ResetScores(runs).eao.value == pytest.approx(published, abs=0.012)
