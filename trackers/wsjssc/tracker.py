"""WSJSSC: JSSC, checked by top-down reasoning about the target's class."""

import numpy as np

from trackers.explanations import TopDownExplanation
from trackers.geometry import Box, Point
from trackers.interface import Estimate, Frame
from trackers.wsjssc.filter import Detection
from trackers.wsjssc.jssc import JSSC
from trackers.wsjssc.semantics import ActivationMaps, Semantics
from trackers.wsjssc.settings import WSJSSCSettings


class WSJSSC(JSSC[WSJSSCSettings]):
    def _build(self) -> None:
        super()._build()
        self.semantics = Semantics(self.runtime, self.settings)

    def _start(self, frame: Frame) -> None:
        super()._start(frame)
        self.semantics.start(frame, self.box)
        self.votes = np.ones(self.settings.classes, int)
        self._usual_peak = 1.0
        self._frames_since_vote = 0
        self._maps: ActivationMaps | None = None
        self._redetection: Detection | None = None
        self._redetection_won = False
        self._leader = 0
        self._trust = 1.0

    def _track(self, frame: Frame) -> Estimate:
        s = self.settings
        found = self.filter.detect(frame, self.box)
        self._maps, self._redetection, self._redetection_won = None, None, False
        self._leader = -1 if s.ensemble else int(self.votes.argmax())
        if self._needs_reasoning(found):
            self._maps = maps = self.semantics.activation_maps(frame, self.box if s.anchor else found.box, self.votes)
            if (hint := self._reliable_hint(maps, found.box)) is not None:
                self._redetection = second = self.filter.detect(frame, self.box.moved_to(hint))
                a, b = found.peak, second.peak
                if s.compare == "recentred":
                    second = self.filter.detect(frame, self.box.moved_to(second.box.centre))
                    b = max(b, second.peak)
                if self._trust > s.trust_above:
                    a *= 1 + s.prior_weight * maps.share_inside(self._leader, found.box)
                    b *= 1 + s.prior_weight * maps.share_inside(self._leader, second.box)
                self._redetection_won = b * s.margin > a
                found = second if self._redetection_won else found
                if found.peak < s.follow_below and self._trust > s.trust_above and not found.box.scaled(s.inner).contains(hint):
                    from dataclasses import replace
                    found = replace(found, box=self.box.moved_to(tuple(p + s.pull * (q - p) for p, q in zip(found.box.centre, hint))))
            self.votes += [found.box.contains(point) for point in maps.salient_points[:-1]]
            self._trust += 0.1 * (found.box.contains(maps.salient_points[self._leader]) - self._trust)
        return self._accept(frame, found)

    def _needs_reasoning(self, found: Detection) -> bool:
        """A firm peak would win against any re-detection, so the network can wait until a vote is due."""
        doubtful = found.peak < max(self.settings.doubt_below * self._usual_peak, self.settings.doubt_peak)
        self._usual_peak += 0.05 * (found.peak - self._usual_peak)
        self._frames_since_vote += 1
        if doubtful or self._frames_since_vote >= self.settings.vote_interval:
            self._frames_since_vote = 0
        return self._frames_since_vote == 0

    def _reliable_hint(self, maps: ActivationMaps, box: Box) -> Point | None:
        """The leading class's salient point, if it conflicts with `box` and passes the distractor test."""
        point = maps.salient_points[self._leader]
        if box.scaled(self.settings.inner).contains(point):
            return None
        share = maps.share_inside(self._leader, self.box.moved_to(point))
        return point if share >= self.settings.distractor_below else None

    def _explain(self) -> TopDownExplanation:
        ranking = sorted(range(len(self.votes)), key=lambda index: (index != self._leader, -self.votes[index]))
        return TopDownExplanation(
            votes=tuple((self.semantics.class_names[index], int(self.votes[index])) for index in ranking),
            activation=self._maps.heatmap(self._leader) if self._maps else None,
            salient_point=self._maps.salient_points[self._leader] if self._maps else None,
            redetection=self._redetection.box if self._redetection else None,
            redetection_won=self._redetection_won,
        )
