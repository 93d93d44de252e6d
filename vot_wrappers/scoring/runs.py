"""One run of a tracker on a sequence, in the toolkit's own notation."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from vot.region import Region, Special

from vot_wrappers.scoring.figures import Floats
from vot_wrappers.scoring.overlap import Size, pixel_overlap

# The codes that a result file holds in place of a region.
SKIPPED, START, FAILURE = 0, 1, 2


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
    def overlaps(self) -> Floats:
        """Each frame's overlap: NaN at a start, a failure, a skipped frame or an absent target."""
        return np.array(
            [
                np.nan if isinstance(region, Special) or truth.is_empty() else pixel_overlap(region, truth, self.size)
                for region, truth in zip(self.regions, self.truth, strict=True)
            ]
        )

    @property
    def update_seconds(self) -> list[float]:
        """The times of the frames that were tracked, without those of the starts."""
        starts = set(self.starts)
        return [time for frame, time in enumerate(self.seconds) if time and frame not in starts]

    def _frames_marked(self, code: int) -> list[int]:
        return [
            frame for frame, region in enumerate(self.regions) if isinstance(region, Special) and region.code == code
        ]


Runs = Mapping[str, Sequence[Run]]
"""A tracker's runs, by the name of the sequence: one for each repetition and object, or for each anchor.

A run from an anchor holds its frames in the order in which they were tracked.
"""


def frames_per_second(runs: Runs) -> float | None:
    """Tracked frames over the time they took, or None where no times were kept."""
    times = [time for repeats in runs.values() for run in repeats for time in run.update_seconds]
    return len(times) / sum(times) if times else None


def sorted_by_name(runs: Runs) -> Runs:
    """The runs in one fixed order, so that an interval does not depend on a list's order."""
    if not runs:
        raise ValueError("there are no sequences to score")
    if missing := [name for name, repeats in runs.items() if not repeats]:
        raise ValueError(f"there are no runs on {', '.join(missing)}")
    return {name: runs[name] for name in sorted(runs)}
