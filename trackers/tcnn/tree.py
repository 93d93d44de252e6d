"""The tree of heads: who descends from whom, and how far each is to be trusted."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from trackers.geometry import Box
from trackers.runtime import Array


@dataclass(frozen=True)
class Node:
    id: int
    parent: int | None
    slot: int  # the row that holds its head and its positives
    reliability: float  # β, the weakest edge on its path from the root
    frame: int
    box: Box


class Tree:
    """Only the newest nodes are kept, for β holds all that matters of their ancestors."""

    def __init__(self, capacity: int, chain: bool, box: Box) -> None:
        self._capacity, self._chain = capacity, chain
        self.active = [Node(id=0, parent=None, slot=0, reliability=1.0, frame=0, box=box)]
        self._score_log: list[Array] = []

    def reliabilities(self) -> Array:
        """β for each slot, and -1 where there is no node yet."""
        values = np.full(self._capacity, -1, np.float32)
        for node in self.active:
            values[node.slot] = node.reliability
        return values

    def log(self, scores: Array) -> None:
        """Note how each slot scored the target in one frame."""
        self._score_log.append(scores)

    def grow(self, frame: int, box: Box) -> tuple[Node, Node]:
        """Add a node under the one that gives it the most reliable path, and return that parent and the child."""
        edges = np.mean(self._score_log, axis=0).tolist()
        self._score_log.clear()

        def path_reliability(node: Node) -> float:
            return float(min(edges[node.slot], node.reliability))

        newest = self.active[-1]
        parent = newest if self._chain else max(self.active, key=lambda n: (path_reliability(n), edges[n.slot]))
        child = Node(newest.id + 1, parent.id, (newest.id + 1) % self._capacity, path_reliability(parent), frame, box)
        self.active = [*self.active, child][-self._capacity :]
        return parent, child


def node_weights(scores: Tensor, reliabilities: Tensor, equal: bool) -> Tensor:
    """min(affinity, reliability) for each slot, summing to one. Affinity is a head's best score in this frame."""
    trust = torch.ones_like(reliabilities) if equal else torch.minimum(scores.amax(1), reliabilities) + 1e-12
    weights = trust * (reliabilities >= 0)
    return weights / weights.sum()
