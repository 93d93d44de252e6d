"""The settings of WSJSSC_Plus."""

from dataclasses import dataclass
from typing import Annotated, Literal

from trackers.jssc.settings import FilterSettings
from trackers.settings import Between, Fraction, NetworkSettings, NonNegative, Positive


@dataclass(frozen=True, kw_only=True)
class PlusSettings(FilterSettings, NetworkSettings):
    backbone: Literal["dinov2"] = "dinov2"

    # The filter, where it differs from JSSC's. Here it only refines what the map has found.
    levels: Annotated[int, Between(1, 15)] = 5
    scale_step: Annotated[float, Between(1, 1.2)] = 1.03
    noise_floor: Positive = 1.0
    spatial_sigma: Positive = 0.1
    scale_sigma: Positive = 2.0
    learning_rate: Fraction = 0.015
    early_rate: Fraction = 0.0
    averaged: Literal["kernel", "coefficients"] = "coefficients"
    level_sharpness: NonNegative = 0.0
    full_scale_above: Fraction = 0.0
    reuse_pyramid: bool = False  # the box moves and changes shape after the filter's detection

    # The object map
    depth: Annotated[int, Between(1, 12)] = 10  # how many of DINOv2's blocks run
    map_cells: Annotated[int, Between(6, 37)] = 12  # across the search region, of 14 pixels each
    map_padding: Annotated[float, Between(1, 10)] = 2.3  # the search region is the box plus this many times √(wh)
    ridge: Annotated[float, Between(1e-5, 1)] = 0.002
    position_penalty: NonNegative = 0.3  # on features that tell only where in the region a cell is
    first_share: Fraction = 0.2  # of the first frame's memory in the model
    slow_share: Fraction = 0.3  # of the slow memory in the rest; the fast one has the remainder
    slow_rate: Fraction = 0.01
    fast_rate: Fraction = 0.08
    mask_labels: Fraction = 0.4  # how far the labels follow the mask, not the box

    # Position
    filter_weight: NonNegative = 0.4  # of the filter's response, beside the map's mean over the box
    prior_sigma: Positive = 0.8  # of the Gaussian prior on a steady target's move, in √(wh)
    agreement: Positive = 0.25  # the filter's box is used if it lies this near the joint peak, in √(wh)

    # Shape
    mask_threshold: Fraction = 0.55  # as a share of the map's peak in the box
    colour_weight: Fraction = 0.15  # how far colour may move the mask's edge
    centre_gain: Fraction = 0.7  # how far the box moves to the mask in one frame...
    size_gain: Fraction = 0.3
    aspect_gain: Fraction = 0.4
    tilt_gain: Fraction = 0.3  # 0 keeps the box upright
    rigidity: Fraction = 0.95  # ...less this share, when the filter's peak shows that the target has not deformed

    # Following. Belief is the map's mean over the box, as a share of its usual value.
    follow_above: Fraction = 0.3
    learn_above: Fraction = 0.5

    # Verifying. Confidence is about 1 for the target as it was lately.
    lost_below: Fraction = 0.45  # on an unbroken track
    found_above: Fraction = 0.5  # for a new track...
    surprise_cost: Fraction = 0.15  # ...and this much more away from the expected place
    better_by: Fraction = 0.1  # a far place must beat the current one by this
    remember_above: Fraction = 0.62  # for new exemplars
    verified_above: Fraction = 0.72  # for the state to go back to, and the slow memory
    cleared_above: Fraction = 0.82  # a new track writes to no verified memory until it averages this

    # Resting the network
    rest: Annotated[int, Between(0, 100)] = 2  # the most frames in a row that the filter tracks alone...
    rest_above: Fraction = 0.72  # ...while the box's thumbnail has this correlation with the last one looked at
    rest_peak: Fraction = 0.2  # ...and the filter has this peak
