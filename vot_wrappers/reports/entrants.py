"""The trackers of a report, with their runs read afresh from the workspace."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from vot.experiment import Experiment, SupervisedExperiment, UnsupervisedExperiment
from vot.tracker import Tracker
from vot.workspace import Workspace

import trackers
from vot_wrappers.entries import entry_of
from vot_wrappers.errors import CommandError
from vot_wrappers.results.imported import Annotations, imported_folders, read_imported
from vot_wrappers.results.names import ONE_PASS, RESETS, is_earlier
from vot_wrappers.results.status import result_status
from vot_wrappers.results.stored import read_experiment
from vot_wrappers.scoring import Run, Runs


@dataclass(frozen=True, eq=False)
class Entrant:
    name: str
    runs: dict[str, Runs]  # by protocol: RESETS or ONE_PASS
    backbone: str = ""
    ours: bool = False
    imported: bool = False
    stale: str = ""  # why its results are not current, so that it has no runs here
    earlier: bool = False  # an earlier version of this package made its runs
    missing: dict[str, list[str]] = field(default_factory=dict)  # by protocol, the sequences that lack a run
    annotations: Annotations = field(default_factory=dict)  # an import's own, where they are not the workspace's

    def sequences(self, protocol: str) -> frozenset[str]:
        return frozenset(self.runs.get(protocol, ()))


def experiments_of(workspace: Workspace) -> dict[str, Experiment]:
    """The stack's first experiment under each protocol."""
    kinds = {RESETS: SupervisedExperiment, ONE_PASS: UnsupervisedExperiment}
    found = {protocol: [e for e in workspace.stack if isinstance(e, kind)] for protocol, kind in kinds.items()}
    return {protocol: experiments[0] for protocol, experiments in found.items() if experiments}


def read_entrants(workspace: Workspace, names: Collection[str]) -> list[Entrant]:
    """The named trackers or, with no names, all that have results."""
    registry = workspace.registry
    folders = sorted(Path(workspace.directory, "results").glob("*"))
    evaluated = [folder.name for folder in folders if folder.name in registry and any(folder.glob("*/*/*"))]
    imported = {
        f"{folder.name}_published" if folder.name in registry else folder.name: folder
        for folder in imported_folders(workspace)
    }
    known = [*evaluated, *imported]
    if not known:
        raise CommandError(f"{workspace.directory} has no results yet: run `vot-trackers evaluate` first")
    if unknown := [name for name in names if name not in known]:
        raise CommandError(f"there are no results of {', '.join(unknown)}: choose from {', '.join(known)}")
    entrants = [
        _imported(workspace, name, imported[name]) if name in imported else _evaluated(workspace, registry[name])
        for name in dict.fromkeys(names or known)
    ]
    # What an upgrade left unfinished stays so, and would cut every comparison down to its own sequences.
    return [each for each in entrants if names or not (is_earlier(each.name) and any(each.missing.values()))]


def _imported(workspace: Workspace, name: str, folder: Path) -> Entrant:
    runs, annotations = read_imported(folder, workspace.dataset)
    return Entrant(name, runs, imported=True, annotations=annotations)


def _evaluated(workspace: Workspace, tracker: Tracker) -> Entrant:
    status = result_status(workspace, tracker)
    entry, backbone = None, ""
    with suppress(ValueError):  # the status tells of a faulty entry
        if (entry := entry_of(tracker)) and not status.earlier:  # an earlier version may have had another backbone
            backbone = trackers.describe(entry.name, **entry.settings).backbone
    experiments = {} if status.stale else experiments_of(workspace)
    return Entrant(
        tracker.reference,
        {protocol: _readable_runs(workspace, experiment, tracker) for protocol, experiment in experiments.items()},
        backbone=backbone or tracker.metadata("backbone") or "",
        ours=entry is not None and entry.name in trackers.NAMES,
        stale=status.why_stale,
        earlier=status.earlier,
        missing={protocol: status.missing[experiment.identifier] for protocol, experiment in experiments.items()},
    )


def _readable_runs(workspace: Workspace, experiment: Experiment, tracker: Tracker) -> Runs:
    runs: dict[str, list[Run]] = {}
    for sequence in workspace.dataset:
        with suppress(ValueError):  # the tracker's status lists a sequence with a damaged run as missing
            runs |= read_experiment(experiment, tracker, [sequence])
    return runs
