"""A tracker's results, folder by folder."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from filelock import BaseFileLock, FileLock
from vot.dataset import Sequence
from vot.experiment import Experiment, MultiStartExperiment
from vot.experiment.multistart import find_anchors
from vot.tracker import Tracker
from vot.workspace import Workspace

from vot_wrappers.results.names import run_names
from vot_wrappers.results.provenance import DAMAGED, Stamp, conditions_of
from vot_wrappers.results.stored import read_trajectory


@dataclass(frozen=True)
class Part:
    """One tracker's results in one experiment on one sequence: a folder, and the unit of parallel work."""

    tracker: Tracker
    experiment: Experiment
    sequence: Sequence

    @property
    def workspace(self) -> Path:
        return Path(self.experiment.storage.base)

    @property
    def root(self) -> Path:
        """The tracker's folder of results."""
        base = self.tracker.storage.base if self.tracker.storage else self.workspace
        return Path(base, "results", self.tracker.reference)

    @property
    def relative(self) -> Path:
        return Path(self.experiment.identifier, self.sequence.name)

    @property
    def folder(self) -> Path:
        return self.root / self.relative

    @cached_property
    def conditions(self) -> str:
        return conditions_of(self.experiment, self.sequence)

    @property
    def frames(self) -> int:
        """How many frames all its runs track, at most."""
        if isinstance(self.experiment, MultiStartExperiment):
            return sum(self._anchored_lengths.values())
        return len(self.sequence) * len(self.sequence.objects()) * int(getattr(self.experiment, "repetitions", 1))

    def lock(self) -> BaseFileLock:
        """Makes a second evaluation, or a worker that a cluster gave up for dead, wait its turn at the folder."""
        return FileLock(self.workspace / "cache" / "locks" / self.tracker.reference / f"{self.relative}.lock")

    def stamps(self) -> dict[str, Stamp]:
        """What made each stored run."""
        return {name: self._stamp(name) for name in run_names(self.folder)}

    def has_all_runs(self) -> bool:
        """The toolkit's own verdict, which may raise on a damaged run."""
        if isinstance(self.experiment, MultiStartExperiment) and not self._anchored_lengths:
            raise ValueError(f"{self.sequence.name} has no anchors for the experiment {self.experiment.identifier}")
        return bool(self.experiment.scan(self.tracker, self.sequence)[0])

    def _stamp(self, name: str) -> Stamp:
        stamp = Stamp.read(self.folder, name)
        if stamp.contradicts(self.conditions):  # it may well have another length
            return stamp
        try:
            length = len(read_trajectory(self.experiment.results(self.tracker, self.sequence), name))
        except ValueError:
            return Stamp(DAMAGED)
        expected = self._anchored_lengths.get(int(name.rpartition("_")[2]), len(self.sequence))
        return stamp if length == expected else Stamp(DAMAGED)

    @cached_property
    def _anchored_lengths(self) -> dict[int, int]:
        """By its anchor, the length of each run that starts from one."""
        if not isinstance(self.experiment, MultiStartExperiment):
            return {}
        forward, backward = find_anchors(self.sequence, self.experiment.anchor)
        return {frame: len(self.sequence) - frame for frame in forward} | {frame: frame + 1 for frame in backward}


def parts_of(workspace: Workspace, tracker: Tracker, sequences: Iterable[Sequence] | None = None) -> Iterator[Part]:
    """Sequence by sequence, since the toolkit keeps only the last few in memory."""
    for source in workspace.dataset if sequences is None else sequences:
        for experiment in workspace.stack:
            yield from (Part(tracker, experiment, sequence) for sequence in experiment.transform([source]))
