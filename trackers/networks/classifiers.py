"""ImageNet classifiers that end in global average pooling and one linear layer, as Eq. 1 needs."""

from abc import ABC, abstractmethod
from typing import Any

import torch
import torch.nn.functional as F
import torchvision
from torch import Tensor, nn
from torch.nn.utils.fusion import fuse_conv_bn_eval

from trackers.networks.loading import Network, State

CLASS_NAMES: list[str] = torchvision.models.ResNet18_Weights.IMAGENET1K_V1.meta["categories"]


class Classifier(Network, ABC):
    fc: nn.Linear

    @abstractmethod
    def last_map(self, patches: Tensor, fine: bool) -> Tensor:
        """The f of Eq. 1, for BGR patches. With `fine`, it has a cell for each 16 pixels in place of 32."""

    @abstractmethod
    def first_cell(self, stride: int) -> float:
        """Where in the patch the first cell of a map is centred, in pixels."""


class ResNet18(Classifier):
    def __init__(self, state: State) -> None:
        super().__init__()
        model = _restored(torchvision.models.resnet18, state)
        _fold_batch_norms(model)
        self.stages = nn.ModuleList(
            [nn.Sequential(model.conv1, model.maxpool, model.relu, model.layer1), model.layer2, model.layer3]
        )
        self.last_stage, self.fc = model.layer4, model.fc

    def stage_maps(self, patches: Tensor, count: int) -> list[Tensor]:
        """The maps of the first `count` stages, which have strides 4, 8 and 16."""
        maps = [self.standardised(patches)]
        for stage in list(self.stages)[:count]:
            maps.append(stage(maps[-1]))
        return maps[1:]

    def last_map(self, patches: Tensor, fine: bool) -> Tensor:
        features = self.stage_maps(patches, 3)[-1]
        if not fine:
            return torch.as_tensor(self.last_stage(features))
        # The same filters without their stride, dilated so that every second cell is the plain network's.
        first, second = self.last_stage
        inner = _dense(first.conv2, _dense(first.conv1, features, 1).relu_(), 2)
        features = inner.add_(_dense(first.downsample[0], features, 1)).relu_()
        return _dense(second.conv2, _dense(second.conv1, features, 2).relu_(), 2).add_(features).relu_()

    def first_cell(self, stride: int) -> float:
        # By its geometry, cell i is centred on pixel stride·i. But the class maps peak 8 pixels up and left of objects.
        return 8.5


class GoogLeNet(Classifier):
    def __init__(self, state: State) -> None:
        super().__init__()
        state = {name: tensor for name, tensor in state.items() if not name.startswith("aux")}
        model = _restored(torchvision.models.googlenet, state, aux_logits=False, init_weights=False)
        _fold_batch_norms(model)
        layers = list(model.children())
        self.body = nn.Sequential(*layers[: layers.index(model.maxpool4)])
        self.last_stage, self.fc = nn.Sequential(model.inception5a, model.inception5b), model.fc
        self.gain.fill_(2 / 255)  # these weights were trained on inputs from -1 to 1
        self.offset.fill_(-1)

    def last_map(self, patches: Tensor, fine: bool) -> Tensor:
        features = self.body(self.standardised(patches))
        return torch.as_tensor(self.last_stage(features if fine else F.max_pool2d(features, 2, ceil_mode=True)))

    def first_cell(self, stride: int) -> float:
        return 14.5 + (stride - 16) / 2  # the pooling layers have no padding, and each moves the centre inwards


def _restored(factory: Any, state: State, **options: bool) -> Any:
    with torch.device("meta"):  # no random start values are drawn, so the global seed is left alone
        model = factory(**options)
    model.load_state_dict(state, assign=True)
    return model.eval()


def _fold_batch_norms(model: nn.Module) -> None:
    for parent in list(model.modules()):
        children = list(parent.named_children())
        for (conv_name, conv), (norm_name, norm) in zip(children, children[1:], strict=False):
            if isinstance(conv, nn.Conv2d) and isinstance(norm, nn.BatchNorm2d):
                setattr(parent, conv_name, fuse_conv_bn_eval(conv, norm))
                setattr(parent, norm_name, nn.Identity())


def _dense(conv: nn.Conv2d, features: Tensor, dilation: int) -> Tensor:
    padding = dilation * (conv.kernel_size[0] // 2)
    return F.conv2d(features, conv.weight, conv.bias, padding=padding, dilation=dilation)
