"""What a tracker and the toolkit would receive from each other over TraX."""

from collections.abc import Iterable

import numpy as np
import trax
from vot.region import Region
from vot.tracker.trax import convert_traxregion

from trackers import Box, Estimate
from trackers.interface import Frame
from vot_wrappers.datasets import annotations
from vot_wrappers.datasets.masks import MaskRegion
from vot_wrappers.scoring.overlap import toolkit_region
from vot_wrappers.targets import region_of


def start_box(annotation: annotations.Region) -> Box:
    return annotations.upright(_rounded(annotation))


def kind_of(annotation: annotations.Region) -> str:
    if isinstance(annotation, MaskRegion):
        return str(trax.Region.MASK)
    return str(trax.Region.RECTANGLE if len(annotation) == 4 else trax.Region.POLYGON)


def reported(estimate: Estimate, frame: Frame, kind: str) -> Region:
    """The tracker's best guess, whether or not it is lost."""
    region = region_of(estimate, frame, kind, may_be_absent=False)
    if region.type == trax.Region.MASK:
        return convert_traxregion(region)
    return toolkit_region(_rounded(region.bounds() if region.type == trax.Region.RECTANGLE else np.ravel(list(region))))


def _rounded(coordinates: Iterable[float]) -> annotations.Region:
    """TraX sends float32 as text with four decimals. A tracker can turn even that change into another failure."""
    return tuple(float(np.float32(f"{float(np.float32(value)):.4f}")) for value in coordinates)
