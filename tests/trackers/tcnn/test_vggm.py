"""VGG-M, on random weights in the layout of MatConvNet's imagenet-vgg-m.mat."""

import numpy as np
import pytest
import torch
from numpy.lib.stride_tricks import sliding_window_view
from scipy.io import savemat
from scipy.ndimage import convolve1d

import trackers
from trackers import Box
from trackers.features.networks.loading import load
from trackers.features.networks.vggm import VGGM
from trackers.tcnn.settings import TCNNSettings

SHAPES = {"conv1": (7, 7, 3, 96), "conv2": (5, 5, 96, 256), "conv3": (3, 3, 256, 512), "fc8": (1, 1, 16, 10)}
LAYERS = "conv1 relu1 norm1 pool1 conv2 relu2 norm2 pool2 conv3 relu3 fc8"


def cells(items):
    row = np.empty((1, len(items)), object)
    for index, item in enumerate(items):
        row[0, index] = item
    return row


@pytest.fixture(scope="module")
def weights():
    random = np.random.default_rng(0)
    return {
        name: [
            np.float32(random.normal(0, np.prod(shape[:3]) ** -0.5, shape)),
            np.float32(random.normal(0, 1, (shape[3], 1))),
        ]
        for name, shape in SHAPES.items()
    }


@pytest.fixture(scope="module")
def file(weights, tmp_path_factory):
    path = tmp_path_factory.mktemp("weights") / "imagenet-vgg-m.mat"
    layers = [{"name": name, "weights": cells(weights.get(name, []))} for name in LAYERS.split()]
    savemat(path, {"layers": cells(layers), "meta": {"normalization": {"imageSize": [224, 224, 3, 10]}}})
    return path


@pytest.fixture(scope="module")
def network(file):
    return load(VGGM, TCNNSettings(backbone="vggm", weights=file, low_precision=False), torch.device("cpu"))


def test_it_computes_what_matconvnet_defines(network, weights, random):
    def windows(x, size, stride):
        return sliding_window_view(x, (size, size), (0, 1))[::stride, ::stride]

    def convolved(x, name, stride):
        kernels, biases = weights[name]
        return (np.tensordot(windows(x, len(kernels), stride), kernels, ((3, 4, 2), (0, 1, 2))) + biases.T).clip(0)

    def pooled(x):
        normalised = x * (2 + 1e-4 * convolve1d(x**2, np.ones(5), mode="constant")) ** -0.75
        return windows(normalised, 3, 2).max((3, 4))

    crop = random.integers(0, 256, (75, 75, 3), np.uint8)
    pool2 = pooled(convolved(pooled(convolved(crop[..., ::-1] - 128.0, "conv1", 2)), "conv2", 2))
    for layer, expected in ((network.pool2, pool2), (network.conv3, convolved(pool2, "conv3", 1))):
        assert layer(torch.from_numpy(crop)[None])[0].permute(1, 2, 0).numpy() == pytest.approx(expected, abs=1e-3)


def test_a_cell_of_the_maps_is_the_crop_centred_on_it(network, random):
    patch = torch.from_numpy(random.integers(0, 256, (1, 112, 112, 3), np.uint8))
    maps = network.stage_maps(patch, 3)
    assert [stage.shape[1:] for stage in maps] == [(96, 28, 28), (256, 14, 14), (512, 7, 7)]
    for count, (stride, reach) in enumerate([(4, 5), (8, 13), (16, 37)], 1):
        field = patch[:, 48 - reach : 49 + reach, 64 - reach : 65 + reach]
        expected = network.body[:count](network.standardised(field)).flatten()
        torch.testing.assert_close(maps[count - 1][0, :, 48 // stride, 64 // stride], expected, atol=1e-3, rtol=0)


@pytest.mark.parametrize(
    ("name", "settings"), [("TCNN", {}), ("TCNN_Reference", {"first_negatives": 200, "candidates": 64, "hidden": 64})]
)
def test_both_procedures_follow_with_it(name, settings, file, draw, device):
    assert trackers.describe(name, backbone="vggm", weights=file).backbone == "VGG-M"
    tracker = trackers.create(name, device=device, backbone="vggm", weights=file, **settings)
    tracker.init(draw(Box(100, 100, 48, 40)), Box(100, 100, 48, 40))
    assert tracker.update(draw(Box(112, 92, 48, 40))).box.centre == pytest.approx((136, 112), abs=4)


def test_a_missing_or_wrong_file_is_named(tmp_path):
    with pytest.raises(ValueError, match="add weights=FILE"):
        trackers.create("TCNN", backbone="vggm")
    savemat(other := tmp_path / "other.mat", {"boxes": np.ones(4)})
    with pytest.raises(trackers.SetupError, match=r"other\.mat is damaged or does not hold VGG-M"):
        trackers.create("TCNN", backbone="vggm", weights=other)
