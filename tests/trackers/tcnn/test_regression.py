"""Box regression, on features that tell exactly where a box lies from an object."""

import numpy as np
import pytest
import torch

from trackers.tcnn.regression import FIRST_SHARE, BoxRegression
from trackers.tcnn.settings import TCNNSettings

TARGET = np.float32([0.5, 0.5, 0.3, 0.2])


@pytest.fixture
def regression(runtime, random, coordinates):
    regression = BoxRegression(runtime, random, coordinates, TCNNSettings(ridge=1e-8, regression_rate=0.5))
    coordinates.origin[:] = torch.from_numpy(TARGET)
    regression.start(TARGET)
    return regression


def test_it_puts_boxes_on_a_target_that_has_moved_and_changed_shape(regression, coordinates):
    coordinates.origin[:] = torch.tensor([0.4, 0.6, 0.2, 0.3])
    boxes = torch.tensor([[0.43, 0.55, 0.24, 0.27], [0.38, 0.62, 0.17, 0.33]])
    torch.testing.assert_close(regression.corrected(boxes), coordinates.origin.expand(2, 4), atol=1e-3, rtol=0)


def test_a_correction_is_at_most_half_a_side(regression):
    corrected = regression.corrected(torch.tensor([[0.05, 0.5, 0.3, 0.2]]))
    assert corrected[0].tolist() == pytest.approx([0.2, 0.5, 0.3, 0.2], abs=1e-3)


def test_refits_never_outweigh_the_first_frames_share_and_a_start_forgets_them(regression):
    def shift():
        return float(regression.corrected(torch.from_numpy(TARGET)[None])[0, 0]) - TARGET[0]

    for _ in range(20):
        regression.refit(TARGET + np.float32([0.01, 0, 0, 0]))
    assert shift() == pytest.approx(0.01 * (1 - FIRST_SHARE), rel=0.1)
    regression.start(TARGET)
    assert shift() == pytest.approx(0, abs=1e-4)
