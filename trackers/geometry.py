"""Upright boxes, in continuous image coordinates: pixel i covers [i, i + 1)."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

Point = tuple[float, float]

PLASTIC_NUMBER = 1.324717957244746


class Box(NamedTuple):
    x: float
    y: float
    w: float
    h: float

    @classmethod
    def around(cls, centre: Point, w: float, h: float) -> "Box":
        return cls(centre[0] - w / 2, centre[1] - h / 2, w, h)

    @classmethod
    def from_polygon(cls, points: Iterable[Sequence[float]]) -> "Box":
        """The upright box with the polygon's area, and the centre and shape of its enclosing box."""
        corners = [(float(x), float(y)) for x, y in points]
        if len(corners) < 3:
            raise ValueError(f"a polygon needs three corners or more, not {len(corners)}")
        xs, ys = zip(*corners, strict=True)
        enclosing = cls(min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys))
        edges = zip(corners, corners[1:] + corners[:1], strict=True)
        area = abs(sum(x0 * y1 - x1 * y0 for (x0, y0), (x1, y1) in edges)) / 2
        if not (area > 0 and enclosing.area > 0):
            raise ValueError(f"the polygon {corners} has no area")
        return enclosing.scaled(math.sqrt(area / enclosing.area))

    @property
    def centre(self) -> Point:
        return self.x + self.w / 2, self.y + self.h / 2

    @property
    def area(self) -> float:
        return self.w * self.h

    @property
    def side(self) -> float:
        """The side of the square of the same area."""
        return math.sqrt(self.area)

    def shifted(self, right: float, down: float) -> "Box":
        return Box(self.x + right, self.y + down, self.w, self.h)

    def moved_to(self, centre: Point) -> "Box":
        return Box.around(centre, self.w, self.h)

    def moved_towards(self, point: Point, share: float) -> "Box":
        x, y = self.centre
        return self.moved_to((x + share * (point[0] - x), y + share * (point[1] - y)))

    def resized(self, w: float, h: float) -> "Box":
        return Box.around(self.centre, w, h)

    def scaled(self, factor: float) -> "Box":
        return self.resized(self.w * factor, self.h * factor)

    def padded(self, sides: float) -> "Box":
        """Grown by the same length in width and height, so that a thin target has room to move sideways."""
        return self.resized(self.w + sides * self.side, self.h + sides * self.side)

    def within(self, region: "Box") -> "Box":
        """This box in the coordinates where `region` is the unit square."""
        return Box((self.x - region.x) / region.w, (self.y - region.y) / region.h, self.w / region.w, self.h / region.h)

    def part(self, unit: "Box") -> "Box":
        """The inverse of `within`."""
        return Box(*self.at(unit.x, unit.y), unit.w * self.w, unit.h * self.h)

    def at(self, u: float, v: float) -> Point:
        """The point that lies the fraction `u` of the way across and `v` of the way down."""
        return self.x + u * self.w, self.y + v * self.h

    def contains(self, point: Point) -> bool:
        return self.x <= point[0] <= self.x + self.w and self.y <= point[1] <= self.y + self.h

    def nearest(self, point: Point) -> Point:
        """The box's point that is nearest to this one."""
        return min(max(point[0], self.x), self.x + self.w), min(max(point[1], self.y), self.y + self.h)

    def intersection(self, other: "Box") -> "Box":
        """The common part, which has no area if there is none."""
        left, top = max(self.x, other.x), max(self.y, other.y)
        right, bottom = min(self.x + self.w, other.x + other.w), min(self.y + self.h, other.y + other.h)
        return Box(left, top, max(right - left, 0.0), max(bottom - top, 0.0))

    def overlap(self, other: "Box") -> float:
        """The intersection over the union."""
        common = self.intersection(other).area
        return common / (self.area + other.area - common)


def scattered(index: int) -> Point:
    """Points that fill the unit square evenly, however many are taken. The first is its middle."""
    return (0.5 + index / PLASTIC_NUMBER) % 1, (0.5 + index / PLASTIC_NUMBER**2) % 1
