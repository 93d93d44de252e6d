"""Felzenszwalb's 31-channel HOG, on every level of a scale pyramid at once."""

import math

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from trackers.runtime import Array, Runtime

CHANNELS = 31
ORIENTATIONS = 18
CELL = 4  # pixels, at scale 1
BLOCK = 2  # pixels that are summed before they are shared out among the cells
CLIP = 0.2


class HogPyramid:
    """The levels share one patch's gradients and differ in the size of their cells.

    That costs a fraction of resampling the image for each level, and blurs no level more than another.
    """

    def __init__(self, runtime: Runtime, cells: int, scales: Array, noise_floor: float) -> None:
        self._noise_floor = noise_floor
        self._blocks = math.ceil(cells * CELL * scales.max() / BLOCK)
        pixels = self._blocks * BLOCK
        self.patch_size = pixels + 2  # a gradient needs a neighbour on each side
        self.reach = self.patch_size / (cells * CELL)  # the patch's side over the side of the window at scale 1

        block_of_pixel = torch.arange(pixels, device=runtime.device) // BLOCK
        self._first_bin = (block_of_pixel[:, None] * ORIENTATIONS * self._blocks + block_of_pixel).flatten()

        block_centres = (np.arange(self._blocks) - (self._blocks - 1) / 2) * BLOCK
        cell_centres = np.arange(cells) - (cells - 1) / 2
        distances = block_centres / (CELL * scales[:, None, None]) - cell_centres[:, None]
        shares = np.maximum(1 - np.abs(distances), 0)  # level x cell x block, bilinear
        self._shares = runtime.tensor(shares / shares.sum(-1, keepdims=True))

    def __call__(self, patch: Tensor) -> Tensor:
        """From a BGR patch of `patch_size` to level x 31 x cells x cells."""
        levels, cells, blocks = self._shares.shape
        rows = self._shares.view(-1, blocks) @ self._block_histograms(patch).view(blocks, -1)
        histograms = rows.view(levels, cells * ORIENTATIONS, blocks) @ self._shares.mT
        return normalised(histograms.view(levels, cells, ORIENTATIONS, cells).transpose(1, 2), self._noise_floor)

    def _block_histograms(self, patch: Tensor) -> Tensor:
        """Gradient magnitudes by block row, orientation and block column."""
        image = patch.permute(2, 0, 1).to(torch.float32, memory_format=torch.contiguous_format)
        dx = image[:, 1:-1, 2:] - image[:, 1:-1, :-2]
        dy = image[:, 2:, 1:-1] - image[:, :-2, 1:-1]
        energy, strongest = torch.addcmul(dx * dx, dy, dy).max(0, keepdim=True)
        angle = torch.atan2(dy.gather(0, strongest), dx.gather(0, strongest)).flatten()
        # The small excess settles vertical gradients, which lie exactly between two bins, the same way everywhere.
        orientation = (angle * (ORIENTATIONS / math.tau) + (ORIENTATIONS + 0.501)).long() % ORIENTATIONS
        # Whole numbers add up exactly in any order, so that CUDA's parallel sums repeat from run to run.
        magnitude = (energy.flatten() * 256).sqrt_().round_()
        bins = torch.add(self._first_bin, orientation, alpha=self._blocks)
        return magnitude.new_zeros(self._blocks * ORIENTATIONS * self._blocks).scatter_add_(0, bins, magnitude)


def normalised(signed: Tensor, noise_floor: float) -> Tensor:
    """From 18 orientation sums a cell to 18 signed, 9 unsigned and 4 texture channels."""
    unsigned = signed[:, :9] + signed[:, 9:]
    energy = F.pad(unsigned.square().sum(1, keepdim=True), (1, 1, 1, 1), mode="replicate")
    block_gain = (F.avg_pool2d(energy, 2, stride=1, divisor_override=1) + noise_floor**2).rsqrt_()
    rows, columns = signed.shape[2:]
    gains = torch.stack([block_gain[..., y : y + rows, x : x + columns] for y in (0, 1) for x in (0, 1)], dim=1)
    clipped = (torch.cat([signed, unsigned], dim=1)[:, None] * gains).clamp_(max=CLIP)
    texture = clipped[:, :, :ORIENTATIONS].sum(2) * (2 / math.sqrt(ORIENTATIONS))
    return torch.cat([clipped.sum(1), texture], dim=1).mul_(0.5)
