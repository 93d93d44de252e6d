"""JSSC: the correlation filter on its own."""

from typing import TypeVar

from trackers.base import BaseTracker
from trackers.features.appearance import Appearance
from trackers.interface import Estimate, Frame
from trackers.jssc.filter import Detection, ScaleSpaceFilter
from trackers.jssc.settings import JSSCSettings

RECENT_RATE, RECENT_RATE_WHILE_LOST = 0.2, 0.02

SettingsT = TypeVar("SettingsT", bound=JSSCSettings)


class JSSC(BaseTracker[SettingsT]):
    def _build(self) -> None:
        self.filter = ScaleSpaceFilter(self.runtime, self.settings)

    def _start(self, frame: Frame) -> None:
        self.filter.start(frame, self.box)
        self._first = self._recent = self._latest = Appearance.of(frame, self.box)

    def _track(self, frame: Frame) -> Estimate:
        return self._accept(frame, self._detect(frame))

    def _detect(self, frame: Frame) -> Detection:
        return self.filter.detect(frame, self.expected(self.settings.momentum))

    def _accept(self, frame: Frame, found: Detection) -> Estimate:
        self._latest = seen = Appearance.of(frame, found.box)
        likeness = seen.correlation(self._recent)
        lost = likeness < self.settings.lost_below
        if lost:  # what the filter sees is neither of the target's size nor worth learning
            self.box = self.confined(self.box.moved_to(found.box.centre))
        else:
            self.box = self.confined(found.box)
            self.filter.learn(frame, self.box, found)
        self._recent = self._recent.towards(seen, RECENT_RATE_WHILE_LOST if lost else RECENT_RATE)
        # Only the first frame is safe from a drift, so it is what the confidence goes by.
        resemblance = (seen.correlation(self._first) + seen.colour_match(self._first)) / 2
        return Estimate(self.box, min(resemblance, likeness), lost)
