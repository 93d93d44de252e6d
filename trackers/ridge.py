"""Ridge regression that keeps learning, at a fixed cost in time and memory."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from trackers.runtime import Runtime


class OnlineRidge:
    """Keeps several running means of the normal equations, each with its own rate, and solves their mixture."""

    def __init__(self, runtime: Runtime, penalty: Tensor, outputs: int, shares: Sequence[float]) -> None:
        inputs = len(penalty)
        self._penalty = penalty
        self._shares = runtime.tensor(np.array(shares))
        self._memories = runtime.zeros(len(shares), inputs + outputs, inputs)
        self._weights = runtime.zeros(outputs, inputs)
        self.state = self._weights, self._memories

    def forget(self) -> None:
        self._memories.zero_()
        self._weights.zero_()

    def predict(self, features: Tensor) -> Tensor:
        return features @ self._weights.T

    def observe(self, features: Tensor, targets: Tensor, rates: Tensor) -> None:
        """Blend these examples into each memory at its rate."""
        equations = torch.cat([features, targets], dim=1).T @ (features / len(features))
        self._memories.lerp_(equations, rates[:, None, None])

    def solve(self, steps: int) -> None:
        """Conjugate gradients. From the last solution a few steps suffice, and none of them waits for the device."""
        mixed = (self._shares @ self._memories.flatten(1)).view_as(self._memories[0])
        inputs = len(self._penalty)
        matrix = mixed[:inputs] + self._penalty
        direction = torch.addmm(mixed[inputs:], self._weights, matrix, alpha=-1)
        residual, error = direction.clone(), _dot(direction, direction)
        for _ in range(steps):
            image = direction @ matrix
            length = error / _dot(direction, image)
            self._weights.addcmul_(direction, length)
            residual.addcmul_(image, length, value=-1)
            previous, error = error, _dot(residual, residual)
            direction = torch.addcmul(residual, direction, error / previous)


def _dot(a: Tensor, b: Tensor) -> Tensor:
    """Row by row, and never zero, so that a solved system stays solved."""
    return (a * b).sum(1, keepdim=True).add_(1e-20)
