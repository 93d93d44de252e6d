"""Writes a workspace's results where pytracking, pysot and got10k look for a tracker's."""

from collections import Counter
from collections.abc import Collection
from itertools import product
from pathlib import Path

from vot.dataset import Sequence
from vot.experiment import Experiment, SupervisedExperiment, UnsupervisedExperiment
from vot.tracker import Tracker
from vot.workspace import Workspace

from vot_wrappers.errors import CommandError
from vot_wrappers.results.names import RESETS, earlier_name, is_earlier, repetition_name
from vot_wrappers.results.plain import flat_files, got10k_files
from vot_wrappers.results.status import result_status, with_results
from vot_wrappers.results.stored import read_experiment
from vot_wrappers.scoring import Run
from vot_wrappers.scratch import scratch_folder

_KINDS = (SupervisedExperiment, UnsupervisedExperiment)  # the other toolkits know no anchors


def export_results(
    workspace: Workspace, folder: Path, names: Collection[str], overwrite: bool
) -> Counter[tuple[str, str]]:
    """Write all the files or none. Returns the number of sequences for each tracker and experiment."""
    experiments = [each for each in workspace.stack if isinstance(each, _KINDS) and not each.realtime]
    experiments = list({type(each): each for each in reversed(experiments)}.values())  # the first of each kind
    if not experiments:
        raise CommandError("only runs with resets or of one pass can be exported, and this workspace has neither")
    files: dict[Path, str] = {}
    counts: Counter[tuple[str, str]] = Counter()
    for (label, tracker), experiment in product(_trackers(workspace, names).items(), experiments):
        for name, runs in read_experiment(experiment, tracker, workspace.dataset).items():
            written = _files(experiment, runs, workspace.dataset[name])
            files |= {folder / label / path: text for path, text in written.items()}
            counts[label, experiment.identifier] += 1
    changed = (path for path, text in files.items() if path.exists() and path.read_bytes() != text.encode())
    if not overwrite and (path := next(changed, None)):
        raise CommandError(f"{path} holds something else: choose another folder, or pass --overwrite")
    _write(files, folder)
    return counts


def _trackers(workspace: Workspace, names: Collection[str]) -> dict[str, Tracker]:
    """By the name of its folder, which marks the runs of an earlier version."""
    statuses = {name: result_status(workspace, workspace.registry[name]) for name in with_results(workspace, names)}
    if stale := [name for name, status in statuses.items() if status.stale]:
        raise CommandError(f"the results of {', '.join(stale)} are stale: evaluate again, or name other trackers")
    return {
        earlier_name(name) if status.earlier and not is_earlier(name) else name: workspace.registry[name]
        for name, status in statuses.items()
    }


def _files(experiment: Experiment, runs: list[Run], sequence: Sequence) -> dict[str, str]:
    if isinstance(experiment, SupervisedExperiment):
        paths = (f"{RESETS}/{sequence.name}/{repetition_name(sequence.name, n + 1)}.txt" for n in range(len(runs)))
        return {path: "".join(f"{row}\n" for row in run.regions) for path, run in zip(paths, runs, strict=True)}
    nested = got10k_files(runs, sequence) if sequence.metadata("origin") == "got10k" else {}
    return flat_files(runs, sequence) | nested


def _write(files: dict[Path, str], folder: Path) -> None:
    """A full disk stops this before any earlier file is touched."""
    folder.mkdir(parents=True, exist_ok=True)
    with scratch_folder(folder) as scratch:
        for number, text in enumerate(files.values()):
            (scratch / str(number)).write_bytes(text.encode())
        for number, path in enumerate(files):
            path.parent.mkdir(parents=True, exist_ok=True)
            (scratch / str(number)).replace(path)
