"""Pooling a square map over many boxes at once, by matrix products. The map runs from 0 to 1.

`first_centre` is where its first cell is centred, in cells.
"""

import numpy as np
import torch
from torch import Tensor

from trackers.runtime import Runtime

MEAN_SIGMA = 0.25  # in box sides: a mean counts the box's corners least, for they are often background


class Mean:
    """A Gaussian mean over each box."""

    def __init__(self, runtime: Runtime, cells: int, first_centre: float = 0.5) -> None:
        self._centres = runtime.tensor(np.arange(cells) + first_centre)

    def __call__(self, features: Tensor, boxes: Tensor) -> Tensor:
        """From rows x columns x channels to box x channels."""
        in_cells = boxes[..., None] * len(features)
        distance = (self._centres - in_cells[:, :2]) / (in_cells[:, 2:] * MEAN_SIGMA).clamp_(min=0.5)
        bells = distance.square_().clamp_(max=25).mul_(-0.5).softmax(2)  # cut, for denormal numbers are slow
        return (bells[:, 1, :, None] * bells[:, 0, None]).flatten(1) @ features.flatten(0, 1)


class Grid:
    """The exact mean of the bilinearly interpolated map in each of bins x bins parts of a box times `context`."""

    def __init__(self, runtime: Runtime, cells: int, bins: int, context: float, first_centre: float = 0.5) -> None:
        self._centres = runtime.tensor(np.arange(cells) + first_centre)
        self._edges = runtime.tensor(np.linspace(-0.5, 0.5, bins + 1) * context * cells)

    def __call__(self, features: Tensor, boxes: Tensor) -> Tensor:
        """From rows x channels x columns to box x (bins · channels · bins)."""
        edges = torch.addcmul(boxes[:, :2, None] * len(features), boxes[:, 2:, None], self._edges)
        distance = (edges[..., None] - self._centres).clamp_(-1, 1)
        weights = torch.addcmul(distance, distance, distance.abs(), value=-0.5).diff(dim=2)  # the tent's integral
        columns, rows = (weights / (weights.sum(3, keepdim=True) + 1e-6)).unbind(1)
        strips = (rows.flatten(0, 1) @ features.flatten(1)).view(len(boxes), -1, len(features))
        return (strips @ columns.mT).flatten(1)
