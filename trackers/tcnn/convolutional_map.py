"""TCNN's features: the first three stages of a CNN, and nothing else.

The third stage tells what a place shows. The first supplies colour, and edges on cells a quarter as wide.
"""

import math

import torch
import torch.nn.functional as F
from torch import Tensor

from trackers.features.networks.classifiers import ResNet18
from trackers.features.networks.loading import load
from trackers.features.networks.vggm import VGGM
from trackers.runtime import Runtime
from trackers.tcnn.components import Components
from trackers.tcnn.pooling import Grid, Mean
from trackers.tcnn.settings import TreeSettings
from trackers.tcnn.shared_map import GRID, LAYOUT_CONTEXT, LAYOUT_GRID, NORM, SharedMap

FINE_STRIDE, COARSE_STRIDE = 4, 16
GRID_COMPONENTS = 48
FINE_LAYOUT_COMPONENTS, COARSE_LAYOUT_COMPONENTS = 10, 14

# A descriptor is mostly a mean, which survives blur and deformation, and partly a grid.
MEAN_ENERGY, GRID_ENERGY = 0.75, 0.25
STAGE_SHARES = (0.3, 0.25, 0.45)  # of the mean's energy


class ConvolutionalMap(SharedMap):
    layout_size = LAYOUT_GRID**2 * (FINE_LAYOUT_COMPONENTS + COARSE_LAYOUT_COMPONENTS)

    def __init__(self, runtime: Runtime, settings: TreeSettings) -> None:
        self._network: VGGM | ResNet18 = (
            load(VGGM, settings, runtime.device)
            if settings.backbone == "vggm"
            else load(ResNet18, settings, runtime.device)
        )
        widths = self._network.widths
        self.size = sum(widths) + GRID**2 * GRID_COMPONENTS
        super().__init__(runtime, settings.input_size)

        fine, coarse = settings.input_size // FINE_STRIDE, settings.input_size // COARSE_STRIDE
        self._fine_components = Components(runtime, fine, widths[0], FINE_LAYOUT_COMPONENTS, size=0.8)
        self._coarse_components = Components(runtime, coarse, sum(widths), GRID_COMPONENTS, size=1.0)
        self._centre, self._gain = runtime.zeros(sum(widths)), runtime.zeros(sum(widths))

        self._mean_map = runtime.zeros(coarse, coarse, sum(widths))
        self._grid_map = runtime.zeros(coarse, GRID_COMPONENTS, coarse)
        self._fine_map = runtime.zeros(fine, FINE_LAYOUT_COMPONENTS, fine)
        # A stage's first cell is centred on the first pixel.
        self._mean = Mean(runtime, coarse, 0.5 / COARSE_STRIDE)
        self._grid = Grid(runtime, coarse, GRID, 1.0, 0.5 / COARSE_STRIDE)
        self._coarse_layout = Grid(runtime, coarse, LAYOUT_GRID, LAYOUT_CONTEXT, 0.5 / COARSE_STRIDE)
        self._fine_layout = Grid(runtime, fine, LAYOUT_GRID, LAYOUT_CONTEXT, 0.5 / FINE_STRIDE)

    def layouts(self, boxes: Tensor) -> Tensor:
        strongest = self._grid_map[:, -COARSE_LAYOUT_COMPONENTS:]
        parts = self._coarse_layout(strongest, boxes), self._fine_layout(self._fine_map, boxes)
        return F.normalize(torch.cat(parts, dim=1))

    def _layers(self, patch: Tensor) -> list[Tensor]:
        """The first stage, and all three side by side on the cells of the third."""
        # The root keeps a few strong edges from outweighing all else in a mean.
        fine, *later = (F.normalize(stage.float().sqrt()) for stage in self._network.stage_maps(patch[None], 3))
        coarse = fine
        for stage in later:
            coarse = torch.cat([F.avg_pool2d(coarse, 3, stride=2, padding=1, count_include_pad=False), stage], dim=1)
        return [layer[0].flatten(1).T for layer in (fine, coarse)]

    def _fit(self, patch: Tensor) -> list[Tensor]:
        fine, coarse = layers = self._layers(patch)
        self._fine_components.fit(fine)
        self._coarse_components.fit(coarse)
        # The first stage's means differ far less from place to place than the third's, and would go unheard.
        means, widths = self._mean(coarse.reshape_as(self._mean_map), self._everywhere), self._network.widths
        self._centre.copy_(means.mean(0))
        for gain, variances, share in zip(
            self._gain.split(widths), means.var(0).split(widths), STAGE_SHARES, strict=True
        ):
            gain.copy_((share / (variances.sum() + 1e-3)).sqrt())
        return layers

    def _keep(self, layers: list[Tensor]) -> None:
        fine, coarse = layers
        torch.mul(coarse - self._centre, self._gain, out=self._mean_map.flatten(0, 1))
        self._grid_map.copy_(self._coarse_components(coarse))
        self._fine_map.copy_(self._fine_components(fine))

    def _pooled(self, boxes: Tensor) -> Tensor:
        parts = (self._mean(self._mean_map, boxes), MEAN_ENERGY), (self._grid(self._grid_map, boxes), GRID_ENERGY)
        return torch.cat([F.normalize(part).mul_(NORM * math.sqrt(energy)) for part, energy in parts], dim=1)
