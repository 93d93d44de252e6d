"""How much proof a sighting needs before it counts as the target, and what may be learnt from it."""

from dataclasses import dataclass

from trackers.geometry import Box
from trackers.interface import Frame
from trackers.plus.course import Course
from trackers.plus.departure import Departure
from trackers.plus.identity import Identity, Signs
from trackers.plus.probation import Probation
from trackers.plus.settings import PlusSettings
from trackers.plus.shape import Shape
from trackers.plus.view import View

SMOOTHING = 0.4  # the last frame's share in a falling confidence: one bad frame is no loss
BACKGROUND = 0.3  # the confidence that a place with no target in it seldom passes
IN_VIEW = 0.8  # the share of a box that must lie in the frame
UNBROKEN = 0.5  # with this belief a track goes on, though it is called lost
LEAVING = 10  # the most lost frames that a target takes to reach the border

# What each circumstance adds to the confidence that is needed.
AT_BORDER, ON_PROBATION, FAR, IN_DOUBT = 0.12, 0.1, 0.05, 0.03
LONG_LOST, LONG_LOST_FRAMES = 0.05, 15  # each place that is tried is one more chance of a false match
WHILE_ABSENT, OVER_IMPOSTOR = 0.3, 0.03
MOST_NEEDED, MOST_AFTER_LEAVING = 0.95, 0.85
SURELY_ABSENT = 0.3  # from this absence on, whatever is seen is a look-alike


@dataclass(frozen=True)
class Sighting:
    shape: Shape
    confidence: float  # that it is the target, by verified memories
    lost: bool
    belief: float = 0.0  # by the map as it is now, as a share of its usual value; the box moves only if it is enough
    signs: Signs | None = None  # None if the network has not looked there
    is_far: bool = False  # it does not continue the track


class Verifier:
    def __init__(self, settings: PlusSettings, frame: Frame, bounds: Box, view: View, shape: Shape) -> None:
        self._settings, self._bounds = settings, bounds
        self.identity, self.course = Identity(Signs.of(view, shape)), Course(frame, shape.box)
        self.confidence, self.frames_lost = 1.0, 0
        self.is_broken = False  # the target is lost, and what the box follows does not continue its track
        self.probation = Probation(settings.cleared_above)
        self._last_seen, self._last_surprise = shape.box, 0.0
        self._departure: Departure | None = None
        self._impostor = 0.0  # the best confidence of anything that was seen while the target was out of the frame

    def advance(self, frame: Frame) -> None:
        self.course.advance(frame)
        if self._departure is None and 0 < self.frames_lost <= LEAVING:
            self._departure = Departure.of(self._last_seen, self.course.box, self._bounds)
        if self._departure:
            self._departure.advance(frame, self.course.shift)

    def verdict(self, view: View, shape: Shape, belief: float, is_far: bool = False) -> Sighting:
        """An unbroken track needs little proof. A new one needs more, and more still away from the expected place."""
        signs, surprise = Signs.of(view, shape), self.course.surprise(shape.box)
        confidence = self.identity.of(signs)
        if not (is_far or self.frames_lost or confidence < BACKGROUND):
            confidence += SMOOTHING * max(self.confidence - confidence, 0)
        is_new = is_far or self.is_broken
        needed = self._needed_anew(surprise, is_far) if is_new else self._needed_to_go_on(surprise, shape.box)
        if self._departure:  # its trail deals with the look-alikes that would raise the bar out of the target's reach
            needed = min(needed, MOST_AFTER_LEAVING)
        absence = self.course.absence(self._bounds) * min(2 * surprise, 1)
        is_stranger = self._is_stranger(shape.box, confidence)
        lost = is_stranger or confidence < max(needed, min(needed + WHILE_ABSENT * absence, MOST_NEEDED))
        if lost and absence > SURELY_ABSENT:
            self._impostor = max(self._impostor, confidence)
        if is_stranger:
            confidence = belief = 0.0
        return Sighting(shape, confidence, lost, belief, signs, is_far)

    def _needed_anew(self, surprise: float, is_far: bool) -> float:
        needed = self._settings.found_above + FAR * is_far + LONG_LOST * min(self.frames_lost / LONG_LOST_FRAMES, 1)
        return needed + surprise * max(self._settings.surprise_cost, self._impostor + OVER_IMPOSTOR - needed)

    def _needed_to_go_on(self, surprise: float, box: Box) -> float:
        caution = max(AT_BORDER * (not self.is_in_view(box)), ON_PROBATION * self.probation.is_on)
        needed = self._settings.lost_below + caution
        if self.frames_lost:  # the course has not been told of this track since, and is no longer evidence against it
            needed, surprise = needed + IN_DOUBT, min(surprise, self._last_surprise)
        return needed + surprise * self._settings.surprise_cost

    def _is_stranger(self, box: Box, confidence: float) -> bool:
        """Tracing a thing takes time, so only one that might pass is traced."""
        return bool(self._departure and confidence > self._settings.lost_below and self._departure.rules_out(box))

    def note(self, sighting: Sighting) -> None:
        """This is the frame's result."""
        box, lost = sighting.shape.box, sighting.lost
        self.probation.note(sighting.confidence, lost, self.frames_lost, self.is_broken)
        if lost and not self.frames_lost:
            self._last_surprise = self.course.surprise(box)
        if not lost:
            self._last_seen = box
        if self._departure and (self._departure.is_stale or (not lost and self.is_in_view(box))):
            self._departure = None
        has_ended = sighting.is_far or sighting.belief < UNBROKEN or self._departure is not None
        self.is_broken = lost and (self.is_broken or has_ended)
        self.confidence, self.frames_lost = sighting.confidence, self.frames_lost + 1 if lost else 0

    def is_in_view(self, box: Box) -> bool:
        return box.intersection(self._bounds).area > IN_VIEW * min(box.area, self._bounds.area)

    def is_firm(self, above: float) -> bool:
        """Whether the track is settled, with this confidence."""
        return not (self.frames_lost or self.probation.is_on) and self.confidence > above
