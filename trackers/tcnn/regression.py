"""Box regression: a ridge fit, on the first frame only, from a box's features to the move that would correct it."""

import torch
from torch import Tensor

from trackers.runtime import Runtime
from trackers.tcnn.sampling import placed


class BoxRegression:
    def __init__(self, runtime: Runtime, inputs: int, ridge: float) -> None:
        self._ridge = ridge
        self._weights, self._bias = runtime.zeros(inputs, 4), runtime.zeros(4)

    def fit(self, features: Tensor, offsets: Tensor) -> None:
        """Learn from boxes at these offsets from the true one."""
        moves = torch.cat([-offsets[:, :2] / offsets[:, 2:], -offsets[:, 2:].log()], dim=1)
        centred = features - features.mean(0)
        gram = (centred.T @ centred).cpu().double()
        gram.diagonal().add_(self._ridge)
        self._weights.copy_(torch.linalg.solve(gram, (centred.T @ moves).cpu().double()))
        self._bias.copy_(moves.mean(0) - features.mean(0) @ self._weights)

    def corrected(self, features: Tensor, boxes: Tensor, gain: float) -> Tensor:
        moves = torch.addmm(self._bias, features, self._weights).clamp_(-0.5, 0.5) * gain
        return placed(torch.cat([moves[:, :2], moves[:, 2:].exp()], dim=1), boxes)
