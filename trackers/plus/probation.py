"""A find after a loss is not trusted until it has looked quite like the target for some frames."""

import math

BRIEF_LOSS, LONG_LOSS = 4, 10  # frames: a find after the first is on probation, and after the second may have any size
FIRST_RECORD, RECORD_RATE = 0.6, 0.35  # a running mean of the confidence, since look-alikes have good frames too


class Probation:
    def __init__(self, cleared_above: float) -> None:
        self._cleared_above, self._record = cleared_above, FIRST_RECORD
        self.is_on = False
        self.frames_back = math.inf  # since a long loss

    def note(self, confidence: float, lost: bool, frames_lost: int, was_broken: bool) -> None:
        """This frame's verdict, after so many lost frames."""
        self._record = FIRST_RECORD if lost else self._record + RECORD_RATE * (confidence - self._record)
        self.is_on |= was_broken and frames_lost > BRIEF_LOSS
        self.is_on &= lost or self._record < self._cleared_above
        self.frames_back = 0 if frames_lost > LONG_LOSS else self.frames_back + 1
