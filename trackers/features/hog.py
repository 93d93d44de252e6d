"""Felzenszwalb's 31-channel HOG, on every level of a scale pyramid at once."""

import math
from itertools import product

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

        block_of_pixel = np.arange(pixels) // BLOCK
        self._first_bin = runtime.tensor(
            (block_of_pixel[:, None] * self._blocks + block_of_pixel).ravel() * ORIENTATIONS
        )
        self._tie_breaks = runtime.tensor(np.array([0.5, 0.25, 0]).reshape(3, 1, 1))  # energies are whole numbers

        block_centres = (np.arange(self._blocks) - (self._blocks - 1) / 2) * BLOCK
        cell_centres = np.arange(cells) - (cells - 1) / 2
        distances = block_centres / (CELL * scales[:, None, None]) - cell_centres[:, None]
        shares = np.maximum(1 - np.abs(distances), 0)  # level x cell x block, bilinear
        shares /= shares.sum(-1, keepdims=True)
        # A cell draws on a few blocks only. Summing just those is several times as quick as a matrix product.
        blocks = np.argsort(-shares)[..., : (shares > 0).sum(-1).max()]
        shares = np.take_along_axis(shares, blocks, -1)
        strips = np.arange(len(scales) * cells).reshape(-1, cells, 1, 1) * self._blocks
        self._over_rows = _WeightedSums(runtime, blocks, shares)
        self._over_columns = _WeightedSums(runtime, strips + blocks[:, None], shares[:, None].repeat(cells, 1))
        self._shape = len(scales), cells, cells, ORIENTATIONS

    def __call__(self, patch: Tensor) -> Tensor:
        """From a BGR patch of `patch_size` to level x 31 x cells x cells."""
        strips = self._over_rows(self._block_histograms(patch).view(self._blocks, -1))
        histograms = self._over_columns(strips.view(-1, ORIENTATIONS)).view(self._shape)
        return normalised(histograms.permute(0, 3, 1, 2).contiguous(), self._noise_floor)

    def _block_histograms(self, patch: Tensor) -> Tensor:
        """Gradient magnitudes by block row, block column and orientation."""
        image = patch.permute(2, 0, 1).to(torch.float32, memory_format=torch.contiguous_format)
        dx = image[:, 1:-1, 2:] - image[:, 1:-1, :-2]
        dy = image[:, 2:, 1:-1] - image[:, :-2, 1:-1]
        energies = torch.addcmul(self._tie_breaks, dx, dx).addcmul_(dy, dy)
        energy = energies.amax(0)
        is_strongest = energies.eq_(energy)  # far quicker on a CPU than `argmax` and `gather`
        angle = torch.atan2(dy.mul_(is_strongest).sum(0), dx.mul_(is_strongest).sum(0))
        # The small excess settles vertical gradients, which lie exactly between two bins, the same way everywhere.
        orientation = angle.mul_(ORIENTATIONS / math.tau).add_(0.501).floor_()
        orientation.add_(orientation.clamp(-1, 0), alpha=-ORIENTATIONS)
        # Whole numbers add up exactly in any order, so that CUDA's parallel sums repeat from run to run.
        magnitude = energy.floor_().mul_(256).sqrt_().round_().view(-1)
        bins = orientation.view(-1).add_(self._first_bin).long()
        return magnitude.new_zeros(self._blocks * ORIENTATIONS * self._blocks).scatter_add_(0, bins, magnitude)


class _WeightedSums:
    """Sums of a table's rows: one for each line of `rows`, with the weights in the same places."""

    def __init__(self, runtime: Runtime, rows: Array, weights: Array) -> None:
        self._rows, self._weights = runtime.tensor(rows.ravel()).long(), runtime.tensor(weights.ravel())
        self._starts = runtime.tensor(np.arange(0, rows.size, rows.shape[-1])).long()

    def __call__(self, table: Tensor) -> Tensor:
        return F.embedding_bag(self._rows, table, self._starts, mode="sum", per_sample_weights=self._weights)


def normalised(signed: Tensor, noise_floor: float) -> Tensor:
    """From 18 orientation sums a cell to 18 signed, 9 unsigned and 4 texture channels."""
    levels, _, rows, columns = signed.shape
    unsigned = signed[:, :9] + signed[:, 9:]
    sums = torch.cat([signed, unsigned], dim=1)
    energy = F.pad(unsigned.square_().sum(1, keepdim=True), (1, 1, 1, 1), mode="replicate")
    pairs = energy[..., 1:, :] + energy[..., :-1, :]
    block_gain = (pairs[..., 1:] + pairs[..., :-1]).add_(noise_floor**2).rsqrt_().mul_(0.5)
    features, clipped = signed.new_zeros(levels, CHANNELS, rows, columns), torch.empty_like(sums)
    for block, (y, x) in enumerate(product((0, 1), repeat=2)):  # one at a time, they stay in the CPU's cache
        torch.mul(sums, block_gain[..., y : y + rows, x : x + columns].contiguous(), out=clipped).clamp_(max=CLIP / 2)
        features[:, :-4].add_(clipped)
        features[:, block - 4].add_(clipped[:, :ORIENTATIONS].sum(1), alpha=2 / math.sqrt(ORIENTATIONS))
    return features
