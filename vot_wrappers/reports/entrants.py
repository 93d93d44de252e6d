"""The trackers of a report, with their runs read afresh from the workspace."""

from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from vot.dataset import Sequence
from vot.region import Special
from vot.tracker import Tracker
from vot.workspace import Workspace

import trackers
from vot_wrappers.entries import entry_of
from vot_wrappers.errors import CommandError
from vot_wrappers.results.imported import (
    IMPORTED_AS,
    Annotations,
    differing_annotations,
    imported_folders,
    read_imported,
)
from vot_wrappers.results.names import is_earlier
from vot_wrappers.results.status import result_status, with_results
from vot_wrappers.results.stored import read_sequence_runs
from vot_wrappers.scoring import Run
from vot_wrappers.scoring.protocols import Protocol
from vot_wrappers.scoring.scores import Scores


@dataclass(frozen=True, eq=False)
class Entrant:
    name: str
    read: Callable[[Protocol, Sequence], list[Run]]  # runs are not kept, as a benchmark's may not fit in memory
    backbone: str = ""
    ours: bool = False
    imported: bool = False
    stale: str = ""  # why its results are not current, so that it has no runs here
    earlier: bool = False  # an earlier version of this package made its runs
    unverified: bool = False  # its runs do not record all that made them
    missing: dict[Protocol, list[str]] = field(default_factory=dict)  # the sequences that lack a run
    annotations: Annotations = field(default_factory=dict)  # an import's own, where they are not the workspace's
    scores: dict[Protocol, Scores[Any]] = field(default_factory=dict)

    @property
    def legend(self) -> str:
        return f"{self.name} ({self.backbone})" if self.backbone else self.name

    def sequences(self, protocol: Protocol) -> frozenset[str]:
        return frozenset(self.scores[protocol].sequences if protocol in self.scores else ())


def read_entrants(workspace: Workspace, protocols: list[Protocol], names: Collection[str]) -> list[Entrant]:
    """The named trackers or, with no names, all that have results."""
    if all(map(_is_withheld, workspace.dataset)):
        raise CommandError(
            "only the first frames are annotated, so the benchmark's server gives the scores: see `vot-trackers pack`"
        )
    registry = workspace.registry
    imported = {
        f"{folder.name}_published" if folder.name in registry else folder.name: folder
        for folder in imported_folders(workspace)
    }
    entrants = [
        _imported(workspace, name, imported[name])
        if name in imported
        else _evaluated(workspace, protocols, registry[name])
        for name in with_results(workspace, names, imported)
    ]
    # What an upgrade left unfinished stays so, and would cut every comparison down to its own sequences.
    entrants = [each for each in entrants if names or not (is_earlier(each.name) and any(each.missing.values()))]
    for sequence in workspace.dataset:  # outermost, since the toolkit keeps only the last few in memory
        for protocol in [] if _is_withheld(sequence) else protocols:
            for entrant in entrants:
                if runs := entrant.read(protocol, sequence):
                    entrant.scores.setdefault(protocol, protocol.new_scores()).add(sequence.name, runs)
    return entrants


def _is_withheld(sequence: Sequence) -> bool:
    tracks = (sequence.object(name) for name in sequence.objects())
    return len(sequence) > 1 and all(isinstance(region, Special) for track in tracks for region in track[1:])


def _imported(workspace: Workspace, name: str, folder: Path) -> Entrant:
    annotations = differing_annotations(folder, workspace.dataset)

    def read(protocol: Protocol, sequence: Sequence) -> list[Run]:
        if protocol.name not in IMPORTED_AS or len(sequence.objects()) > 1:
            return []
        return read_imported(folder, IMPORTED_AS[protocol.name], sequence, annotations.get(sequence.name))

    return Entrant(name, read, imported=True, annotations=annotations)


def _evaluated(workspace: Workspace, protocols: list[Protocol], tracker: Tracker) -> Entrant:
    status = result_status(workspace, tracker)
    entry, backbone = None, ""
    with suppress(ValueError):  # the status tells of a faulty entry
        if (entry := entry_of(tracker)) and not status.earlier:  # an earlier version may have had another backbone
            backbone = trackers.describe(entry.name, **entry.settings).backbone

    def read(protocol: Protocol, sequence: Sequence) -> list[Run]:
        try:
            runs = [] if status.stale else read_sequence_runs(protocol.experiment, tracker, sequence)
        except ValueError:  # the status lists a sequence with a damaged run as missing
            return []
        if protocol.tag:
            tagged = [protocol.tag in sequence.tags(frame) for frame in range(len(sequence))]
            return [run.only(tagged) for run in runs if any(tagged)]
        return runs

    return Entrant(
        tracker.reference,
        read,
        backbone=backbone or tracker.metadata("backbone") or "",
        ours=entry is not None and entry.name in trackers.NAMES,
        stale=status.why_stale,
        earlier=status.earlier,
        unverified=status.unverified and not status.earlier,
        missing={each: status.missing[each.experiment.identifier] for each in protocols if not status.stale},
    )
