"""The fully connected heads (the slides' fc4, fc5 and output): scored all at once, trained one at a time.

A head is one flat row of parameters, so that copying it or taking an optimiser's step is a single operation.
"""

import math
from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor

from trackers.runtime import Array, Runtime
from trackers.tcnn.settings import TCNNSettings

BATCH_POSITIVES = 32
BATCH_NEGATIVES = 96
BATCH = BATCH_POSITIVES + BATCH_NEGATIVES
MOMENTUM = 0.9
WEIGHT_DECAY = 5e-4
DROPOUT_MASKS = 1024

Layers = list[tuple[Tensor, Tensor]]  # weights and biases


class Heads:
    def __init__(self, runtime: Runtime, inputs: int, settings: TCNNSettings) -> None:
        self._runtime, self._settings = runtime, settings
        self._shapes = [(inputs, settings.hidden), (settings.hidden, settings.hidden), (settings.hidden, 2)]
        self.parameters = runtime.zeros(settings.active_nodes, sum((m + 1) * n for m, n in self._shapes))
        self._labels = runtime.tensor(np.repeat(np.eye(2), [BATCH_POSITIVES, BATCH_NEGATIVES], axis=0))
        # Picking masks from a fixed stock costs far less than drawing them, and gives every device the same run.
        kept = np.random.default_rng(0).random((DROPOUT_MASKS, inputs), np.float32) >= settings.dropout
        self._masks = runtime.tensor(kept / (1 - settings.dropout))

    def untrained(self, random: np.random.Generator) -> Tensor:
        # From such small weights the scores level off near 0.5 on the target. Sharper heads fail more often.
        parts = [(random.normal(0, 0.01, m * n), np.full(n, 0.1)) for m, n in self._shapes]
        return self._runtime.tensor(np.concatenate([part for layer in parts for part in layer]))

    def scores(self, descriptors: Tensor) -> Tensor:
        """Φ, the probability of being the target, as head x box."""
        values = descriptors.expand(len(self.parameters), -1, -1)
        for depth, (weights, biases) in enumerate(self.layers(self.parameters)):
            values = torch.baddbmm(biases[:, None], values.relu_() if depth else values, weights)
        return (values[..., 0] - values[..., 1]).sigmoid_()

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
        """Change `head` in place, with a step for each row of `draw_batches`."""
        layers, gradient = self.layers(head), torch.empty_like(head)
        gradients = self.layers(gradient)
        step = (_adam if self._settings.optimiser == "adam" else _sgd)(head, rate)
        for batch in batches:
            positives, pool, masks = batch.split([BATCH_POSITIVES, self._settings.mining_pool, BATCH])
            logits = _activations(layers, examples.index_select(0, pool))[-1]
            hardest = pool[(logits[:, 0] - logits[:, 1]).topk(BATCH_NEGATIVES).indices]
            inputs = examples.index_select(0, torch.cat([positives, hardest])) * self._masks.index_select(0, masks)
            backpropagate(layers, inputs, self._labels, gradients)
            step(gradient)

    def layers(self, heads: Tensor) -> Layers:
        """Views of one head, or of a stack of them."""
        parts = heads.split([size for m, n in self._shapes for size in (m * n, n)], dim=-1)
        return [(parts[2 * i].unflatten(-1, shape), parts[2 * i + 1]) for i, shape in enumerate(self._shapes)]


def backpropagate(layers: Layers, inputs: Tensor, labels: Tensor, gradients: Layers) -> None:
    """Write the gradient of the mean cross-entropy. By hand, it works in the caller's `inference_mode` too."""
    *layer_inputs, logits = _activations(layers, inputs)
    error = (logits.softmax(1) - labels) / len(labels)
    for depth in reversed(range(len(layers))):
        torch.mm(layer_inputs[depth].T, error, out=gradients[depth][0])
        torch.sum(error, 0, out=gradients[depth][1])
        if depth:
            error = (error @ layers[depth][0].T).mul_(layer_inputs[depth] > 0)


def _activations(layers: Layers, inputs: Tensor) -> list[Tensor]:
    """Each layer's input, then the logits."""
    values = [inputs]
    for weights, biases in layers[:-1]:
        values.append(torch.addmm(biases, values[-1], weights).relu_())
    return [*values, torch.addmm(layers[-1][1], values[-1], layers[-1][0])]


def _sgd(head: Tensor, rate: float) -> Callable[[Tensor], None]:
    velocity = torch.zeros_like(head)

    def step(gradient: Tensor) -> None:
        velocity.mul_(MOMENTUM).add_(gradient).add_(head, alpha=WEIGHT_DECAY)
        head.sub_(velocity, alpha=rate)

    return step


def _adam(head: Tensor, rate: float) -> Callable[[Tensor], None]:
    mean, square = torch.zeros_like(head), torch.zeros_like(head)
    steps = 0

    def step(gradient: Tensor) -> None:
        nonlocal steps
        steps += 1
        gradient.add_(head, alpha=WEIGHT_DECAY)
        mean.lerp_(gradient, 1 - MOMENTUM)
        square.lerp_(gradient.square_(), 0.001)
        correction = math.sqrt(1 - 0.999**steps) / (1 - MOMENTUM**steps)
        head.addcdiv_(mean, square.sqrt().add_(1e-9), value=-rate * correction)

    return step
