"""How well one region matches another."""

from collections.abc import Sequence

import numpy as np
from vot.region import Mask, Polygon, Rectangle, Region, RegionType, Special, calculate_overlap
from vot.region.io import parse_region

from vot_wrappers.datasets import annotations
from vot_wrappers.datasets.masks import MaskRegion
from vot_wrappers.scoring.figures import Floats

Size = tuple[int, int]

# For an image of unknown size. Given no size at all, the toolkit miscounts boxes that reach past the origin.
_ANY_IMAGE = (16384, 16384)
_NO_BOX = (np.nan,) * 4


def toolkit_region(annotation: annotations.Region | None) -> Region:
    """An annotation in the form that overlaps are computed on. The toolkit's code for an absent target is 0."""
    if annotation is None:
        return Special(0)
    if isinstance(annotation, MaskRegion):
        return parse_region(annotation.row)
    return Rectangle(*annotation) if len(annotation) == 4 else Polygon(annotations.corners(annotation))


def enclosing_box(region: Region) -> annotations.Region | None:
    """None for a code or an empty mask."""
    if type(region) is Rectangle:
        return region.x, region.y, region.width, region.height
    if isinstance(region, Mask):
        return MaskRegion.of(region.mask.astype(bool), *region.offset) or None
    return None if isinstance(region, Special) else enclosing_box(region.convert(RegionType.RECTANGLE))


def enclosing_boxes(regions: Sequence[Region]) -> Floats:
    """A row of x, y, w, h for each region, which is NaN where it has no box."""
    return np.array([enclosing_box(region) or _NO_BOX for region in regions], np.float64).reshape(-1, 4)


def pixel_overlap(region: Region, truth: Region, size: Size | None, ignored: Region | None = None) -> float:
    """Intersection over union as VOT counts it: in whole pixels inside an image of `size`."""
    return float(calculate_overlap(region, truth, size or _ANY_IMAGE, ignored))


def pixel_overlaps_of_boxes(first: Floats, second: Floats, size: Size | None) -> Floats:
    """`pixel_overlap` for rows of upright boxes, without drawing them."""
    pairs = np.round([first, second])
    low, high = pairs[..., :2], pairs[..., :2] + pairs[..., 2:]
    is_one_line = (high.max(axis=0) - low.min(axis=0) <= 1).any(axis=1)  # to the toolkit, such boxes agree
    low, high = np.clip([low, high], 0, size or _ANY_IMAGE)
    shows_one_line = (high.max(axis=0) - low.min(axis=0) <= 1).any(axis=1)
    inside = np.concatenate([low, np.maximum(high - low, 0)], axis=2)
    return np.select([is_one_line, shows_one_line], [1.0, 0.0], box_overlaps(*inside))


def box_overlaps(first: Floats, second: Floats) -> Floats:
    """Intersection over union as OTB counts it: exact, and not cut to the image. It is 0 where a box is missing."""
    low = np.maximum(first[:, :2], second[:, :2])
    high = np.minimum(first[:, :2] + first[:, 2:], second[:, :2] + second[:, 2:])
    shared = np.maximum(high - low, 0).prod(axis=1)
    union = first[:, 2:].prod(axis=1) + second[:, 2:].prod(axis=1) - shared
    overlaps: Floats = np.minimum(np.divide(shared, union, out=np.zeros_like(shared), where=shared > 0), 1.0)
    return overlaps


def centre_errors(boxes: Floats, truth: Floats, normalised: bool = False) -> Floats:
    """The distances between centres: in pixels, or in the annotation's widths and heights. NaN where one is missing."""
    offsets = boxes[:, :2] + boxes[:, 2:] / 2 - truth[:, :2] - truth[:, 2:] / 2
    with np.errstate(invalid="ignore", divide="ignore"):
        errors: Floats = np.linalg.norm(offsets / truth[:, 2:] if normalised else offsets, axis=1)
    return errors
