"""WSJSSC: JSSC, checked by top-down reasoning about the target's class. `reference.py` has the paper's own steps."""

from dataclasses import replace

from trackers.explanations import TopDownExplanation
from trackers.features.appearance import Appearance
from trackers.geometry import Box, scattered
from trackers.interface import Estimate, Frame
from trackers.jssc.filter import Detection
from trackers.jssc.tracker import JSSC
from trackers.wsjssc.reasoning import Reasoning, explained
from trackers.wsjssc.schedule import Schedule
from trackers.wsjssc.semantics import ActivationMap, Semantics, search_region
from trackers.wsjssc.settings import WSJSSCSettings

MAP_SIZE = 56
FIRST_FLATTERY = 0.7  # later frames show this much of the first one's activation, for which the classes were chosen
USUAL_RATE = 0.1
CORE = 0.6  # of the box: a salient point outside it is in conflict
WIDENING = 0.3  # of the search, for each poll that has not confirmed the target

# Evidence is the activation over a box, as a share of its usual value.
CONFIRMING, FAINT = 0.5, 0.25

# What speaks for a box, beside its colours, which count 1.
THUMBNAIL_WEIGHT, PEAK_WEIGHT, EVIDENCE_WEIGHT, CLARITY_WEIGHT = 0.3, 0.3, 0.2, 0.4
ADJACENT = 1.6  # of the box: a re-detection that is centred within it is a shift, and any other a leap
TARGET_COLOURS = 0.6


class WSJSSC(JSSC[WSJSSCSettings]):
    def _build(self) -> None:
        super()._build()
        self.semantics = Semantics(self.runtime, self.settings, MAP_SIZE)

    def _start(self, frame: Frame) -> None:
        super()._start(frame)
        self.votes = self.semantics.classes_by_contrast(frame, self.box)
        self._usual = FIRST_FLATTERY * self._activation(frame, search_region(self.box)).mean_over(self.box)
        self._schedule = Schedule(self.settings, self._first)
        self._confirmed_box, self._confirmed_look = self.box, self._first
        self._confirmations, self._misses, self._evidence = 1, 0, 1.0
        self._reasoning: Reasoning | None = None

    def _track(self, frame: Frame) -> Estimate:
        found, self._reasoning = self._detect(frame), None
        if not self._schedule.is_due(found.peak, self._latest, self._misses):
            return self._accept(frame, found)

        is_far = self._evidence < FAINT and self._misses >= 2 and self._misses % 3 != 1
        activation = self._activation(frame, self._far_region() if is_far else self._near_region(found.box))
        if not is_far:
            self._evidence = self._evidence_for(found.box, activation)
        self._reasoning = reasoning = self._reason(frame, found, activation)
        if reasoning.redetection and reasoning.won:
            found = self._overrule(frame, reasoning.redetection, activation)
        estimate = self._accept(frame, found)
        self._confirm(activation)
        self._schedule.note_poll(
            self._latest, is_settled=reasoning.redetection is None or found.peak > 0.5, won=reasoning.won
        )
        return estimate

    def _activation(self, frame: Frame, region: Box) -> ActivationMap:
        return self.semantics.activation(frame, region, self.votes.shares())

    def _evidence_for(self, box: Box, activation: ActivationMap) -> float:
        return max(activation.mean_over(box), 0.0) / max(self._usual, 1e-3)

    def _near_region(self, box: Box) -> Box:
        return search_region(self._sized(box))

    def _far_region(self) -> Box:
        """One more region, from an area round the last confirmed place that grows until it is the whole frame."""
        region = search_region(self._confirmed_box)
        area = region.scaled(1 + WIDENING * self._misses).intersection(self.bounds)
        return region.moved_to(area.at(*scattered(self._misses)))

    def _sized(self, box: Box) -> Box:
        """The size of a box that may have drifted means nothing."""
        return self._confirmed_box.moved_to(box.centre) if self._misses else box

    def _reason(self, frame: Frame, found: Detection, activation: ActivationMap) -> Reasoning:
        """Re-detect at the salient point if it is in conflict and passes Eq. 3, and choose between the two boxes."""
        settings, point, values = self.settings, activation.salient_point, activation.values
        hint = self._sized(found.box).moved_to(point)
        evidence = self._evidence_for(hint, activation)
        clarity = activation.share_inside(
            hint, values.mean() + settings.activation_floor * (values.max() - values.mean())
        )
        is_conflict = not found.box.scaled(CORE).contains(point) and evidence > max(self._evidence, FAINT)
        if not (is_conflict and clarity >= settings.distractor_below and self.bounds.contains(point)):
            return Reasoning(activation)

        # The filter has learnt its own box, right or wrong. So the last confirmed one judges both.
        first_peak = self.filter.detect(frame, found.box, as_kept=True).peak
        second = self.filter.detect(frame, hint, as_kept=True)
        if not second.box.scaled(0.7).contains(point):  # it does not know a deformed target
            second = replace(second, box=hint, peak=second.central_peak)
        here, there, target = Appearance.of(frame, found.box), Appearance.of(frame, second.box), self._confirmed_look
        advantage = (
            (there.colour_match(target) - here.colour_match(target))
            + THUMBNAIL_WEIGHT * (there.correlation(target) - here.correlation(target))
            + PEAK_WEIGHT * (second.peak - first_peak)
            + EVIDENCE_WEIGHT * (evidence - self._evidence) / (evidence + 0.1)
            + CLARITY_WEIGHT * (clarity - 0.5)
        )
        if found.box.scaled(ADJACENT).contains(second.box.centre):
            return Reasoning(activation, second, won=advantage > settings.shift_margin)
        # A wrong leap is far worse than a wrong shift, and the better of two poor boxes is seldom the target.
        won = advantage > settings.leap_margin and there.colour_match(target) > TARGET_COLOURS
        return Reasoning(activation, second, won)

    def _overrule(self, frame: Frame, redetection: Detection, activation: ActivationMap) -> Detection:
        self.filter.kept.restore()
        self.filter.hasten()
        self.leap()
        self._recent = Appearance.of(frame, redetection.box)
        self._evidence = self._evidence_for(redetection.box, activation)
        return redetection

    def _confirm(self, activation: ActivationMap) -> None:
        """If the classes are in the box, count their votes, and keep this state to come back to."""
        if self._evidence < (FAINT if self.box.contains(activation.salient_point) else CONFIRMING):
            self._misses += 1
            return
        self._misses = 0
        self._confirmations += 1
        self.votes.count(activation, self.box)
        self._usual += max(USUAL_RATE, 1 / self._confirmations) * (activation.mean_over(self.box) - self._usual)
        self._confirmed_box = self.box
        self.filter.kept.keep()
        if self.box.scaled(CORE).contains(activation.salient_point):
            self._confirmed_look = self._confirmed_look.towards(self._latest, 0.15)

    def _explain(self) -> TopDownExplanation:
        return explained(self.votes, self._reasoning)
