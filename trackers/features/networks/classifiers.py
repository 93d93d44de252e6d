"""ImageNet classifiers that end in global average pooling and one linear layer, as Eq. 1 needs."""

from itertools import pairwise
from typing import Any

import torch
import torchvision
from torch import Tensor, nn
from torch.nn.utils.fusion import fuse_conv_bn_eval

from trackers.features.networks.loading import Network, State

CLASS_NAMES: list[str] = torchvision.models.ResNet18_Weights.IMAGENET1K_V1.meta["categories"]


class Classifier(Network):
    fc: nn.Linear
    first_cell: float  # the pixel on which the last map's first cell is centred; the others follow every 32

    def last_map(self, patches: Tensor) -> Tensor:
        """The f of Eq. 1, for BGR patches."""
        features: Tensor = self.body(self.standardised(patches))
        return features


class ResNet18(Classifier):
    widths = (64, 128, 256)  # of the first three stages
    first_cell = 8.5  # 0.5 by its geometry, but its class maps peak 8 pixels up and left of their objects

    def __init__(self, state: State) -> None:
        super().__init__()
        model = _restored(torchvision.models.resnet18, state)
        _fold_batch_norms(model)
        first_stage = nn.Sequential(model.conv1, model.maxpool, model.relu, model.layer1)
        self.body = nn.Sequential(first_stage, model.layer2, model.layer3, model.layer4)
        self.fc = model.fc

    def stage_maps(self, patches: Tensor, count: int) -> list[Tensor]:
        """The maps of the first `count` stages, which have strides 4, 8 and 16."""
        maps = [self.standardised(patches)]
        for stage in list(self.body)[:count]:
            maps.append(stage(maps[-1]))
        return maps[1:]


class GoogLeNet(Classifier):
    first_cell = 22.5  # its pooling layers have no padding, and each moves the centre inwards

    def __init__(self, state: State) -> None:
        super().__init__()
        state = {name: tensor for name, tensor in state.items() if not name.startswith("aux")}
        model = _restored(torchvision.models.googlenet, state, aux_logits=False, init_weights=False)
        _fold_batch_norms(model)
        layers = list(model.children())
        self.body = nn.Sequential(*layers[: layers.index(model.avgpool)])
        self.fc = model.fc
        self.gain.fill_(2 / 255)  # these weights were trained on inputs from -1 to 1
        self.offset.fill_(-1)


def _restored(factory: Any, state: State, **options: bool) -> Any:
    with torch.device("meta"):  # no random start values are drawn, so the global seed is left alone
        model = factory(**options)
    model.load_state_dict(state, assign=True)
    return model.eval()


def _fold_batch_norms(model: nn.Module) -> None:
    for parent in list(model.modules()):
        for (conv_name, conv), (norm_name, norm) in pairwise(list(parent.named_children())):
            if isinstance(conv, nn.Conv2d) and isinstance(norm, nn.BatchNorm2d):
                setattr(parent, conv_name, fuse_conv_bn_eval(conv, norm))
                setattr(parent, norm_name, nn.Identity())
