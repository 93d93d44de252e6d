"""The settings of TCNN."""

from dataclasses import dataclass
from typing import Literal

from trackers.settings import Count, NetworkSettings


@dataclass(frozen=True, kw_only=True)
class TCNNSettings(NetworkSettings):
    backbone: Literal["resnet18"] = "resnet18"
    topology: Literal["tree", "chain"] = "tree"
    weighting: Literal["reliability", "equal"] = "reliability"
    active_nodes: Count = 10


TCNN_REFERENCE = TCNNSettings()
