"""A box that may lean, described by the second moments of its area. Masks are square arrays over a region."""

import math
from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from trackers.geometry import Box, Point
from trackers.runtime import Array

LEAST_ELONGATION = 1.4  # the direction of a rounder shape is mostly noise, and a square turned wrongly fits badly
LEAST_TILT = 0.05
MOST_TILT = 0.95


@dataclass(frozen=True)
class Shape:
    box: Box  # upright, with the shape's centre, area and ratio of spreads along x and y
    tilt: float = 0.0  # the correlation of x and y

    @classmethod
    def of_mask(cls, mask: Array, region: Box) -> Self | None:
        moments = cv2.moments(mask)
        if (mass := moments["m00"]) < 2:
            return None
        across, down = moments["mu20"] / mass + 1 / 12, moments["mu02"] / mass + 1 / 12
        tilt = min(max(moments["mu11"] / mass / math.sqrt(across * down), -MOST_TILT), MOST_TILT)
        w, h = (math.sqrt(12 * variance * math.sqrt(1 - tilt**2)) for variance in (across, down))
        # Stray cells inflate the moments, and holes deflate the mass: the area is the geometric mean of the two.
        fit = (mass / (w * h)) ** 0.25 / len(mask)
        centre = (moments["m10"] / mass + 0.5) / len(mask), (moments["m01"] / mass + 0.5) / len(mask)
        return cls(region.part(Box.around(centre, w * fit, h * fit)), tilt)

    def rectangle(self) -> tuple[float, float, float]:
        """The length, breadth and angle of the rectangle with these moments."""
        w, h = self.box.w, self.box.h
        xx, yy, xy = (value / math.sqrt(1 - self.tilt**2) for value in (w * w, h * h, self.tilt * w * h))
        length = math.sqrt((xx + yy) / 2 + math.hypot((xx - yy) / 2, xy))
        breadth = self.box.area / length
        if length < LEAST_ELONGATION * breadth or abs(self.tilt) < LEAST_TILT:
            return w, h, 0.0
        return length, breadth, math.atan2(2 * xy, xx - yy) / 2

    def corners(self) -> tuple[Point, Point, Point, Point] | None:
        """None for an upright rectangle."""
        length, breadth, angle = self.rectangle()
        a, b, c, d = (
            (x, y) for x, y in cv2.boxPoints((self.box.centre, (length, breadth), math.degrees(angle))).tolist()
        )
        return (a, b, c, d) if angle else None

    def coverage(self, region: Box, size: int, scale: float = 1.0) -> Array:
        """The mask of the rectangle, enlarged by `scale`, with edges one cell soft."""
        length, breadth, angle = self.rectangle()
        places = (np.arange(size, dtype=np.float32) + 0.5) / size
        x = places * region.w + (region.x - self.box.centre[0])
        y = places[:, None] * region.h + (region.y - self.box.centre[1])
        along, across = x * math.cos(angle) + y * math.sin(angle), y * math.cos(angle) - x * math.sin(angle)
        depth = np.minimum(length * scale / 2 - np.abs(along), breadth * scale / 2 - np.abs(across))
        return np.asarray((depth * (size / region.side) + 0.5).clip(0, 1))

    def towards(self, other: "Shape", centre: float, size: float, aspect: float, tilt: float) -> "Shape":
        """Moved these shares of the way to `other`."""
        box = self.box
        wider, taller = math.log(other.box.w / box.w), math.log(other.box.h / box.h)
        growth, stretch = size * (wider + taller) / 2, aspect * (wider - taller) / 2
        moved = box.moved_towards(other.box.centre, centre)
        return Shape(
            moved.resized(box.w * math.exp(growth + stretch), box.h * math.exp(growth - stretch)),
            self.tilt + tilt * (other.tilt - self.tilt),
        )
