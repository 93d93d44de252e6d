"""JSSC: the correlation filter on its own."""

from typing import TypeVar

from trackers.base import BaseTracker
from trackers.interface import Estimate, Frame
from trackers.wsjssc.filter import Detection, ScaleSpaceFilter
from trackers.wsjssc.settings import JSSCSettings

USUAL_RATE, USUAL_RATE_WHILE_LOST = 0.2, 0.03

SettingsT = TypeVar("SettingsT", bound=JSSCSettings)


class JSSC(BaseTracker[SettingsT]):
    def _build(self) -> None:
        self.filter = ScaleSpaceFilter(self.runtime, self.settings)

    def _start(self, frame: Frame) -> None:
        self.filter.start(frame, self.box)
        self.usual_peak = 0.0  # until the first detection
        self._lost = False

    def _track(self, frame: Frame) -> Estimate:
        return self._accept(frame, self._detect(frame))

    def _detect(self, frame: Frame) -> Detection:
        return self.filter.detect(frame, self.expected(self.settings.momentum))

    def _accept(self, frame: Frame, found: Detection) -> Estimate:
        confidence = min(max(found.peak, 0.0), 1.0)
        self._judge(confidence)
        # The peak of a lost target says nothing about its size.
        self.box = self.confined(self.box.moved_to(found.box.centre) if self._lost else found.box)
        self.filter.learn(frame, self.box, self.settings.learning_rate, found)
        return Estimate(self.box, confidence, self._lost)

    def _judge(self, peak: float) -> None:
        """Peaks differ much from one target to another, so only a sudden fall means a loss."""
        usual = self.usual_peak or peak
        self._lost = peak < usual * (self.settings.found_above if self._lost else self.settings.lost_below)
        self.usual_peak = usual + (USUAL_RATE_WHILE_LOST if self._lost else USUAL_RATE) * (peak - usual)
