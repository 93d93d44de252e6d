"""Runs from the toolkit's result files. Nothing is cached, so nothing can be stale."""

import struct
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from vot.dataset import Sequence as VotSequence
from vot.experiment import Experiment, MultiStartExperiment
from vot.experiment.multistart import find_anchors
from vot.region import Region
from vot.tracker import Results, Tracker, Trajectory
from vot.workspace import LocalStorage

from vot_wrappers.results.names import repetition_name, run_names
from vot_wrappers.scoring.overlap import Size
from vot_wrappers.scoring.runs import Run


def read_trajectory(results: Results, name: str) -> Trajectory:
    """The run `name`, such as bag_001. A damaged file is a ValueError that names it."""
    try:
        trajectory = Trajectory.read(results, name)
        if any(region is None for region in trajectory):
            raise ValueError("a line is not a region")
        trajectory.properties(len(trajectory) - 1)  # fails if a file of values is cut short
    except (ValueError, IndexError, OSError, struct.error) as error:
        raise ValueError(f"the result {name} is damaged: {error}") from error
    return trajectory


def read_run(results: Results, name: str, truth: Sequence[Region], size: Size | None) -> Run:
    trajectory = read_trajectory(results, name)
    said = [trajectory.properties(frame) for frame in range(len(trajectory))]
    seconds, confidences = ([each.get(key) for each in said] for key in ("time", "confidence"))
    try:
        return Run(trajectory.regions(), truth, size, seconds, confidences)
    except ValueError as error:
        raise ValueError(f"the result {name} is damaged: {error}") from error


def read_repetitions(folder: Path, truth: Sequence[Region], size: Size | None = None) -> list[Run]:
    """Every repetition in a folder that is named after its sequence."""
    results = Results(LocalStorage(str(folder)))
    return [read_run(results, name, truth, size) for name in run_names(folder, folder.name)]


def read_experiment(experiment: Experiment, tracker: Tracker, sequences: Iterable[VotSequence]) -> dict[str, list[Run]]:
    """The runs that the toolkit would score. A sequence that has none is left out."""
    return {each.name: runs for each in sequences if (runs := read_sequence_runs(experiment, tracker, each))}


def read_sequence_runs(experiment: Experiment, tracker: Tracker, sequence: VotSequence) -> list[Run]:
    """The run from each anchor, or each target's repetitions. None, unless every anchor or target has a run."""
    results, ignored = experiment.results(tracker, sequence), sequence.object("_ignore")
    targets = [name for name in sequence.objects() if not name.startswith("_")]
    runs = []
    for target in targets:
        truth = sequence.object(target)
        for names, frames in _expected(experiment, sequence, f"_{target}" if len(targets) > 1 else ""):
            if not (stored := [name for name in names if Trajectory.exists(results, name)]):
                return []
            for name in stored:
                run = read_run(results, name, truth[frames], sequence.size)
                cut = ignored and ignored[frames]
                runs.append(replace(run, target=target, ignored=cut, frames_in_sequence=len(truth)))
    return runs


def _expected(experiment: Experiment, sequence: VotSequence, suffix: str) -> list[tuple[list[str], slice]]:
    """For each start, the names of its runs and the frames that they cover."""
    if not isinstance(experiment, MultiStartExperiment):
        numbers = range(1, experiment.repetitions + 1)
        return [([repetition_name(sequence.name + suffix, number) for number in numbers], slice(None))]
    directions = zip(find_anchors(sequence, experiment.anchor), (1, -1), strict=True)
    return [([f"{sequence.name}_{at:08d}"], slice(at, None, step)) for anchors, step in directions for at in anchors]
