"""The targets of a TraX session: its regions become a tracker's prompts, and the tracker's estimates its regions."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
import trax

from trackers import Box, Estimate, Tracker
from trackers.cues import box_of
from trackers.interface import Frame, Mask

OWN = "own"  # the precision of a user's tracker, which its code and device decide

# A property of a start, by which our workspaces say what the experiment expects while a target is lost.
WHEN_LOST, EMPTY, GUESS = "when_lost", "empty", "guess"
PRECISION = "precision"  # a property of the answer to a start

Answer = tuple[trax.Region, dict[str, float | str]]


@dataclass(frozen=True)
class _Target:
    tracker: Tracker
    kind: str  # of the start's region
    may_be_absent: bool

    def answer(self, frame: Frame) -> Answer:
        found = self.tracker.update(frame)
        return region_of(found, frame, self.kind, self.may_be_absent), {"confidence": found.confidence}


class Targets:
    """A tracker for each target. They are kept from one start to the next, so that a reset loads nothing."""

    def __init__(self, create: Callable[[], Tracker]) -> None:
        self._create = create
        self._trackers = [create()]
        self._followed: list[_Target] = []
        self.precision: str = getattr(self._trackers[0], "precision", OWN)

    def clear(self) -> None:
        self._followed.clear()

    def add(self, frame: Frame, region: trax.Region, properties: Mapping[str, str], among_others: bool) -> Answer:
        if len(self._trackers) == len(self._followed):
            self._trackers.append(self._create())
        tracker = self._trackers[len(self._followed)]
        if is_mask := region.type == trax.Region.MASK:
            tracker.init(frame, mask=_whole_mask(region, frame))
        else:
            tracker.init(frame, _start_box(region))
        # TraX does not name the experiment. Unless told, masks or several targets are taken for VOTS.
        when_lost = properties.get(WHEN_LOST, EMPTY if is_mask or among_others else GUESS)
        self._followed.append(_Target(tracker, region.type, when_lost == EMPTY))
        return region, {PRECISION: self.precision}

    def update(self, frame: Frame) -> list[Answer]:
        if not self._followed:
            raise ValueError("a frame came before init: give the tracker a first frame and a region")
        return [target.answer(frame) for target in self._followed]


def _start_box(region: trax.Region) -> Box:
    if region.type == trax.Region.SPECIAL:  # TraX's form of a region that it cannot read
        raise ValueError("the start box must be a rectangle or polygon of finite numbers, with no NaN")
    return Box(*region.bounds()) if region.type == trax.Region.RECTANGLE else Box.from_polygon(list(region))


def _whole_mask(region: trax.Mask, frame: Frame) -> Mask:
    """TraX's mask is a patch with an offset, which may reach past the frame."""
    (left, top), (rows, columns) = region.offset(), np.nonzero(region.array())
    rows, columns = rows + top, columns + left
    height, width = frame.shape[:2]
    mask = np.zeros((height, width), bool)
    inside = (rows >= 0) & (rows < height) & (columns >= 0) & (columns < width)
    mask[rows[inside], columns[inside]] = True
    return mask


def region_of(estimate: Estimate, frame: Frame, kind: str, may_be_absent: bool) -> trax.Region:
    """The answer after a start of this kind. It is no richer, since a rotated box fits an upright annotation badly."""
    takes_masks = kind == trax.Region.MASK
    mask = estimate.mask if takes_masks else None
    if mask is not None and mask.shape != frame.shape[:2]:
        raise ValueError(f"the tracker's mask has the shape {mask.shape}, not the frame's, {frame.shape[:2]}")
    if may_be_absent and (estimate.lost or (mask is not None and not mask.any())):
        return trax.Mask.create(np.zeros((1, 1), np.uint8)) if takes_masks else trax.Rectangle.create(0, 0, 0, 0)
    if mask is not None and mask.any():
        x, y, w, h = map(int, box_of(mask))
        return trax.Mask.create(np.ascontiguousarray(mask[y : y + h, x : x + w] != 0, np.uint8), x, y)
    if not all(map(math.isfinite, estimate.box)):
        raise ValueError(f"the tracker's box is not finite: {estimate.box}")
    if estimate.corners and kind != trax.Region.RECTANGLE:
        return trax.Polygon.create(list(estimate.corners))
    return trax.Rectangle.create(*estimate.box)
