"""Our folded and rearranged networks against torchvision's and torch's own modules."""

import numpy as np
import pytest
import safetensors.torch
import torch
import torchvision

import trackers
from trackers.devices import precision
from trackers.features.networks import int8
from trackers.features.networks.classifiers import GoogLeNet, ResNet18
from trackers.features.networks.dinov2 import DINOv2
from trackers.features.networks.loading import IMAGENET_MEAN, IMAGENET_STD
from trackers.wsjssc.semantics import class_activation_maps

PATCHES = torch.from_numpy(np.random.default_rng(0).integers(0, 256, (1, 224, 224, 3), np.uint8))
INPUT = torchvision.transforms.Normalize(IMAGENET_MEAN, IMAGENET_STD)(PATCHES.permute(0, 3, 1, 2)[:, [2, 1, 0]] / 255)


@pytest.fixture(autouse=True)
def no_gradients():
    with torch.no_grad():
        yield


def published(name):
    return safetensors.torch.load_file(trackers.weights_file(name))


def assert_maps_average_to_logits(network, logits):
    maps = class_activation_maps(network.fc.weight, network.eval().last_map(PATCHES)[0])
    torch.testing.assert_close(maps.mean((1, 2)) + network.fc.bias, logits, atol=1e-3, rtol=1e-3)


def test_equation_1_with_resnet18():
    model = torchvision.models.resnet18().eval()
    model.load_state_dict(published("WSJSSC"))
    assert_maps_average_to_logits(ResNet18(published("WSJSSC")), model(INPUT)[0])


def test_equation_1_with_googlenet(googlenet_file):
    model = torchvision.models.googlenet(init_weights=False, transform_input=True).eval()
    model.load_state_dict(torch.load(googlenet_file))
    assert_maps_average_to_logits(GoogLeNet(torch.load(googlenet_file)), model(INPUT)[0])


def test_dinov2_matches_timm():
    timm = pytest.importorskip("timm")
    model = timm.create_model("vit_small_patch14_dinov2", dynamic_img_size=True).eval()
    model.load_state_dict(published("WSJSSC_Plus"))
    network = DINOv2(published("WSJSSC_Plus"))
    features = network(PATCHES[0], network.positions_for(16))
    torch.testing.assert_close(features, model.forward_features(INPUT)[0, 1:], atol=2e-3, rtol=1e-3)


needs_int8 = pytest.mark.skipif(precision(torch.device("cpu"), low=True) != "int8", reason="needs an x86 CPU with AVX2")


@needs_int8
@pytest.mark.parametrize(("low", "high"), [(0, 5), (-2, 3), (-3, -1), (2, 2), (0, 0)])
def test_an_int8_convolution_is_near_the_float_one(low, high):
    random = torch.Generator().manual_seed(0)
    convolution = torch.nn.Conv2d(32, 16, 3, stride=2, padding=1)
    convolution.weight.normal_(generator=random)
    inputs = torch.empty(2, 32, 9, 9).uniform_(low, high, generator=random)
    expected = convolution(inputs)
    assert (int8.Int8Convolution(convolution)(inputs) - expected).norm() <= 0.025 * expected.norm()


@needs_int8
def test_int8_sums_do_not_saturate():
    convolution = torch.nn.Conv2d(64, 16, 3, bias=False)
    convolution.weight.fill_(1)
    outputs = int8.Int8Convolution(convolution)(torch.ones(1, 64, 5, 5))
    torch.testing.assert_close(outputs, torch.full_like(outputs, 64 * 9))


@needs_int8
def test_an_int8_linear_layer_is_near_the_float_one_for_tokens_of_any_size():
    random = torch.Generator().manual_seed(0)
    linear = torch.nn.Linear(96, 48)
    linear.weight.normal_(generator=random)
    sizes = torch.tensor([0, 1e-3, 1, 1e3])[:, None]
    tokens = (torch.randn(1, 4, 96, generator=random) + 2) * sizes
    expected = linear(tokens)
    assert ((int8.Int8Linear(linear)(tokens) - expected).norm(dim=2) <= 0.02 * expected.norm(dim=2)).all()


@needs_int8
def test_dinov2_in_int8_keeps_its_features(draw):
    patch = torch.from_numpy(draw(trackers.Box(40, 40, 80, 80))[:168, :168].copy())
    exact, fast = DINOv2(published("WSJSSC_Plus")), DINOv2(published("WSJSSC_Plus"))
    int8.convert(fast.body)
    positions = exact.positions_for(12)
    assert 0.97 < torch.cosine_similarity(exact(patch, positions, 10), fast(patch, positions, 10)).mean() < 1


@needs_int8
def test_resnet18_in_int8_keeps_its_features(draw):
    patches = torch.from_numpy(draw(trackers.Box(60, 60, 90, 90))[None, :224, :224].copy())
    exact, fast = ResNet18(published("WSJSSC")), ResNet18(published("WSJSSC"))
    int8.convert(fast.body)
    assert 0.98 < torch.cosine_similarity(exact.last_map(patches).flatten(), fast.last_map(patches).flatten(), 0) < 1
