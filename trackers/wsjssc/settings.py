"""The settings of JSSC and WSJSSC."""

from dataclasses import dataclass
from typing import Annotated, Literal

from trackers.settings import Between, Count, Fraction, NetworkSettings, Positive, Settings


@dataclass(frozen=True, kw_only=True)
class FilterSettings(Settings):
    levels: Annotated[int, Between(1, 15)] = 5  # S, the pyramid's height
    scale_step: Annotated[float, Between(1, 1.2)] = 1.03  # from one level to the next
    cells: Annotated[int, Between(8, 128, multiple_of=2)] = 32  # HOG cells across the window
    padding: Annotated[float, Between(0.1, 10)] = 1.5  # the window is the box plus this many times √(wh)
    spatial_sigma: Positive = 0.1  # of the labels, in √(wh)
    scale_sigma: Positive = 2.0  # of the labels, in levels
    kernel_sigma: Annotated[float, Between(0.05, 5)] = 0.5  # Eq. 9
    regularisation: Annotated[float, Between(1e-4, 100)] = 0.01  # λ of Eq. 4
    learning_rate: Fraction = 0.015  # each frame's share in the model
    reuse_pyramid: bool = True  # learn from the detection's pyramid, shifted, in place of a fresh one


@dataclass(frozen=True, kw_only=True)
class JSSCSettings(FilterSettings):
    lost_below: Fraction = 0.15  # the peak under which the target counts as lost


@dataclass(frozen=True, kw_only=True)
class WSJSSCSettings(JSSCSettings, NetworkSettings):
    backbone: Literal["resnet18", "googlenet"] = "resnet18"
    input_size: Annotated[int, Between(64, 448, multiple_of=32)] = 224  # pixels
    fine_map: bool = False  # ResNet-18's last stage runs at stride 16, not 32
    classes: Annotated[int, Between(1, 1000)] = 10  # kept from the first frame
    salient_positions: Count = 50  # the salient point is the median of this many
    distractor_below: Fraction = 0.25  # the threshold on Eq. 3
    doubt_below: Positive = 0.6  # the network runs when the peak is under this share of its usual height...
    vote_interval: Count = 10  # ...and at least once in this many frames
    first_patch: Literal["box", "contrast"] = "contrast"
    floor: Literal["zero", "mean", "half"] = "half"
    compare: Literal["peak", "recentred", "weighted"] = "peak"
    search: Positive = 2.0
    anchor: bool = False
    margin: Positive = 1.0
    trust_above: Fraction = 0.0
    prior_weight: Annotated[float, Between(0, 100)] = 0.0
    doubt_peak: Fraction = 0.3
    ensemble: bool = False
    follow_below: Fraction = 0.0
    pull: Fraction = 0.6
    inner: Positive = 1.0


WSJSSC_REFERENCE = WSJSSCSettings(
    backbone="googlenet", input_size=224, fine_map=False, vote_interval=1, reuse_pyramid=False
)
