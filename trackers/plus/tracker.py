"""WSJSSC_Plus: a map of this very object finds the target and its shape, and JSSC places it precisely.

It follows whatever is likeliest. Whether that is the target is a second question, put to verified memories alone.
"""

import math
from dataclasses import dataclass

import numpy as np

from trackers.base import BaseTracker
from trackers.explanations import Heatmap, ObjectMapExplanation
from trackers.features.appearance import Appearance
from trackers.geometry import Box
from trackers.interface import Estimate, Frame
from trackers.jssc.filter import Detection, ScaleSpaceFilter
from trackers.plus import search
from trackers.plus.course import Course
from trackers.plus.crossing import Crossing
from trackers.plus.identity import Identity, Signs
from trackers.plus.object_map import ObjectMap
from trackers.plus.outline import Outline
from trackers.plus.proposals import Proposals
from trackers.plus.settings import PlusSettings
from trackers.plus.shape import Shape
from trackers.plus.view import View, mean
from trackers.runtime import Array

JITTER = 1.6  # cells
USUAL_RATE = 0.02
WIDENING = 0.2  # of the search, for each frame that the target has been lost
RIGID_PEAK = 0.6  # the filter's peak for a target that has not deformed
SURE = 0.8  # under this belief the mask may be cut by an occluder, and changes the shape less and less
MOMENTUM = 0.5
EXEMPLAR_INTERVAL = 8  # frames


@dataclass(frozen=True)
class Sighting:
    shape: Shape
    confidence: float  # that it is the target, by verified memories
    lost: bool
    belief: float = 0.0  # by the map as it is now, as a share of its usual value; the box moves only if it is enough
    signs: Signs | None = None  # None if the network has not looked there
    is_far: bool = False  # it does not continue the track


class WSJSSCPlus(BaseTracker[PlusSettings]):
    def _build(self) -> None:
        self.filter = ScaleSpaceFilter(self.runtime, self.settings)
        self.object_map = ObjectMap(self.runtime, self.settings)

    def _start(self, frame: Frame) -> None:
        self._adopt(frame, is_correction=False)

    def _correct(self, frame: Frame) -> None:
        self._adopt(frame, is_correction=True)

    def _adopt(self, frame: Frame, is_correction: bool) -> None:
        self.shape = Shape(self.box)
        self._frame = self._frames_lost = self._frames_unfollowed = self._remembered_at = 0
        self._confidence, self._is_on_probation = 1.0, False
        self.filter.start(frame, self.box)
        self.object_map.start(frame, self.box, is_correction)
        self._look(frame, self.box, index=11)  # a placing that no first view had
        self.outline = Outline(self.settings, self.view, self.shape)
        self.identity = Identity(Signs.of(self.view, self.shape))
        self.course, self.proposals = Course(frame, self.box), Proposals(frame, self.box)
        self.crossing, self._impostor = Crossing(), 0.0
        self._usual_belief = self.identity.usual_belief
        self._learnt_at, self._learnt_look = 0, Appearance.of(frame, self.box)

    def _track(self, frame: Frame) -> Estimate:
        return self._settle(frame, self._search(frame))

    # Searching

    def _search(self, frame: Frame) -> Sighting:
        """The likeliest place and shape of the target. Nothing is learnt yet."""
        self._frame += 1
        self.course.advance(frame)
        self.proposals.follow_camera(self.course.shift)
        expected = self.confined(self.course.box if self._frames_unfollowed else self.expected(MOMENTUM))
        if self._is_worth_searching_far():
            far = self._search_far(frame, expected)
            is_promising = not far.lost or (self._frames_lost > 3 and far.confidence > self.settings.found_above)
            if is_promising and far.confidence > self._confidence + self.settings.better_by:
                return far
            if self._frames_unfollowed > 3:
                return Sighting(Shape(expected, self.shape.tilt), self._confidence, lost=True)
        found = self.filter.detect(frame, expected)
        if self._is_unchanged(frame, found):
            return Sighting(Shape(found.box, self.shape.tilt), self._confidence, lost=False, belief=1.0)
        return self._search_near(frame, expected, found)

    def _is_unchanged(self, frame: Frame, found: Detection) -> bool:
        """Whether the network would see what it saw last time, so that the filter can go on alone."""
        settings = self.settings
        return (
            self._frame - self._learnt_at <= settings.rest
            and self._confidence > settings.verified_above
            and not (self._frames_lost or self.crossing.is_crowded or self.crossing.is_merged(self._frame))
            and found.peak > settings.rest_peak
            and Appearance.of(frame, found.box).correlation(self._learnt_look) > settings.rest_above
        )

    def _is_worth_searching_far(self) -> bool:
        if self._frames_unfollowed > 3:
            return self._frame % 3 > 0
        if self._frames_lost >= 2:
            return self._frame % 2 == 0
        return self._is_on_probation and self._frame % 4 == 0

    def _search_near(self, frame: Frame, expected: Box, found: Detection) -> Sighting:
        """The place that map and filter together like best."""
        view = self._look(frame, expected, self._frame)
        beliefs = view.box_means(view.belief, expected) / self._usual_belief
        if self._frames_lost:  # the map may have learnt something else since
            beliefs = np.maximum(0.8 * beliefs, self._verified_beliefs(expected))
        evidence = beliefs + self.settings.filter_weight * search.response_over(view, found)
        sigma = self.settings.prior_sigma * expected.side * (1 + WIDENING * self._frames_unfollowed)
        point, belief = search.best_place(view, evidence * search.nearness(view, expected.centre, sigma), beliefs)
        if not self._frames_lost:
            matches = self.identity.matches(view, expected)
            twin = self.crossing.resolve(view, matches, expected.moved_to(point), self.course.box.centre, self._frame)
            if twin:
                box, _ = self._place(frame, found, expected.moved_to(twin))
                other = self._verdict(Shape(box, self.shape.tilt), belief, is_far=True)
                if other.confidence > self.settings.verified_above:
                    return other
        if not self._is_followed(belief):
            return Sighting(Shape(expected, self.shape.tilt), min(self._confidence, belief), lost=True, belief=belief)
        box, peak = self._place(frame, found, expected.moved_to(point))
        return self._verdict(self._reshaped(Shape(box, self.shape.tilt), peak, belief), belief)

    def _search_far(self, frame: Frame, current: Box) -> Sighting:
        """Check one more place: in turn where the target should be, and two that look like it."""
        box = self.confined(self.course.box)
        if self._frame % 6 or self._frames_unfollowed or current.padded(1).contains(box.centre):
            box = self.proposals.next(frame, self.course.box, current, self.identity.colours, self._frames_lost)
        view = self._look(frame, box, self._frame)
        beliefs = self._verified_beliefs(box)
        point, belief = search.best_place(view, beliefs * view.visible, beliefs)
        return self._verdict(Shape(box.moved_to(point), self.shape.tilt), belief, is_far=True)

    def _look(self, frame: Frame, box: Box, index: int) -> View:
        region = search.jittered(box.padded(self.settings.map_padding), index, JITTER / self.settings.map_cells)
        self.view, self._viewed_at = self.object_map.look(frame, region), self._frame
        return self.view

    def _verified_beliefs(self, box: Box) -> Array:
        return self.view.box_means(self.view.verified_belief, box) / self.identity.usual_belief

    def _place(self, frame: Frame, found: Detection, box: Box) -> tuple[Box, float]:
        """The filter's box and peak if, at a second look at the latest, it agrees with `box`."""
        tolerance = self.settings.agreement * box.side
        if math.dist(box.centre, found.box.centre) > tolerance:
            found = self.filter.detect(frame, box)
        if math.dist(box.centre, found.box.centre) > tolerance:
            return box, 0.0
        return found.box, max(found.peak, 0.0)

    def _reshaped(self, shape: Shape, peak: float, belief: float) -> Shape:
        """Part of the way from `shape` to the mask round it."""
        settings, box = self.settings, shape.box
        pliancy = 1 - settings.rigidity * min(peak / RIGID_PEAK, 1)
        sureness = min(belief / SURE, 1) ** 2 * math.sqrt(min(self._frame - self._learnt_at, 3))
        if self.crossing.is_merged(self._frame):  # the mask is of both
            sureness *= 0.3
        shape = shape.towards(
            self.outline.measure(self.view, self.outline.mask(self.view, shape), shape),
            centre=settings.centre_gain * pliancy,
            size=settings.size_gain * pliancy * sureness,
            aspect=settings.aspect_gain * pliancy * sureness,
            tilt=settings.tilt_gain * sureness,
        )
        # A target that the frame's border cuts has not shrunk.
        new, seen = shape.box, shape.box.intersection(self.bounds.resized(self.bounds.w - 2, self.bounds.h - 2))
        w, h = (max(a, b) if part < 0.99 * a else a for a, b, part in zip(new[2:], box[2:], seen[2:], strict=True))
        return Shape(new.resized(w, h), shape.tilt)

    # Judging

    def _judge(self, frame: Frame, shape: Shape) -> Sighting:
        """Whether this shape, wherever it came from, is the target."""
        if self._viewed_at != self._frame or not self.view.region.scaled(0.6).contains(shape.box.centre):
            self._look(frame, shape.box, self._frame)
        inside = self.view.coverage(shape) * self.view.visible
        return self._verdict(shape, mean(self.view.belief, inside) / self._usual_belief)

    def _verdict(self, shape: Shape, belief: float, is_far: bool = False) -> Sighting:
        """An unbroken track needs little proof. A new one needs more, and more still away from the expected place."""
        settings, signs = self.settings, Signs.of(self.view, shape)
        confidence = self.identity.of(signs)
        surprise = self.course.surprise(shape.box)
        if is_far or self._frames_lost:
            needed = settings.found_above + 0.05 * min(self._frames_lost / 15, 1) - 0.05 * (not is_far)
            needed += max(settings.surprise_cost, self._impostor + 0.03 - needed) * surprise
        else:
            confidence = max(confidence, 0.6 * confidence + 0.4 * self._confidence)  # one bad frame is no loss
            needed = settings.lost_below + settings.surprise_cost * (1.3 * surprise + 0.7 * (not self._is_in_view(shape.box)) + 0.8 * self._is_on_probation)
        absence = self.course.absence(self.bounds) * min(2 * surprise, 1)
        needed = max(needed, min(needed + 0.3 * absence, 0.95))
        if absence > 0.3 and confidence < needed:
            self._impostor = max(self._impostor, confidence)
        return Sighting(shape, confidence, confidence < needed, belief, signs, is_far)

    def _is_followed(self, belief: float) -> bool:
        return belief >= self.settings.follow_above + 0.1 * bool(self._frames_unfollowed)

    def _is_in_view(self, box: Box) -> bool:
        return box.intersection(self.bounds).area > 0.8 * min(box.area, self.bounds.area)

    # Learning

    def _settle(self, frame: Frame, sighting: Sighting) -> Estimate:
        """Move to the sighting, and learn from it as far as it is verified."""
        self._is_on_probation |= self._frames_lost > 2
        is_followed = not sighting.lost or self._is_followed(sighting.belief)
        if sighting.is_far or (not is_followed and self._frames_unfollowed == 2):
            self._restore()
        self._frames_lost = self._frames_lost + 1 if sighting.lost else 0
        self._frames_unfollowed = 0 if is_followed else self._frames_unfollowed + 1
        self._confidence = sighting.confidence
        self.box = self.confined(sighting.shape.box)
        self.shape = Shape(self.box, sighting.shape.tilt)
        if sighting.is_far:
            self.leap()
        if sighting.lost:
            self.object_map.exemplars.discard_waiting()
        elif not self.crossing.is_merged(self._frame) and (self._is_in_view(self.box) or sighting.confidence > 0.75):
            self.course.note(self.box)
        if is_followed:
            self.filter.learn(frame, self.box)
        if is_followed and sighting.signs:
            self._learn(frame, sighting, sighting.signs)
        return Estimate(self.box, min(sighting.confidence, 1.0), sighting.lost, self.shape.corners())

    def _learn(self, frame: Frame, sighting: Sighting, signs: Signs) -> None:
        settings, frames = self.settings, min(self._frame - self._learnt_at, self.settings.rest + 1)
        self._learnt_at, self._learnt_look = self._frame, Appearance.of(frame, self.box)
        self._usual_belief *= 1 + USUAL_RATE * frames * (sighting.belief - 1)
        if sighting.belief >= settings.learn_above:
            reliable = sighting.confidence > settings.verified_above and not self._is_on_probation
            self.object_map.learn(self.outline.labels(self.view, self.shape), reliable, frames)
            self.outline.learn(self.view, self.shape)
        self._is_on_probation &= sighting.confidence < settings.cleared_above
        if (
            sighting.lost
            or self._is_on_probation
            or not self._is_in_view(self.box)
            or self.crossing.is_merged(self._frame)
        ):
            return
        if sighting.confidence > settings.remember_above:
            self.identity.learn(signs)
            if self._frame - self._remembered_at >= EXEMPLAR_INTERVAL:
                self.object_map.remember(self.view, self.shape)
                self._remembered_at = self._frame
        if sighting.confidence > settings.verified_above:
            self.object_map.verified.keep()
            self.filter.kept.keep()
            self.proposals.learn(frame, self.box)

    def _restore(self) -> None:
        self.object_map.verified.restore()
        self.filter.kept.restore()
        self._usual_belief = self.identity.usual_belief

    def _explain(self) -> ObjectMapExplanation:
        return ObjectMapExplanation(Heatmap(self.view.region, self.view.belief))
