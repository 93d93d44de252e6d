"""The reset and one-pass protocols, run in this process by the rules of the toolkit's experiments."""

import math
import random
from collections.abc import Callable, Sequence

from vot.region import Polygon, Rectangle, Region, Special

from trackers import Box, Estimate
from trackers.interface import Frame
from vot_wrappers.benchmark.timed import TimedTracker
from vot_wrappers.datasets.annotations import Region as Annotation
from vot_wrappers.datasets.annotations import upright
from vot_wrappers.scoring.overlap import pixel_overlap, toolkit_region
from vot_wrappers.scoring.runs import FAILURE, SKIPPED, START, Run

RESTART_DELAY = 5  # frames from a failure to the next start


def follow(
    tracker: TimedTracker,
    frame_at: Callable[[int], Frame],
    annotations: Sequence[Annotation | None],
    *,
    resets: bool,
    shift: float = 0.0,
    seed: int = 0,
) -> Run:
    """Track one sequence. As in the toolkit, an absent target is a failure, and the restart waits for it."""
    height, width = frame_at(0).shape[:2]
    truth = [toolkit_region(annotation) for annotation in annotations]
    regions: list[Region] = [Special(SKIPPED)] * len(truth)
    seconds: list[float | None] = [None] * len(truth)
    tracking, next_start = False, 0
    for index, annotation in enumerate(annotations):
        if tracking:
            estimate, seconds[index] = tracker.update(frame_at(index))
            regions[index] = _region_of(estimate)
            if resets and pixel_overlap(regions[index], truth[index], (width, height)) <= 0:
                regions[index] = Special(FAILURE)
                tracking, next_start = False, index + RESTART_DELAY
        elif index >= next_start and annotation:
            # Seeded by the frame, so that all trackers that start here get the same box.
            tracker.init(frame_at(index), _shifted(upright(annotation), shift, random.Random(f"{seed} {index}")))
            regions[index], tracking = Special(START), True
    return Run(regions, truth, (width, height), seconds)


def _shifted(box: Box, shift: float, draws: random.Random) -> Box:
    return box._replace(x=box.x + box.w * draws.uniform(-shift, shift), y=box.y + box.h * draws.uniform(-shift, shift))


def _region_of(estimate: Estimate) -> Region:
    if not all(map(math.isfinite, estimate.box)):
        raise ValueError(f"the tracker's box is not finite: {tuple(estimate.box)}")
    return Polygon(estimate.corners) if estimate.corners else Rectangle(*estimate.box)
