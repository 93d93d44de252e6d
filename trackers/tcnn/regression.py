"""Box regression: from the layout of features in and round a box to the move that would put it on the target."""

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from trackers.ridge import OnlineRidge
from trackers.runtime import Array, Runtime
from trackers.tcnn import sampling
from trackers.tcnn.features import Features
from trackers.tcnn.settings import TreeSettings

FIRST_SHARE = 0.3  # the first frame, whose box is the only true one, always keeps this share
FIRST_EXAMPLES, FIRST_SOLVER_STEPS = 1000, 100
EXAMPLES, SOLVER_STEPS = 96, 8


class BoxRegression:
    """It learns from, and corrects boxes in, the region that the features saw last."""

    def __init__(
        self, runtime: Runtime, random: np.random.Generator, features: Features, settings: TreeSettings
    ) -> None:
        self._runtime, self._random, self._features = runtime, random, features
        penalty = runtime.tensor(np.diag([settings.ridge] * features.layout_size + [0]))  # the last input is the bias
        self._ridge = OnlineRidge(runtime, penalty, outputs=4, shares=(FIRST_SHARE, 1 - FIRST_SHARE))
        rates = runtime.tensor(np.array([0, settings.regression_rate]))
        self._refit = features.stage(lambda offsets, target: self._fit(offsets, target, rates, SOLVER_STEPS))

    def start(self, target: Array) -> None:
        tensor = self._runtime.tensor
        offsets = sampling.regression_examples(self._random, FIRST_EXAMPLES)
        self._ridge.forget()
        self._fit(tensor(offsets), tensor(target), tensor(np.ones(2)), FIRST_SOLVER_STEPS)

    def refit(self, target: Array) -> None:
        self._refit(sampling.regression_examples(self._random, EXAMPLES), target)

    def corrected(self, boxes: Tensor) -> Tensor:
        moves = self._ridge.predict(self._inputs(boxes)).clamp_(-0.5, 0.5)
        return sampling.placed(torch.cat([moves[:, :2], moves[:, 2:].exp()], dim=1), boxes)

    def _fit(self, offsets: Tensor, target: Tensor, rates: Tensor, steps: int) -> None:
        moves_back = -torch.cat([offsets[:, :2] / offsets[:, 2:], offsets[:, 2:].log()], dim=1)
        self._ridge.observe(self._inputs(sampling.placed(offsets, target)), moves_back, rates)
        self._ridge.solve(steps)

    def _inputs(self, boxes: Tensor) -> Tensor:
        return F.pad(self._features.layouts(boxes), (0, 1), value=1.0)
