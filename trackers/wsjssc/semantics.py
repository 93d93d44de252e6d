"""Top-down reasoning: class activation maps (Eq. 1-2), their salient points, and the distractor test (Eq. 3)."""

import math
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from trackers.explanations import Heatmap
from trackers.features.networks.classifiers import CLASS_NAMES, Classifier, GoogLeNet, ResNet18
from trackers.features.networks.loading import load
from trackers.geometry import Box, Point
from trackers.imaging import crop
from trackers.interface import Frame
from trackers.runtime import Array, Runtime, to_numpy
from trackers.wsjssc.settings import WSJSSCSettings

STRIDE = 32
MAP_SIZE = 56  # the upsampled maps' side
CONSENSUS_PADDING = 3.0  # in √(wh), which gives the Gaussian round the box a sigma of about one side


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

    def consensus_near(self, box: Box, votes: Array) -> Point:
        """The centroid of all classes' activation round `box`. It is steadier than one class's salient point."""
        weights = (votes / votes.max()) ** 4 / (self.values.max((1, 2)) + 1e-6)
        reach = box.padded(CONSENSUS_PADDING).within(self.region)
        places = (np.arange(MAP_SIZE) + 0.5) / MAP_SIZE
        across, down = (np.exp(-8 * ((places - a) / n) ** 2) for a, n in zip(reach.centre, reach[2:], strict=True))
        mass = np.einsum("c,cyx->yx", weights, self.values) ** 2 * np.outer(down, across) + 1e-12
        return self.region.at(float(mass.sum(0) @ places / mass.sum()), float(mass.sum(1) @ places / mass.sum()))

    def heatmap(self, index: int) -> Heatmap:
        return Heatmap(self.region, self.values[index] / max(self.values[index].max(), 1e-9))


class Semantics:
    """The classes that the target may belong to, and where a frame shows them."""

    def __init__(self, runtime: Runtime, settings: WSJSSCSettings) -> None:
        self._runtime, self._settings = runtime, settings
        build: type[Classifier] = GoogLeNet if settings.backbone == "googlenet" else ResNet18
        self._network = load(build, settings, runtime.device)
        self._class_weights = runtime.zeros(settings.classes, self._network.fc.in_features)
        self._cell_centres = np.arange(0, settings.input_size, STRIDE) + self._network.first_cell
        self._cell_centres /= settings.input_size
        # Bilinear upsampling as a matrix, because the cells are not centred where `interpolate` assumes.
        places, cells = (np.arange(MAP_SIZE) + 0.5) / MAP_SIZE, np.eye(len(self._cell_centres))
        self._upsampling = runtime.tensor(np.stack([np.interp(places, self._cell_centres, cell) for cell in cells], 1))
        self._activate = runtime.stage(self._packed_maps)

    def start(self, frame: Frame, box: Box) -> None:
        """Keep the likeliest classes."""
        by_patch = self._settings.first_classes == "patch"
        region = box if by_patch else search_region(box)
        features = self._features(self._runtime.tensor(crop(frame, region, self._settings.input_size)))
        weights, biases = self._network.fc.weight.float(), self._network.fc.bias.float()
        maps = class_activation_maps(weights, features)
        if by_patch:
            scores = maps.mean((1, 2)) + biases  # Eq. 1
        else:
            scores = (maps * self._runtime.tensor(self._contrast(box.within(region)))).sum((1, 2))
        classes = scores.topk(self._settings.classes).indices
        self._class_weights.copy_(weights[classes])
        self.class_names = [CLASS_NAMES[index] for index in to_numpy(classes)]

    def activation_maps(self, frame: Frame, box: Box) -> ActivationMaps:
        region = search_region(box)
        packed = to_numpy(self._activate(crop(frame, region, self._settings.input_size)))
        points = [region.at(u, v) for u, v in ((packed[:, :2] + 0.5) / MAP_SIZE).tolist()]
        return ActivationMaps(region, packed[:, 2:].reshape(-1, MAP_SIZE, MAP_SIZE), points)

    def _features(self, patch: Tensor) -> Tensor:
        return self._network.last_map(patch[None])[0].float()

    def _contrast(self, target: Box) -> Array:
        """Weights that give a map's mean over the target, less its mean everywhere."""
        rows, columns = (
            np.exp(-4.5 * ((self._cell_centres - 0.5) / max(side, 0.1)) ** 2) for side in (target.h, target.w)
        )
        bump = np.outer(rows, columns)
        return np.asarray((bump - bump.mean()) / bump.sum())

    def _packed_maps(self, patch: Tensor) -> Tensor:
        """For each class, in one row to read back: the salient column and row, then the map."""
        coarse = class_activation_maps(self._class_weights, self._features(patch))
        maps = (self._upsampling @ coarse @ self._upsampling.T).flatten(1)
        tops, strongest = maps.topk(self._settings.salient_positions)
        places = torch.stack([strongest % MAP_SIZE, strongest // MAP_SIZE], dim=1)
        medians = places.sort().values[..., places.shape[-1] // 2]
        if floor := self._settings.activation_floor:
            maps = maps - maps.mean(1, keepdim=True).lerp(tops[:, :1], floor)
        return torch.cat([medians, maps.clamp(min=0)], dim=1)


def search_region(box: Box) -> Box:
    """A square of twice the box's diagonal."""
    side = 2 * math.hypot(box.w, box.h)
    return box.resized(side, side)


def class_activation_maps(class_weights: Tensor, features: Tensor) -> Tensor:
    """Eq. 2."""
    return (class_weights @ features.flatten(1)).view(-1, *features.shape[1:])
