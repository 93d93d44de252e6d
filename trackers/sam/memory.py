"""SAM 2's memory, as a bank of fixed size. Place 0 holds the first frame, and place n the nth latest one."""

import torch
import torch.nn.functional as F
from torch import Tensor
from transformers.models.sam2_video.modeling_sam2_video import get_1d_sine_pe

from trackers.sam.network import CELL, SAM2

WIDTH = 256
MEMORY_WIDTH = 64
POINTERS = 16
POINTER_TOKENS = WIDTH // MEMORY_WIDTH
ROTARY_BASE = 10_000


class MemoryBank:
    def __init__(self, network: SAM2, size: int, frames: int) -> None:
        self._network, side, like = network, size // CELL, network.gain
        grid = torch.Size((1, 1, side, side)), like.device, like.dtype
        self._positions = 0.1 * _rows(network.neck.position_encoding(*grid))
        self._turns = _rotary_turns(side).to(like.device)
        ages = network.memory_ages[:, 0].roll(1, 0)[:frames]  # the first frame's code is stored last
        self._frame_codes = _rows(network.memory_encoder.position_encoding(*grid)) + ages
        pointer_ages = torch.arange(POINTERS, device=like.device) / (POINTERS - 1)
        self._pointer_codes = network.to_pointer_age(get_1d_sine_pe(pointer_ages, WIDTH).to(like))[:, None]

        self._split = [frames * side**2, POINTERS * POINTER_TOKENS]
        self._tokens = like.new_zeros(sum(self._split), MEMORY_WIDTH)
        frame_tokens, pointer_tokens = self._tokens.split(self._split)
        self._frames = frame_tokens.view(frames, -1, MEMORY_WIDTH)
        self._pointers = pointer_tokens.view(POINTERS, -1, MEMORY_WIDTH)
        self._keys = like.new_zeros(len(network.memory_layers), len(self._tokens), WIDTH)
        self._places = torch.cat(
            [torch.arange(len(part)).repeat_interleave(part.shape[1]) for part in (self._frames, self._pointers)]
        ).to(like.device)
        self._latest = self._places.new_zeros(1)  # the last place that is filled

    def start(self, cells: Tensor, mask: Tensor) -> None:
        """Forget all but this frame. The mask runs from 0 to 1. SAM 2 gives a given mask the pointer of no object."""
        self._tokens.zero_()
        self._latest.zero_()
        self._frames[0], self._pointers[0] = self._encoded(cells, mask), self._network.no_pointer.view(-1, MEMORY_WIDTH)
        self._make_keys()

    def add(self, cells: Tensor, mask: Tensor, pointer: Tensor, keep_latest: Tensor) -> None:
        """The frame takes the place of the oldest one if the latest is to be kept, and else of the latest."""
        for places, new in (self._frames, self._encoded(cells, mask)), (self._pointers, pointer):
            places[1:] = torch.where(keep_latest, places[1:].roll(1, 0), places[1:])
            places[1:2] = new.view(-1, MEMORY_WIDTH)
        self._latest.add_(keep_latest)
        self._make_keys()

    def recall(self, cells: Tensor) -> Tensor:
        """A frame's cells, once they have attended to each other and to the memories."""
        network, tokens = self._network, _rows(cells) + self._positions
        unfilled = torch.where(self._places > self._latest, -torch.inf, 0).to(tokens)
        for layer, keys, widen in zip(network.memory_layers, self._keys, network.from_memories, strict=True):
            own, normed = layer.self_attn, layer.layer_norm1(tokens)[None, None]
            query, key = self._turned(own.q_proj(normed)), self._turned(own.k_proj(normed))
            tokens = tokens + own.o_proj(F.scaled_dot_product_attention(query, key, own.v_proj(normed))[0, 0])
            queries = self._turned(layer.cross_attn_image.q_proj(layer.layer_norm2(tokens)))
            tokens += widen(torch.addmm(unfilled, queries, keys.T, alpha=WIDTH**-0.5).softmax(-1) @ self._tokens)
            tokens += layer.linear2(layer.linear1(layer.layer_norm3(tokens)).relu_())
        recalled: Tensor = network.memory_norm(tokens)
        return recalled.T.view(cells.shape)

    def _encoded(self, cells: Tensor, mask: Tensor) -> Tensor:
        return _rows(self._network.memory_encoder(cells, (20 * mask - 10).to(cells)[None, None])[0])

    def _make_keys(self) -> None:
        first_age = (self._latest + 1).clamp(max=POINTERS - 1)  # SAM 2 was trained on short clips
        pointers = self._pointers + torch.cat([self._pointer_codes[first_age], self._pointer_codes[1:]])
        frames = self._frames + self._frame_codes
        for keys, to_keys in zip(self._keys, self._network.to_keys, strict=True):
            torch.cat([self._turned(to_keys(frames)).flatten(0, 1), to_keys(pointers).flatten(0, 1)], out=keys)

    def _turned(self, tokens: Tensor) -> Tensor:
        """Rotary position encoding: each pair of channels is turned by an angle that grows with the cell's x or y."""
        pairs = torch.view_as_complex(tokens.float().unflatten(-1, (-1, 2)))
        return torch.view_as_real(pairs * self._turns).flatten(-2).to(tokens.dtype)


def _rotary_turns(side: int) -> Tensor:
    places = torch.cartesian_prod(torch.arange(side), torch.arange(side)).flip(1)
    angles = (places[..., None] * ROTARY_BASE ** -torch.arange(0, 1, 4 / WIDTH)).flatten(1)
    return torch.polar(torch.ones_like(angles), angles)


def _rows(image: Tensor) -> Tensor:
    """From 1 x channels x rows x columns to a row for each cell."""
    return image[0].flatten(1).T
