import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torchvision.ops import box_convert, box_iou, roi_align

from trackers.runtime import Runtime
from trackers.tcnn import sampling
from trackers.tcnn.settings import TCNNSettings
from trackers.tcnn.shared_map import LAYOUT_CONTEXT, LAYOUT_GRID, SharedMap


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


def test_pooling_from_the_shared_map_is_roi_align_with_many_samples():
    features = SharedMap(Runtime("cpu"), None, TCNNSettings(input_size=160))
    features._components.copy_(torch.randn(features._components.shape, generator=torch.Generator().manual_seed(0)))
    boxes = torch.tensor([[0.5, 0.5, 0.3, 0.2], [0.41, 0.62, 0.13, 0.35]])
    pixels = corners(boxes * torch.tensor([1, 1, LAYOUT_CONTEXT, LAYOUT_CONTEXT])) * 160 - 0.5
    pooled = roi_align(features._components.permute(2, 0, 1)[None], [pixels], LAYOUT_GRID, 1 / 8, sampling_ratio=64)
    expected = torch.nn.functional.normalize(pooled.transpose(1, 2).flatten(1))
    assert features.layouts(boxes).numpy() == pytest.approx(expected.numpy(), abs=1e-4)
