"""The settings of WSJSSC_Plus."""

from dataclasses import dataclass
from typing import Annotated, Literal

from trackers.settings import Between, Count, Fraction, NetworkSettings, Positive
from trackers.wsjssc.settings import FilterSettings


@dataclass(frozen=True, kw_only=True)
class PlusSettings(FilterSettings, NetworkSettings):
    backbone: Literal["dinov2"] = "dinov2"
    map_cells: Annotated[int, Between(6, 37)] = 12
    depth: Annotated[int, Between(1, 12)] = 12
    map_padding: Positive = 2.3
    jitter: Positive = 0.8
    debias: Fraction = 0.3
    first_views: Count = 6
    ridge: Positive = 0.002
    first_share: Fraction = 0.2
    slow_share: Fraction = 0.3
    slow_rate: Fraction = 0.01
    fast_rate: Fraction = 0.08
    self_label: Fraction = 0.5
    filter_weight: Positive = 0.4
    prior_sigma: Positive = 1.5
    surround: Fraction = 0.0
    agree: Positive = 0.25
    centre_gain: Fraction = 0.7
    size_gain: Fraction = 0.3
    aspect_gain: Fraction = 0.4
    tilt_gain: Fraction = 0.3
    rigid: Fraction = 0.5
    filter_scale: Fraction = 1.0
    reach: Positive = 1.4
    threshold: Fraction = 0.55
    sharpness: Positive = 10.0
    colour: Fraction = 0.15
    colour_rate: Fraction = 0.05
    mass: Fraction = 0.5
    size_bias: Positive = 1.0
    calibrate: Fraction = 0.5
    tilt_from: Positive = 1.4
    tilt_labels: bool = True
    report_gain: Fraction = 0.0
    lost_below: Fraction = 0.3
    learn_above: Fraction = 0.5
    found_above: Fraction = 0.7
    patience: Count = 5
    momentum: Fraction = 0.0
