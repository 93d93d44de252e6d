"""The protocols, run in this process. The first two keep the rules of the toolkit's experiments."""

import math
import random
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from vot.region import Region, Special

from trackers import Box, Estimate
from trackers.interface import Frame
from vot_wrappers.benchmark.timed import TimedTracker
from vot_wrappers.datasets.annotations import Region as Annotation
from vot_wrappers.datasets.annotations import upright
from vot_wrappers.datasets.sequences import Sequence
from vot_wrappers.scoring.losses import Verdict
from vot_wrappers.scoring.overlap import pixel_overlap, toolkit_region
from vot_wrappers.scoring.runs import FAILURE, SKIPPED, START, Run

RESTART_DELAY = 5  # frames from a failure to the next start
PATIENCE = 10  # the frames with a wrong result that a user lets pass for each prompt


class Protocol(StrEnum):
    RESETS = "reset"
    ONE_PASS = "one-pass"
    PROMPTED = "prompted"


@dataclass(frozen=True)
class Trial:
    """A run, with what result files do not hold."""

    run: Run
    verdicts: list[Verdict]  # on each tracked frame
    prompts: list[int]  # the frames on which the tracker was corrected


def follow(
    tracker: TimedTracker,
    sequence: Sequence,
    frame_at: Callable[[int], Frame],
    protocol: Protocol,
    *,
    shift: float = 0.0,
    seed: int = 0,
) -> Trial:
    """Track one sequence. As in the toolkit, an absent target is a failure, and the restart waits for it."""

    def prompt(index: int, annotation: Annotation) -> Box:
        # Seeded by the frame, so that all trackers that are prompted here get the same box.
        return _shifted(upright(_over_trax(annotation)), shift, random.Random(f"{seed} {index}"))

    height, width = frame_at(0).shape[:2]
    truth = [toolkit_region(annotation) for annotation in sequence.groundtruth]
    regions: list[Region] = [Special(SKIPPED)] * len(truth)
    seconds: list[float | None] = [None] * len(truth)
    trial = Trial(Run(regions, truth, (width, height), seconds), verdicts=[], prompts=[])
    tracking, next_start, spoilt = False, 0, 0
    for index, annotation in enumerate(sequence.groundtruth):
        if not tracking:
            if index >= next_start and annotation:
                tracker.init(frame_at(index), prompt(index, annotation))
                regions[index], tracking = Special(START), True
            continue
        estimate, seconds[index] = tracker.update(frame_at(index))
        regions[index] = _region_of(estimate)
        overlap = pixel_overlap(regions[index], truth[index], (width, height)) if annotation else 0.0
        trial.verdicts.append(verdict := Verdict(overlap, not annotation, estimate.lost, estimate.confidence))
        if protocol is Protocol.RESETS and verdict.wrong:
            regions[index] = Special(FAILURE)
            tracking, next_start = False, index + RESTART_DELAY
        elif protocol is Protocol.PROMPTED and verdict.quality == 0:
            spoilt += 1
            if spoilt >= PATIENCE and annotation:
                tracker.correct(frame_at(index), prompt(index, annotation))
                trial.prompts.append(index)
                spoilt = 0
    return trial


def _shifted(box: Box, shift: float, draws: random.Random) -> Box:
    return box._replace(x=box.x + box.w * draws.uniform(-shift, shift), y=box.y + box.h * draws.uniform(-shift, shift))


def _region_of(estimate: Estimate) -> Region:
    if not all(map(math.isfinite, estimate.box)):
        raise ValueError(f"the tracker's box is not finite: {tuple(estimate.box)}")
    return toolkit_region(_over_trax(np.ravel(estimate.corners or estimate.box)))


def _over_trax(coordinates: Iterable[float]) -> Annotation:
    """TraX sends float32 as text with four decimals. A tracker can turn even that change into another failure."""
    return tuple(float(np.float32(f"{float(np.float32(value)):.4f}")) for value in coordinates)
