"""Cells of the target, and of the things round it that are most like it, from views that were verified."""

import numpy as np
import torch
from torch import Tensor

from trackers.runtime import Array, Runtime

TARGET_CELLS, BACKGROUND_CELLS = 16, 24  # of a view
LATER_VIEWS = 14


class Exemplars:
    """The first views stay for ever. A later one waits in quarantine, and counts once the next is verified too."""

    def __init__(self, runtime: Runtime, features: Tensor, first_views: int) -> None:
        """`features` always holds the latest view, as a row for each cell."""
        self._features, self._first_views = features, first_views
        self._quarantine = first_views + LATER_VIEWS
        self._target = runtime.zeros(self._quarantine + 1, TARGET_CELLS, features.shape[1])
        self._background = runtime.zeros(self._quarantine + 1, BACKGROUND_CELLS, features.shape[1])
        self._store = runtime.stage(self._stored)
        self._released, self._is_waiting = 0, False

    def start(self, keep_first: bool) -> None:
        """Make room for new first views. Those of an earlier prompt may live on as later ones."""
        for cells in (self._target, self._background):
            count = min(self._first_views, LATER_VIEWS) if keep_first else 0
            earlier = cells[:count].clone()
            cells.zero_()
            cells[self._quarantine - count : self._quarantine] = earlier
        self._released, self._is_waiting = 0, False

    def add_first(self, index: int, weights: Array, near: Array) -> None:
        """`weights` says how far each cell is the target, and `near` which cells are too close to be background."""
        self._store(_strongest(weights), near, np.array([self._quarantine, index]))

    def add(self, weights: Array, near: Array) -> None:
        slot = self._first_views + self._released % LATER_VIEWS if self._is_waiting else self._quarantine
        self._store(_strongest(weights), near, np.array([slot, self._quarantine]))
        self._released += self._is_waiting
        self._is_waiting = True

    def discard_waiting(self) -> None:
        self._is_waiting = False

    def matches(self) -> Tensor:
        """Each cell's cosine to the nearest exemplar of the target and, in a second row, of the background."""
        kinds = self._target, self._background
        return torch.stack([(cells[:-1].flatten(0, 1) @ self._features.T).amax(0) for cells in kinds])

    def _stored(self, chosen: Tensor, near: Tensor, slots: Tensor) -> None:
        """Move the view in quarantine to the first of `slots`, and write the latest one to the second."""
        target = self._features[chosen]
        hardest = torch.add((self._features @ target.T).amax(1), near > 0.05, alpha=-2).topk(BACKGROUND_CELLS).indices
        for cells, new in ((self._target, target), (self._background, self._features[hardest])):
            cells.index_copy_(0, slots[:1], cells[-1:].clone())
            cells.index_copy_(0, slots[1:], new[None])


def _strongest(weights: Array) -> Array:
    order = np.argsort(-weights)[:TARGET_CELLS]
    return np.resize(order[weights[order] >= weights[order[0]] / 2], TARGET_CELLS)
