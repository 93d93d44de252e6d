"""TCNN_DINO's features.

DINOv2's coarse cells tell what a place shows. Colour and HOG, on cells a quarter as wide, tell just where.
"""

import math

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from trackers.features import hog
from trackers.features.networks.dinov2 import DINOv2Cells
from trackers.runtime import Runtime
from trackers.tcnn.components import Components
from trackers.tcnn.palette import COLOURS, Palette
from trackers.tcnn.pooling import Grid, Mean
from trackers.tcnn.settings import TreeSettings
from trackers.tcnn.shared_map import GRID, LAYOUT_CONTEXT, LAYOUT_GRID, NORM, SharedMap

STRIDE = 16  # pixels from one coarse cell to the next
DINOV2_DEPTH = 10
HOG_NOISE_FLOOR = 500.0
DEEP_COMPONENTS, COLOUR_COMPONENTS, HOG_COMPONENTS = 16, 4, 8

# A descriptor is mostly means, which survive blur and deformation, and a little of a grid.
MEAN_ENERGY, COLOUR_ENERGY, GRID_ENERGY = 0.68, 0.17, 0.15


class DINOMap(SharedMap):
    size = DINOv2Cells.width + COLOURS + GRID**2 * DEEP_COMPONENTS
    layout_size = LAYOUT_GRID**2 * (DEEP_COMPONENTS + COLOUR_COMPONENTS + HOG_COMPONENTS)

    def __init__(self, runtime: Runtime, settings: TreeSettings) -> None:
        super().__init__(runtime, settings.input_size)
        coarse, fine = settings.input_size // STRIDE, settings.input_size // hog.CELL
        self._backbone = DINOv2Cells(runtime, settings, coarse, DINOV2_DEPTH)
        self._palette = Palette(runtime, settings.input_size)
        self._hog = hog.HogPyramid(runtime, fine, np.ones(1), HOG_NOISE_FLOOR)
        self._components = (
            Components(runtime, coarse, self._backbone.width, DEEP_COMPONENTS, size=1.0),
            Components(runtime, fine, COLOURS, COLOUR_COMPONENTS, size=0.5),
            Components(runtime, fine, hog.CHANNELS, HOG_COMPONENTS, size=0.7),
        )

        self._deep_map = runtime.zeros(coarse, coarse, self._backbone.width)
        self._colour_map = runtime.zeros(fine // 2, fine // 2, COLOURS)
        self._grid_map = runtime.zeros(coarse, DEEP_COMPONENTS, coarse)
        self._detail_map = runtime.zeros(fine, COLOUR_COMPONENTS + HOG_COMPONENTS, fine)
        self._deep_mean, self._colour_mean = Mean(runtime, coarse), Mean(runtime, fine // 2)
        self._grid = Grid(runtime, coarse, GRID, context=1.0)
        self._deep_layout, self._detail_layout = (Grid(runtime, n, LAYOUT_GRID, LAYOUT_CONTEXT) for n in (coarse, fine))

    def _fit(self, patch: Tensor) -> list[Tensor]:
        self._palette.start(patch)
        layers = self._layers(patch)
        for components, rows in zip(self._components, layers, strict=True):
            components.fit(rows)
        return layers

    def _pooled(self, boxes: Tensor) -> Tensor:
        parts = (
            (F.normalize(self._deep_mean(self._deep_map, boxes)), MEAN_ENERGY),
            (self._colour_mean(self._colour_map, boxes).sqrt_(), COLOUR_ENERGY),  # shares sum to 1, so the norm is 1
            (F.normalize(self._grid(self._grid_map, boxes)), GRID_ENERGY),
        )
        return torch.cat([part.mul_(NORM * math.sqrt(energy)) for part, energy in parts], dim=1)

    def layouts(self, boxes: Tensor) -> Tensor:
        parts = self._deep_layout(self._grid_map, boxes), self._detail_layout(self._detail_map, boxes)
        return F.normalize(torch.cat(parts, dim=1))

    def _layers(self, patch: Tensor) -> list[Tensor]:
        """The backbone's features, the roots of the colours' shares, and HOG, each as a row for each cell."""
        image = patch[None].float().permute(0, 3, 1, 2)
        resized = F.interpolate(image, self._backbone.patch_size, mode="bilinear")[0].permute(1, 2, 0)
        framed = F.pad(image, (1, 1, 1, 1), mode="replicate")[0].permute(1, 2, 0)
        return [self._backbone(resized), self._palette.shares(patch).sqrt_(), self._hog(framed)[0].flatten(1).T]

    def _keep(self, layers: list[Tensor]) -> None:
        deep, colour_roots, _ = layers
        self._deep_map.copy_(deep.view_as(self._deep_map))
        shares = colour_roots.square().unflatten(0, (1, len(self._detail_map), -1)).permute(0, 3, 1, 2)
        self._colour_map.copy_(F.avg_pool2d(shares, 2)[0].permute(1, 2, 0))
        grid, *details = (components(rows) for components, rows in zip(self._components, layers, strict=True))
        self._grid_map.copy_(grid)
        torch.cat(details, dim=1, out=self._detail_map)
