"""How a user shows a tracker its target: by a box, a mask or a point."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from trackers.geometry import Box, Point
from trackers.interface import Mask


@dataclass(frozen=True)
class Cue:
    """A checked prompt. A mask comes with its box."""

    box: Box | None = None
    mask: Mask | None = None
    point: Point | None = None

    @classmethod
    def checked(cls, bounds: Box, box: Sequence[float] | None, mask: Mask | None, point: Point | None) -> Cue:
        if sum(given is not None for given in (box, mask, point)) != 1:
            raise ValueError("give the target by exactly one of a box (x, y, w, h), a mask and a point")
        if mask is not None:
            mask = _checked_mask(mask, bounds)
            return cls(box_of(mask), mask)
        return cls(point=_checked_point(point, bounds)) if box is None else cls(_checked_box(box, bounds))

    def required_box(self) -> Box:
        if self.box is None:
            raise ValueError("this tracker needs a box or a mask: only WSJSSC_SAM can start from a point")
        return self.box


def box_of(mask: Mask) -> Box:
    """The smallest upright box round a mask that is not empty."""
    rows = np.flatnonzero(mask.any(1))
    columns = np.flatnonzero(mask[rows[0] : rows[-1] + 1].any(0))
    return Box(*map(float, (columns[0], rows[0], columns[-1] + 1 - columns[0], rows[-1] + 1 - rows[0])))


def _checked_box(values: Sequence[float], bounds: Box) -> Box:
    try:
        box = Box(*map(float, values))
    except (TypeError, ValueError):
        raise ValueError(f"the box must be four numbers (x, y, w, h), not {values!r}") from None
    if not all(map(math.isfinite, box)):
        raise ValueError(f"the box {tuple(box)} must be finite, with no NaN or infinity")
    if box.w <= 0 or box.h <= 0:
        raise ValueError(f"the box {tuple(box)} has no area: its width and height must be positive")
    if box.intersection(bounds).area == 0:
        raise ValueError(f"the box {tuple(box)} lies wholly outside the {bounds.w} x {bounds.h} frame")
    return box.intersection(bounds.scaled(2))


def _checked_mask(values: Mask, bounds: Box) -> Mask:
    if (mask := np.asarray(values)).shape != (bounds.h, bounds.w):
        raise ValueError(f"the mask's shape must be the frame's, {(bounds.h, bounds.w)}, not {mask.shape}")
    if mask.dtype.kind not in "biu":
        raise ValueError(f"the mask must hold booleans or whole numbers, not {mask.dtype}: apply a threshold")
    if not mask.any():
        raise ValueError("the mask is empty")
    return mask.astype(bool)


def _checked_point(values: Point | None, bounds: Box) -> Point:
    try:
        x, y = map(float, values)  # type: ignore[arg-type]
    except (TypeError, ValueError):
        raise ValueError(f"the point must be two numbers (x, y), not {values!r}") from None
    if not bounds.contains((x, y)):
        raise ValueError(f"the point {(x, y)} lies outside the {bounds.w} x {bounds.h} frame")
    return x, y
