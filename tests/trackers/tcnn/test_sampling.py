import numpy as np
import torch
from hypothesis import given
from hypothesis import strategies as st
from torchvision.ops import box_convert, box_iou

from trackers.tcnn import sampling


def corners(rows):
    return box_convert(rows, "cxcywh", "xyxy")


@given(st.integers(0, 1000), st.floats(1, 300), st.floats(1, 300))
def test_examples_keep_their_overlap_limits_round_any_target(seed, w, h):
    random, target = np.random.default_rng(seed), torch.tensor([[40.0, 30.0, w, h]])

    def overlaps(offsets):
        assert len(offsets) == 50
        return box_iou(corners(sampling.placed(torch.from_numpy(offsets), target)), corners(target))

    assert overlaps(sampling.positives(random, 50)).min() > 0.699
    assert overlaps(sampling.regression_examples(random, 50)).min() > 0.599
    assert overlaps(sampling.negatives(random, 50, 0.3, np.array([0.3, 5]))).max() < 0.301
