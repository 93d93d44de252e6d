"""The settings of WSJSSC_Plus."""

from dataclasses import dataclass
from typing import Literal

from trackers.settings import NetworkSettings
from trackers.wsjssc.settings import JSSCSettings


@dataclass(frozen=True, kw_only=True)
class PlusSettings(JSSCSettings, NetworkSettings):
    backbone: Literal["dinov2"] = "dinov2"
