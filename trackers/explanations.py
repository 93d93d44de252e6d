"""The evidence behind an estimate, as plain data. Boxes and points are in the frame's pixels."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from trackers.geometry import Box, Point


@dataclass(frozen=True)
class Heatmap:
    region: Box  # the part of the frame that `values` covers; it may reach past the border
    values: NDArray[np.float32]  # rows x columns, from 0 to 1


@dataclass(frozen=True)
class TopDownExplanation:
    """WSJSSC's reasoning."""

    votes: tuple[tuple[str, int], ...]  # the ten class names with their votes, the leader first
    activation: Heatmap | None  # the leader's map; None on a frame where the network did not run
    salient_point: Point | None
    redetection: Box | None  # what the filter found at the salient point, if it was sent there
    redetection_won: bool


@dataclass(frozen=True)
class TreeNode:
    id: int  # 0 for the root, then in order of birth
    parent: int | None
    frame: int  # when it was born; the start frame is 0
    box: Box  # the target in that frame
    reliability: float
    weight: float  # its share in the latest estimate


@dataclass(frozen=True)
class TreeExplanation:
    """TCNN's active nodes, oldest first. A node's parent may have retired already."""

    nodes: tuple[TreeNode, ...]


@dataclass(frozen=True)
class ObjectMapExplanation:
    """WSJSSC_Plus's belief that each place shows this very object."""

    foreground: Heatmap


Explanation = TopDownExplanation | TreeExplanation | ObjectMapExplanation
