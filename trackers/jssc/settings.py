"""The settings of JSSC and of its filter."""

from dataclasses import dataclass
from typing import Annotated, Literal

from trackers.settings import Between, Fraction, NonNegative, Positive, Settings


@dataclass(frozen=True, kw_only=True)
class FilterSettings(Settings):
    levels: Annotated[int, Between(1, 15)] = 3  # S, the pyramid's height
    scale_step: Annotated[float, Between(1, 1.2)] = 1.04  # from one level to the next
    cells: Annotated[int, Between(8, 128, multiple_of=2)] = 32  # HOG cells across the window
    padding: Annotated[float, Between(0.1, 10)] = 1.5  # the window is the box plus this many times √(wh)
    noise_floor: Positive = 500.0  # added to a HOG block's norm in quadrature, so that faint texture stays faint
    spatial_sigma: Positive = 0.12  # of the labels, in √(wh)
    scale_sigma: Positive = 1.5  # of the labels, in levels
    kernel_sigma: Annotated[float, Between(0.05, 5)] = 0.5  # Eq. 9
    regularisation: Annotated[float, Between(1e-4, 100)] = 0.01  # λ of Eq. 4
    learning_rate: Fraction = 0.02  # each frame's share in the model
    early_rate: Fraction = 0.7  # frame n has a share of at least this over n + 3, as a young model has seen little
    averaged: Literal["kernel", "coefficients"] = "kernel"  # which is the running mean, K or alpha of Eq. 5
    level_sharpness: NonNegative = 25.0  # the levels' mean, weighted by this power of their answers; 0 fits a parabola
    full_scale_above: Fraction = 0.4  # under this peak, the size follows the detected level only in part
    reuse_pyramid: bool = True  # learn from the detection's pyramid, shifted, in place of a fresh one


@dataclass(frozen=True, kw_only=True)
class JSSCSettings(FilterSettings):
    momentum: Fraction = 0.5  # the window is centred this share of the recent velocity ahead
    lost_below: Fraction = 0.2  # the box's correlation with its recent content, under which the target is lost
