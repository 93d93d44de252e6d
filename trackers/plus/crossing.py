"""A look-alike that passes through the target. No picture tells which is which afterwards, but their courses do."""

import math

from trackers.geometry import Box, Point
from trackers.plus.search import best_place
from trackers.plus.shape import Shape
from trackers.plus.view import View
from trackers.runtime import Array

ALIKE, SIMILAR = 0.75, 0.56  # the match of a twin and of something worth watching, as shares of the target's
APART, CLOSE = 0.85, 1.5  # distances, in the box's width and height
LONGEST_CROSSING = 20  # frames


class Crossing:
    def __init__(self) -> None:
        self._is_close, self._merged_at = False, -math.inf
        self.is_crowded = False  # something like the target is near it

    def is_merged(self, frame: int) -> bool:
        """Whether a twin came close and can no longer be seen apart."""
        return frame - self._merged_at < LONGEST_CROSSING

    def resolve(self, view: View, matches: Array, box: Box, expected: Point, frame: int) -> Point | None:
        """The twin's place, if the two have just parted and the twin, not `box`, is where the target was heading."""
        is_own = view.coverage(Shape(box), 2 * APART) > 0
        twin, match = best_place(view, matches * ~is_own, matches * ~is_own)
        match /= max(matches[is_own].max(initial=0), ALIKE)
        self.is_crowded = match > SIMILAR
        if match < ALIKE:
            if self._is_close and math.dist(twin, box.centre) < CLOSE * box.side:
                self._merged_at = frame
            self._is_close = False
            return None
        was_merged, self._merged_at = self.is_merged(frame), -math.inf
        self._is_close = not was_merged and box.scaled(2 * CLOSE).contains(twin)
        is_on_course = math.dist(twin, expected) < min(math.dist(box.centre, expected), box.side / 2)
        return twin if was_merged and is_on_course else None
