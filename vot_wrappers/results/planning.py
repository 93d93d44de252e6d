"""What is left to do for a tracker, once its stale runs are out of the way."""

import json
import sys
from dataclasses import dataclass
from pathlib import Path

from vot.tracker import Tracker
from vot.workspace import Workspace

from vot_wrappers.errors import CommandError
from vot_wrappers.results.identity import identity_of
from vot_wrappers.results.names import is_earlier
from vot_wrappers.results.parts import parts_of
from vot_wrappers.results.provenance import Maker
from vot_wrappers.results.superseded import Moves, keep_only


@dataclass(frozen=True)
class Gap:
    """A part that lacks runs."""

    source: str  # the dataset's sequence, of which an experiment may make several
    experiment: str
    sequence: str
    frames: int


def set_aside(workspace: Workspace, tracker: Tracker, maker: Maker, force: bool = False) -> list[Gap]:
    """Leave only the runs of `maker` in the tracker's results, say where the others went, and return what lacks."""
    if is_earlier(tracker.reference):
        raise CommandError(f"{tracker.reference} holds the runs of an earlier version: evaluate {tracker.identifier}")
    record = Path(workspace.directory, "logs", f"{tracker.reference}_{maker.fingerprint}.json")
    record.parent.mkdir(exist_ok=True)
    record.write_text(json.dumps(identity_of(tracker), indent=1, sort_keys=True, default=str) + "\n")
    gaps, moves = [], Moves()
    for source in workspace.dataset:
        for part in parts_of(workspace, tracker, [source]):
            with part.lock():
                moves += keep_only(maker, part, force)
                if not part.has_all_runs():
                    gaps.append(Gap(source.name, part.experiment.identifier, part.sequence.name, part.frames))
    for (kind, place), count in moves.items():
        print(f"{tracker.reference}: moved {count} runs {kind} to {place}", file=sys.stderr)
    return gaps
