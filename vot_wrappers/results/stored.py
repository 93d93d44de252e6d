"""Runs from the toolkit's result files. Nothing is cached, so nothing can be stale."""

import struct
from collections.abc import Iterable, Sequence
from pathlib import Path

from vot.dataset import Sequence as VotSequence
from vot.experiment.multirun import MultiRunExperiment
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
    seconds = [trajectory.properties(frame).get("time") for frame in range(len(trajectory))]
    try:
        return Run(trajectory.regions(), truth, size, seconds)
    except ValueError as error:
        raise ValueError(f"the result {name} is damaged: {error}") from error


def read_folder(folder: Path, truth: Sequence[Region], size: Size | None = None) -> list[Run]:
    """Every repetition in a folder that is named after its sequence."""
    results = Results(LocalStorage(str(folder)))
    return [read_run(results, name, truth, size) for name in run_names(folder, folder.name)]


def read_experiment(
    experiment: MultiRunExperiment, tracker: Tracker, sequences: Iterable[VotSequence]
) -> dict[str, list[Run]]:
    """The runs that the toolkit would score. A sequence that has none is left out."""
    runs: dict[str, list[Run]] = {}
    for sequence in sequences:
        results = experiment.results(tracker, sequence)
        for name in repetition_names(experiment, sequence):
            if Trajectory.exists(results, name):
                run = read_run(results, name, sequence.groundtruth(), sequence.size)
                runs.setdefault(sequence.name, []).append(run)
    return runs


def repetition_names(experiment: MultiRunExperiment, sequence: VotSequence) -> list[str]:
    return [repetition_name(sequence.name, number) for number in range(1, experiment.repetitions + 1)]
