"""Features by the authors' procedure, for TCNN_Reference."""

from collections.abc import Callable, Iterator

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from trackers.features.networks.classifiers import ResNet18
from trackers.features.networks.loading import load
from trackers.features.networks.vggm import VGGM
from trackers.geometry import Box
from trackers.imaging import sample
from trackers.interface import Frame
from trackers.runtime import Result, Runtime, to_numpy
from trackers.tcnn.sampling import as_box
from trackers.tcnn.settings import TreeSettings

CROP = 75
CONTEXT = 75 / 59  # 8 pixels on each side
CHUNK = 16  # crops in one pass: more would not stay in a CPU's cache


class Crops:
    """A forward pass for each box's own 75 x 75 crop of the frame."""

    size = 512

    def __init__(self, runtime: Runtime, settings: TreeSettings) -> None:
        self._device = runtime.device
        self._network: VGGM | _StandIn = (
            load(VGGM, settings, runtime.device)
            if settings.backbone == "vggm"
            else _StandIn(load(ResNet18, settings, runtime.device))
        )
        self.layout_size = 3 * 3 * self._network.pool2_width

    def start(self, frame: Frame, region: Box) -> None:
        self.look(frame, region)

    def look(self, frame: Frame, region: Box) -> None:
        self._frame, self._region = frame, region

    def descriptors(self, boxes: Tensor) -> Tensor:
        return torch.cat([self._network.conv3(crops).flatten(1).float() for crops in self._chunks(boxes)])

    def layouts(self, boxes: Tensor) -> Tensor:
        return torch.cat([self._network.pool2(crops).flatten(1).float() for crops in self._chunks(boxes)])

    def stage(self, function: Callable[..., Result]) -> Callable[..., Result]:
        """The host cuts the crops, so these steps cannot be recorded."""
        return lambda *arrays: function(*(torch.from_numpy(array).to(self._device) for array in arrays))

    def _chunks(self, boxes: Tensor) -> Iterator[Tensor]:
        places = [self._region.part(as_box(row)).scaled(CONTEXT) for row in to_numpy(boxes)]
        for first in range(0, len(places), CHUNK):
            crops = np.stack([sample(self._frame, place, CROP) for place in places[first : first + CHUNK]])
            yield torch.from_numpy(crops).to(self._device)


class _StandIn:
    """ResNet-18's first two stages, pooled, in the place of VGG-M's layers."""

    NORM = 200.0  # the authors' learning rates and ridge belong to activations as large as VGG-M's
    pool2_width = 64

    def __init__(self, network: ResNet18) -> None:
        self._network = network

    def pool2(self, crops: Tensor) -> Tensor:
        return self._pooled(crops, stage=1, bins=3)

    def conv3(self, crops: Tensor) -> Tensor:
        return self._pooled(crops, stage=2, bins=2)

    def _pooled(self, crops: Tensor, stage: int, bins: int) -> Tensor:
        pooled = F.adaptive_avg_pool2d(self._network.stage_maps(crops, stage)[-1].float(), bins)
        return F.normalize(pooled.flatten(1)) * self.NORM
