"""Other people's raw results, kept in the workspace's imported/ folder, which the toolkit never reads.

imported/NAME/EXPERIMENT/SEQUENCE/ holds the runs in the toolkit's format, and imported/NAME/annotations/SEQUENCE.txt
the annotations that they were made against, if the archive had them.
"""

import re
import shutil
import struct
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from statistics import fmean

import numpy as np
from vot.dataset import Dataset, Sequence
from vot.region import Region
from vot.region.io import read_trajectory
from vot.workspace import Workspace

from trackers.tables import read_lines
from vot_wrappers.datasets.annotations import read_annotations
from vot_wrappers.datasets.sequences import write_lines
from vot_wrappers.errors import CommandError
from vot_wrappers.results.archives import read_files
from vot_wrappers.results.names import ONE_PASS, RESETS, subject_of
from vot_wrappers.results.stored import read_folder
from vot_wrappers.scoring import Run, Runs
from vot_wrappers.scoring.overlap import pixel_overlap, toolkit_region
from vot_wrappers.scratch import scratch_folder

# Years reuse a name for another cut of a video, even of the same length, so boxes must agree as well.
_SAME_ANNOTATIONS = 0.4  # mean overlap of two annotations of one video
_SAME_START = 0.2  # mean overlap of a tracker with the annotation, just after it was started
_START_FRAMES = 5

Annotations = dict[str, list[Region]]


@dataclass(frozen=True)
class Import:
    sequences: dict[str, list[str]]  # by tracker, those that were kept
    other_videos: list[str]  # named like one of the workspace's, but not the same video


def imported_folders(workspace: Workspace) -> list[Path]:
    return sorted(path for path in Path(workspace.directory, "imported").glob("[!.]*") if path.is_dir())


def read_imported(folder: Path, dataset: Dataset) -> tuple[dict[str, Runs], Annotations]:
    """A tracker's runs by experiment, and those of its annotations that differ from the workspace's."""
    runs: dict[str, dict[str, list[Run]]] = {RESETS: {}, ONE_PASS: {}}
    differing = {}
    for sequence in dataset:
        truth = _annotations(folder / "annotations", sequence)
        if truth and not same_regions(truth, sequence.groundtruth()):
            differing[sequence.name] = truth
        for experiment, found in runs.items():
            if (place := folder / experiment / sequence.name).is_dir():
                found[sequence.name] = _read_runs(place, truth or sequence.groundtruth(), sequence)
    return dict(runs), differing


def same_regions(first: list[Region], second: list[Region]) -> bool:
    return list(map(str, first)) == list(map(str, second))


def import_results(workspace: Workspace, source: Path, names: Collection[str]) -> Import:
    """Copy the runs on the workspace's sequences, of the named trackers or of all. An error changes nothing."""
    with scratch_folder(workspace.directory) as scratch:
        results, annotations = Path(scratch, "results"), Path(scratch, "annotations")
        _unpack(source, workspace.dataset, names, results, annotations)
        kept: dict[str, set[str]] = {}
        other_videos = set()
        for place in sorted(results.glob("*/*/*")):
            tracker, sequence = place.parents[1], workspace.dataset[place.name]
            if not _is_same_video(place, _annotations(annotations, sequence), sequence):
                other_videos.add(sequence.name)
                shutil.rmtree(place)
                continue
            kept.setdefault(tracker.name, set()).add(sequence.name)
            if (file := annotations / f"{sequence.name}.txt").is_file():
                (tracker / "annotations").mkdir(exist_ok=True)
                shutil.copy(file, tracker / "annotations")
        if not kept or set(names) - kept.keys():
            whose = f" of {', '.join(sorted(set(names) - kept.keys()))}" if names else ""
            raise CommandError(
                f"{source} has no results{whose} on the workspace's videos: they are looked for as "
                f"TRACKER/{RESETS}/SEQUENCE/SEQUENCE_001.txt, with the same frames and target"
            )
        for name in kept:
            target = Path(workspace.directory, "imported", name)
            shutil.rmtree(target, ignore_errors=True)
            target.parent.mkdir(exist_ok=True)
            (results / name).rename(target)
    return Import({name: sorted(sequences) for name, sequences in kept.items()}, sorted(other_videos))


def _unpack(source: Path, dataset: Dataset, names: Collection[str], results: Path, annotations: Path) -> None:
    def target_of(path: PurePosixPath) -> Path | None:
        sequence = path.parent.name
        if sequence not in dataset:
            return None
        if path.name == "groundtruth.txt":
            return annotations / f"{sequence}.txt"
        if len(path.parts) < 4 or subject_of(path.name) != sequence:
            return None
        tracker, experiment = path.parents[2].name, path.parents[1].name
        is_chosen = tracker in names if names else tracker[:1] not in ("", ".")
        is_safe = is_chosen and tracker != ".." and experiment in (RESETS, ONE_PASS)
        return results / tracker / experiment / sequence / path.name if is_safe else None

    for path, content in read_files(source, lambda path: target_of(path) is not None):
        target = target_of(path)
        assert target is not None
        if target.exists() and target.read_bytes() != content:
            raise CommandError(f"{source} has two versions of {path}: unpack it, and import one of its folders")
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(content)
    for run in results.rglob("*.txt"):  # the toolkit reads commas only, and no blank line
        write_lines(run, [",".join(row) for line in read_lines(run) if (row := _cells(line))])


def _cells(line: str) -> list[str]:
    """Beside semicolons, a comma is a decimal mark."""
    return re.findall(r"[^\s,;]+", line.replace(",", ".") if ";" in line else line)


def _annotations(folder: Path, sequence: Sequence) -> list[Region] | None:
    file = folder / f"{sequence.name}.txt"
    return [toolkit_region(region) for region in read_annotations(file)] if file.is_file() else None


def _read_runs(place: Path, truth: list[Region], sequence: Sequence) -> list[Run]:
    try:
        runs = read_folder(place, truth, sequence.size)
        if any(not run.starts for run in runs):
            raise ValueError(f"a run on {sequence.name} has no line that marks its start with 1")
    except ValueError as error:
        raise ValueError(f"the raw results of {place.parents[1].name}: {error}") from error
    return runs


def _is_same_video(place: Path, truth: list[Region] | None, sequence: Sequence) -> bool:
    """Judged by the archive's annotations or, if it has none, by the runs. Damaged runs of this video are an error."""
    ours = sequence.groundtruth()
    if truth is not None:
        if len(truth) != len(ours):
            return False
        if fmean(pixel_overlap(a, b, sequence.size) for a, b in zip(truth, ours, strict=True)) < _SAME_ANNOTATIONS:
            return False
        return bool(_read_runs(place, truth, sequence))
    if _has_other_length(place, len(ours)):
        return False
    runs = _read_runs(place, ours, sequence)
    early = np.concatenate([run.overlaps[start : start + _START_FRAMES] for run in runs for start in run.starts])
    return bool(np.isnan(early).all() or np.nanmean(early) >= _SAME_START)


def _has_other_length(place: Path, frames: int) -> bool:
    try:
        lengths = {len(read_trajectory(str(file))) for file in place.iterdir()}
    except (ValueError, struct.error):
        return False  # damaged, which reading the runs will report by name
    return len(lengths) == 1 and lengths != {frames} and lengths != {0}
