"""A mask over a region of the frame, at the resolution that it was drawn in."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import cv2
import numpy as np

from trackers.cues import box_of
from trackers.geometry import Box, Point
from trackers.interface import Mask
from trackers.runtime import Array

TIGHTER = 0.6  # a rotated box is given if it has at most this share of the upright one's area


@dataclass(frozen=True, eq=False)
class Segment:
    region: Box
    logits: Array  # square, and positive on the target
    quality: float = 1.0  # the overlap with the truth that SAM expects
    presence: float = 1.0  # SAM's belief that the target is in view at all
    reading: int = 0  # which of SAM's readings of the crop this is

    @classmethod
    def filling(cls, box: Box) -> Self:
        return cls(box.resized(max(box.w, 1), max(box.h, 1)), np.ones((8, 8), np.float32))

    @property
    def trust(self) -> float:
        """From 0 to 1. Presence counts twice, for a look-alike's mask has a good quality too."""
        return self.quality * self.presence**2 if self.box else 0.0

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

    def corners(self) -> tuple[Point, Point, Point, Point] | None:
        """The tightest rectangle round the mask, or None if the upright one is nearly as tight."""
        contours, _ = cv2.findContours(self.inside.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        units = (cv2.convexHull(np.concatenate(contours))[:, 0] + 0.5) / len(self.inside)
        points = (units * self.region[2:] + self.region[:2]).astype(np.float32)
        _, (length, breadth), _ = rectangle = cv2.minAreaRect(points)
        a, b, c, d = ((x, y) for x, y in cv2.boxPoints(rectangle).tolist())
        return (a, b, c, d) if 0 < length * breadth < TIGHTER * np.ptp(points, axis=0).prod() else None

    def without_strays(self, expected: Box) -> Self:
        """Without the pieces, other than the largest, that lie wholly outside the box."""
        _, labels, pieces, _ = cv2.connectedComponentsWithStats((self.logits > 0).view(np.uint8))
        cells = Box(0, 0, *self.logits.shape).part(expected.within(self.region))
        largest = pieces[1:, cv2.CC_STAT_AREA].max(initial=0)
        stray = np.array([area < largest and not cells.intersection(Box(*box)).area for *box, area in pieces])
        return replace(self, logits=np.where(stray[np.asarray(labels)], -np.abs(self.logits), self.logits))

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
