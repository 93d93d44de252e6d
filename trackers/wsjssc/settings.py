"""The settings of WSJSSC."""

from dataclasses import dataclass
from typing import Annotated, Literal

from trackers.jssc.settings import JSSCSettings
from trackers.settings import Between, Count, Fraction, NetworkSettings


@dataclass(frozen=True, kw_only=True)
class WSJSSCSettings(JSSCSettings, NetworkSettings):
    backbone: Literal["resnet18", "googlenet"] = "resnet18"
    input_size: Annotated[int, Between(64, 448, multiple_of=32)] = 224  # pixels
    classes: Annotated[int, Between(1, 1000)] = 10  # kept from the first frame
    first_classes: Literal["contrast", "patch"] = "contrast"  # by their maps round the target, or by its patch alone
    salient_positions: Annotated[int, Between(1, 1000)] = 50  # the salient point is the median of this many
    distractor_below: Fraction = 0.25  # the threshold on Eq. 3
    activation_floor: Fraction = 0.5  # Eq. 3 counts what is this far above the map's mean, towards its peak; 0: above 0
    doubt_below: Fraction = 0.6  # the network runs when the peak is under this share of its usual height...
    vote_interval: Count = 15  # ...and at least once in this many frames
    overrule_above: Fraction = 0.6  # Eq. 3 for a clear map, whose re-detection may beat a peak that is not in doubt
    weak_below: Fraction = 0.27  # under this peak, a trusted class's clear map draws the box to it
    trusted_above: Fraction = 0.6  # the share of polls in which a trusted class has won a vote


WSJSSC_REFERENCE = WSJSSCSettings(
    backbone="googlenet",
    low_precision=False,
    first_classes="patch",
    activation_floor=0.0,
    vote_interval=1,
    overrule_above=0.0,
    weak_below=0.0,
    momentum=0.0,
    lost_below=0.0,
    reuse_pyramid=False,
)
