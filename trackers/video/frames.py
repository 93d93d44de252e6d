"""What every source of frames offers."""

import math
from abc import ABC, abstractmethod
from collections.abc import Generator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path

from trackers.interface import Frame
from trackers.video.times import TOLERANCE

USUAL_RATE = 30.0  # frames a second, where a source names none that is believable
HIGHEST_RATE = 600.0  # above it, the figure is the container's clock


@dataclass(frozen=True, eq=False)
class NumberedFrame:
    number: int  # the source's first frame is 0
    time: float  # in seconds from that frame
    image: Frame = field(repr=False)


Frames = Generator[NumberedFrame, None, None]


class Source(ABC):
    name: str
    rate = USUAL_RATE
    length: int | None = None  # a video's is only its header's estimate
    pixel_aspect = Fraction(1)  # a pixel's width over its height
    files: Sequence[Path] = ()

    @abstractmethod
    def frames(self, start: int) -> Frames:
        """The frames from number `start` on. Raises ValueError or OSError where the source breaks off."""

    @abstractmethod
    def backwards(self, last: int, first: int) -> Frames:
        """The frames from number `last` down to `first`."""

    def number_at(self, seconds: float) -> int:
        """The first frame at this time or after it."""
        return math.ceil((seconds - TOLERANCE) * self.rate) if seconds > TOLERANCE else 0

    def lacks(self, number: int) -> bool:
        """Whether the source is known to end before this frame."""
        return self.length is not None and number >= self.length

    def file_of(self, number: int) -> Path | None:
        """The file that holds this frame alone."""
        return None


def believable(rate: float) -> float:
    return rate if 0 < rate <= HIGHEST_RATE else USUAL_RATE
