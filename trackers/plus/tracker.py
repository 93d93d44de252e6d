"""WSJSSC_Plus: a map of this very object finds the target and its shape, and JSSC places it precisely.

It follows whatever is likeliest. Whether that is the target is a second question, put to verified memories alone.
"""

import math

import numpy as np

from trackers.base import BaseTracker
from trackers.explanations import Heatmap, ObjectMapExplanation
from trackers.features.appearance import Appearance
from trackers.geometry import Box
from trackers.interface import Estimate, Frame
from trackers.jssc.filter import Detection, ScaleSpaceFilter
from trackers.plus import search
from trackers.plus.crossing import Crossing
from trackers.plus.first_views import TURNS
from trackers.plus.object_map import ObjectMap
from trackers.plus.outline import Outline
from trackers.plus.proposals import Proposals
from trackers.plus.pursuit import Pursuit
from trackers.plus.settings import PlusSettings
from trackers.plus.shape import Shape
from trackers.plus.verifier import BACKGROUND, Sighting, Verifier
from trackers.plus.view import View, mean

JITTER = 1.6  # cells
USUAL_RATE = 0.02
WIDENING = 0.2  # of the search, for each frame that the target has been lost
RIGID_PEAK = 0.6  # the filter's peak for a target that has not deformed
SURE = 0.8  # under this belief the mask may be cut by an occluder, and changes the shape less and less
MERGED_SURENESS = 0.3
MOMENTUM = 0.5
REFITTING = 8  # frames after a long loss in which the filter, which knows only the old size, does not hold the shape
UNVERIFIED = 0.8  # the weight of the present map beside the verified one, while the target is lost
EXEMPLAR_INTERVAL = 8  # frames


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
        self._frame = self._learnt_at = self._remembered_at = 0
        self.filter.start(frame, self.box)
        self.object_map.start(frame, self.box, is_correction)
        view = self._look(frame, self.box, index=len(TURNS))  # a placing that no first view had
        self.outline = Outline(self.settings, view, self.shape)
        self.verifier = Verifier(self.settings, frame, self.bounds, view, self.shape)
        self.pursuit = Pursuit(self.settings, self.verifier)
        self.proposals, self.crossing = Proposals(frame, self.box), Crossing()
        self._usual_belief, self._learnt_look = self.verifier.identity.usual_belief, Appearance.of(frame, self.box)

    def _track(self, frame: Frame) -> Estimate:
        return self._settle(frame, self._search(frame))

    # Searching

    def _search(self, frame: Frame) -> Sighting:
        """The likeliest place and shape of the target. Nothing is learnt yet."""
        verifier, pursuit = self.verifier, self.pursuit
        self._frame += 1
        verifier.advance(frame)
        self.proposals.follow_camera(verifier.course.shift)
        expected = self.confined(verifier.course.box if pursuit.is_gone else self.expected(MOMENTUM))
        if pursuit.looks_far(self._frame):
            if pursuit.prefers(far := self._search_far(frame, expected)):
                return far
            if pursuit.is_gone:
                return Sighting(Shape(expected, self.shape.tilt), min(verifier.confidence, BACKGROUND), lost=True)
        found = self.filter.detect(frame, expected)
        if self._is_unchanged(frame, found):
            return Sighting(Shape(found.box, self.shape.tilt), verifier.confidence, lost=False, belief=1.0)
        return self._search_near(frame, expected, found)

    def _is_unchanged(self, frame: Frame, found: Detection) -> bool:
        """Whether the network would see what it saw last time, so that the filter can go on alone."""
        settings = self.settings
        return (
            self._frame - self._learnt_at <= settings.rest
            and self.verifier.is_firm(settings.verified_above)
            and not (self.crossing.is_crowded or self.crossing.is_merged(self._frame))
            and found.peak > settings.rest_peak
            and Appearance.of(frame, found.box).correlation(self._learnt_look) > settings.rest_above
        )

    def _search_near(self, frame: Frame, expected: Box, found: Detection) -> Sighting:
        """The place that map and filter together like best."""
        view, verifier = self._look(frame, expected, self._frame), self.verifier
        beliefs = view.box_means(view.belief, expected) / self._usual_belief
        if verifier.frames_lost:  # the map may have learnt something else since
            beliefs = np.maximum(UNVERIFIED * beliefs, verifier.identity.beliefs(view, expected))
        evidence = beliefs + self.settings.filter_weight * search.response_over(view, found)
        sigma = self.settings.prior_sigma * expected.side * (1 + WIDENING * self.pursuit.frames_unfollowed)
        sigma += verifier.course.unrest + math.dist(expected.centre, verifier.course.box.centre)
        prior = search.nearness(view.region, evidence.shape, expected.centre, sigma)
        point, belief = search.best_place(view, evidence * prior, beliefs)
        if not verifier.frames_lost and (twin := self._twin_on_course(frame, found, expected.moved_to(point), belief)):
            return twin
        if not self.pursuit.follows(belief):
            return Sighting(Shape(expected, self.shape.tilt), min(verifier.confidence, belief), True, belief)
        box, peak = self._place(frame, found, expected.moved_to(point))
        return verifier.verdict(view, self._reshaped(Shape(box, self.shape.tilt), peak, belief), belief)

    def _twin_on_course(self, frame: Frame, found: Detection, box: Box, belief: float) -> Sighting | None:
        """The other of two twins that have just parted, if it is the target and `box` is not."""
        view, verifier = self.view, self.verifier
        matches = verifier.identity.matches(view, box)
        if (point := self.crossing.resolve(view, matches, box, verifier.course.box.centre, self._frame)) is None:
            return None
        shape = Shape(self._place(frame, found, box.moved_to(point))[0], self.shape.tilt)
        twin = verifier.verdict(view, shape, belief, is_far=True)
        return twin if twin.confidence > self.settings.verified_above else None

    def _search_far(self, frame: Frame, current: Box) -> Sighting:
        """Check one more place: one that looks like the target or, now and then, where it should be."""
        verifier, awaited = self.verifier, self.verifier.course.awaited
        box = self.confined(awaited)
        if not self.pursuit.looks_along_course(self._frame) or current.padded(1).contains(box.centre):
            box = self.proposals.next(frame, awaited, current, verifier.identity.colours, verifier.frames_lost)
        view = self._look(frame, box, self._frame)
        beliefs = verifier.identity.beliefs(view, box)
        point, belief = search.best_place(view, beliefs * view.visible, beliefs)
        return verifier.verdict(view, Shape(box.moved_to(point), self.shape.tilt), belief, is_far=True)

    def _look(self, frame: Frame, box: Box, index: int) -> View:
        region = search.jittered(box.padded(self.settings.map_padding), index, JITTER / self.settings.map_cells)
        self.view, self._viewed_at = self.object_map.look(frame, region), self._frame
        return self.view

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
        is_refitting = self.verifier.probation.frames_back < REFITTING
        pliancy = 1 if is_refitting else 1 - settings.rigidity * min(peak / RIGID_PEAK, 1)
        sureness = min(belief / SURE, 1) ** 2 * math.sqrt(min(self._frame - self._learnt_at, 3))
        if self.crossing.is_merged(self._frame):  # the mask is of both
            sureness *= MERGED_SURENESS
        shape = shape.towards(
            self.outline.measure(self.view, self.outline.mask(self.view, shape), shape),
            centre=settings.centre_gain * pliancy,
            size=settings.size_gain * pliancy * sureness,
            aspect=settings.aspect_gain * pliancy * sureness,
            tilt=settings.tilt_gain * sureness,
        )
        return Shape(_uncut(shape.box, box, self.bounds), shape.tilt)

    def _judge(self, frame: Frame, shape: Shape) -> Sighting:
        """Whether this shape, wherever it came from, is the target."""
        if self._viewed_at != self._frame or not self.view.region.scaled(0.6).contains(shape.box.centre):
            self._look(frame, shape.box, self._frame)
        inside = self.view.coverage(shape) * self.view.visible
        return self.verifier.verdict(self.view, shape, mean(self.view.belief, inside) / self._usual_belief)

    # Learning

    def _settle(self, frame: Frame, sighting: Sighting) -> Estimate:
        """Move to the sighting, and learn from it as far as it is verified."""
        pursuit, was_gone = self.pursuit, self.pursuit.is_gone
        self.verifier.note(sighting)
        pursuit.note(sighting)
        self.box = self.confined(sighting.shape.box)
        self.shape = Shape(self.box, sighting.shape.tilt)
        if sighting.is_far:
            self.leap()
        if sighting.is_far or (pursuit.is_gone and not was_gone):
            self._restore()
        if not pursuit.frames_unfollowed:
            self._learn(frame, sighting)
        if sighting.lost:
            self.object_map.exemplars.discard_waiting()
        elif not self.crossing.is_merged(self._frame):
            self._remember(frame, sighting)
        elif self.verifier.is_in_view(self.box) and self.verifier.course.absence(self.bounds):
            self.verifier.course.note(self.box)  # it runs blind during a crossing, but the target has plainly not left
        return Estimate(self.box, min(sighting.confidence, 1.0), sighting.lost, self.shape.corners())

    def _learn(self, frame: Frame, sighting: Sighting) -> None:
        """The models that follow learn whatever is followed."""
        self.filter.learn(frame, self.box)
        if sighting.signs is None:
            return
        settings, frames = self.settings, min(self._frame - self._learnt_at, self.settings.rest + 1)
        self._learnt_at, self._learnt_look = self._frame, Appearance.of(frame, self.box)
        self._usual_belief *= 1 + USUAL_RATE * frames * (sighting.belief - 1)
        if sighting.belief >= settings.learn_above:
            labels = self.outline.labels(self.view, self.shape)
            self.object_map.learn(labels, self.verifier.is_firm(settings.verified_above), frames)
            self.outline.learn(self.view, self.shape)

    def _remember(self, frame: Frame, sighting: Sighting) -> None:
        """The memories that verify take only a firm track of a target that is wholly in view."""
        settings, verifier = self.settings, self.verifier
        is_in_view = verifier.is_in_view(self.box)
        if is_in_view or sighting.confidence > settings.verified_above:
            verifier.course.note(self.box)
        if not (sighting.signs and is_in_view and verifier.is_firm(settings.remember_above)):
            return
        verifier.course.confirm()
        verifier.identity.learn(sighting.signs)
        if self._frame - self._remembered_at >= EXEMPLAR_INTERVAL:
            self.object_map.remember(self.view, self.shape)
            self._remembered_at = self._frame
        if verifier.is_firm(settings.verified_above):
            self.object_map.verified.keep()
            self.filter.kept.keep()
            self.proposals.learn(frame, self.box)

    def _restore(self) -> None:
        """Go back to the last verified state."""
        self.object_map.verified.restore()
        self.filter.kept.restore()
        self._usual_belief = self.verifier.identity.usual_belief

    def _explain(self) -> ObjectMapExplanation:
        return ObjectMapExplanation(Heatmap(self.view.region, self.view.belief))


def _uncut(box: Box, before: Box, bounds: Box) -> Box:
    """A target that the frame's border cuts has not shrunk."""
    seen = box.intersection(bounds.resized(bounds.w - 2, bounds.h - 2))
    w = max(box.w, before.w) if seen.w < 0.99 * box.w else box.w
    return box.resized(w, max(box.h, before.h) if seen.h < 0.99 * box.h else box.h)
