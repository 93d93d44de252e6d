"""The parts of TCNN's shared map, against independent references."""

import numpy as np
import pytest
import torch
from scipy.ndimage import gaussian_filter
from torch.nn.functional import normalize
from torchvision.ops import box_convert, roi_align

from trackers.runtime import Runtime
from trackers.tcnn.components import Components
from trackers.tcnn.palette import Palette
from trackers.tcnn.pooling import MEAN_SIGMA, Grid, Mean

CPU = Runtime("cpu")
MAP = torch.randn(20, 20, 6, generator=torch.Generator().manual_seed(0))


def test_a_grid_is_roi_align_with_many_samples():
    boxes = torch.tensor([[0.5, 0.5, 0.3, 0.2], [0.41, 0.62, 0.13, 0.35]])
    corners = box_convert(boxes * torch.tensor([1, 1, 1.25, 1.25]), "cxcywh", "xyxy")
    expected = roi_align(MAP.permute(2, 0, 1)[None], [corners], 5, 20, sampling_ratio=64, aligned=True)
    pooled = Grid(CPU, 20, bins=5, context=1.25)(MAP.mT.contiguous(), boxes)
    expected = expected.transpose(1, 2).flatten(1)
    torch.testing.assert_close(pooled, expected, atol=1e-3, rtol=0)
    torch.testing.assert_close(normalize(pooled), normalize(expected), atol=1e-4, rtol=0)


def test_a_mean_is_a_gaussian_blur_at_the_centre_of_the_box():
    row, column, w, h = 11, 8, 4, 7
    blurred = gaussian_filter(MAP.numpy(), (h * MEAN_SIGMA, w * MEAN_SIGMA, 0))
    box = torch.tensor([[column + 0.5, row + 0.5, w, h]]) / 20
    assert Mean(CPU, 20)(MAP, box)[0].numpy() == pytest.approx(blurred[row, column], abs=1e-3)


def test_components_find_what_varies_round_the_target():
    rows = MAP * 0.01
    rows[6:14, 6:14, 2] = MAP[6:14, 6:14, 0]
    rows[0, :, 4] = 3 * MAP[0, :, 1]  # varies more, but at the region's edge
    components = Components(CPU, 20, channels=6, count=1, size=1.0)
    components.fit(rows.flatten(0, 1))
    assert np.corrcoef(components(rows.flatten(0, 1)).flatten(), rows[..., 2].flatten())[0, 1] > 0.99


def test_the_palette_tells_hues_apart_but_not_a_shadow():
    def patch(colour):
        pixels = np.random.default_rng(0).normal(110, 4, (64, 64, 3))
        pixels[16:48, 16:48] += np.subtract(colour, 110)
        return torch.from_numpy(pixels)

    def target_roots(image):
        return palette.shares(image).view(16, 16, -1)[4:12, 4:12].mean((0, 1)).sqrt()

    red = patch((60, 60, 180))
    palette = Palette(CPU, 64)
    palette.start(red)
    assert target_roots(red) @ target_roots(red * 0.8) > 0.9
    assert target_roots(red) @ target_roots(patch((60, 180, 60))) < 0.1
