"""Top-down reasoning: class activation maps (Eq. 1-2), salient points, votes, and the distractor test (Eq. 3)."""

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
from trackers.wsjssc.settings import TopDownSettings

STRIDE = 32
RANKED = 10  # classes in an explanation


@dataclass(frozen=True)
class ActivationMap:
    """The map of the class, or the mixture of classes, that stands for the target."""

    region: Box
    values: Array  # rows x columns
    salient_point: Point
    class_points: list[Point]  # each class's own salient point

    def share_inside(self, box: Box, floor: float = 0.0) -> float:
        """Eq. 3: the share of the activation above `floor` that lies in `box`."""
        values, cells = np.maximum(self.values - floor, 0), np.arange(len(self.values))
        x, y, w, h = (len(cells) * value for value in box.within(self.region))
        rows, columns = (np.clip(a + n - cells, 0, 1) - np.clip(a - cells, 0, 1) for a, n in ((y, h), (x, w)))
        total = values.sum()
        return float(rows @ values @ columns / total) if total > 0 else 0.0

    def mean_over(self, box: Box) -> float:
        places = (np.arange(len(self.values)) + 0.5) / len(self.values)
        return float(np.vdot(_bell(places, box.within(self.region)), self.values))

    def heatmap(self) -> Heatmap:
        return Heatmap(self.region, self.values.clip(min=0) / max(self.values.max(), 1e-9))


class Votes:
    """How often each class's salient point has been on the target."""

    def __init__(self, names: list[str]) -> None:
        self._names = names
        self._counts = np.ones(len(names), int)

    def count(self, activation: ActivationMap, target: Box) -> None:
        self._counts += [target.contains(point) for point in activation.class_points]

    def leader(self) -> Array:
        """The paper's weights: all for the class with the most votes."""
        return np.asarray(np.arange(len(self._counts)) == self._counts.argmax(), np.float32)

    def shares(self) -> Array:
        """Weights by the square of the votes."""
        squares = np.square(self._counts, dtype=np.float32)
        return np.asarray(squares / squares.sum())

    def ranking(self) -> tuple[tuple[str, int], ...]:
        return tuple(sorted(zip(self._names, self._counts.tolist(), strict=True), key=lambda row: -row[1])[:RANKED])


class Semantics:
    """The classes that the target may belong to, and where a frame shows them."""

    def __init__(self, runtime: Runtime, settings: TopDownSettings, map_size: int) -> None:
        self._runtime, self._settings, self._map_size = runtime, settings, map_size
        build: type[Classifier] = GoogLeNet if settings.backbone == "googlenet" else ResNet18
        self._network = load(build, settings, runtime.device)
        self._class_weights = runtime.zeros(settings.classes, self._network.fc.in_features)
        self._cell_centres = np.arange(0, settings.input_size, STRIDE) + self._network.first_cell
        self._cell_centres /= settings.input_size
        # Bilinear upsampling as a matrix, because the cells are not centred where `interpolate` assumes.
        places, cells = (np.arange(map_size) + 0.5) / map_size, np.eye(len(self._cell_centres))
        self._upsampling = runtime.tensor(np.stack([np.interp(places, self._cell_centres, cell) for cell in cells], 1))
        self._activate = runtime.stage(self._packed_map)

    def classes_of_patch(self, frame: Frame, box: Box) -> Votes:
        """Keep the classes that the classifier gives the target's patch (Eq. 1)."""
        return self._keep(self._all_maps(frame, box).mean((1, 2)) + self._network.fc.bias.float())

    def classes_by_contrast(self, frame: Frame, box: Box) -> Votes:
        """Keep the classes whose maps are higher over the target than elsewhere in its search region."""
        region = search_region(box)
        bell = _bell(self._cell_centres, box.within(region))
        return self._keep((self._all_maps(frame, region) * self._runtime.tensor(bell - bell.mean())).sum((1, 2)))

    def activation(self, frame: Frame, region: Box, mixture: Array) -> ActivationMap:
        """`mixture` has a weight for each class."""
        size = self._map_size
        packed = to_numpy(self._activate(crop(frame, region, self._settings.input_size), mixture))
        point, *class_points = (region.at(u, v) for u, v in ((packed[size**2 :].reshape(-1, 2) + 0.5) / size).tolist())
        return ActivationMap(region, packed[: size**2].reshape(size, size), point, class_points)

    def _features(self, patch: Tensor) -> Tensor:
        return self._network.last_map(patch[None])[0].float()

    def _all_maps(self, frame: Frame, region: Box) -> Tensor:
        features = self._features(self._runtime.tensor(crop(frame, region, self._settings.input_size)))
        return class_activation_maps(self._network.fc.weight.float(), features)

    def _keep(self, scores: Tensor) -> Votes:
        classes = scores.topk(self._settings.classes).indices
        self._class_weights.copy_(self._network.fc.weight[classes])
        return Votes([CLASS_NAMES[index] for index in to_numpy(classes)])

    def _packed_map(self, patch: Tensor, mixture: Tensor) -> Tensor:
        """In one row to read back: the mixture's map, its salient point, and each class's."""
        weights = torch.cat([mixture[None] @ self._class_weights, self._class_weights])
        maps = self._upsampling @ class_activation_maps(weights, self._features(patch)) @ self._upsampling.T
        return torch.cat([maps[0].flatten(), salient_cells(maps, self._settings.salient_positions).flatten()])


def search_region(box: Box) -> Box:
    """A square of twice the box's diagonal."""
    side = 2 * math.hypot(box.w, box.h)
    return box.resized(side, side)


def class_activation_maps(class_weights: Tensor, features: Tensor) -> Tensor:
    """Eq. 2."""
    return (class_weights @ features.flatten(1)).view(-1, *features.shape[1:])


def salient_cells(maps: Tensor, count: int) -> Tensor:
    """For each map, the median column and row of its `count` highest cells."""
    strongest = maps.flatten(1).topk(count, sorted=False).indices
    places = torch.stack([strongest % maps.shape[-1], strongest // maps.shape[-1]], dim=1)
    return places.sort().values[..., count // 2]


def _bell(places: Array, box: Box) -> Array:
    """Gaussian weights over a box, which sum to one, on a square grid of these places."""
    (x, y), w, h = box.centre, max(box.w, 0.1), max(box.h, 0.1)
    bell = np.outer(np.exp(-4.5 * ((places - y) / h) ** 2), np.exp(-4.5 * ((places - x) / w) ** 2))
    return np.asarray(bell / (bell.sum() + 1e-9))
