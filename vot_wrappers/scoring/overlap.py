"""How well one region matches another."""

import numpy as np
from vot.region import Polygon, Rectangle, Region, RegionType, Special, calculate_overlap
from vot.region.io import parse_region

from vot_wrappers.datasets import annotations
from vot_wrappers.datasets.masks import MaskRegion

Size = tuple[int, int]

# For an image of unknown size. Given no size at all, the toolkit miscounts boxes that reach past the origin.
_ANY_IMAGE = (16384, 16384)


def toolkit_region(annotation: annotations.Region | None) -> Region:
    """An annotation in the form that overlaps are computed on. The toolkit's code for an absent target is 0."""
    if annotation is None:
        return Special(0)
    if isinstance(annotation, MaskRegion):
        return parse_region(annotation.row)
    return Rectangle(*annotation) if len(annotation) == 4 else Polygon(annotations.corners(annotation))


def pixel_overlap(region: Region, truth: Region, size: Size | None) -> float:
    """Intersection over union as VOT counts it: in whole pixels inside an image of `size`."""
    return float(calculate_overlap(region, truth, size or _ANY_IMAGE))


def box_overlap(region: Region, truth: Region, size: Size | None) -> float:
    """Intersection over union as OTB counts it: exact, and not cut to the image.

    OTB has only upright boxes, so any other shape is counted as VOT does.
    """
    if not (isinstance(region, Rectangle) and isinstance(truth, Rectangle)):
        return pixel_overlap(region, truth, size)
    width = min(region.x + region.width, truth.x + truth.width) - max(region.x, truth.x)
    height = min(region.y + region.height, truth.y + truth.height) - max(region.y, truth.y)
    if width <= 0 or height <= 0:
        return 0.0
    shared = width * height
    union = region.width * region.height + truth.width * truth.height - shared
    return min(1.0, float(shared / union))


def centre_error(region: Region, truth: Region) -> float:
    """The distance in pixels between the centres of the regions' enclosing boxes."""
    centres = [shape.convert(RegionType.RECTANGLE).center() for shape in (region, truth)]
    return float(np.linalg.norm(np.subtract(*centres)))
