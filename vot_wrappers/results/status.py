"""Whether a tracker's stored results are complete, and were made with the settings that it has now."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from vot.dataset import Sequence
from vot.experiment import Experiment
from vot.tracker import Tracker
from vot.workspace import Workspace

from vot_wrappers.entries import entry_of
from vot_wrappers.results.fingerprint import PROPERTY, fingerprint, identity
from vot_wrappers.results.names import run_names
from vot_wrappers.results.stored import read_run

# What stands in for a run's fingerprint where it has none.
UNKNOWN, DAMAGED = "unknown", "damaged"


@dataclass(frozen=True)
class Part:
    """One tracker's results in one experiment on one sequence: a folder, and the unit of parallel work."""

    tracker: Tracker
    experiment: Experiment
    sequence: Sequence
    root: Path  # the tracker's folder of results

    @property
    def relative(self) -> Path:
        return Path(self.experiment.identifier, self.sequence.name)

    @property
    def folder(self) -> Path:
        return self.root / self.relative

    def origins(self) -> dict[str, str]:
        """For each stored run, the fingerprint of the settings that made it, or UNKNOWN or DAMAGED."""
        return {name: self._origin(name) for name in run_names(self.folder)}

    def has_all_runs(self) -> bool:
        """The toolkit's own verdict, which may raise on a damaged run."""
        return bool(self.experiment.scan(self.tracker, self.sequence)[0])

    def _origin(self, name: str) -> str:
        results = self.experiment.results(self.tracker, self.sequence)
        try:
            read_run(results, name, self.sequence.groundtruth(), self.sequence.size)
        except ValueError:
            return DAMAGED
        stamp = self.folder / f"{name}_{PROPERTY}.value"
        words = stamp.read_text().split() if stamp.is_file() else []
        return words[0] if words and words[0].isalnum() else UNKNOWN


@dataclass(frozen=True)
class Status:
    missing: dict[str, list[str]]  # by experiment, the sequences with a run that is absent or damaged
    stale: bool  # some run was made with other settings
    unverified: bool  # some run does not say which settings made it

    @property
    def complete(self) -> bool:
        return not any(self.missing.values())


def result_status(workspace: Workspace, tracker: Tracker) -> Status:
    missing: dict[str, list[str]] = {experiment.identifier: [] for experiment in workspace.stack}
    seen: set[str] = set()
    for part in parts_of(workspace, tracker):
        origins = set(part.origins().values())
        if DAMAGED in origins or not part.has_all_runs():
            missing[part.experiment.identifier].append(part.sequence.name)
        seen |= origins
    others = seen - {UNKNOWN, DAMAGED, fingerprint(identity_of(tracker))}
    return Status(missing, stale=bool(others), unverified=UNKNOWN in seen)


def parts_of(workspace: Workspace, tracker: Tracker) -> Iterator[Part]:
    root = Path(tracker.storage.base if tracker.storage else workspace.directory, "results", tracker.reference)
    for experiment in workspace.stack:
        for sequence in experiment.transform(list(workspace.dataset)):
            yield Part(tracker, experiment, sequence, root)


def identity_of(tracker: Tracker) -> dict[str, Any]:
    """Of a tracker with a wrapper of its own, only its entry is known."""
    if entry := entry_of(tracker):
        return identity(entry.name, entry.settings)
    return {key: value for key, value in tracker.describe().items() if key not in ("label", "timeout")}
