"""Top-down reasoning: class activation maps (Eq. 1-2), their salient points, and the distractor test (Eq. 3)."""

import math
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from trackers.explanations import Heatmap
from trackers.geometry import Box, Point
from trackers.imaging import crop
from trackers.interface import Frame
from trackers.networks.classifiers import CLASS_NAMES, Classifier, GoogLeNet, ResNet18
from trackers.networks.loading import load
from trackers.runtime import Array, Runtime, to_numpy
from trackers.wsjssc.settings import WSJSSCSettings

MAP_SIZE = 56  # the upsampled maps' side


@dataclass(frozen=True)
class ActivationMaps:
    region: Box
    values: Array  # class x rows x columns, never negative
    salient_points: list[Point]  # one for each class

    def share_inside(self, index: int, box: Box) -> float:
        """Eq. 3: the share of one class's activation that lies in `box`."""
        x, y, w, h = (MAP_SIZE * value for value in box.within(self.region))
        cells = np.arange(MAP_SIZE)
        rows, columns = (np.clip(a + n - cells, 0, 1) - np.clip(a - cells, 0, 1) for a, n in ((y, h), (x, w)))
        total = self.values[index].sum()
        return float(rows @ self.values[index] @ columns / total) if total > 0 else 0.0

    def heatmap(self, index: int) -> Heatmap:
        return Heatmap(self.region, self.values[index] / max(self.values[index].max(), 1e-9))


class Semantics:
    """The classes that the target may belong to, and where a frame shows them."""

    def __init__(self, runtime: Runtime, settings: WSJSSCSettings) -> None:
        self._settings, self._runtime = settings, runtime
        self._network: Classifier = load(
            {"resnet18": ResNet18, "googlenet": GoogLeNet}[settings.backbone], settings, runtime.device
        )
        self._class_weights = runtime.zeros(settings.classes, self._network.fc.in_features)
        stride = 16 if settings.fine_map else 32
        cell_centres = self._network.first_cell(stride) + stride * np.arange(settings.input_size // stride)
        map_centres = (np.arange(MAP_SIZE) + 0.5) * settings.input_size / MAP_SIZE
        # Bilinear upsampling as a matrix, because the cells are not centred where `interpolate` assumes.
        self._upsampling = runtime.tensor(
            np.stack([np.interp(map_centres, cell_centres, cell) for cell in np.eye(len(cell_centres))], axis=1)
        )
        self._cell_centres = cell_centres / settings.input_size
        self._activate = runtime.stage(self._maps_and_points)
        self.class_names: list[str] = []

    def start(self, frame: Frame, box: Box) -> None:
        """Keep the likeliest classes for the target's patch."""
        s = self._settings
        if s.first_patch == "box":
            patch = torch.from_numpy(crop(frame, box, s.input_size))
            scores = self._network.fc(self._network.last_map(patch[None].to(self._runtime.device), fine=False)[0].mean((1, 2)))
        else:
            region = self._region(box)
            patch = torch.from_numpy(crop(frame, region, s.input_size))
            features = self._network.last_map(patch[None].to(self._runtime.device), s.fine_map)[0].float()
            maps = class_activation_maps(self._network.fc.weight.float(), features).flatten(1)
            u = box.within(region)
            g = np.exp(-4.5 * (((self._cell_centres[:, None] - 0.5) / max(u.h, 0.1)) ** 2 + ((self._cell_centres - 0.5) / max(u.w, 0.1)) ** 2)).ravel()
            g = g / g.sum()
            scores = maps @ self._runtime.tensor(g - g.mean())
        classes = scores.topk(s.classes).indices
        self._class_weights.copy_(self._network.fc.weight[classes])
        self.class_names = [CLASS_NAMES[index] for index in classes.tolist()]

    def _region(self, box: Box) -> Box:
        side = self._settings.search * math.hypot(box.w, box.h)
        return box.resized(side, side)

    def activation_maps(self, frame: Frame, box: Box, votes) -> ActivationMaps:
        region = self._region(box)
        packed = to_numpy(self._activate(crop(frame, region, self._settings.input_size), (votes / votes.sum()).astype(np.float32)))
        points = [region.at(u, v) for u, v in ((packed[:, :2] + 0.5) / MAP_SIZE).tolist()]
        return ActivationMaps(region, packed[:, 2:].reshape(-1, MAP_SIZE, MAP_SIZE), points)

    def _maps_and_points(self, patch: Tensor, votes) -> Tensor:
        """For each class, in one row to read back: the salient column and row, then the map."""
        features = self._network.last_map(patch[None], self._settings.fine_map)[0].float()
        coarse = class_activation_maps(self._class_weights, features)
        coarse = torch.cat([coarse, (coarse * votes[:, None, None]).sum(0, keepdim=True)])
        maps = (self._upsampling @ coarse @ self._upsampling.T).flatten(1)
        top, strongest = maps.topk(self._settings.salient_positions, sorted=False)
        places = torch.stack([strongest % MAP_SIZE, strongest // MAP_SIZE], dim=1)
        medians = places.sort().values[..., places.shape[-1] // 2]
        if self._settings.floor == "mean":
            maps = maps - maps.mean(1, keepdim=True)
        if self._settings.floor == "half":
            maps = maps - (maps.mean(1, keepdim=True) + top.amax(1, keepdim=True)) / 2
        return torch.cat([medians, maps.clamp(min=0)], dim=1)


def class_activation_maps(class_weights: Tensor, features: Tensor) -> Tensor:
    """Eq. 2."""
    return (class_weights @ features.flatten(1)).unflatten(1, features.shape[1:])
