import cv2
import numpy as np
import pytest
import torch

from trackers.features.hog import HogPyramid, normalised
from trackers.runtime import Runtime


def hog(image_of_size, device, scales=(1.0,), cells=8):
    pyramid = HogPyramid(Runtime(device), cells, np.array(scales), noise_floor=1.0)
    return pyramid(torch.from_numpy(image_of_size(pyramid.patch_size)).to(device)).cpu().numpy()


def test_normalisation_matches_felzenszwalbs_definition():
    signed = np.random.default_rng(0).random((18, 5, 6)) ** 4 * 1000
    unsigned = signed[:9] + signed[9:]
    energy = (unsigned**2).sum(0)
    features = normalised(torch.tensor(signed[None]), noise_floor=1.0)[0].numpy()
    for y, x in np.ndindex(3, 4):
        norms = [np.sqrt(energy[y + dy : y + dy + 2, x + dx : x + dx + 2].sum()) for dy, dx in np.ndindex(2, 2)]
        cell = np.concatenate([signed[:, y + 1, x + 1], unsigned[:, y + 1, x + 1]])
        clipped = np.array([np.minimum(cell / norm, 0.2) for norm in norms])
        expected = [*clipped.sum(0) / 2, *clipped[:, :18].sum(1) / np.sqrt(18)]
        assert features[:, y + 1, x + 1] == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("orientation", range(18))
def test_a_ramp_in_one_colour_fills_its_own_orientation(orientation, device):
    def ramp(size):
        y, x = np.mgrid[:size, :size] - size / 2
        angle = orientation * np.pi / 9
        image = np.zeros((size, size, 3), np.uint8)
        image[..., orientation % 3] = 128 + 5 * (x * np.cos(angle) + y * np.sin(angle))
        return image

    totals = hog(ramp, device)[0].sum((1, 2))
    assert totals[:18].argmax() == orientation
    assert totals[18:27].argmax() == orientation % 9


def test_a_level_matches_the_picture_zoomed_by_its_scale(device):
    texture = np.random.default_rng(0).integers(0, 256, (16, 16, 3), np.uint8)

    def picture(zoom):
        return lambda size: cv2.getRectSubPix(cv2.resize(texture, (zoom, zoom)), (size, size), ((zoom - 1) / 2,) * 2)

    plain = hog(picture(200), device, cells=16)
    levels = hog(picture(220), device, scales=(1.0, 1.05, 1.1, 1.15, 1.2), cells=16)
    assert ((levels - plain) ** 2).sum((1, 2, 3)).argmin() == 2
