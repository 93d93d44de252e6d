"""The settings of WSJSSC."""

from dataclasses import dataclass
from typing import Annotated, Literal

from trackers.jssc.settings import JSSCSettings
from trackers.settings import Between, Count, Fraction, NetworkSettings, NonNegative


@dataclass(frozen=True, kw_only=True)
class TopDownSettings(JSSCSettings, NetworkSettings):
    """The settings that the paper has, at its values."""

    backbone: Literal["resnet18", "googlenet"] = "googlenet"
    input_size: Annotated[int, Between(64, 448, multiple_of=32)] = 224  # pixels
    classes: Annotated[int, Between(1, 1000)] = 10  # kept from the first frame
    salient_positions: Annotated[int, Between(1, 1000)] = 50  # the salient point is the median of this many
    distractor_below: Fraction = 0.25  # the threshold on Eq. 3


@dataclass(frozen=True, kw_only=True)
class WSJSSCSettings(TopDownSettings):
    backbone: Literal["resnet18", "googlenet"] = "resnet18"
    input_size: Annotated[int, Between(64, 448, multiple_of=32)] = 288
    classes: Annotated[int, Between(1, 1000)] = 48
    activation_floor: Fraction = 0.5  # Eq. 3 counts what is this far above the map's mean, towards its peak
    vote_interval: Count = 12  # the network runs at least once in this many frames...
    doubt_below: Fraction = 0.65  # ...and more often when the peak is under this share of its usual height
    shift_margin: NonNegative = 0.22  # by which a re-detection that overlaps the box must be the likelier target...
    leap_margin: NonNegative = 0.4  # ...and one elsewhere


WSJSSC_REFERENCE = TopDownSettings(
    low_precision=False,
    momentum=0.0,
    lost_below=0.0,
    reuse_pyramid=False,
    level_sharpness=0.0,
    full_scale_above=0.0,
    # Eq. 10's peak needs a pyramid on which an unchanged frame peaks at the middle level.
    levels=5,
    scale_step=1.03,
    scale_sigma=1.0,
)
