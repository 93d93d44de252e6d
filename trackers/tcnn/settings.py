"""The settings of TCNN."""

from dataclasses import dataclass
from typing import Annotated, Literal

from trackers.settings import Between, Count, Fraction, NetworkSettings, Positive

Overlap = Annotated[float, Between(0.05, 0.9)]


@dataclass(frozen=True, kw_only=True)
class TCNNSettings(NetworkSettings):
    backbone: Literal["resnet18"] = "resnet18"

    # The tree
    topology: Literal["tree", "chain"] = "tree"  # in a chain, the newest node is always the parent
    weighting: Literal["reliability", "equal"] = "reliability"
    active_nodes: Annotated[int, Between(1, 100)] = 10
    node_interval: Annotated[int, Between(1, 100)] = 10  # frames from one node to the next

    # Features
    features: Literal["shared_map", "crops"] = "shared_map"  # one forward pass a frame, or one for each box
    padding: Annotated[float, Between(0.5, 10)] = 2.5  # the search region is the box plus this many times √(wh)
    input_size: Annotated[int, Between(64, 640, multiple_of=16)] = 160  # the search region, in pixels
    grid: Count = 3
    grid_channels: Count = 32
    grid_context: Positive = 1.0
    grid_energy: Fraction = 0.12
    layer1: Fraction = 0.0
    layer2: Fraction = 1.0
    layer3: Fraction = 1.0
    cell_norm: bool = False
    centre: Fraction = 0.0
    inner: Positive = 1.0
    norm: Positive = 10.0
    ring: Fraction = 0.0
    pca_focus: Positive = 0.25

    # Candidates
    candidates: Annotated[int, Between(5, 4096)] = 192
    shift_sigma: Positive = 0.45  # in mean sides
    scale_sigma: Fraction = 0.0  # of the logarithm
    second_look: Annotated[int, Between(0, 4096)] = 64  # more candidates, close round the best ones
    fine_shift: Positive = 0.08
    fine_scale: Fraction = 0.0
    aspect_sigma: Fraction = 0.0
    best: Count = 5
    prior: Fraction = 0.2
    lost_below: Fraction = 0.2  # the score under which the target counts as lost
    lost_spread: Positive = 1.0
    lost_zoom: Positive = 1.0
    lost_move: Fraction = 1.0
    momentum: Fraction = 0.0

    # Training
    hidden: Annotated[int, Between(2, 4096)] = 64  # units in each of a head's two hidden layers
    optimiser: Literal["adam", "sgd"] = "adam"
    dropout: Annotated[float, Between(0, 0.9)] = 0.3  # on a head's input
    first_steps: Count = 50
    views: Count = 1
    floor: Fraction = 0.0
    first_rate: Positive = 1e-3
    first_negatives: Count = 2000
    first_negative_overlap: Overlap = 0.3
    steps: Count = 10
    rate: Positive = 1e-3
    positives: Annotated[int, Between(1, 1000)] = 25  # a frame
    negatives: Annotated[int, Between(1, 1000)] = 100  # a frame
    negative_overlap: Overlap = 0.2
    mining_pool: Annotated[int, Between(96, 10_000)] = 256  # each batch's negatives are the hardest of this many
    positive_overlap: Overlap = 0.7
    negative_scale: Fraction = 0.25
    first_share: Fraction = 0.0
    lost_share: Fraction = 0.2
    smoothing: Fraction = 0.0

    # Box regression
    ridge: Positive = 0.003
    reg_first: Fraction = 0.3
    reg_rate: Fraction = 0.15
    reg_interval: Count = 5
    size_rate: Fraction = 1.0
    nested: Fraction = 0.0
    reg_grid: Count = 5
    reg_channels: Count = 16
    reg_context: Positive = 1.5
    reg_overlap: Overlap = 0.6
    reg_gain: Fraction = 1.0
    feed_centre: Fraction = 0.5
    feed_size: Fraction = 0.4
    smooth_size: Fraction = 1.0


TCNN_REFERENCE = TCNNSettings(
    features="crops",
    padding=4.0,
    input_size=304,
    candidates=256,
    shift_sigma=0.3,
    second_look=0,
    hidden=512,
    optimiser="sgd",
    dropout=0.0,
    first_steps=50,
    first_negatives=5000,
    first_negative_overlap=0.5,
    rate=3e-3,
    positives=50,
    negatives=200,
    negative_overlap=0.3,
    mining_pool=1024,
    ridge=1.0,
)
