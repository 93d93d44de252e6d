"""WSJSSC: JSSC, checked by top-down reasoning about the target's class."""

from dataclasses import dataclass

import numpy as np

from trackers.explanations import TopDownExplanation
from trackers.interface import Estimate, Frame
from trackers.wsjssc.filter import Detection
from trackers.wsjssc.jssc import JSSC
from trackers.wsjssc.semantics import ActivationMaps, Semantics
from trackers.wsjssc.settings import WSJSSCSettings


@dataclass(frozen=True)
class Reasoning:
    maps: ActivationMaps
    leader: int  # the class with the most votes
    redetection: Detection | None
    best: Detection


class WSJSSC(JSSC[WSJSSCSettings]):
    def _build(self) -> None:
        super()._build()
        self.semantics = Semantics(self.runtime, self.settings)

    def _start(self, frame: Frame) -> None:
        super()._start(frame)
        self.semantics.start(frame, self.box)
        self.votes = np.ones(self.settings.classes, int)
        self._reasoning: Reasoning | None = None
        self._frames_since_vote = 0

    def _track(self, frame: Frame) -> Estimate:
        found = self._detect(frame)
        self._reasoning = self._reason(frame, found) if self._is_worth_reasoning(found) else None
        return self._accept(frame, self._reasoning.best if self._reasoning else found)

    def _is_worth_reasoning(self, found: Detection) -> bool:
        """A firm peak seldom loses to a re-detection, so the network can wait until a vote is due."""
        self._frames_since_vote += 1
        doubtful = found.peak < self.settings.doubt_below * self.usual_peak
        return doubtful or self._frames_since_vote >= self.settings.vote_interval

    def _reason(self, frame: Frame, found: Detection) -> Reasoning:
        maps = self.semantics.activation_maps(frame, found.box)
        leader = int(self.votes.argmax())
        hinted = self.box.moved_to(maps.salient_points[leader])
        conflict = not found.box.contains(hinted.centre)
        redetection = None
        if conflict and maps.share_inside(leader, hinted) >= self.settings.distractor_below:
            redetection = self.filter.detect(frame, hinted)
        best = redetection if redetection and redetection.peak > found.peak else found
        self.votes += [best.box.contains(point) for point in maps.salient_points]
        self._frames_since_vote = 0
        return Reasoning(maps, leader, redetection, best)

    def _explain(self) -> TopDownExplanation:
        reasoning = self._reasoning
        leader = reasoning.leader if reasoning else self.votes.argmax()
        ranking = sorted(range(len(self.votes)), key=lambda index: (index != leader, -self.votes[index]))
        votes = tuple((self.semantics.class_names[index], int(self.votes[index])) for index in ranking)
        if reasoning is None:
            return TopDownExplanation(votes, None, None, None, redetection_won=False)
        return TopDownExplanation(
            votes,
            reasoning.maps.heatmap(reasoning.leader),
            reasoning.maps.salient_points[reasoning.leader],
            reasoning.redetection.box if reasoning.redetection else None,
            redetection_won=reasoning.best is reasoning.redetection,
        )
