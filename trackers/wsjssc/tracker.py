"""WSJSSC: JSSC, checked by top-down reasoning about the target's class."""

from dataclasses import dataclass, replace

import numpy as np

from trackers.explanations import TopDownExplanation
from trackers.interface import Estimate, Frame
from trackers.jssc.filter import Detection
from trackers.jssc.tracker import JSSC
from trackers.wsjssc.semantics import ActivationMaps, Semantics
from trackers.wsjssc.settings import WSJSSCSettings

USUAL_RATE = 0.15
HOPELESS = 1 / 3  # of `weak_below`: under such a peak, the box goes all the way to the class


@dataclass(frozen=True)
class Reasoning:
    maps: ActivationMaps
    leader: int  # the class with the most votes
    redetection: Detection | None
    redetection_won: bool
    best: Detection


class WSJSSC(JSSC[WSJSSCSettings]):
    def _build(self) -> None:
        super()._build()
        self.semantics = Semantics(self.runtime, self.settings)

    def _start(self, frame: Frame) -> None:
        super()._start(frame)
        self.semantics.start(frame, self.box)
        self.votes = np.ones(self.settings.classes, int)
        self._polls = 1
        self._usual_peak = 0.0
        self._reasoning: Reasoning | None = None
        self._frames_since_vote = 0

    def _track(self, frame: Frame) -> Estimate:
        found = self._detect(frame)
        self._reasoning = self._reason(frame, found) if self._is_worth_reasoning(found) else None
        best = self._reasoning.best if self._reasoning else found
        self._usual_peak += USUAL_RATE * (best.peak - self._usual_peak) if self._usual_peak else best.peak
        return self._accept(frame, best)

    def _is_worth_reasoning(self, found: Detection) -> bool:
        """A firm peak is seldom overruled, so the network can wait until a vote is due."""
        self._frames_since_vote += 1
        due = self._frames_since_vote >= self.settings.vote_interval
        return due or self._is_doubtful(found) or self._is_outranked(found)

    def _is_doubtful(self, found: Detection) -> bool:
        return found.peak < self.settings.doubt_below * self._usual_peak

    def _is_outranked(self, found: Detection) -> bool:
        """Whether the peak is too weak to mean much, while the leading class has a good record."""
        is_trusted = self.votes.max() > self.settings.trusted_above * self._polls
        return bool(is_trusted and 0 <= found.peak < self.settings.weak_below)

    def _reason(self, frame: Frame, found: Detection) -> Reasoning:
        maps = self.semantics.activation_maps(frame, found.box)
        leader = int(self.votes.argmax())
        hinted = self.box.moved_to(maps.salient_points[leader])
        share = maps.share_inside(leader, hinted)
        best, redetection = found, None
        is_conflict = not found.box.contains(hinted.centre) and share >= self.settings.distractor_below
        if is_conflict and (share >= self.settings.overrule_above or self._is_doubtful(found)):
            redetection = self.filter.detect(frame, hinted)
            if redetection.peak > found.peak:
                best = redetection
        self.votes += [best.box.contains(point) for point in maps.salient_points]
        self._polls += 1
        self._frames_since_vote = 0
        return Reasoning(maps, leader, redetection, best is redetection, self._drawn_to_class(best, maps, leader))

    def _drawn_to_class(self, found: Detection, maps: ActivationMaps, leader: int) -> Detection:
        """The filter knows a deformed target nowhere. So the weaker its peak, the more a clear map decides."""
        if not self._is_outranked(found):
            return found
        point = maps.consensus_near(found.box, self.votes)
        if maps.share_inside(leader, self.box.moved_to(point)) < self.settings.overrule_above:
            return found
        weakness = (1 - found.peak / self.settings.weak_below) / (1 - HOPELESS)
        return replace(found, box=found.box.moved_towards(point, min(weakness, 1.0)))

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
            redetection_won=reasoning.redetection_won,
        )
