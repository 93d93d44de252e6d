"""ResNet-18 as a stand-in for `DINOv2Cells`, for a TCNN that is convolutional."""

import torch
import torch.nn.functional as F
from torch import Tensor

from trackers.features.networks.classifiers import ResNet18
from trackers.features.networks.loading import load
from trackers.runtime import Runtime
from trackers.settings import NetworkSettings


class ResNetCells:
    """The second and third stages, side by side."""

    width = 128 + 256

    def __init__(self, runtime: Runtime, settings: NetworkSettings, cells: int) -> None:
        self.patch_size = cells * 16
        self._network = load(ResNet18, settings, runtime.device)

    def __call__(self, patch: Tensor) -> Tensor:
        # The root keeps a few strong edges from outweighing all else in a mean.
        fine, coarse = (stage.float().sqrt() for stage in self._network.stage_maps(patch[None], 3)[1:])
        # A stage's cell i is centred on pixel stride·i. These windows move it to the middle of our cell.
        fine = F.avg_pool2d(F.pad(fine, (0, 1, 0, 1), mode="replicate"), 3, stride=2)
        coarse = F.avg_pool2d(F.pad(coarse, (0, 1, 0, 1), mode="replicate"), 2, stride=1)
        return F.normalize(torch.cat([F.normalize(fine), F.normalize(coarse)], dim=1)[0].flatten(1).T)
