"""A target that has left the frame must come back through a border, which tells it from any look-alike inside."""

from typing import Self

from trackers.geometry import Box, Point
from trackers.interface import Frame
from trackers.plus.trail import Trail

# Depths of a box's centre inside a border, in the box's own width or height.
EXPECTED_WITHIN, LAST_SEEN_WITHIN = 0.25, 1.5  # of a target that is leaving
DOORWAY = 0.6  # whatever was once this near the border may have come through it
LONGEST = 100  # frames after which nothing is ruled out, so that a mistake here cannot last


class Departure:
    def __init__(self, border: int, last_seen: Box, bounds: Box) -> None:
        self._border, self._last_seen, self._bounds = border, last_seen, bounds
        self._trail = Trail(last_seen, bounds)

    @classmethod
    def of(cls, last_seen: Box, expected: Box, bounds: Box) -> Self | None:
        """None unless the target was lost near a border and should by now have reached it."""
        depths = _depths(expected, bounds)
        border = depths.index(min(depths))
        has_left = depths[border] < EXPECTED_WITHIN and _depths(last_seen, bounds)[border] < LAST_SEEN_WITHIN
        return cls(border, last_seen, bounds) if has_left else None

    @property
    def is_stale(self) -> bool:
        return len(self._trail) >= LONGEST

    def advance(self, frame: Frame, shift: Point) -> None:
        self._trail.add(frame, shift)

    def rules_out(self, box: Box) -> bool:
        """Whether this thing was in view, elsewhere, when the target left, or has come in from the opposite side."""
        for place in self._trail.back_from(box):
            if place is None or _depths(place, self._bounds)[self._border] < DOORWAY:
                return False
            origin = place
        if self._bounds.contains(origin.centre):
            return origin.overlap(self._last_seen) == 0
        return _depths(origin, self._bounds)[self._border - 2] < 0


def _depths(box: Box, bounds: Box) -> list[float]:
    """Inside the left, top, right and bottom border, so that opposite ones are two apart."""
    x, y = box.centre
    return [x / box.w, y / box.h, (bounds.w - x) / box.w, (bounds.h - y) / box.h]
