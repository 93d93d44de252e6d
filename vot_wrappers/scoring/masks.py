"""How well one mask matches another, as DAVIS defines it (Perazzi et al.): J for the region, F for its outline."""

import math

import cv2
import numpy as np
from vot.region import Rectangle, Region, Special

from trackers.interface import Mask
from vot_wrappers.scoring.overlap import Size

_TOLERANCE = 0.008  # of the frame's diagonal: outlines that are closer than this match


def pixels_of(region: Region, size: Size) -> Mask:
    if isinstance(region, Special):
        return np.zeros(size[::-1], bool)
    if isinstance(region, Rectangle):  # rounded, as for an overlap
        region = Rectangle(*np.round([region.x, region.y, region.width, region.height]))
    drawn: Mask = region.rasterize((0, 0, size[0] - 1, size[1] - 1)).astype(bool)
    return drawn


def region_similarity(found: Mask, truth: Mask) -> float:
    """J: intersection over union. Two empty masks agree."""
    union = np.count_nonzero(found | truth)
    return float(np.count_nonzero(found & truth) / union) if union else 1.0


def contour_accuracy(found: Mask, truth: Mask) -> float:
    """F: the harmonic mean of the outline's precision and recall. Both masks cover the whole frame."""
    radius = math.ceil(_TOLERANCE * math.hypot(*truth.shape))
    x, y, w, h = cv2.boundingRect((found | truth).view(np.uint8))
    around = np.s_[max(y - 1, 0) : y + h + 1, max(x - 1, 0) : x + w + 1]
    first, second = _outline(found[around]), _outline(truth[around])
    if not (first.any() and second.any()):
        return float(first.any() == second.any())
    precision, recall = _share_near(first, second, radius), _share_near(second, first, radius)
    return 2 * precision * recall / (precision + recall) if precision else 0.0


def _outline(mask: Mask) -> Mask:
    """The pixels that differ from their neighbour to the right, below, or both."""
    padded = np.pad(mask, (0, 1), mode="edge")
    outline: Mask = (mask ^ padded[:-1, 1:]) | (mask ^ padded[1:, :-1]) | (mask ^ padded[1:, 1:])
    return outline


def _share_near(outline: Mask, other: Mask, radius: int) -> float:
    distances = cv2.distanceTransform((~other).view(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
    return float(np.mean(distances[outline] <= radius + 1e-3))
