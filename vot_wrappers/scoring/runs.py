"""One run of a tracker on a sequence, in the toolkit's own notation."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray
from vot.region import Rectangle, Region, Special

from vot_wrappers.scoring.figures import Floats
from vot_wrappers.scoring.overlap import Size, enclosing_boxes, pixel_overlap, pixel_overlaps_of_boxes

# The codes that a result file holds in place of a region.
SKIPPED, START, FAILURE = 0, 1, 2

Flags = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Run:
    """What a tracker reported on each frame, beside the annotation. Frames count from 0."""

    regions: Sequence[Region]
    truth: Sequence[Region]
    size: Size | None = None  # the image's width and height, to which overlaps are cut
    seconds: Sequence[float | None] = ()  # the time taken on each frame, where it is known
    confidences: Sequence[float | None] = ()  # likewise
    target: str = ""  # which of a sequence's several objects the run follows
    ignored: Sequence[Region] | None = None  # on each frame, the pixels that count for nothing: the `_ignore` object
    frames_in_sequence: int = 0  # for a run from an anchor, which covers only some

    def __post_init__(self) -> None:
        if len(self.regions) != len(self.truth):
            raise ValueError(f"{len(self.regions)} results for {len(self.truth)} frames")

    def __len__(self) -> int:
        return len(self.regions)

    @cached_property
    def starts(self) -> list[int]:
        """The frames on which the tracker was given the target."""
        return self._frames_marked(START)

    @cached_property
    def failures(self) -> list[int]:
        """The frames on which it lost the target."""
        return self._frames_marked(FAILURE)

    @cached_property
    def boxes(self) -> Floats:
        return enclosing_boxes(self.regions)

    @cached_property
    def true_boxes(self) -> Floats:
        return enclosing_boxes(self.truth)

    @cached_property
    def are_boxes(self) -> Flags:
        """Where both the result and the annotation are upright boxes."""
        return _are(Rectangle, self.regions) & _are(Rectangle, self.truth)

    @cached_property
    def visible(self) -> Flags:
        return np.array([not truth.is_empty() for truth in self.truth])

    @cached_property
    def raw_overlaps(self) -> Floats:
        """Each frame's overlap as the toolkit has it: a code counts as empty, and two empty regions agree."""
        overlaps, quick = np.zeros(len(self)), self.are_boxes & (self.ignored is None)
        if quick.any():
            overlaps[quick] = pixel_overlaps_of_boxes(self.boxes[quick], self.true_boxes[quick], self.size)
        for frame in np.flatnonzero(~quick).tolist():
            ignored = self.ignored[frame] if self.ignored else None
            overlaps[frame] = pixel_overlap(self.regions[frame], self.truth[frame], self.size, ignored)
        return overlaps

    @cached_property
    def overlaps(self) -> Floats:
        """Each frame's overlap: NaN at a start, a failure, a skipped frame or one without an annotation."""
        return np.where(_are(Special, self.regions) | _are(Special, self.truth), np.nan, self.raw_overlaps)

    @property
    def update_seconds(self) -> list[float]:
        """The times of the frames that were tracked, without those of the starts."""
        starts = set(self.starts)
        return [time for frame, time in enumerate(self.seconds) if time and frame not in starts]

    def only(self, kept: Sequence[bool]) -> "Run":
        names = ("regions", "truth", "seconds", "confidences", "ignored")
        cut: dict[str, Any] = {name: list(compress(held, kept)) for name in names if (held := getattr(self, name))}
        return replace(self, **cut)

    def _frames_marked(self, code: int) -> list[int]:
        return [frame for frame, region in enumerate(self.regions) if type(region) is Special and region.code == code]


Runs = Mapping[str, Sequence[Run]]
"""A tracker's runs, by the name of the sequence: one for each repetition and object, or for each anchor.

A run from an anchor holds its frames in the order in which they were tracked.
"""


def frames_per_second(runs: Runs) -> float | None:
    """Tracked frames over the time they took, or None where no times were kept."""
    times = [time for repeats in runs.values() for run in repeats for time in run.update_seconds]
    return len(times) / sum(times) if times else None


def _are(kind: type, regions: Sequence[Region]) -> Flags:
    return np.array([type(region) is kind for region in regions], bool)  # isinstance is slow on abstract classes
