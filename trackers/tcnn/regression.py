"""Box regression: from the layout of features in and round a box to the move that would put it on the target."""

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from trackers.ridge import OnlineRidge
from trackers.runtime import Runtime
from trackers.tcnn.sampling import placed
from trackers.tcnn.settings import TCNNSettings

FIRST_SOLVER_STEPS = 100
SOLVER_STEPS = 15


class BoxRegression:
    def __init__(self, runtime: Runtime, inputs: int, settings: TCNNSettings) -> None:
        penalty = runtime.tensor(np.diag([settings.ridge] * inputs + [0]))  # the last input is the bias
        self._ridge = OnlineRidge(runtime, penalty, outputs=4, shares=(settings.reg_first, 1 - settings.reg_first))
        self._rates = runtime.tensor(np.array([0, settings.reg_rate]))

    def start(self, layouts: Tensor, offsets: Tensor) -> None:
        self._ridge.forget()
        self._ridge.observe(_with_bias(layouts), _moves_back(offsets), torch.ones_like(self._rates))
        self._ridge.solve(FIRST_SOLVER_STEPS)

    def learn(self, layouts: Tensor, offsets: Tensor) -> None:
        """Learn from boxes at these offsets from the target."""
        self._ridge.observe(_with_bias(layouts), _moves_back(offsets), self._rates)
        self._ridge.solve(SOLVER_STEPS)

    def corrected(self, layouts: Tensor, boxes: Tensor, gain: float) -> Tensor:
        moves = self._ridge.predict(_with_bias(layouts)).clamp_(-0.5, 0.5) * gain
        return placed(torch.cat([moves[:, :2], moves[:, 2:].exp()], dim=1), boxes)


def _with_bias(layouts: Tensor) -> Tensor:
    return F.pad(layouts, (0, 1), value=1.0)


def _moves_back(offsets: Tensor) -> Tensor:
    return -torch.cat([offsets[:, :2] / offsets[:, 2:], offsets[:, 2:].log()], dim=1)
