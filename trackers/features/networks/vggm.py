"""The first three convolutions of VGG-M (Chatfield et al., 2014), without padding, as TCNN's authors use them."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from trackers.features.networks.loading import Network, State

# Each stage's first cell is centred on this pixel. The last one's field is 75 pixels wide.
FIRST_CELLS = (5, 13, 37)
STRIDES = (4, 8, 16)


class VGGM(Network):
    widths = (96, 256, 512)
    pool2_width = 256

    def __init__(self, state: State) -> None:
        super().__init__()
        conv1 = _restored(nn.Conv2d(3, 96, 7, stride=2, device="meta"), state, "conv1")
        conv2 = _restored(nn.Conv2d(96, 256, 5, stride=2, device="meta"), state, "conv2")
        conv3 = _restored(nn.Conv2d(256, 512, 3, device="meta"), state, "conv3")
        self.body = nn.Sequential(
            nn.Sequential(conv1, nn.ReLU(), _ResponseNorm(), nn.MaxPool2d(3, 2)),
            nn.Sequential(conv2, nn.ReLU(), _ResponseNorm()),
            nn.Sequential(nn.MaxPool2d(3, 2), conv3, nn.ReLU()),
        )
        self.gain.fill_(1)  # these weights take grey levels, less their mean
        self.offset.fill_(-128)

    def pool2(self, crops: Tensor) -> Tensor:
        """3 x 3 cells, for BGR crops of 75 x 75."""
        return F.max_pool2d(self.body[:2](self.standardised(crops)), 3, 2)

    def conv3(self, crops: Tensor) -> Tensor:
        """One cell, for BGR crops of 75 x 75."""
        features: Tensor = self.body(self.standardised(crops))
        return features

    def stage_maps(self, patches: Tensor, count: int) -> list[Tensor]:
        """As ResNet-18's: the strides are 4, 8 and 16, and cell i is centred on pixel stride·i."""
        margin, maps = FIRST_CELLS[-1], []
        features = F.pad(self.standardised(patches), (margin,) * 4, mode="replicate")
        for stage, first_cell, stride in zip(list(self.body)[:count], FIRST_CELLS, STRIDES, strict=False):
            features = stage(features.contiguous(memory_format=torch.channels_last))
            skipped = (margin - first_cell) // stride
            inside = slice(skipped, skipped + patches.shape[1] // stride)
            maps.append(features[..., inside, inside])
        return maps


class _ResponseNorm(nn.Module):
    """Over five channels, and in float32, for the squares would overflow float16. Torch's own is far slower."""

    def forward(self, features: Tensor) -> Tensor:
        squares = F.pad(features.permute(0, 2, 3, 1).float().square(), (2, 2))
        sums = sum((squares[..., first : first - 4] for first in range(4)), squares[..., 4:])
        root = sums.mul_(1e-4).add_(2).rsqrt_().permute(0, 3, 1, 2)
        return (features * root * root.sqrt()).to(features.dtype)  # to the power -0.75


def _restored(layer: nn.Conv2d, state: State, name: str) -> nn.Conv2d:
    layer.load_state_dict({part: state[f"{name}.{part}"] for part in ("weight", "bias")}, assign=True)
    return layer
