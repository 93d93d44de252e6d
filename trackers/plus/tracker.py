"""WSJSSC_Plus: a map of this very object finds the target and its shape, and JSSC places it precisely."""

import math
from dataclasses import dataclass

from trackers.base import BaseTracker
from trackers.explanations import Heatmap, ObjectMapExplanation
from trackers.geometry import Box, Point
from trackers.interface import Estimate, Frame
from trackers.jssc.filter import Detection, ScaleSpaceFilter
from trackers.plus import search
from trackers.plus.object_map import ObjectMap
from trackers.plus.outline import Outline
from trackers.plus.settings import PlusSettings
from trackers.plus.shape import Shape
from trackers.runtime import Array

JITTER = 1.6  # cells
FIRST_ZOOMS = (1.0, 0.85, 1.18)
USUAL_RATE = 0.02
WIDENING = 0.2  # of the search, for each frame that the target has been lost
RIGID_PEAK = 0.6  # the filter's peak for a target that has not deformed
SURE = 0.8  # under this confidence the mask may be cut by an occluder, and changes the shape less and less
LABEL_REACH = 1.15


@dataclass(frozen=True)
class Sighting:
    shape: Shape
    confidence: float
    lost: bool


class WSJSSCPlus(BaseTracker[PlusSettings]):
    def _build(self) -> None:
        self.filter = ScaleSpaceFilter(self.runtime, self.settings)
        self.object_map = ObjectMap(self.runtime, self.settings)

    def _start(self, frame: Frame) -> None:
        self.shape = Shape(self.box)
        self._frame = self._frames_lost = 0
        self.filter.start(frame, self.box)
        regions = [self._region(i, 3 * JITTER).scaled(FIRST_ZOOMS[i % 3]) for i in range(self.settings.first_views)]
        self.object_map.start(frame, self.shape, regions)
        self.view = self.object_map.look(frame, regions[0])
        self.outline = Outline(self.settings, self.view, self.shape)
        inside = self.view.coverage(self.shape)
        self._usual_belief = max(float((self.view.belief * inside).sum() / inside.sum()), 1e-3)

    def _track(self, frame: Frame) -> Estimate:
        return self._settle(frame, self._search(frame))

    def _search(self, frame: Frame) -> Sighting:
        """The likeliest place and shape of the target. Nothing is learnt yet."""
        settings = self.settings
        self._frame += 1
        found = self.filter.detect(frame, self.box)
        point, confidence = self._search_near(frame, found)
        if confidence < self._needed() and self._frames_lost >= settings.patience:
            point, confidence = self._search_far(frame) or (point, confidence)
        if confidence < self._needed():
            return Sighting(self.shape, confidence, lost=True)
        box, peak = self._place(frame, found, point)
        return Sighting(self._reshaped(Shape(box, self.shape.tilt), peak, confidence), confidence, lost=False)

    def _judge(self, frame: Frame, shape: Shape) -> Sighting:
        """Whether this shape, wherever it came from, is the target."""
        if not self.view.region.scaled(0.6).contains(shape.box.centre):
            self.view = self.object_map.look(frame, shape.box.padded(self.settings.map_padding))
        inside = self.view.coverage(shape)
        confidence = float((self.view.belief * inside).sum() / (inside.sum() + 1e-6)) / self._usual_belief
        return Sighting(shape, confidence, lost=confidence < self._needed())

    def _settle(self, frame: Frame, sighting: Sighting) -> Estimate:
        """Move to the sighting and learn from it, or count one more frame without the target."""
        if sighting.lost:
            self._frames_lost += 1
        else:
            self._frames_lost = 0
            self.box = self.confined(sighting.shape.box)
            self.shape = Shape(self.box, sighting.shape.tilt)
            self._learn(frame, self.outline.mask(self.view, self.shape), sighting.confidence)
        return Estimate(self.box, min(sighting.confidence, 1.0), sighting.lost, self.shape.corners())

    def _needed(self) -> float:
        return self.settings.found_above if self._frames_lost else self.settings.lost_below

    def _region(self, index: int, jitter: float) -> Box:
        return search.jittered(self.box.padded(self.settings.map_padding), index, jitter / self.settings.map_cells)

    def _search_near(self, frame: Frame, found: Detection) -> tuple[Point, float]:
        """The place that map and filter together like best, and the confidence there."""
        self.view = view = self.object_map.look(frame, self._region(self._frame, JITTER))
        confidences = view.box_means(self.box) / self._usual_belief
        evidence = confidences + self.settings.filter_weight * search.response_over(view, found)
        sigma = self.settings.prior_sigma * self.box.side * (1 + WIDENING * self._frames_lost)
        return search.best_place(view, evidence * search.nearness(view, self.box.centre, sigma), confidences)

    def _search_far(self, frame: Frame) -> tuple[Point, float] | None:
        """Try one more region, from an area that grows until it is the whole frame."""
        region = self.box.padded(self.settings.map_padding)
        area = region.scaled(1 + WIDENING * self._frames_lost).intersection(self.bounds)
        view = self.object_map.look(frame, region.moved_to(area.at(*search.scattered(self._frame))))
        confidences = view.box_means(self.box) / self._usual_belief
        if confidences.max() <= self.settings.found_far_above:
            return None
        self.view = view
        return search.best_place(view, confidences, confidences)

    def _place(self, frame: Frame, found: Detection, point: Point) -> tuple[Box, float]:
        """The filter's box and peak if, at a second look at the latest, it agrees with `point`."""
        tolerance = self.settings.agreement * self.box.side
        if math.dist(point, found.box.centre) > tolerance:
            found = self.filter.detect(frame, self.box.moved_to(point))
        if math.dist(point, found.box.centre) > tolerance:
            return self.box.moved_to(point), 0.0
        return found.box, max(found.peak, 0.0)

    def _reshaped(self, shape: Shape, peak: float, confidence: float) -> Shape:
        """Part of the way from `shape` to the mask round it."""
        settings = self.settings
        mask = self.outline.mask(self.view, shape)
        pliancy = 1 - settings.rigidity * min(peak / RIGID_PEAK, 1)
        sureness = min(confidence / SURE, 1) ** 2
        return shape.towards(
            self.outline.measure(self.view, mask, shape),
            centre=settings.centre_gain * pliancy,
            size=settings.size_gain * pliancy * sureness,
            aspect=settings.aspect_gain * pliancy * sureness,
            tilt=settings.tilt_gain * sureness,
        )

    def _learn(self, frame: Frame, mask: Array, confidence: float) -> None:
        settings = self.settings
        self.filter.learn(frame, self.box)
        self._usual_belief *= 1 + USUAL_RATE * (confidence - 1)
        if confidence >= settings.learn_above:
            by_box, by_mask = self.view.coverage(self.shape), mask * self.view.coverage(self.shape, LABEL_REACH)
            labels = by_box + settings.mask_labels * (by_mask - by_box)
            self.object_map.learn(labels, reliable=confidence > settings.reliable_above)
            self.outline.learn(self.view, self.shape)

    def _explain(self) -> ObjectMapExplanation:
        return ObjectMapExplanation(Heatmap(self.view.region, self.view.belief))
