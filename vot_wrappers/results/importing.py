"""Brings other people's raw results into a workspace."""

import filecmp
import re
import shutil
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from vot.dataset import Sequence
from vot.workspace import Workspace

from vot_wrappers.errors import CommandError
from vot_wrappers.results.archives import Member, open_archive
from vot_wrappers.results.imported import IMPORTED_AS, annotations_file, read_own_annotations, read_runs, store_of
from vot_wrappers.results.layouts import Layouts, Place
from vot_wrappers.results.names import ONE_PASS
from vot_wrappers.results.unpacking import SAME_ANNOTATIONS, Batch, unpack
from vot_wrappers.scoring.protocols import protocols_of
from vot_wrappers.scratch import scratch_folder

# Benchmarks reuse a name for another cut of a video, even of the same length, so boxes must agree as well.
_SAME_START = 0.2  # mean overlap of a tracker with the annotation, just after it was started
_START_FRAMES = 5


@dataclass(frozen=True)
class Import:
    sequences: dict[str, set[str]]  # by tracker, those that were kept
    replaced: dict[str, set[str]]  # by tracker, those of them on which an earlier import had runs of that experiment
    other_videos: list[str]  # named like one of the workspace's, but of another length or target


def import_results(workspace: Workspace, source: Path, names: Collection[str], alias: str | None = None) -> Import:
    """Copy the runs on the workspace's sequences, of the named trackers or of all. An error changes nothing."""
    if alias is not None and not re.fullmatch(r"\w[\w .+@-]*", alias):
        raise CommandError(f"{alias!r} cannot name a tracker: use letters, digits and _ . + -")
    dataset, store = workspace.dataset, store_of(workspace)
    with scratch_folder(workspace.directory) as scratch:
        with open_archive(source) as members:
            batches, other_videos = unpack(_chosen(members, source, workspace, names, alias), dataset, scratch)
        kept: dict[Path, Batch] = {}
        for batch in batches:
            tracker, experiment, sequence, *_ = batch.place
            if sequence in other_videos or not _is_same_video(batch, scratch, dataset[sequence]):
                continue
            if kept.setdefault(store / tracker / experiment / sequence, batch) is not batch:
                raise CommandError(f"{source} has results of {tracker} on {sequence} under two spellings: remove one")
        done = Import(defaultdict(set), defaultdict(set), _left_out(batches, kept.values()))
        for target, batch in kept.items():
            done.sequences[batch.place.tracker].add(target.name)
            if target.exists():
                done.replaced[batch.place.tracker].add(target.name)
        if not kept or (not alias and set(names) - done.sequences.keys()):
            raise CommandError(
                f"{source} has no results{' of some of these trackers' * bool(kept)} on the workspace's videos. Those "
                f"named {', '.join(done.other_videos)} have another number of rows or another target"
            )
        _move_in(kept, scratch)
    return done


def _chosen(
    members: list[Member], source: Path, workspace: Workspace, names: Collection[str], alias: str | None
) -> list[tuple[Member, Place | None]]:
    """The runs to unpack, and the archive's own annotations, which have no place."""
    experiments = [
        IMPORTED_AS[each.name] for each in protocols_of(workspace.stack, "otb")[0] if each.name in IMPORTED_AS
    ]
    if not experiments:
        raise CommandError("only runs with resets or of one pass can be imported, and this workspace has neither")
    layouts = Layouts(sequence.name for sequence in workspace.dataset if len(sequence.objects()) == 1)
    places = {member.path: layouts.place_of(member.path) for member in members}
    runs = {path: place for path, place in places.items() if place and place.experiment in experiments}
    held = sorted({place.tracker for place in runs.values()})
    if not held:
        raise CommandError(
            f"{source} has no results on the workspace's videos: they are looked for as "
            + " or ".join(f"TRACKER/{experiment}/SEQUENCE/SEQUENCE_001.txt" for experiment in experiments)
            + " or TRACKER/SEQUENCE.txt" * (ONE_PASS in experiments)
        )
    if unknown := [name for name in names if name not in held]:
        raise CommandError(f"{source} has no results of {', '.join(unknown)} on these videos: it has {', '.join(held)}")
    if alias and len(set(names or held)) > 1:
        raise CommandError(f"--as names one tracker: choose one of {', '.join(held)}")
    runs = {path: p._replace(tracker=alias or p.tracker) for path, p in runs.items() if p.tracker in (names or held)}
    annotated = {place.sequence for place in runs.values() if not place.plain}
    return [
        (member, runs.get(member.path))
        for member in members
        if member.path in runs or (member.path.name == "groundtruth.txt" and member.path.parent.name in annotated)
    ]


def _is_same_video(batch: Batch, scratch: Path, sequence: Sequence) -> bool:
    """Judged by the archive's annotations or, if it has none, by the runs. Damaged runs of this video are an error."""
    truth = read_own_annotations(annotations_file(scratch, sequence.name))
    if misfits := {name: rows for name, rows in batch.lengths.items() if rows != len(sequence)}:
        name, rows = misfits.popitem()
        if truth or rows == 0 or len(set(batch.lengths.values())) > 1:
            raise ValueError(f"{name} has {'too many' if rows is None else rows} results for {len(sequence)} frames")
        return False
    runs = read_runs(batch.folder, truth or sequence.groundtruth(), sequence, batch.place.tracker)
    if batch.start_overlaps:
        return min(batch.start_overlaps) >= SAME_ANNOTATIONS
    early = np.concatenate([run.overlaps[start : start + _START_FRAMES] for run in runs for start in run.starts])
    return bool(truth or np.isnan(early).all() or np.nanmean(early) >= _SAME_START)


def _left_out(batches: list[Batch], kept: Collection[Batch]) -> list[str]:
    """The sequences on which a tracker has files, but none that were kept."""
    lacking = {batch.place[:3] for batch in batches} - {batch.place[:3] for batch in kept}
    return sorted({sequence for _, _, sequence in lacking})


def _move_in(batches: dict[Path, Batch], scratch: Path) -> None:
    """A batch takes the place of an earlier import's on the same sequence in the same experiment, and of no other."""
    annotations: dict[Path, Path | None] = {}
    for target in batches:
        tracker, sequence = target.parents[1], target.name
        old, new = annotations_file(tracker, sequence), annotations_file(scratch, sequence)
        others_stay = any(path not in batches for path in _runs_on(tracker, sequence))
        if others_stay and old.exists() and new.exists() and not filecmp.cmp(old, new, shallow=False):
            raise CommandError(
                f"the earlier import of {tracker.name} has other annotations of {sequence}: use --as NAME"
            )
        if new.exists() or not others_stay:
            annotations[old] = new if new.exists() else None
    for number, (target, batch) in enumerate(batches.items()):
        target.parent.mkdir(parents=True, exist_ok=True)
        if target.exists():
            target.rename(scratch / f"replaced-{number}")
        batch.folder.rename(target)
    for old, source in annotations.items():
        old.unlink(missing_ok=True)
        if source:
            old.parent.mkdir(exist_ok=True)
            shutil.copyfile(source, old)


def _runs_on(tracker: Path, sequence: str) -> list[Path]:
    return [experiment / sequence for experiment in tracker.glob("*") if (experiment / sequence).is_dir()]
