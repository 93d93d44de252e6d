"""SAM 2's mask decoder and its prompts."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import torch
from torch import Tensor

from trackers.geometry import Box, Point
from trackers.runtime import to_numpy
from trackers.sam.encoder import Features
from trackers.sam.network import CELL, SAM2
from trackers.sam.segment import Segment


class Role(IntEnum):
    """What a point in a prompt stands for."""

    NOTHING = -1
    INSIDE = 1
    TOP_LEFT = 2
    BOTTOM_RIGHT = 3


class Proposals(NamedTuple):
    """Readings of what the target is: three, or one if the prompt is not ambiguous."""

    logits: Tensor  # readings x rows x columns, at a stride of 4 pixels
    qualities: Tensor  # the overlap with the truth that SAM expects of each
    pointers: Tensor  # a summary of each, for the memory
    presence: Tensor  # the logit that the target is in view at all

    def segments(self, region: Box) -> list[Segment]:
        logits, qualities, presence = to_numpy(self.logits), self.qualities.tolist(), float(self.presence.sigmoid())
        return [Segment(region, logits[index], quality, presence, index) for index, quality in enumerate(qualities)]


class Decoder:
    def __init__(self, network: SAM2, size: int) -> None:
        self._network, self._prompts = network, network.prompt_encoder
        places = ((torch.arange(size // CELL) + 0.5) / (size // CELL)).to(network.gain)
        grid = torch.stack(torch.meshgrid(places, places, indexing="xy"), dim=-1)
        self._positions = self._prompts.shared_embedding(grid).permute(2, 0, 1)[None]
        self._no_points = self.prompt([(0, 0)], [Role.NOTHING])

    def prompt(self, points: Sequence[Point], roles: Sequence[Role]) -> Tensor:
        """The points are in the coordinates where the crop is the unit square."""
        pixels = self._positions.new_tensor([[points]]) * self._prompts.input_image_size - 0.5
        prompt: Tensor = self._prompts(pixels, torch.tensor([[roles]], device=pixels.device), None, None)[0]
        return prompt

    def __call__(self, features: Features, prompt: Tensor | None = None, ambiguous: bool = True) -> Proposals:
        network = self._network
        logits, qualities, tokens, presence = network.decoder(
            image_embeddings=features.cells,
            image_positional_embeddings=self._positions,
            sparse_prompt_embeddings=self._no_points if prompt is None else prompt,
            dense_prompt_embeddings=self._prompts.no_mask_embed.weight.view(1, -1, 1, 1),
            multimask_output=ambiguous,
            high_resolution_features=[features.fine, features.coarse],
        )
        return Proposals(
            logits[0, 0].float(), qualities[0, 0].float(), network.to_pointer(tokens[0, 0]), presence.float()
        )
