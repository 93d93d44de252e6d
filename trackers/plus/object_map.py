"""A map of this very object: ridge regression from each DINOv2 cell to the share of it that the target covers."""

from dataclasses import dataclass

import cv2
import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from trackers.features.colours import colour_bins
from trackers.features.networks.dinov2 import DINOv2Cells
from trackers.geometry import Box
from trackers.imaging import crop
from trackers.interface import Frame
from trackers.plus.settings import PlusSettings
from trackers.plus.shape import Shape
from trackers.ridge import OnlineRidge
from trackers.runtime import Array, Runtime, to_numpy

UPSAMPLING = 5
SOLVER_STEPS = 10


@dataclass(frozen=True)
class View:
    """What the map shows in one region."""

    region: Box
    belief: Array  # that each place is the target, from 0 to 1
    colours: Array  # each place's colour bin

    def coverage(self, shape: Shape, scale: float = 1.0) -> Array:
        return shape.coverage(self.region, len(self.belief), scale)

    def box_means(self, box: Box) -> Array:
        """For each place, the mean belief over a box of this size centred there."""
        unit = box.within(self.region)
        size = [int(len(self.belief) * side / 2) * 2 + 1 for side in (unit.w, unit.h)]
        return np.asarray(cv2.blur(self.belief, size, borderType=cv2.BORDER_CONSTANT))


class ObjectMap:
    """It has three memories: the first frame, a slow one of reliable frames, and a fast one."""

    def __init__(self, runtime: Runtime, settings: PlusSettings) -> None:
        self._settings = settings
        self._backbone = DINOv2Cells(runtime, settings, settings.map_cells, settings.depth)
        self._patch_size, self.size = self._backbone.patch_size, settings.map_cells * UPSAMPLING
        self._features = runtime.zeros(settings.map_cells**2, self._backbone.width + 1)
        penalty = settings.position_penalty * self._position_covariance(runtime)
        penalty.diagonal().add_(settings.ridge)
        later = 1 - settings.first_share
        shares = settings.first_share, later * settings.slow_share, later * (1 - settings.slow_share)
        self._ridge = OnlineRidge(runtime, penalty, outputs=1, shares=shares)
        self._look = runtime.stage(self._beliefs)
        self._learn = runtime.stage(self._fit)

    def start(self, frame: Frame, shape: Shape, regions: list[Box]) -> None:
        """Fill all memories from these regions of the first frame, every second one mirrored."""
        self._ridge.forget()
        for index, region in enumerate(regions):
            patch, labels = crop(frame, region, self._patch_size), shape.coverage(region, self.size)
            if index % 2:
                patch, labels = np.fliplr(patch).copy(), np.fliplr(labels)
            self._look(patch)
            self._learn(self._per_cell(labels), np.full(3, 1 / (index + 1), np.float32))

    def look(self, frame: Frame, region: Box) -> View:
        patch, size = crop(frame, region, self._patch_size), (self.size, self.size)
        belief = cv2.resize(to_numpy(self._look(patch)), size, interpolation=cv2.INTER_CUBIC).clip(0, 1)
        return View(region, belief, colour_bins(cv2.resize(patch, size)))

    def learn(self, labels: Array, reliable: bool) -> None:
        """Learn the region that was looked at last."""
        rates = np.array([0, self._settings.slow_rate * reliable, self._settings.fast_rate], np.float32)
        self._learn(self._per_cell(labels), rates)

    def _per_cell(self, labels: Array) -> Array:
        return np.asarray(cv2.resize(labels, (self._settings.map_cells,) * 2, interpolation=cv2.INTER_AREA))

    def _cell_features(self, patch: Tensor) -> Tensor:
        return F.pad(self._backbone(patch), (0, 1), value=0.5)  # the bias's input

    def _position_covariance(self, runtime: Runtime) -> Tensor:
        """How features vary over pictures of noise, which is mostly with their place in the patch.

        The target is always near the middle, so that the map would otherwise learn to look for the middle.
        """
        random = np.random.default_rng(0)
        centred = []
        for grain in (4, 12, 42, 168):
            noise = cv2.resize(random.integers(0, 256, (grain, grain, 3), np.uint8), (self._patch_size,) * 2)
            features = self._cell_features(runtime.tensor(noise))
            centred.append(features - features.mean(0))
        return torch.cat(centred).T.cov(correction=0)

    def _beliefs(self, patch: Tensor) -> Tensor:
        self._features.copy_(self._cell_features(patch))
        return self._ridge.predict(self._features).view(self._settings.map_cells, -1)

    def _fit(self, labels: Tensor, rates: Tensor) -> None:
        self._ridge.observe(self._features, labels.view(-1, 1), rates)
        self._ridge.solve(SOLVER_STEPS)
