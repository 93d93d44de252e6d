"""What the box follows while the target is in doubt, and on which frames the network looks elsewhere."""

from trackers.plus.settings import PlusSettings
from trackers.plus.verifier import Sighting, Verifier

PATIENCE = 5  # lost frames for which the target is awaited where it was, since the camera often follows it
TAKING_UP = 0.1  # the further belief that a place needs when nothing is being followed

# A thing that is not called the target is followed on trial, since its box needs a few frames to fit it.
PROMISING, HOPELESS = 0.42, 0.35  # the confidences that begin and end a trial
LONGEST_TRIAL = 10  # frames; in a longer one a look-alike passes by chance

# Of each so many frames...
NEAR_WHILE_GONE = 3  # ...one is spent on the expected place, and the others far from it
FAR_WHILE_LOST, FAR_ON_PROBATION = 2, 4  # ...one has a far look too
COURSE_INTERVAL = 6  # ...one far look goes to where the target should be, if the box is on something else


class Pursuit:
    def __init__(self, settings: PlusSettings, verifier: Verifier) -> None:
        self._settings, self._verifier = settings, verifier
        self.frames_unfollowed = self._frames_on_trial = 0

    @property
    def is_gone(self) -> bool:
        """Whether the last place has been given up."""
        return self.frames_unfollowed > PATIENCE

    def follows(self, belief: float) -> bool:
        return belief >= self._settings.follow_above + TAKING_UP * bool(self.frames_unfollowed)

    def looks_far(self, frame: int) -> bool:
        if self.is_gone:
            return frame % NEAR_WHILE_GONE > 0
        if self._verifier.frames_lost > PATIENCE:
            return frame % FAR_WHILE_LOST == 0
        return self._verifier.probation.is_on and frame % FAR_ON_PROBATION == 0

    def looks_along_course(self, frame: int) -> bool:
        return frame % COURSE_INTERVAL == 0 and not self.frames_unfollowed

    def prefers(self, far: Sighting) -> bool:
        """Whether to leave the present place for this one."""
        is_better = far.confidence > self._verifier.confidence + self._settings.better_by
        if self._verifier.frames_lost > PATIENCE:
            return not far.lost or (is_better and far.confidence > PROMISING)
        return is_better and not far.lost

    def note(self, sighting: Sighting) -> None:
        """This is the frame's result, which the verifier has noted."""
        is_followed = not sighting.lost or self.follows(sighting.belief)
        self.frames_unfollowed = 0 if is_followed else self.frames_unfollowed + 1
        is_on_trial = is_followed and sighting.lost and not sighting.is_far
        self._frames_on_trial = self._frames_on_trial + 1 if is_on_trial else 0
        has_failed = sighting.confidence < HOPELESS or self._frames_on_trial > LONGEST_TRIAL
        if has_failed and self._verifier.is_broken and self._verifier.frames_lost > PATIENCE:
            self.frames_unfollowed = max(self.frames_unfollowed, PATIENCE + 1)
