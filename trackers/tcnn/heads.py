"""The fully connected heads (the slides' fc4, fc5 and output): scored all at once, trained one at a time.

A head is one flat row of parameters, so that copying it or taking an optimiser's step is a single operation.
"""

import math
from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor

from trackers.runtime import Array, Runtime
from trackers.tcnn.settings import TreeSettings

BATCH_POSITIVES = 32
BATCH_NEGATIVES = 96
BATCH = BATCH_POSITIVES + BATCH_NEGATIVES
MOMENTUM = 0.9
WEIGHT_DECAY = 5e-4
DROPOUT_MASKS = 1024
# The squared loss draws the log-odds to these, which are scores of 0.92 and 0.17. So no score saturates.
TARGET_ODDS, BACKGROUND_ODDS = 2.4, -1.6

Layers = list[tuple[Tensor, Tensor]]  # weights and biases
Slope = Callable[[Tensor], Tensor]  # from a batch's logits to the loss's gradient at them


class Heads:
    def __init__(self, runtime: Runtime, inputs: int, settings: TreeSettings) -> None:
        self._runtime, self._settings = runtime, settings
        self._shapes = [(inputs, settings.hidden), (settings.hidden, settings.hidden), (settings.hidden, 2)]
        self.parameters = runtime.zeros(settings.active_nodes, sum((m + 1) * n for m, n in self._shapes))
        self.root = torch.zeros_like(self.parameters[0])  # the first head, kept after its node has retired
        self._slope = (_squared_loss if settings.loss == "squared" else _cross_entropy)(runtime)
        # Picking masks from a fixed stock costs far less than drawing them, and gives every device the same run.
        kept = np.random.default_rng(0).random((DROPOUT_MASKS, inputs), np.float32) >= settings.dropout
        self._masks = runtime.tensor(kept / (1 - settings.dropout))

    def untrained(self, random: np.random.Generator) -> Tensor:
        if self._settings.loss == "squared":
            parts = _all_units_on(random, *self._shapes[0])
        else:
            parts = [(random.normal(0, 0.01, shape), np.full(shape[1], 0.1)) for shape in self._shapes]
        return self._runtime.tensor(np.concatenate([part.ravel() for layer in parts for part in layer]))

    def scores(self, descriptors: Tensor) -> Tensor:
        """Φ, the probability of being the target, as head x box."""
        values = descriptors.expand(len(self.parameters), -1, -1)
        for depth, (weights, biases) in enumerate(self.layers(self.parameters)):
            values = torch.baddbmm(biases[:, None], values.relu_() if depth else values, weights)
        return (values[..., 0] - values[..., 1]).sigmoid_()

    def root_scores(self, descriptors: Tensor) -> Tensor:
        logits = _activations(self.layers(self.root), descriptors)[-1]
        return (logits[:, 0] - logits[:, 1]).sigmoid_()

    def draw_batches(self, random: np.random.Generator, steps: int, positives: Array, negatives: Array) -> Array:
        """For each step, a row of indices: its positives, the negatives to mine, and its dropout masks."""
        return np.concatenate(
            [
                random.choice(positives, (steps, BATCH_POSITIVES)),
                random.choice(negatives, (steps, self._settings.mining_pool)),
                random.integers(DROPOUT_MASKS, size=(steps, BATCH)),
            ],
            axis=1,
        )

    def train(self, head: Tensor, examples: Tensor, batches: Tensor, rate: float) -> None:
        """Change `head` in place, with a step of SGD for each row of `draw_batches`."""
        layers, gradient = self.layers(head), torch.empty_like(head)
        gradients = self.layers(gradient)
        velocity = torch.zeros_like(head)
        for batch in batches:
            positives, negatives, masks = batch.split([BATCH_POSITIVES, self._settings.mining_pool, BATCH])
            if len(negatives) > BATCH_NEGATIVES:
                logits = _activations(layers, examples.index_select(0, negatives))[-1]
                negatives = negatives[(logits[:, 0] - logits[:, 1]).topk(BATCH_NEGATIVES).indices]
            inputs = examples.index_select(0, torch.cat([positives, negatives])) * self._masks.index_select(0, masks)
            backpropagate(layers, inputs, self._slope, gradients)
            velocity.mul_(MOMENTUM).add_(gradient).add_(head, alpha=WEIGHT_DECAY)
            head.sub_(velocity, alpha=rate)

    def layers(self, heads: Tensor) -> Layers:
        """Views of one head, or of a stack of them."""
        parts = heads.split([size for m, n in self._shapes for size in (m * n, n)], dim=-1)
        return [(parts[2 * i].unflatten(-1, shape), parts[2 * i + 1]) for i, shape in enumerate(self._shapes)]


def backpropagate(layers: Layers, inputs: Tensor, slope: Slope, gradients: Layers) -> None:
    """Write the gradient of the loss. By hand, it works in the caller's `inference_mode` too."""
    *layer_inputs, logits = _activations(layers, inputs)
    error = slope(logits)
    for depth in reversed(range(len(layers))):
        torch.mm(layer_inputs[depth].T, error, out=gradients[depth][0])
        torch.sum(error, 0, out=gradients[depth][1])
        if depth:
            error = (error @ layers[depth][0].T).mul_(layer_inputs[depth] > 0)


def _all_units_on(random: np.random.Generator, inputs: int, hidden: int) -> list[tuple[Array, Array]]:
    """A start at which every unit is active and speaks for the target, and every box scores as background.

    From small random weights, a head learns only what speaks against a box, and takes any new object for the target.
    """
    share = 1 / math.sqrt(hidden)
    return [
        (random.normal(0, 0.003, (inputs, hidden)), np.full(hidden, 2.2 * share)),
        (np.eye(hidden), np.zeros(hidden)),
        (np.tile([0.35 * share, -0.35 * share], (hidden, 1)), np.array([-1.5, 1.5])),
    ]


def _activations(layers: Layers, inputs: Tensor) -> list[Tensor]:
    """Each layer's input, then the logits."""
    values = [inputs]
    for weights, biases in layers[:-1]:
        values.append(torch.addmm(biases, values[-1], weights).relu_())
    return [*values, torch.addmm(layers[-1][1], values[-1], layers[-1][0])]


def _cross_entropy(runtime: Runtime) -> Slope:
    labels = runtime.tensor(_by_class([1, 0], [0, 1]))
    return lambda logits: (logits.softmax(1) - labels) / BATCH


def _squared_loss(runtime: Runtime) -> Slope:
    """An eighth of the log-odds' mean squared error, in which a positive counts twice."""
    goals = runtime.tensor(_by_class([TARGET_ODDS], [BACKGROUND_ODDS]))
    gains = runtime.tensor(_by_class([2, -2], [1, -1]) / (4 * BATCH))
    return lambda logits: (logits[:, :1] - logits[:, 1:] - goals) * gains


def _by_class(positive: list[float], negative: list[float]) -> Array:
    return np.repeat([positive, negative], [BATCH_POSITIVES, BATCH_NEGATIVES], axis=0)
