"""Features by the authors' procedure, for TCNN_Reference."""

import torch
import torch.nn.functional as F
from torch import Tensor
from torchvision.ops import roi_align

from trackers.features.networks.classifiers import ResNet18
from trackers.features.networks.loading import load
from trackers.runtime import Runtime
from trackers.tcnn.settings import TreeSettings


class Crops:
    """A forward pass for each box's own 75 x 75 crop."""

    CROP = 75
    CONTEXT = 75 / 59  # 8 pixels on each side
    CHUNK = 250  # crops in one pass, to bound memory
    NORM = 200.0  # the authors' learning rates and ridge belong to activations as large as VGG-M's
    size = 128 * 2 * 2
    layout_size = 64 * 3 * 3

    def __init__(self, runtime: Runtime, settings: TreeSettings) -> None:
        self._network = load(ResNet18, settings, runtime.device)
        self._region = runtime.zeros(1, 3, settings.input_size, settings.input_size)

    def start(self, patch: Tensor) -> None:
        self.look(patch)

    def look(self, patch: Tensor) -> None:
        self._region.copy_(patch.permute(2, 0, 1))

    def descriptors(self, boxes: Tensor) -> Tensor:
        return torch.cat([self._pooled(chunk, stage=2, bins=2) for chunk in boxes.split(self.CHUNK)])

    def layouts(self, boxes: Tensor) -> Tensor:
        return torch.cat([self._pooled(chunk, stage=1, bins=3) for chunk in boxes.split(self.CHUNK)])

    def _pooled(self, boxes: Tensor, stage: int, bins: int) -> Tensor:
        centres, reach = boxes[:, :2], boxes[:, 2:] * (self.CONTEXT / 2)
        corners = torch.cat([centres - reach, centres + reach], dim=1) * self._region.shape[-1]
        crops = roi_align(self._region, F.pad(corners, (1, 0)), self.CROP, sampling_ratio=1, aligned=True)
        features = self._network.stage_maps(crops.permute(0, 2, 3, 1).contiguous(), stage)[-1].float()
        pooled = F.adaptive_avg_pool2d(features, bins)
        return F.normalize(pooled.flatten(1)) * self.NORM
