"""The settings of JSSC and WSJSSC."""

from dataclasses import dataclass
from typing import Literal

from trackers.settings import Fraction, NetworkSettings, Settings


@dataclass(frozen=True, kw_only=True)
class JSSCSettings(Settings):
    learning_rate: Fraction = 0.015


@dataclass(frozen=True, kw_only=True)
class WSJSSCSettings(JSSCSettings, NetworkSettings):
    backbone: Literal["resnet18", "googlenet"] = "resnet18"


WSJSSC_REFERENCE = WSJSSCSettings(backbone="googlenet")
