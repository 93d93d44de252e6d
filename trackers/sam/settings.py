"""The settings of WSJSSC_SAM, which has those of WSJSSC_Plus too."""

from dataclasses import dataclass
from typing import Annotated

from trackers.plus.settings import PlusSettings
from trackers.settings import Between, Fraction, NetworkSettings, NonNegative


@dataclass(frozen=True, kw_only=True)
class SAMSettings(PlusSettings):
    sam_weights: str | None = None  # as `weights`, which is DINOv2's file
    crop_size: Annotated[int, Between(128, 1024, multiple_of=32)] = 256  # pixels
    crop_padding: NonNegative = 0.5  # the crop is the target's box plus this many times √(wh)
    memories: Annotated[int, Between(1, 7)] = 3  # frames that SAM attends to: the first and the latest ones
    mask_above: Fraction = 0.3

    def sam_network(self) -> NetworkSettings:
        return NetworkSettings(backbone="sam2", weights=self.sam_weights, low_precision=self.low_precision)
