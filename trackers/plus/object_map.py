"""A map of this very object: ridge regression from each DINOv2 cell to the share of it that the target covers."""

import cv2
import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from trackers.interface import Frame
from trackers.networks.dinov2 import PATCH, WIDTH, DINOv2
from trackers.networks.loading import load
from trackers.plus.settings import PlusSettings
from trackers.runtime import Array, Runtime, to_numpy

SOLVER_STEPS = 10


class ObjectMap:
    def __init__(self, runtime: Runtime, settings: PlusSettings) -> None:
        self._settings = settings
        self._network = load(DINOv2, settings, runtime.device)
        self._positions = self._network.positions_for(settings.map_cells)
        self.patch_size = settings.map_cells * PATCH
        inputs = WIDTH + 1
        self._features = runtime.zeros(settings.map_cells**2, inputs)
        self._weights = runtime.zeros(inputs)
        self._memories = runtime.zeros(3, inputs + 1, inputs)
        rest = 1 - settings.first_share
        self._shares = runtime.tensor(
            np.array([settings.first_share, rest * settings.slow_share, rest * (1 - settings.slow_share)])
        )
        self._penalty = runtime.zeros(inputs, inputs)
        self._penalty.diagonal().fill_(settings.ridge)
        if settings.debias:
            rng = np.random.default_rng(0)
            for size in (4, 12, 42, 168):
                noise = cv2.resize(rng.integers(0, 256, (size, size, 3), np.uint8), (self.patch_size,) * 2)
                self._scores(torch.from_numpy(noise).to(runtime.device))
                centred = self._features - self._features.mean(0)
                self._penalty += centred.T @ centred * (settings.debias / 4 / len(centred))
        self._look = runtime.stage(self._scores)
        self._learn = runtime.stage(self._update)

    def forget(self) -> None:
        self._memories.zero_()
        self._weights.zero_()

    def look(self, patch: Frame) -> Array:
        return to_numpy(self._look(patch))

    def learn(self, labels: Array, rates: tuple[float, float, float]) -> None:
        """Learn from the patch last looked at."""
        self._learn(labels, np.array(rates, np.float32))

    def _scores(self, patch: Tensor) -> Tensor:
        features = F.normalize(self._network(patch, self._positions, self._settings.depth))
        self._features.copy_(F.pad(features, (0, 1), value=0.5))
        return (self._features @ self._weights).unflatten(0, (self._settings.map_cells, -1))

    def _update(self, labels: Tensor, rates: Tensor) -> None:
        features = self._features
        equations = torch.cat([features.T, labels.view(1, -1)]) @ features / len(features)
        self._memories.lerp_(equations, rates[:, None, None])
        mixed = (self._shares @ self._memories.flatten(1)).view_as(equations)
        conjugate_gradients(mixed[:-1] + self._penalty, mixed[-1], self._weights, SOLVER_STEPS)


def conjugate_gradients(matrix: Tensor, target: Tensor, solution: Tensor, steps: int) -> None:
    """Move `solution` towards that of matrix·x = target. From the last frame's solution, a few steps suffice."""
    residual = torch.addmv(target, matrix, solution, alpha=-1)
    direction, error = residual.clone(), residual @ residual
    for _ in range(steps):
        image = matrix @ direction
        length = error / (direction @ image + 1e-30)
        solution.addcmul_(direction, length)
        residual.addcmul_(image, length, value=-1)
        previous, error = error, residual @ residual
        direction = torch.addcmul(residual, direction, error / (previous + 1e-30))
