import cv2
import numpy as np
import pytest
import torch
import torchvision

from trackers import Box


@pytest.fixture(scope="session")
def googlenet_file(tmp_path_factory):
    """Random weights in the form of torchvision's download, with batch statistics that keep activations alive."""
    with torch.random.fork_rng(devices=[]), torch.no_grad():
        torch.manual_seed(0)
        model = torchvision.models.googlenet(init_weights=False)
        for layer in model.modules():
            if isinstance(layer, torch.nn.BatchNorm2d):
                layer.momentum = 1.0
        model(torch.rand(2, 3, 224, 224) * 2 - 1)
    path = tmp_path_factory.mktemp("weights") / "googlenet.pth"
    torch.save(model.state_dict(), path)
    return path


@pytest.fixture(scope="session")
def draw():
    """Draws a textured target into a box, on a duller backdrop."""
    random = np.random.default_rng(0)
    backdrop = cv2.resize(random.integers(70, 130, (12, 16, 3), np.uint8), (320, 240), interpolation=cv2.INTER_CUBIC)
    texture = cv2.resize(random.integers(0, 256, (6, 6, 3), np.uint8), (60, 60), interpolation=cv2.INTER_NEAREST)

    def frame(box: Box):
        sx, sy = box.w / 60, box.h / 60
        placing = np.array([[sx, 0, box.x + (sx - 1) / 2], [0, sy, box.y + (sy - 1) / 2]])
        return cv2.warpAffine(texture, placing, (320, 240), dst=backdrop.copy(), borderMode=cv2.BORDER_TRANSPARENT)

    return frame
