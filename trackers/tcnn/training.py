"""Collecting examples round each frame's estimate, and training new heads on them."""

import numpy as np
import torch
from torch import Tensor

from trackers.imaging import checked_bounds
from trackers.interface import Frame
from trackers.runtime import Array, Runtime
from trackers.tcnn import sampling
from trackers.tcnn.features import Features
from trackers.tcnn.heads import Heads
from trackers.tcnn.settings import TreeSettings

PLAIN_VIEWS = 3  # among the first positives, the frame as it is counts as this many views
FIRST, RECENT = -2, -1  # the sets of positives that follow the nodes' own


class Trainer:
    """All examples are rows of one table, so that a batch is a list of row numbers, which the host can draw."""

    def __init__(
        self, runtime: Runtime, random: np.random.Generator, features: Features, heads: Heads, settings: TreeSettings
    ) -> None:
        self._runtime, self._random, self._settings = runtime, random, settings
        self._features, self._heads = features, heads
        sets, frames = settings.active_nodes + 2, settings.node_interval
        split = sets * frames * settings.positives
        rows = np.arange(split + frames * settings.negatives)
        self._positive_rows, self._negative_rows = (
            rows[:split].reshape(sets, frames, -1),
            rows[split:].reshape(frames, -1),
        )
        self._table = runtime.zeros(len(rows), features.size)
        self._positives, self._negatives = self._table[:split].view(sets, -1, features.size), self._table[split:]
        self._collect = features.stage(self._store)
        self._train = runtime.stage(self._fine_tune)

    def train_root(self, target: Array, positives: Array, negatives: Array, views: list[Frame]) -> None:
        """Train the first head on these offsets from `target`, in the region that the features saw last.

        The positives are shared out among that region and the other `views` of it, which the features look at in turn.
        """
        settings, random, tensor = self._settings, self._random, self._runtime.tensor
        offsets = np.concatenate([positives, negatives])
        boxes = sampling.placed(tensor(offsets), tensor(target))
        examples = self._features.descriptors(boxes)
        for index, view in enumerate(views):
            rows = slice(index, len(positives), len(views) + PLAIN_VIEWS)
            self._features.look(view, checked_bounds(view))
            examples[rows] = self._features.descriptors(boxes[rows])
        positive_rows, negative_rows = np.split(np.arange(len(examples)), [len(positives)])

        root = self._heads.untrained(random)
        batches = self._heads.draw_batches(random, settings.first_steps, positive_rows, negative_rows)
        self._heads.train(root, examples, torch.from_numpy(batches).to(root.device), settings.first_rate)
        self._heads.parameters[:] = self._heads.root[:] = root
        self._positives[:] = examples[np.resize(positive_rows, self._positives.shape[1])]
        self._negatives[:] = examples[np.resize(negative_rows, len(self._negatives))]
        self._turn = 0

    def collect(self, target: Array, positives: Array, negatives: Array) -> None:
        """Replace the oldest frame's examples with those at these offsets from `target`."""
        rows = np.concatenate([self._positive_rows[RECENT, self._turn], self._negative_rows[self._turn]])
        self._collect(np.concatenate([positives, negatives]), target, rows)
        self._turn = (self._turn + 1) % self._settings.node_interval

    def train_child(self, parent_slot: int, child_slot: int) -> None:
        """Fine-tune a copy of the parent's head on the recent examples and the positives of the parent's frames."""
        recent, inherited, first = (self._positive_rows[index].ravel() for index in (RECENT, parent_slot, FIRST))
        positives = np.concatenate([recent, inherited, first[: round(self._settings.first_frame_share * len(first))]])
        batches = self._heads.draw_batches(self._random, self._settings.steps, positives, self._negative_rows.ravel())
        self._train(batches, np.array([parent_slot]), np.array([child_slot]))

    def _store(self, offsets: Tensor, target: Tensor, rows: Tensor) -> None:
        self._table.index_copy_(0, rows, self._features.descriptors(sampling.placed(offsets, target)))

    def _fine_tune(self, batches: Tensor, parent: Tensor, child: Tensor) -> None:
        head = self._heads.parameters.index_select(0, parent)
        self._heads.train(head[0], self._table, batches, self._settings.rate)
        self._heads.parameters.index_copy_(0, child, head)
        self._positives.index_copy_(0, child, self._positives[RECENT:].clone())
