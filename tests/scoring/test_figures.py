import numpy as np
import pytest
from scipy import stats

from vot_wrappers.scoring import Figure


def mean_of(values):
    return Figure.mean({str(number): value for number, value in enumerate(values)})


def test_the_interval_of_a_mean_is_student_s():
    values = np.random.default_rng(0).normal(0.5, 0.1, 24)
    assert mean_of(values).interval == pytest.approx(
        tuple(stats.ttest_1samp(values, 0).confidence_interval()), abs=0.003
    )


def test_pairing_finds_a_small_gain_that_the_separate_intervals_hide():
    random = np.random.default_rng(0)
    difficulty = random.uniform(0.2, 0.8, 24)
    worse, better = mean_of(difficulty), mean_of(difficulty + random.normal(0.02, 0.01, 24))
    assert better.interval[0] < worse.value
    assert better.minus(worse).is_clear


def test_equal_trackers_are_called_different_about_one_time_in_twenty():
    pairs = np.random.default_rng(0).normal(size=(200, 2, 8))
    assert 2 <= sum(mean_of(first).minus(mean_of(second)).is_clear for first, second in pairs) <= 20


def test_one_sequence_has_no_interval_and_other_sequences_no_difference():
    assert mean_of([0.5]).interval is None
    with pytest.raises(ValueError, match="same sequences"):
        mean_of([0.5]).minus(mean_of([0.5, 0.6]))
