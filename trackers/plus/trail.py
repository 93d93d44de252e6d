"""Small pictures of the latest frames, through which a thing can be traced back to where it came from."""

from collections.abc import Iterator
from itertools import pairwise

import cv2
import numpy as np

from trackers.geometry import Box, Point
from trackers.interface import Frame
from trackers.jssc.filter import refined_peak
from trackers.plus.camera import grey, shrunk
from trackers.plus.search import nearness
from trackers.runtime import Array

TARGET_SIDE, LARGEST_SIDE = 16, 400  # pixels, in the pictures
CORE, SMALLEST_CORE = 0.9, 7  # the share of a box's sides that is matched, and the fewest pixels
REACH, SMALLEST_REACH = 0.7, 4  # how far round the expected place, in the box's sides and in pixels
SAME = 0.45  # the least correlation of one thing in two frames
PERSISTENCE, GAIN = 0.9, 0.5  # of the thing's own velocity


class Trail:
    def __init__(self, target: Box, bounds: Box) -> None:
        self._zoom = min(TARGET_SIDE / target.side, LARGEST_SIDE / bounds.side, 1)
        self._pictures: list[tuple[Array, Array]] = []

    def __len__(self) -> int:
        return len(self._pictures)

    def add(self, frame: Frame, shift: Point) -> None:
        """`shift` is that of the whole picture since the last frame."""
        self._pictures.append((grey(shrunk(frame, self._zoom)), np.multiply(shift, self._zoom)))

    def back_from(self, box: Box) -> Iterator[Box | None]:
        """Where the thing in `box` is, and was in each earlier frame. It ends in None if the thing is lost sight of."""
        zoom = self._zoom
        w, h = (max(int(CORE * side * zoom), SMALLEST_CORE) for side in (box.w, box.h))
        reach = max(int(REACH * box.side * zoom), SMALLEST_REACH)
        moves = 2 * reach + 1
        prior = nearness(Box.around((0, 0), moves, moves), (moves, moves), (0, 0), sigma=2 * reach)
        centre, velocity = np.multiply(box.centre, zoom), np.zeros(2)
        yield box
        for (later, shift), (earlier, _) in pairwise(reversed(self._pictures)):
            expected = centre - shift + velocity
            if not Box(0, 0, *earlier.shape[::-1]).contains(expected.tolist()):
                yield box.moved_to((expected / zoom).tolist())
                return
            surroundings = cv2.getRectSubPix(earlier, (w + 2 * reach, h + 2 * reach), expected.tolist())
            thing = cv2.getRectSubPix(later, (w, h), centre.tolist())
            matches = cv2.matchTemplate(surroundings, thing, cv2.TM_CCOEFF_NORMED)
            (row, column), _ = refined_peak(matches * prior)
            if matches[round(row), round(column)] < SAME:
                yield None
                return
            move = np.array([column, row]) - reach
            centre, velocity = expected + move, PERSISTENCE * velocity + GAIN * move
            yield box.moved_to((centre / zoom).tolist())
