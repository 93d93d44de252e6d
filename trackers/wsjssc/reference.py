"""WSJSSC as the paper gives it, on every frame and with no addition."""

from trackers.explanations import TopDownExplanation
from trackers.interface import Estimate, Frame
from trackers.jssc.tracker import JSSC
from trackers.wsjssc.reasoning import Reasoning, explained
from trackers.wsjssc.semantics import Semantics, search_region
from trackers.wsjssc.settings import TopDownSettings


class WSJSSCReference(JSSC[TopDownSettings]):
    def _build(self) -> None:
        super()._build()
        self.semantics = Semantics(self.runtime, self.settings, map_size=self.settings.input_size)

    def _start(self, frame: Frame) -> None:
        super()._start(frame)
        self.votes = self.semantics.classes_of_patch(frame, self.box)
        self._reasoning: Reasoning | None = None

    def _track(self, frame: Frame) -> Estimate:
        found, redetection = self._detect(frame), None
        activation = self.semantics.activation(frame, search_region(found.box), self.votes.leader())
        hint = self.box.moved_to(activation.salient_point)
        if not found.box.contains(hint.centre) and activation.share_inside(hint) >= self.settings.distractor_below:
            redetection = self.filter.detect(frame, hint)
            found = max(found, redetection, key=lambda detection: detection.peak)
        self.votes.count(activation, found.box)
        self._reasoning = Reasoning(activation, redetection, won=found is redetection)
        return self._accept(frame, found)

    def _explain(self) -> TopDownExplanation:
        return explained(self.votes, self._reasoning)
