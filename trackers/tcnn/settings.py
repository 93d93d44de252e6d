"""The settings of TCNN."""

from dataclasses import dataclass
from typing import Annotated, Literal

from trackers.settings import Between, Count, Fraction, NetworkSettings, Positive

Overlap = Annotated[float, Between(0.05, 0.7)]


@dataclass(frozen=True, kw_only=True)
class TreeSettings(NetworkSettings):
    """What TCNN and TCNN_DINO share."""

    # The tree
    topology: Literal["tree", "chain"] = "tree"  # in a chain, the newest node is always the parent
    weighting: Literal["reliability", "equal"] = "reliability"
    active_nodes: Annotated[int, Between(1, 100)] = 10
    node_interval: Annotated[int, Between(1, 100)] = 10  # frames from one node to the next

    # The search
    padding: Annotated[float, Between(1, 10)] = 2.5  # the search region is the box plus this many times √(wh)
    input_size: Annotated[int, Between(64, 640, multiple_of=16)] = 160  # the search region, in pixels
    candidates: Annotated[int, Between(5, 4096)] = 128
    shift_sigma: Positive = 0.45  # of the candidates, in mean sides
    scale_sigma: Fraction = 0.005  # of the logarithm of their size
    second_look: bool = True  # 64 more candidates, close round the best one
    distance_penalty: Fraction = 0.3  # a wide candidate's score is cut by exp(-this x its squared offset)
    lost_below: Fraction = 0.4  # under this score of the tree the target counts as lost, and the box keeps its size
    unseen_below: Fraction = 0.35  # if no box scores this much, the box stays, and no examples are collected
    root_share: Fraction = 0.5  # the first head's part in the confidence, beside the tree's; it does not steer

    # Training
    hidden: Annotated[int, Between(2, 4096)] = 16  # units in each of a head's two hidden layers
    loss: Literal["squared", "cross_entropy"] = "squared"
    dropout: Annotated[float, Between(0, 0.9)] = 0.1  # on a head's input
    mining_pool: Annotated[int, Between(96, 10_000)] = 96  # a batch's negatives are the hardest of this many
    altered_views: bool = True  # the first positives come from mirrored, blurred and turned views too
    first_steps: Count = 40
    first_rate: Annotated[float, Between(0, 0.1)] = 0.03
    first_negatives: Count = 2000
    first_negative_overlap: Overlap = 0.3
    steps: Count = 15
    rate: Annotated[float, Between(0, 0.1)] = 0.03
    positives: Annotated[int, Between(1, 1000)] = 25  # a frame
    negatives: Annotated[int, Between(1, 1000)] = 100  # a frame
    negative_overlap: Overlap = 0.2
    first_frame_share: Fraction = 0.6  # first-frame positives in an update, for each new one

    # Box regression
    ridge: Positive = 0.01  # λ for each example
    regression_rate: Fraction = 0.15  # each refit's share; 0 fits once, on the first frame
    regression_feedback: Fraction = 0.35  # the size correction's share in the state; 0 changes the reported box only
    position_feedback: Fraction = 0.6  # likewise, for the correction of position
    size_step: Fraction = 0.025  # the most that a side changes in a frame, or an occluder would stretch the box


@dataclass(frozen=True, kw_only=True)
class TCNNSettings(TreeSettings):
    backbone: Literal["resnet18", "vggm"] = "resnet18"
    features: Literal["shared_map", "crops"] = "shared_map"  # one forward pass a frame, or one for each box

    def __post_init__(self) -> None:
        if str(self.backbone) == "dinov2":
            raise ValueError("TCNN is convolutional, and takes no backbone=dinov2: use the tracker TCNN_DINO")
        super().__post_init__()
        if self.backbone == "vggm" and self.weights is None:
            raise ValueError("backbone=vggm has no download: add weights=FILE, with MatConvNet's imagenet-vgg-m.mat")


@dataclass(frozen=True, kw_only=True)
class DINOSettings(TreeSettings):
    backbone: Literal["dinov2"] = "dinov2"


TCNN_DINO = DINOSettings(
    padding=2.0,
    input_size=128,
    distance_penalty=0.05,
    lost_below=0.35,
    unseen_below=0.3,
    root_share=0.0,
    hidden=32,
    altered_views=False,
    first_rate=0.01,
    rate=0.01,
)

TCNN_REFERENCE = TCNNSettings(
    low_precision=False,
    features="crops",
    padding=4.0,
    candidates=256,
    shift_sigma=0.3,
    scale_sigma=0.0244,  # 1.05 to the power N(0, 0.5²)
    second_look=False,
    distance_penalty=0.0,
    lost_below=0.0,
    unseen_below=0.0,
    hidden=512,
    loss="cross_entropy",
    dropout=0.0,
    mining_pool=1024,
    altered_views=False,
    first_steps=50,
    first_rate=1e-3,
    first_negatives=5000,
    first_negative_overlap=0.5,
    steps=10,
    rate=3e-3,
    positives=50,
    negatives=200,
    negative_overlap=0.3,
    first_frame_share=0.0,
    ridge=1.0,  # 1,000 for 1,000 examples
    regression_rate=0.0,
    regression_feedback=0.0,
    position_feedback=0.0,
    size_step=1.0,
)
