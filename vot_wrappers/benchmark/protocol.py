"""The protocols, run in this process. The first two keep the rules of the toolkit's experiments."""

import random
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum

import numpy as np
import trax
from vot.region import Region, Special

from trackers import Box, Estimate
from trackers.cues import Cue, box_of
from trackers.interface import Frame, Mask
from vot_wrappers.benchmark.regions import kind_of, reported, start_box
from vot_wrappers.benchmark.timed import TimedTracker
from vot_wrappers.datasets.annotations import Track
from vot_wrappers.scoring.losses import Verdict
from vot_wrappers.scoring.masks import contour_accuracy, pixels_of, region_similarity
from vot_wrappers.scoring.overlap import pixel_overlap, toolkit_region
from vot_wrappers.scoring.runs import FAILURE, SKIPPED, START, Run

RESTART_DELAY = 5  # frames from a failure to the next start
PATIENCE = 10  # the frames with a wrong result that a user lets pass for each prompt


class ProtocolKind(StrEnum):
    RESETS = "reset"
    ONE_PASS = "one-pass"
    PROMPTED = "prompted"


@dataclass(frozen=True)
class Trial:
    """A run, with what result files do not hold."""

    run: Run
    verdicts: list[Verdict] = field(default_factory=list)  # on each tracked frame
    prompts: list[int] = field(default_factory=list)  # the frames on which the tracker was corrected
    j_and_f: list[tuple[float, float]] = field(
        default_factory=list
    )  # on each frame but the first and last, as in DAVIS


@dataclass(frozen=True)
class Video:
    frame_at: Callable[[int], Frame]
    groundtruth: Track
    masks: Track  # for J and F and to start from, beside the boxes or in their place. Empty if it has none


def follow(
    tracker: TimedTracker,
    video: Video,
    protocol: ProtocolKind,
    *,
    from_box: bool = False,
    shift: float = 0.0,
    seed: int = 0,
) -> Trial:
    """Track one sequence. As in the toolkit, an absent target is a failure, and the restart waits for it."""

    def prompt(index: int) -> Cue:
        if video.masks and video.masks[index] and not from_box:
            mask = pixels_of(toolkit_region(video.masks[index]), size)
            return Cue(box_of(mask), mask)
        # Seeded by the frame, so that all trackers that are prompted here get the same box.
        return Cue(_shifted(start_box(video.groundtruth[index] or ()), shift, random.Random(f"{seed} {index}")))

    height, width = video.frame_at(0).shape[:2]
    size = width, height
    truth = [toolkit_region(annotation) for annotation in video.groundtruth]
    regions: list[Region] = [Special(SKIPPED)] * len(truth)
    seconds: list[float | None] = [None] * len(truth)
    trial = Trial(Run(regions, truth, size, seconds))
    tracking, next_start, spoilt = False, 0, 0
    for index, annotation in enumerate(video.groundtruth):
        if not tracking:
            if index >= next_start and annotation:
                tracker.init(video.frame_at(index), prompt(index))
                regions[index], tracking, kind = Special(START), True, kind_of(annotation)
            continue
        estimate, seconds[index] = tracker.update(frame := video.frame_at(index))
        regions[index] = reported(estimate, frame, kind)
        overlap = pixel_overlap(regions[index], truth[index], size) if annotation else 0.0
        trial.verdicts.append(verdict := Verdict(overlap, not annotation, estimate.lost, estimate.confidence))
        if protocol is ProtocolKind.RESETS and verdict.wrong:
            regions[index] = Special(FAILURE)
            tracking, next_start = False, index + RESTART_DELAY
        elif protocol is ProtocolKind.PROMPTED and verdict.quality == 0:
            spoilt += 1
            if spoilt >= PATIENCE and annotation:
                tracker.correct(video.frame_at(index), prompt(index))
                trial.prompts.append(index)
                spoilt = 0
        elif protocol is ProtocolKind.ONE_PASS and index < len(video.masks) - 1:
            found, mask = _mask_of(estimate, frame), pixels_of(toolkit_region(video.masks[index]), size)
            trial.j_and_f.append((region_similarity(found, mask), contour_accuracy(found, mask)))
    return trial


def _shifted(box: Box, shift: float, draws: random.Random) -> Box:
    return box._replace(x=box.x + box.w * draws.uniform(-shift, shift), y=box.y + box.h * draws.uniform(-shift, shift))


def _mask_of(estimate: Estimate, frame: Frame) -> Mask:
    """A tracker that draws no mask is scored by its box, filled."""
    if estimate.lost or (estimate.mask is not None and not estimate.mask.any()):
        return np.zeros(frame.shape[:2], bool)
    return pixels_of(reported(estimate, frame, trax.Region.MASK), (frame.shape[1], frame.shape[0]))
