"""How much proof a sighting needs before it counts as the target, and what may be learnt from it."""

from dataclasses import dataclass

from trackers.geometry import Box
from trackers.interface import Frame
from trackers.plus.course import Course
from trackers.plus.identity import Identity, Signs
from trackers.plus.settings import PlusSettings
from trackers.plus.shape import Shape
from trackers.plus.view import View

SMOOTHING = 0.4  # the last frame's share in a falling confidence: one bad frame is no loss
BACKGROUND = 0.3  # the confidence that a place with no target in it seldom passes
IN_VIEW = 0.8  # the share of a box that must lie in the frame

# What each circumstance adds to the confidence that is needed.
AT_BORDER, ON_PROBATION, FAR = 0.12, 0.14, 0.05
LONG_LOST, LONG_LOST_FRAMES = 0.05, 15  # each place that is tried is one more chance of a false match
WHILE_ABSENT, OVER_IMPOSTOR = 0.3, 0.03
MOST_NEEDED = 0.95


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
        self.is_on_probation = False  # the target was found again, and has not yet looked quite like itself
        self._impostor = 0.0  # the best confidence of anything that was seen while the target was out of the frame

    def verdict(self, view: View, shape: Shape, belief: float, is_far: bool = False) -> Sighting:
        """An unbroken track needs little proof. A new one needs more, and more still away from the expected place."""
        settings, signs, surprise = self._settings, Signs.of(view, shape), self.course.surprise(shape.box)
        confidence = self.identity.of(signs)
        if is_far or self.frames_lost:
            needed = settings.found_above + FAR * is_far + LONG_LOST * min(self.frames_lost / LONG_LOST_FRAMES, 1)
            needed += surprise * max(settings.surprise_cost, self._impostor + OVER_IMPOSTOR - needed)
        else:
            confidence += SMOOTHING * max(self.confidence - confidence, 0)
            needed = settings.lost_below + surprise * settings.surprise_cost
            needed += AT_BORDER * (not self.is_in_view(shape.box)) + ON_PROBATION * self.is_on_probation
        absence = self.course.absence(self._bounds) * min(2 * surprise, 1)
        lost = confidence < max(needed, min(needed + WHILE_ABSENT * absence, MOST_NEEDED))
        if lost and absence > 0.3:
            self._impostor = max(self._impostor, confidence)
        return Sighting(shape, confidence, lost, belief, signs, is_far)

    def is_nothing_like_it(self, sighting: Sighting) -> bool:
        """Whether this frame alone shows no target. The track may outlive one such frame, but the user is told."""
        return sighting.signs is not None and self.identity.of(sighting.signs) < BACKGROUND

    def note(self, sighting: Sighting) -> None:
        """This is the frame's result."""
        is_cleared = not sighting.lost and sighting.confidence >= self._settings.cleared_above
        self.is_on_probation = (self.is_on_probation or self.frames_lost > 4) and not is_cleared
        self.frames_lost = self.frames_lost + 1 if sighting.lost else 0
        self.confidence = sighting.confidence

    def is_in_view(self, box: Box) -> bool:
        return box.intersection(self._bounds).area > IN_VIEW * min(box.area, self._bounds.area)

    def is_firm(self, above: float) -> bool:
        """Whether the track is settled, with this confidence."""
        return not (self.frames_lost or self.is_on_probation) and self.confidence > above
