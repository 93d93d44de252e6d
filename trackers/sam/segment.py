"""A mask over a region of the frame, at the resolution that it was drawn in."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import cv2
import numpy as np

from trackers.cues import box_of
from trackers.geometry import Box
from trackers.interface import Mask
from trackers.runtime import Array

LEAST_MARGIN = 12  # pixels


def region_round(box: Box, padding: float, bounds: Box) -> Box:
    """The crop for a target. It stops at the frame's border, as the pictures that SAM was trained on do."""
    return box.padded(max(padding, 2 * LEAST_MARGIN / box.side)).intersection(bounds)


@dataclass(frozen=True, eq=False)
class Segment:
    region: Box
    logits: Array  # square, and positive on the target
    quality: float = 1.0  # the overlap with the truth that SAM expects
    presence: float = 1.0  # SAM's belief that the target is in view at all

    @classmethod
    def filling(cls, box: Box) -> Self:
        return cls(box.resized(max(box.w, 1), max(box.h, 1)), np.ones((8, 8), np.float32))

    @cached_property
    def inside(self) -> Mask:
        """The mask over the region, with four pixels a side for each logit."""
        return np.asarray(cv2.resize(self.logits, None, fx=4, fy=4) > 0)

    @cached_property
    def box(self) -> Box | None:
        """None if the mask is empty."""
        if not self.inside.any():
            return None
        return self.region.part(box_of(self.inside).within(Box(0, 0, *self.inside.shape)))

    def is_cut(self, bounds: Box) -> bool:
        """Whether the mask runs into an edge of the region that is not the frame's."""
        (x, y, w, h), inside = self.region, self.inside
        edges = inside[:, 0], inside[0], inside[:, -1], inside[-1]
        gaps = x, y, bounds.w - x - w, bounds.h - y - h
        return any(gap >= 1 and edge.mean() > 0.02 for gap, edge in zip(gaps, edges, strict=True))

    def pasted(self, bounds: Box) -> Mask:
        """The mask in a frame of this extent. Only the region's pixels cost time."""
        mask = np.zeros((int(bounds.h), int(bounds.w)), bool)
        x, y, w, h = self.region.intersection(bounds)
        left, top = math.ceil(x - 0.5), math.ceil(y - 0.5)
        part = mask[top : math.ceil(y + h - 0.5), left : math.ceil(x + w - 0.5)]
        if part.size:
            logits = self.over(Box(left, top, *part.shape[::-1]), part.shape[::-1])
            part[:] = logits > 0
            part.flat[logits.argmax()] = self.box is not None  # a target may be smaller than a pixel
        return mask

    def over(self, region: Box, size: tuple[int, ...]) -> Array:
        """The logits over another region, at this width and height."""
        x, y, w, h = (len(self.logits) * value for value in region.within(self.region))
        step_x, step_y = w / size[0], h / size[1]
        to_source = np.array([[step_x, 0, x + (step_x - 1) / 2], [0, step_y, y + (step_y - 1) / 2]])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return np.asarray(cv2.warpAffine(self.logits, to_source, size, flags=flags, borderMode=cv2.BORDER_REPLICATE))
