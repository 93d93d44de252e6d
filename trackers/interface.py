"""What every tracker takes, gives and raises."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Protocol, TypeAlias

from trackers.geometry import Box, Point

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from trackers.explanations import Explanation

Frame: TypeAlias = "NDArray[np.uint8]"  # BGR, BGRA or grey, as OpenCV reads it
Mask: TypeAlias = "NDArray[np.bool_]"  # of the frame's height and width


class SetupError(RuntimeError):
    """The weights or the device cannot be used; the message says what to do."""


@dataclass(frozen=True)
class Estimate:
    box: Box
    confidence: float = 1.0  # from 0 to 1
    lost: bool = False  # the target seems hidden or gone, and `box` is a guess
    corners: tuple[Point, Point, Point, Point] | None = None  # the rotated box, from a tracker that has one
    mask: Mask | None = field(default=None, compare=False, repr=False)  # likewise; it is empty while `lost`


class Tracker(Protocol):
    def init(
        self, frame: Frame, box: Sequence[float] | None = None, *, mask: Mask | None = None, point: Point | None = None
    ) -> Estimate:
        """Forget the old target, and follow the one in `box` (x, y, w, h), in `mask` or at `point`.

        The result is the target as the tracker has understood it.
        """

    def correct(
        self, frame: Frame, box: Sequence[float] | None = None, *, mask: Mask | None = None, point: Point | None = None
    ) -> Estimate:
        """As `init`, for the same target: in place of `update`, or after it. What was rightly learnt may be kept."""

    def update(self, frame: Frame) -> Estimate:
        """Find the target in the next frame."""

    def explain(self) -> Explanation | None:
        """The evidence behind the latest estimate, if this tracker has any to show."""
