"""Runs trackers side by side on annotated sequences, without the toolkit's processes and files."""

import shlex
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import as_completed
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from tqdm import tqdm

import trackers
from trackers.interface import Frame
from trackers.video.images import read_image
from vot_wrappers.benchmark.protocol import follow
from vot_wrappers.benchmark.timed import PEERS, InProcess, TimedTracker, start_peer
from vot_wrappers.datasets.sequences import Sequence
from vot_wrappers.errors import CommandError
from vot_wrappers.scoring import Run, Runs
from vot_wrappers.workers import local_workers, visible_gpus

KEPT_BYTES = 500_000_000  # of a sequence's decoded frames; the rest are decoded again for each run
WARM_UP_FRAMES = 4

_warm: set[str] = set()  # the entrants that this worker has run


@dataclass(frozen=True)
class Entrant:
    label: str
    name: str
    settings: dict[str, Any]

    @classmethod
    def parse(cls, text: str, common: dict[str, Any]) -> "Entrant":
        """From "NAME [SETTING=VALUE...]". Its own settings win over the common ones, which peers do not get."""
        name, *assignments = shlex.split(text) or [""]
        own = trackers.parse_settings(assignments)
        if name not in PEERS:
            return cls(text, name, trackers.describe(name, **common | own).settings)
        if own:
            raise ValueError(f"{name} runs with OpenCV's defaults and takes no settings")
        return cls(text, name, {})


@dataclass(frozen=True)
class Procedure:
    resets: bool
    seeds: range  # one run for each
    shift: float  # how far a start box may be moved, as a share of its size; seed 0 gets the exact box
    device: str
    peers: Path | None  # the interpreter that has OpenCV's trackers


def run_benchmark(
    sequences: list[Sequence], entrants: list[Entrant], procedure: Procedure, jobs: int
) -> dict[str, Runs]:
    """Each entrant's runs by its label. They take turns, so that a busy moment slows all of them alike."""
    longest_first = sorted(sequences, key=lambda sequence: -len(sequence.frames))
    tasks = [
        (sequence, entrant, seed) for sequence in longest_first for seed in procedure.seeds for entrant in entrants
    ]
    gpus = visible_gpus() if procedure.device in ("auto", "cuda") else []
    frames = sum(len(sequence.frames) for sequence, _, _ in tasks)
    done: dict[tuple[str, str, int], Run] = {}
    with local_workers(jobs, gpus) as pool, tqdm(total=frames, unit="frame", leave=False, disable=None) as progress:
        futures = {pool.submit(_run, *task, procedure): task for task in tasks}
        for future in as_completed(futures):
            sequence, entrant, seed = futures[future]
            try:
                done[entrant.label, sequence.name, seed] = future.result()
            except Exception as error:
                if not isinstance(error, CommandError | trackers.SetupError | ValueError | OSError):
                    traceback.print_exception(error)  # a bug in the tracker, which its author will want to locate
                raise CommandError(f"{entrant.label} failed on {sequence.name}: {error}") from error
            progress.update(len(sequence.frames))
    return {
        entrant.label: {
            sequence.name: [done[entrant.label, sequence.name, seed] for seed in procedure.seeds]
            for sequence in sequences
        }
        for entrant in entrants
    }


def _run(sequence: Sequence, entrant: Entrant, seed: int, procedure: Procedure) -> Run:
    frame_at = _frame_reader(tuple(sequence.frames))
    if entrant.label not in _warm:
        # One-off costs, such as compiling and a GPU's first launches, stay out of the frame rate.
        with _start(entrant, seed, procedure) as tracker:
            follow(tracker, frame_at, sequence.groundtruth[:WARM_UP_FRAMES], resets=False)
        _warm.add(entrant.label)
    with _start(entrant, seed, procedure) as tracker:
        shift = procedure.shift if seed else 0.0
        return follow(tracker, frame_at, sequence.groundtruth, resets=procedure.resets, shift=shift, seed=seed)


@contextmanager
def _start(entrant: Entrant, seed: int, procedure: Procedure) -> Iterator[TimedTracker]:
    if entrant.name in PEERS and procedure.peers:
        with start_peer(entrant.name, procedure.peers) as peer:
            yield peer
    else:
        yield InProcess(trackers.create(entrant.name, device=procedure.device, seed=seed, **entrant.settings))


@lru_cache(maxsize=1)
def _frame_reader(paths: tuple[Path, ...]) -> Callable[[int], Frame]:
    kept: dict[int, Frame] = {}

    def frame_at(index: int) -> Frame:
        frame = kept[index] if index in kept else read_image(paths[index])
        if (index + 1) * frame.nbytes <= KEPT_BYTES:
            kept[index] = frame
        return frame.copy()  # a tracker that draws on its frame must not change the next one's

    return frame_at
