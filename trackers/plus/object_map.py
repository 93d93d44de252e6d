"""A map of this very object: ridge regression from each DINOv2 cell to the share of it that the target covers."""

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
from trackers.plus.exemplars import Exemplars
from trackers.plus.first_views import TURNS, first_views
from trackers.plus.settings import PlusSettings
from trackers.plus.shape import Shape
from trackers.plus.view import View, places
from trackers.ridge import OnlineRidge
from trackers.runtime import Array, Runtime, to_numpy
from trackers.snapshot import Snapshot

UPSAMPLING = 5
SOLVER_STEPS = 10
TURNED_WEIGHT = 0.5  # of a turned first view, beside an upright one
NEAR = 1.3  # cells this far round the shape may be parts of the target, and are no exemplars of the background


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
        self._prompted, self.verified = Snapshot(*self._ridge.state), Snapshot(*self._ridge.state)
        self.exemplars = Exemplars(runtime, self._features[:, :-1], len(TURNS))
        self._look = runtime.stage(self._maps)
        self._learn = runtime.stage(self._fit)

    def start(self, frame: Frame, box: Box, is_correction: bool) -> None:
        """Fill all memories from this frame. At a correction, the earlier prompts keep half of them."""
        weights = [TURNED_WEIGHT if turn else 1.0 for turn in TURNS]
        if is_correction:
            self._prompted.restore()
        else:
            self._ridge.forget()
        self.exemplars.start(keep_first=is_correction)
        views = first_views(frame, box, box.padded(self._settings.map_padding), self._patch_size, self.size)
        for index, (patch, mask) in enumerate(views):
            self._look(patch)
            labels, total = self._per_cell(mask), is_correction * sum(weights) + sum(weights[: index + 1])
            self._learn(labels, np.full(3, weights[index] / total, np.float32))
            self.exemplars.add_first(index, labels, near=labels)
        self._prompted.keep()
        self.verified.keep()

    def look(self, frame: Frame, region: Box) -> View:
        patch, size = crop(frame, region, self._patch_size), (self.size, self.size)
        x, y = places(region, size)
        visible = np.outer((y >= 0) & (y <= frame.shape[0]), (x >= 0) & (x <= frame.shape[1])).astype(np.float32)
        coarse = to_numpy(self._look(patch))
        maps = (cv2.resize(cells, size, interpolation=cv2.INTER_CUBIC).clip(0, 1) * visible for cells in coarse)
        return View(region, visible, colour_bins(cv2.resize(patch, size)), *maps)

    def learn(self, labels: Array, reliable: bool, frames: int) -> None:
        """Learn the region that was looked at last, as much as from this many frames."""
        rates = np.array([0, self._settings.slow_rate * reliable, self._settings.fast_rate], np.float32)
        self._learn(self._per_cell(labels), 1 - (1 - rates) ** frames)

    def remember(self, view: View, shape: Shape) -> None:
        """Take exemplars from `view`, which was looked at last."""
        weights = view.coverage(shape) * (view.belief + 0.2)
        self.exemplars.add(self._per_cell(weights), self._per_cell(view.coverage(shape, NEAR)))

    def _per_cell(self, values: Array) -> Array:
        cells = cv2.resize(values, (self._settings.map_cells,) * 2, interpolation=cv2.INTER_AREA)
        return cells.astype(np.float32).ravel()

    def _cell_features(self, patch: Tensor) -> Tensor:
        """What all cells of a view share tells of the scene and its light, not of the target, and is taken out."""
        cells = self._backbone(patch)
        return F.pad(F.normalize(cells - cells.mean(0)), (0, 1), value=0.5)  # the bias's input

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

    def _maps(self, patch: Tensor) -> Tensor:
        """Those of a `View`, in its order."""
        self._features.copy_(self._cell_features(patch))
        weights = torch.cat([self._ridge.state[0], self.verified.copies[0]])
        maps = torch.cat([weights @ self._features.T, self.exemplars.matches()])
        return maps.view(len(maps), self._settings.map_cells, -1)

    def _fit(self, labels: Tensor, rates: Tensor) -> None:
        self._ridge.observe(self._features, labels[:, None], rates)
        self._ridge.solve(SOLVER_STEPS)
