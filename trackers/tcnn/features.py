"""Frozen convolutional features for boxes in the search region, whose coordinates run from 0 to 1."""

import math
from typing import Protocol

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor
from torchvision.ops import roi_align

from trackers.networks.classifiers import ResNet18
from trackers.runtime import Runtime
from trackers.tcnn.settings import TCNNSettings


class Features(Protocol):
    size: int  # of a descriptor
    layout_size: int

    def start(self, patch: Tensor) -> None:
        """Look at a new target's first search region."""

    def look(self, patch: Tensor) -> None:
        """Look at a search region; boxes lie in it from now on."""

    def descriptors(self, boxes: Tensor) -> Tensor:
        """What the heads score."""

    def layouts(self, boxes: Tensor) -> Tensor:
        """What box regression reads: features that keep their place in the box."""


class SharedMap:
    """One forward pass for the region, from whose map every box pools its descriptor."""

    STRIDE = 8

    def __init__(self, runtime: Runtime, network: ResNet18, settings: TCNNSettings) -> None:
        self._network, self._settings = network, settings
        s = settings
        cells = s.input_size // self.STRIDE
        channels = 384 + (64 if s.layer1 else 0)
        self.size = channels + s.grid**2 * s.grid_channels + (s.grid_channels if s.ring else 0)
        self.layout_size = s.reg_grid**2 * s.reg_channels
        self._map = runtime.zeros(cells, cells, channels)
        components = max(s.grid_channels, s.reg_channels)
        self._compact = runtime.zeros(cells, cells, components)
        self._mean, self._basis = runtime.zeros(channels), runtime.zeros(channels, components)
        self._gain = runtime.zeros(channels)
        # Cell i of a map is centred on pixel stride·i, not in the middle of the stride.
        self._cell_centres = runtime.tensor(np.arange(cells) + 0.5 / self.STRIDE)
        self._edges = {n: runtime.tensor(np.linspace(-0.5, 0.5, n + 1) * cells) for n in (1, s.grid, s.reg_grid)}
        place = (np.arange(cells) + 0.5 / self.STRIDE) / cells - 0.5
        focus = np.exp(-0.5 * (place[:, None] ** 2 + place**2) / s.pca_focus**2)
        self._focus = runtime.tensor(focus.reshape(-1, 1) / focus.sum())

    def start(self, patch: Tensor) -> None:
        s = self._settings
        columns = self._hypercolumns(patch).flatten(0, 1)
        self._mean.copy_(columns.mean(0))
        centred = columns - self._mean
        widths = [64, 128, 256][not s.layer1 :]
        shares = [s.layer1, s.layer2, s.layer3][not s.layer1 :]
        for gain, part, share in zip(self._gain.split(widths), centred.split(widths, 1), shares):
            gain.copy_((share / (part.square().sum(1).mean() + 1e-6)).sqrt())
        centred = centred * self._gain
        covariance = ((centred * self._focus).T @ centred).cpu()
        basis = torch.linalg.eigh(covariance).eigenvectors.flip(1)[:, : self._basis.shape[1]]
        self._basis.copy_(basis * basis.gather(0, basis.abs().argmax(0, keepdim=True)).sign())
        self.look(patch)

    def look(self, patch: Tensor) -> None:
        columns = self._hypercolumns(patch)
        self._compact.copy_(((columns - self._mean) * self._gain) @ self._basis)
        self._map.copy_((columns - self._settings.centre * self._mean) * self._gain)

    def descriptors(self, boxes: Tensor) -> Tensor:
        s = self._settings
        rows, columns = self._bin_weights(boxes, 1, s.inner)
        mean = (rows.mT * columns).flatten(1) @ self._map.flatten(0, 1)
        compact = self._compact[..., : s.grid_channels]
        grid = self._pooled(compact, boxes, s.grid, s.grid_context)
        parts = [
            F.normalize(mean) * (s.norm * math.sqrt(1 - s.grid_energy)),
            F.normalize(grid) * (s.norm * math.sqrt(s.grid_energy)),
        ]
        if s.ring:
            ring = self._pooled(compact, boxes, 1, 1.6) * 2.56 - self._pooled(compact, boxes, 1, 1.0)
            parts.append(ring * (s.norm * s.ring))
        return torch.cat(parts, dim=1)

    def layouts(self, boxes: Tensor) -> Tensor:
        s = self._settings
        return F.normalize(self._pooled(self._compact[..., : s.reg_channels], boxes, s.reg_grid, s.reg_context))

    def _hypercolumns(self, patch: Tensor) -> Tensor:
        fine, middle, coarse = (stage.float() for stage in self._network.stage_maps(patch[None], 3))
        cells = len(self._map)
        coarse = F.interpolate(F.pad(coarse, (0, 1, 0, 1), mode="replicate"), cells + 1, mode="bilinear", align_corners=True)
        maps = [middle, coarse[..., :cells, :cells]]
        if self._settings.layer1:
            maps.insert(0, F.avg_pool2d(fine, 3, 2, 1, count_include_pad=False))
        maps = [stage[0].permute(1, 2, 0) for stage in maps]
        if self._settings.cell_norm:
            maps = [F.normalize(stage, dim=2) for stage in maps]
        return torch.cat(maps, dim=2)

    def _bin_weights(self, boxes: Tensor, bins: int, context: float) -> tuple[Tensor, Tensor]:
        """For rows and for columns, box x bin x cell: the exact mean of the bilinearly interpolated map over a bin."""
        centres = boxes[:, :2, None] * len(self._map)
        edges = torch.addcmul(centres, boxes[:, 2:, None], self._edges[bins], value=context)
        distance = (edges[..., None] - self._cell_centres).clamp_(-1, 1)
        weights = torch.addcmul(distance, distance, distance.abs(), value=-0.5).diff(dim=2)  # the tent's integral
        weights /= weights.sum(3, keepdim=True) + 1e-6
        return weights[:, 1], weights[:, 0]

    def _pooled(self, features: Tensor, boxes: Tensor, bins: int, context: float) -> Tensor:
        rows, columns = self._bin_weights(boxes, bins, context)
        strips = (rows.flatten(0, 1) @ features.flatten(1)).view(len(boxes), bins, *features.shape[1:])
        return (columns[:, None] @ strips).flatten(1)


class Crops:
    """The authors' procedure: a forward pass for each box's own 75 x 75 crop."""

    CROP = 75
    CONTEXT = 75 / 59  # 8 pixels on each side
    CHUNK = 250  # crops in one pass, to bound memory
    NORM = 200.0  # the authors' learning rates and ridge belong to activations as large as VGG-M's
    size = 128 * 2 * 2
    layout_size = 64 * 3 * 3

    def __init__(self, runtime: Runtime, network: ResNet18, settings: TCNNSettings) -> None:
        self._network = network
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
