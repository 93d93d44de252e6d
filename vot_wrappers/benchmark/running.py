"""Runs trackers side by side on annotated sequences, without the toolkit's processes and files."""

import shlex
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import as_completed
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from tqdm import tqdm

import trackers
from trackers.interface import Frame
from trackers.video.images import read_image
from vot_wrappers.benchmark.protocol import ProtocolKind, Trial, Video, follow
from vot_wrappers.benchmark.timed import PEERS, InProcess, TimedTracker, start_peer
from vot_wrappers.datasets.annotations import Track
from vot_wrappers.datasets.masks import MaskRegion
from vot_wrappers.datasets.sequences import Sequence
from vot_wrappers.errors import CommandError
from vot_wrappers.workers import gpus_for, local_workers

KEPT_BYTES = 500_000_000  # of a sequence's decoded frames; the rest are decoded again for each run
WARM_UP_FRAMES = 4

Trials = dict[str, list[Trial]]  # by the sequence's name, one for each seed

_warm: set[str] = set()  # the variants that this worker has run


@dataclass(frozen=True)
class Variant:
    """A tracker with its settings."""

    label: str
    name: str
    settings: dict[str, Any]
    backbone: str

    @classmethod
    def parse(cls, text: str, common: dict[str, Any]) -> "Variant":
        """From "NAME [SETTING=VALUE...]". Its own settings win over the common ones, which peers do not get."""
        name, *assignments = shlex.split(text) or [""]
        own = trackers.parse_settings(assignments)
        if name not in PEERS:
            description = trackers.describe(name, **common | own)
            return cls(text, name, description.settings, description.backbone)
        if own:
            raise ValueError(f"{name} runs with OpenCV's defaults and takes no settings")
        return cls(text, name, {}, PEERS[name])


@dataclass(frozen=True)
class Procedure:
    protocol: ProtocolKind
    seeds: range  # one run for each
    shift: float  # how far a start box may be moved, as a share of its size; seed 0 gets the exact box
    from_box: bool  # also where the sequence has masks
    device: str
    peers: Path | None  # the interpreter that has OpenCV's trackers


def run_benchmark(
    sequences: list[Sequence], variants: list[Variant], procedure: Procedure, jobs: int
) -> dict[str, Trials]:
    """Each variant's trials by its label. They take turns, so that a busy moment slows all of them alike."""
    longest_first = sorted(sequences, key=lambda sequence: -len(sequence.frames))
    tasks = [
        (sequence, variant, seed) for sequence in longest_first for seed in procedure.seeds for variant in variants
    ]
    gpus = gpus_for(procedure.device)
    frames = sum(len(sequence.frames) for sequence, _, _ in tasks)
    done: dict[tuple[str, str, int], Trial] = {}
    with local_workers(jobs, gpus) as pool, tqdm(total=frames, unit="frame", leave=False, disable=None) as progress:
        futures = {pool.submit(_run, *task, procedure): task for task in tasks}
        for future in as_completed(futures):
            sequence, variant, seed = futures[future]
            try:
                done[variant.label, sequence.name, seed] = future.result()
            except Exception as error:
                if not isinstance(error, CommandError | trackers.SetupError | ValueError | OSError):
                    traceback.print_exception(error)  # a bug in the tracker, which its author will want to locate
                raise CommandError(f"{variant.label} failed on {sequence.name}: {error}") from error
            progress.update(len(sequence.frames))
    return {
        variant.label: {
            sequence.name: [done[variant.label, sequence.name, seed] for seed in procedure.seeds]
            for sequence in sequences
        }
        for variant in variants
    }


def _run(sequence: Sequence, variant: Variant, seed: int, procedure: Procedure) -> Trial:
    video = Video(_frame_reader(tuple(sequence.frames)), sequence.groundtruth, _masks(sequence, procedure.protocol))
    if variant.label not in _warm:
        # One-off costs, such as compiling, stay out of the frame rate.
        with _start(variant, seed, procedure) as tracker:
            opening = replace(video, groundtruth=video.groundtruth[:WARM_UP_FRAMES])
            follow(tracker, opening, ProtocolKind.ONE_PASS, from_box=procedure.from_box)
        _warm.add(variant.label)
    with _start(variant, seed, procedure) as tracker:
        shift = procedure.shift if seed else 0.0
        return follow(tracker, video, procedure.protocol, from_box=procedure.from_box, shift=shift, seed=seed)


def _masks(sequence: Sequence, protocol: ProtocolKind) -> Track:
    if isinstance(sequence.groundtruth[0], MaskRegion):
        return sequence.groundtruth
    if not (sequence.mask_files and protocol is ProtocolKind.ONE_PASS):
        return []
    masked = sequence.with_masks()
    if len(masked.targets) > 1:
        raise ValueError("its masks show several objects, but its groundtruth.txt has one")
    return masked.groundtruth[:1] if masked.withheld else masked.groundtruth


@contextmanager
def _start(variant: Variant, seed: int, procedure: Procedure) -> Iterator[TimedTracker]:
    if variant.name in PEERS and procedure.peers:
        with start_peer(variant.name, procedure.peers) as peer:
            yield peer
    else:
        tracker = trackers.create(variant.name, device=procedure.device, seed=seed, **variant.settings)
        yield InProcess(tracker, procedure.device)


@lru_cache(maxsize=1)
def _frame_reader(paths: tuple[Path, ...]) -> Callable[[int], Frame]:
    kept: dict[int, Frame] = {}

    def frame_at(index: int) -> Frame:
        frame = kept[index] if index in kept else read_image(paths[index])
        if (index + 1) * frame.nbytes <= KEPT_BYTES:
            kept[index] = frame
        return frame.copy()  # a tracker that draws on its frame must not change the next one's

    return frame_at
