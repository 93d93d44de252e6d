"""DINOv2-small (Oquab et al., 2023), with the parameter names of its published weights."""

import math

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from trackers.features.networks.loading import Network, State, load
from trackers.runtime import Runtime
from trackers.settings import NetworkSettings

PATCH = 14
WIDTH = 384
HEADS = 6
DEPTH = 12


class DINOv2(Network):
    class_token: Tensor
    positions: Tensor

    def __init__(self, state: State) -> None:
        super().__init__()
        self.embedding = _linear(state, "patch_embed.proj")
        self.body = nn.Sequential(*(_Block(state, f"blocks.{index}") for index in range(DEPTH)))
        class_position, positions = state["pos_embed"][:, :1], state["pos_embed"][:, 1:]
        side = math.isqrt(positions.shape[1])
        self.register_buffer("class_token", state["cls_token"] + class_position)
        self.register_buffer("positions", positions.reshape(1, side, side, WIDTH).permute(0, 3, 1, 2))
        self.norm = _layer_norm(state, "norm")

    def positions_for(self, cells: int) -> Tensor:
        """The position embeddings of a square of cells x cells patches."""
        resized = F.interpolate(self.positions.float(), cells, mode="bicubic", antialias=True)
        return resized.flatten(2).mT.to(self.positions.dtype).contiguous()

    def forward(self, patch: Tensor, positions: Tensor, depth: int = DEPTH) -> Tensor:
        """From one BGR patch to a row of features for each cell, in reading order."""
        cells = len(patch) // PATCH
        image = self.standardised(patch[None]).reshape(3, cells, PATCH, cells, PATCH)
        tiles = image.permute(1, 3, 0, 2, 4).reshape(1, cells * cells, -1)
        tokens = torch.cat([self.class_token, self.embedding(tiles) + positions], dim=1)
        for block in list(self.body)[:depth]:
            tokens = block(tokens)
        features: Tensor = self.norm(tokens[0, 1:])
        return features.float()


class DINOv2Cells:
    """From a square BGR patch to a row of unit length for each cell, in reading order."""

    width = WIDTH

    def __init__(self, runtime: Runtime, settings: NetworkSettings, cells: int, depth: int) -> None:
        self.patch_size = cells * PATCH
        self._network, self._depth = load(DINOv2, settings, runtime.device), depth
        self._positions = self._network.positions_for(cells)

    def __call__(self, patch: Tensor) -> Tensor:
        return F.normalize(self._network(patch, self._positions, self._depth))


class _Block(nn.Module):
    def __init__(self, state: State, name: str) -> None:
        super().__init__()
        self.attention_norm = _layer_norm(state, f"{name}.norm1")
        self.qkv = _linear(state, f"{name}.attn.qkv")
        self.projection = _linear(state, f"{name}.attn.proj", state[f"{name}.ls1.gamma"])
        self.mlp = nn.Sequential(
            _layer_norm(state, f"{name}.norm2"),
            _linear(state, f"{name}.mlp.fc1"),
            nn.GELU(),
            _linear(state, f"{name}.mlp.fc2", state[f"{name}.ls2.gamma"]),
        )

    def forward(self, tokens: Tensor) -> Tensor:
        query, key, value = self.qkv(self.attention_norm(tokens)).unflatten(-1, (3, HEADS, -1)).permute(2, 0, 3, 1, 4)
        attended = F.scaled_dot_product_attention(query, key, value).transpose(1, 2).flatten(2)
        tokens = torch.add(tokens, self.projection(attended))
        return tokens.add_(self.mlp(tokens))


def _linear(state: State, name: str, layer_scale: Tensor | None = None) -> nn.Linear:
    weight, bias = state[f"{name}.weight"].flatten(1), state[f"{name}.bias"]
    if layer_scale is not None:
        weight, bias = weight * layer_scale[:, None], bias * layer_scale
    layer = nn.Linear(weight.shape[1], weight.shape[0], device="meta")
    layer.load_state_dict({"weight": weight, "bias": bias}, assign=True)
    return layer


def _layer_norm(state: State, name: str) -> nn.LayerNorm:
    layer = nn.LayerNorm(WIDTH, eps=1e-6, device="meta")
    layer.load_state_dict({part: state[f"{name}.{part}"] for part in ("weight", "bias")}, assign=True)
    return layer
