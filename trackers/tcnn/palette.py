"""A layer that tells colours apart, which pretrained networks do only faintly."""

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from trackers.runtime import Runtime

COLOURS = 48
STEP = 4  # pixels from one sample to the next
ROUNDS = 5  # of k-means
DARK = 40.0  # grey levels added to a pixel's sum, so that noise in the dark has no hue
# From BGR to red against green, yellow against blue, and brightness. The last counts little, for lighting changes it.
OPPONENTS = np.array([[0, -1, 1], [-1, 0.5, 0.5], np.full(3, 0.25 / (3 * 255))]).T


class Palette:
    """The main colours of a target and its surroundings, and each place's share of them."""

    def __init__(self, runtime: Runtime, patch_size: int) -> None:
        self._opponents = runtime.tensor(OPPONENTS)
        self._weights, self._biases = runtime.zeros(3, COLOURS), runtime.zeros(COLOURS)
        bump = np.exp(-20 * np.linspace(-0.5, 0.5, patch_size // STEP) ** 2)
        focus = np.outer(bump, bump).ravel() + 0.03  # most colours go to the target, which is in the middle
        focus /= focus.sum()
        self._focus = runtime.tensor(focus)
        seeds = np.random.default_rng(0).choice(len(focus), COLOURS, replace=False, p=focus)
        self._seeds = torch.from_numpy(seeds).to(runtime.device)

    def start(self, patch: Tensor) -> None:
        samples = self._samples(patch)
        colours = samples[self._seeds]
        for _ in range(ROUNDS):
            errors, nearest = torch.cdist(samples, colours).square().min(1)
            members = F.one_hot(nearest, COLOURS).T * self._focus
            colours = (members @ samples + 1e-9 * colours) / (members.sum(1, keepdim=True) + 1e-9)
        # A softmax over minus the squared distances, in units of the usual error, needs only one linear layer.
        sharpness = 1 / (2 * errors @ self._focus + 1e-4)
        self._weights.copy_(2 * sharpness * colours.T)
        self._biases.copy_(-sharpness * colours.square().sum(1))

    def shares(self, patch: Tensor) -> Tensor:
        """A row for each cell of 4 x 4 pixels."""
        logits = self._samples(patch) @ self._weights + self._biases
        # The floor keeps out denormal numbers, which are very slow on a CPU.
        return (logits - logits.amax(1, keepdim=True)).clamp_(min=-14).softmax(1)

    def _samples(self, patch: Tensor) -> Tensor:
        image = patch[None].float().permute(0, 3, 1, 2)
        pixels = F.avg_pool2d(image, STEP)[0].flatten(1).T
        samples = pixels @ self._opponents
        samples[:, :2] /= pixels.sum(1, keepdim=True) + DARK
        return samples
