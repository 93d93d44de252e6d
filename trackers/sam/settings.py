"""The settings of WSJSSC_SAM, which has those of WSJSSC_Plus too."""

from dataclasses import dataclass
from typing import Annotated

from trackers.plus.settings import PlusSettings
from trackers.settings import Between, Count, Fraction, NetworkSettings, NonNegative, Positive

CropSize = Annotated[int, Between(128, 1024, multiple_of=32)]


@dataclass(frozen=True, kw_only=True)
class SAMSettings(PlusSettings):
    sam_weights: str | None = None  # as `weights`, which names DINOv2's file

    # The crop
    crop_size: CropSize = 256  # pixels
    first_crop_size: CropSize = 448  # for the mask in the user's box or at the user's point
    crop_padding: NonNegative = 0.5  # the crop is the mask's box plus this many times √(wh)...
    context: NonNegative = 96.0  # ...or plus this many pixels, if more: SAM tells a target from neighbours that it sees

    # SAM's memory
    memories: Annotated[int, Between(1, 7)] = 4  # frames: the first, the latest, and recent ones...
    memory_stride: Count = 4  # ...this many frames apart, so that a short confusion does not fill them all
    steadiness: NonNegative = 0.3  # the weight of a mask's overlap with the expected box, beside SAM's own score
    most_growth: Positive = 1.6  # of a mask's box over Plus's, in area; a larger one has leaked, unless it is sure

    # Trust is the overlap that SAM expects, times the square of its belief that the target is present.
    present_above: Fraction = 0.4  # of that belief alone: under it the target is lost, whatever Plus sees...
    returned_above: Fraction = 0.8  # ...and it stays lost until this
    mask_above: Fraction = 0.3  # under it Plus leads
    trusted_above: Fraction = 0.5  # to enter SAM's memory, or to overrule Plus
    sure_above: Fraction = 0.8

    def sam_network(self) -> NetworkSettings:
        return NetworkSettings(backbone="sam2", weights=self.sam_weights, low_precision=self.low_precision)
