"""Features from one forward pass a frame: every box pools its own from the same map."""

import math

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from trackers.networks.classifiers import ResNet18
from trackers.runtime import Runtime
from trackers.tcnn.palette import COLOURS, Palette
from trackers.tcnn.settings import TCNNSettings

STRIDE = 8
STAGE_WIDTHS = (64, 128, 256)
STAGE_ENERGIES = (0.25, 1.0, 1.0)
CHANNELS = sum(STAGE_WIDTHS)
COMPONENTS = 16  # principal components, for the parts that keep their place in the box

# A descriptor is mostly means, which survive blur and deformation, and a little of a grid.
MEAN_ENERGY, COLOUR_ENERGY, GRID_ENERGY = 0.68, 0.17, 0.15
GRID = 3
MEAN_SIGMA = 0.25  # in box sides: a mean counts the box's corners least, for they are often background
NORM = 10.0
LAYOUT_GRID, LAYOUT_CONTEXT = 5, 1.25


class SharedMap:
    size = CHANNELS + COLOURS + GRID**2 * COMPONENTS
    layout_size = LAYOUT_GRID**2 * COMPONENTS

    def __init__(self, runtime: Runtime, network: ResNet18, settings: TCNNSettings) -> None:
        self._network = network
        cells = settings.input_size // STRIDE
        self._map, self._components = runtime.zeros(cells, cells, CHANNELS), runtime.zeros(cells, cells, COMPONENTS)
        self._palette, self._colours = Palette(runtime, settings.input_size), runtime.zeros(cells, cells, COLOURS)
        self._gain, self._mean = runtime.zeros(CHANNELS), runtime.zeros(CHANNELS)
        self._basis = runtime.zeros(CHANNELS, COMPONENTS)
        centres = np.arange(cells) + 0.5 / STRIDE  # cell i is centred on pixel stride·i, not in the stride's middle
        self._cell_centres = runtime.tensor(centres)
        self._edges = {bins: runtime.tensor(np.linspace(-0.5, 0.5, bins + 1) * cells) for bins in (GRID, LAYOUT_GRID)}
        focus = np.exp(-8 * (centres / cells - 0.5) ** 2)
        self._focus = runtime.tensor(np.outer(focus, focus).reshape(-1, 1))
        places = np.linspace(0.1, 0.9, 12)
        self._everywhere = runtime.tensor(np.array([(x, y, 0.28, 0.28) for x in places for y in places]))
        self._origin = runtime.zeros(self.size)

    def start(self, patch: Tensor) -> None:
        """Balance the stages, find the principal components round the target, and centre the descriptors."""
        self._origin.zero_()
        self._palette.start(patch)
        hypercolumns = self._hypercolumns(patch)
        columns = hypercolumns.flatten(0, 1)
        stages = zip(self._gain.split(STAGE_WIDTHS), columns.split(STAGE_WIDTHS, 1), STAGE_ENERGIES, strict=True)
        for gain, stage, energy in stages:
            gain.copy_((energy / (stage.var(0).sum() + 1e-6)).sqrt())
        self._mean.copy_(columns.mean(0) * self._gain)
        centred = columns * self._gain - self._mean
        basis = torch.linalg.eigh(((centred * self._focus).T @ centred).cpu()).eigenvectors[:, -COMPONENTS:]
        self._basis.copy_(basis * basis.gather(0, basis.abs().argmax(0, keepdim=True)).sign())  # the same sign anywhere
        self._keep(patch, hypercolumns)
        self._origin += self.descriptors(self._everywhere).mean(0)

    def look(self, patch: Tensor) -> None:
        self._keep(patch, self._hypercolumns(patch))

    def descriptors(self, boxes: Tensor) -> Tensor:
        weights = self._mean_weights(boxes)
        parts = (
            (F.normalize(weights @ self._map.flatten(0, 1)), MEAN_ENERGY),
            ((weights @ self._colours.flatten(0, 1)).sqrt_(), COLOUR_ENERGY),  # shares sum to 1, so the norm is 1
            (self._grid(boxes, GRID, 1.0), GRID_ENERGY),
        )
        return torch.cat([part.mul_(NORM * math.sqrt(energy)) for part, energy in parts], dim=1).sub_(self._origin)

    def layouts(self, boxes: Tensor) -> Tensor:
        return self._grid(boxes, LAYOUT_GRID, LAYOUT_CONTEXT)

    def _keep(self, patch: Tensor, hypercolumns: Tensor) -> None:
        self._colours.copy_(_halved(self._palette.shares(patch))[0].permute(1, 2, 0))
        torch.mul(hypercolumns, self._gain, out=self._map)
        torch.matmul(self._map - self._mean, self._basis, out=self._components)

    def _hypercolumns(self, patch: Tensor) -> Tensor:
        """The three stages on the second one's cells, as rows x columns x channels."""
        # The root keeps a few strong edges from outweighing all else in a mean.
        fine, middle, coarse = (stage.sqrt() for stage in self._network.stage_maps(patch[None], 3))
        cells = len(self._map)
        coarse = F.pad(coarse, (0, 1, 0, 1), mode="replicate")
        coarse = F.interpolate(coarse, cells + 1, mode="bilinear", align_corners=True)[..., :cells, :cells]
        return torch.cat([stage[0].permute(1, 2, 0) for stage in (_halved(fine), middle, coarse)], dim=2).float()

    def _mean_weights(self, boxes: Tensor) -> Tensor:
        """Box x cell: a Gaussian on each box, which sums to 1."""
        in_cells = boxes[..., None] * len(self._map)
        distance = (self._cell_centres - in_cells[:, :2]) / (in_cells[:, 2:] * MEAN_SIGMA).clamp_(min=0.5)
        bells = distance.square_().clamp_(max=25).mul_(-0.5).softmax(2)  # cut, for denormal numbers are slow
        return (bells[:, 1, :, None] * bells[:, 0, None]).flatten(1)

    def _grid(self, boxes: Tensor, bins: int, context: float) -> Tensor:
        rows, columns = self._bin_weights(boxes, bins, context)
        strips = (rows.flatten(0, 1) @ self._components.mT.flatten(1)).view(len(boxes), bins * COMPONENTS, -1)
        return F.normalize((strips @ columns.mT).flatten(1))

    def _bin_weights(self, boxes: Tensor, bins: int, context: float) -> tuple[Tensor, Tensor]:
        """For rows and for columns, box x bin x cell: the exact mean of the bilinearly interpolated map over a bin."""
        edges = torch.addcmul(boxes[:, :2, None] * len(self._map), boxes[:, 2:, None], self._edges[bins], value=context)
        distance = (edges[..., None] - self._cell_centres).clamp_(-1, 1)
        weights = torch.addcmul(distance, distance, distance.abs(), value=-0.5).diff(dim=2)  # the tent's integral
        weights /= weights.sum(3, keepdim=True) + 1e-6
        return weights[:, 1], weights[:, 0]


def _halved(features: Tensor) -> Tensor:
    return F.avg_pool2d(features, 3, stride=2, padding=1, count_include_pad=False)
