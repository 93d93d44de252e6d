"""What all our trackers do round their algorithm: check the input, and keep the box sound."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import replace
from numbers import Integral
from typing import Generic, TypeVar

import numpy as np

from trackers.cues import Cue
from trackers.devices import precision
from trackers.explanations import Explanation
from trackers.geometry import Box, Point
from trackers.imaging import checked_bounds, is_blank, is_empty
from trackers.interface import Estimate, Frame, Mask
from trackers.runtime import Runtime
from trackers.settings import Settings

SMALLEST_SIDE = 8.0  # a thinner target is followed together with its surroundings, and reported at its own size

SettingsT = TypeVar("SettingsT", bound=Settings)


def workable(box: Box) -> Box:
    return box.resized(max(box.w, SMALLEST_SIDE), max(box.h, SMALLEST_SIDE))


class BaseTracker(ABC, Generic[SettingsT]):
    box: Box  # where the algorithm believes the target to be
    bounds: Box  # the frame's extent
    _velocity: Point
    _came_from: Point | None

    def __init__(self, settings: SettingsT, device: str, seed: int | None) -> None:
        if seed is not None and not (isinstance(seed, Integral) and seed >= 0):
            raise ValueError(f"the seed must be a whole number from 0 up, or None, not {seed!r}")
        self.settings = settings
        self.runtime = Runtime(device)
        self.random = np.random.default_rng(seed)
        self._started = self._seen = False
        with self.runtime.active():
            self._build()

    @property
    def precision(self) -> str:
        """What its networks compute in on this device."""
        return precision(self.runtime.device, getattr(self.settings, "low_precision", False))

    def init(
        self, frame: Frame, box: Sequence[float] | None = None, *, mask: Mask | None = None, point: Point | None = None
    ) -> Estimate:
        return self._take(frame, Cue.checked(checked_bounds(frame), box, mask, point), self._start)

    def correct(
        self, frame: Frame, box: Sequence[float] | None = None, *, mask: Mask | None = None, point: Point | None = None
    ) -> Estimate:
        bounds = checked_bounds(frame)
        learn = self._correct if self._started and bounds == self.bounds else self._start
        return self._take(frame, Cue.checked(bounds, box, mask, point), learn)

    def update(self, frame: Frame) -> Estimate:
        if not self._started:
            raise RuntimeError("update was called before init: give the tracker a first frame and a box")
        if (bounds := checked_bounds(frame)) != self.bounds:
            raise ValueError(
                f"the frame's size is {bounds.w} x {bounds.h}, but the first was {self.bounds.w} x {self.bounds.h}"
            )
        # A black or faded frame says nothing of the target, and learning from it would erase the model.
        self._seen = not (is_blank(frame, self.box.padded(1)) and is_empty(frame))
        if self._seen:
            self._came_from = self.box.centre
            with self.runtime.active():
                estimate = self._track(frame)
            (x, y), (x0, y0), (dx, dy) = self.box.centre, self._came_from or self.box.centre, self._velocity
            self._velocity = (dx + x - x0) / 2, (dy + y - y0) / 2
        else:
            estimate = self._unseen()
        if self._shrink == (1, 1):
            return estimate
        box = estimate.box
        return replace(estimate, box=box.resized(box.w * self._shrink[0], box.h * self._shrink[1]), corners=None)

    def explain(self) -> Explanation | None:
        if not (self._started and self._seen):
            return None
        with self.runtime.active():
            return self._explain()

    def expected(self, momentum: float) -> Box:
        """The box, moved on by this share of its recent velocity."""
        return self.box.shifted(momentum * self._velocity[0], momentum * self._velocity[1])

    def leap(self) -> None:
        """This frame's move is a leap to another place, and no velocity."""
        self._came_from, self._velocity = None, (0.0, 0.0)

    def confined(self, box: Box) -> Box:
        """The nearest box of a workable size that has a quarter of its width and height inside the frame."""
        smallest = SMALLEST_SIDE / min(box.w, box.h)
        largest = 2 * min(max(self.bounds.w, SMALLEST_SIDE) / box.w, max(self.bounds.h, SMALLEST_SIDE) / box.h)
        x, y, w, h = box.scaled(min(max(smallest, 1.0), largest))
        return Box(min(max(x, -0.75 * w), self.bounds.w - w / 4), min(max(y, -0.75 * h), self.bounds.h - h / 4), w, h)

    def _take(self, frame: Frame, cue: Cue, learn: Callable[[Frame], None]) -> Estimate:
        with self.runtime.active():
            shown = self._interpret(frame, cue)
            start = shown.box
            self.bounds = checked_bounds(frame)
            self.box = workable(start)
            self._shrink = start.w / self.box.w, start.h / self.box.h
            self._velocity = 0.0, 0.0
            self._started = False
            learn(frame)
        self._started = self._seen = True
        return shown

    def _interpret(self, frame: Frame, cue: Cue) -> Estimate:
        """The target that the user means."""
        return Estimate(cue.required_box())

    def _unseen(self) -> Estimate:
        """The answer to a blank frame."""
        return Estimate(self.box, confidence=0.0, lost=True)

    @abstractmethod
    def _build(self) -> None:
        """Load the network and allocate the state, once for all targets."""

    @abstractmethod
    def _start(self, frame: Frame) -> None:
        """Learn the target in `self.box` afresh."""

    def _correct(self, frame: Frame) -> None:
        """Learn that the same target is in `self.box`."""
        self._start(frame)

    @abstractmethod
    def _track(self, frame: Frame) -> Estimate:
        """Find the target, move `self.box` to it, and learn."""

    def _explain(self) -> Explanation | None:
        return None
