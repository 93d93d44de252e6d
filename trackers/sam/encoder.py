"""SAM 2's image encoder, with attention windows that tile the crop."""

import math
from typing import Any, NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor

from trackers.sam.network import CELL, SAM2

TRAINED_SIZE = 1024  # pixels
TRAINED_WINDOW = 14  # cells


class Features(NamedTuple):
    """Each is 1 x channels x rows x columns."""

    fine: Tensor  # at a stride of 4 pixels
    coarse: Tensor  # 8
    cells: Tensor  # 16


def window_for(cells: int) -> int:
    """The window nearest to the trained one that tiles the cells. Padding 16 cells to 28 would triple their cost."""
    even_divisors = [side for side in range(2, cells + 1, 2) if cells % side == 0]
    return min(even_divisors, key=lambda side: abs(math.log(side / TRAINED_WINDOW)))


def positions_for(network: SAM2, size: int) -> Tensor:
    """The position codes of the middle of a picture of the trained size. Shrinking those of all of it blurs masks."""
    middle = slice((TRAINED_SIZE - size) // 8, (TRAINED_SIZE + size) // 8)
    positions: Tensor = network.hiera._get_pos_embed((TRAINED_SIZE // 4,) * 2)
    return positions[:, middle, middle].contiguous()


class Encoder:
    def __init__(self, network: SAM2, size: int) -> None:
        self._network = network
        self._positions = positions_for(network, size)
        window = window_for(size // CELL)
        changed = {0: size // CELL, TRAINED_WINDOW: window, TRAINED_WINDOW // 2: window // 2}  # 0 stands for all cells
        self._windows = [changed.get(block.window_size, block.window_size) for block in network.hiera.blocks]

    def __call__(self, patch: Tensor) -> Features:
        network, stages = self._network, []
        tokens = network.hiera.patch_embed(network.standardised(patch[None])) + self._positions
        for index, (block, window) in enumerate(zip(network.hiera.blocks, self._windows, strict=True)):
            tokens = _hiera_block(block, tokens, window)
            if index in network.hiera.stage_ends:
                stages.append(tokens)
        fine, coarse, cells, context = (
            layer(stage).permute(0, 3, 1, 2)
            for layer, stage in zip([*network.to_details, *network.to_cells], stages, strict=True)
        )
        return Features(fine, coarse, cells + F.interpolate(context, scale_factor=2.0))


def _hiera_block(block: Any, tokens: Tensor, window: int) -> Tensor:
    """Tokens are 1 x rows x columns x channels. A stage's first block halves the rows and columns."""
    normed, across, heads = block.layer_norm1(tokens), tokens.shape[1] // window, block.attn.num_attention_heads
    windows = normed.reshape(across, window, across, window, -1).transpose(1, 2).reshape(across**2, window, window, -1)
    query, key, value = block.attn.qkv(windows).chunk(3, -1)
    if block.query_stride:
        tokens, query, window = _pooled(block.proj(normed)), _pooled(query), window // 2
    query, key, value = (part.flatten(1, 2).unflatten(-1, (heads, -1)).transpose(1, 2) for part in (query, key, value))
    attended = F.scaled_dot_product_attention(query, key, value).transpose(1, 2)
    attended = attended.reshape(across, across, window, window, -1).transpose(1, 2).reshape(tokens.shape)
    tokens = torch.add(tokens, block.attn.proj(attended))
    return tokens.add_(block.mlp(block.layer_norm2(tokens)))


def _pooled(tokens: Tensor) -> Tensor:
    return F.max_pool2d(tokens.permute(0, 3, 1, 2), 2).permute(0, 2, 3, 1)
