"""A few principal components of a map, so that a grid over a box stays short."""

import numpy as np
import torch
from torch import Tensor

from trackers.runtime import Runtime


class Components:
    """They are fitted round the first frame's target, which is in the map's middle. Their norm there is `size`."""

    def __init__(self, runtime: Runtime, cells: int, channels: int, count: int, size: float) -> None:
        self._cells, self._size = cells, size
        self._mean, self._basis = runtime.zeros(channels), runtime.zeros(channels, count)
        bump = np.exp(-8 * ((np.arange(cells) + 0.5) / cells - 0.5) ** 2)
        self._focus = runtime.tensor(np.outer(bump, bump).reshape(-1, 1) / bump.sum() ** 2)

    def fit(self, rows: Tensor) -> None:
        count = self._basis.shape[1]
        self._mean.copy_(rows.mean(0))
        centred = rows - self._mean
        variances, directions = torch.linalg.eigh(((centred * self._focus).T @ centred).cpu())
        basis = directions[:, -count:] * self._size / (variances[-count:].sum() + 1e-6).sqrt()
        self._basis.copy_(basis * basis.gather(0, basis.abs().argmax(0, keepdim=True)).sign())  # the same sign anywhere

    def __call__(self, rows: Tensor) -> Tensor:
        """From a row for each cell to rows x components x columns."""
        return ((rows - self._mean) @ self._basis).view(self._cells, self._cells, -1).mT.contiguous()
