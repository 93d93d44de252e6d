"""JSSC: the correlation filter on its own."""

from typing import TypeVar

from trackers.base import BaseTracker
from trackers.interface import Estimate, Frame
from trackers.wsjssc.filter import Detection, ScaleSpaceFilter
from trackers.wsjssc.settings import JSSCSettings

SettingsT = TypeVar("SettingsT", bound=JSSCSettings)


class JSSC(BaseTracker[SettingsT]):
    def _build(self) -> None:
        self.filter = ScaleSpaceFilter(self.runtime, self.settings)

    def _start(self, frame: Frame) -> None:
        self.filter.start(frame, self.box)

    def _track(self, frame: Frame) -> Estimate:
        return self._accept(frame, self.filter.detect(frame, self.box))

    def _accept(self, frame: Frame, found: Detection) -> Estimate:
        lost = found.peak < self.settings.lost_below
        # So weak a peak says nothing about size.
        self.box = self.confined(self.box.moved_to(found.box.centre) if lost else found.box)
        self.filter.learn(frame, self.box, self.settings.learning_rate, found)
        return Estimate(self.box, min(max(found.peak, 0.0), 1.0), lost)
