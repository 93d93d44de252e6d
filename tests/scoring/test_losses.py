import numpy as np
import pytest
from scipy.stats import mannwhitneyu

from vot_wrappers.scoring.losses import LossScores, Verdict


def test_each_score_of_a_worked_example():
    scores = LossScores(
        {
            "a": [
                Verdict(0.8, absent=False, lost=False, confidence=0.9),
                Verdict(0.6, absent=False, lost=True, confidence=0.2),
                Verdict(0.0, absent=True, lost=True, confidence=0.1),
                Verdict(0.0, absent=True, lost=False, confidence=0.9),
            ],
            "b": [Verdict(0.5, absent=False, lost=False, confidence=0.0), Verdict(0, False, False, 0.5)],
        }
    )
    assert scores.quality.value == pytest.approx((1.8 / 4 + 0.5 / 2) / 2)
    assert scores.mean_overlap.value == pytest.approx((0.7 + 0.25) / 2)
    assert scores.lost_when_wrong.value == pytest.approx(1 / 3)
    assert scores.lost_when_right.value == 0.5
    assert scores.roc_area.value == pytest.approx(3.5 / 6)


def test_the_roc_area_pools_the_frames_and_resamples_the_sequences():
    random = np.random.default_rng(0)
    frames = random.integers(2, size=(8, 30))
    confidence = np.round(random.random(frames.shape) + 0.3 * frames + random.random((8, 1)), 1)
    verdicts = {
        str(n): [Verdict(o, False, False, c) for o, c in zip(frames[n], confidence[n], strict=True)] for n in range(8)
    }
    right, wrong = confidence[frames == 1], confidence[frames == 0]
    area = LossScores(verdicts).roc_area
    assert area.value == pytest.approx(mannwhitneyu(right, wrong).statistic / (len(right) * len(wrong)))
    assert 0.5 < area.interval[0] < area.value < area.interval[1] < 1


def test_a_score_that_no_frame_bears_on_is_none():
    scores = LossScores({"a": [Verdict(0.9, False, False, 0.4), Verdict(0.8, False, False, 0.5)], "one frame": []})
    assert scores.lost_when_wrong is scores.roc_area is None
    assert scores.quality.value == pytest.approx(0.85)
    assert LossScores({"a": [Verdict(0.9, False, False, 1), Verdict(0, False, False, 1)]}).roc_area is None
