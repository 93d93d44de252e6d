"""What a worker does: one of the toolkit's experiments on one sequence, with a tracker that stays loaded."""

import atexit
import threading
import traceback
from dataclasses import dataclass
from pathlib import Path

from vot.tracker import TrackerException

from vot_wrappers.results.making import complete
from vot_wrappers.results.parts import parts_of
from vot_wrappers.results.planning import Gap
from vot_wrappers.results.provenance import Maker, fingerprint_of
from vot_wrappers.workspaces.loading import open_workspace


@dataclass(frozen=True)
class Assignment:
    """A tracker in one evaluation. A worker keeps it loaded until it is given another."""

    evaluation: str
    workspace: Path
    tracker: str
    maker: Maker
    device: str


@dataclass(frozen=True)
class Job:
    assignment: Assignment
    gap: Gap

    def __str__(self) -> str:
        return f"{self.assignment.tracker} on {self.gap.sequence} ({self.gap.experiment})"


@dataclass(frozen=True)
class Failure:
    reason: str
    log: str

    @classmethod
    def of(cls, error: BaseException) -> "Failure":
        output = error.log if isinstance(error, TrackerException) else None
        reason = " ".join(str(error).split()) or type(error).__name__
        return cls(reason, (output or "") + "".join(traceback.format_exception(error)))


class Station:
    """One worker thread's open workspace and loaded tracker."""

    def __init__(self, assignment: Assignment) -> None:
        self.assignment = assignment
        self._workspace = open_workspace(assignment.workspace)
        self._tracker = self._workspace.registry[assignment.tracker]
        if fingerprint_of(self._tracker) != assignment.maker.fingerprint:
            raise ValueError("this worker sees other settings, code or files than the evaluation started with")
        self.runtime = self._tracker.runtime()

    def run(self, gap: Gap) -> None:
        for part in parts_of(self._workspace, self._tracker, [self._workspace.dataset[gap.source]]):
            if (part.experiment.identifier, part.sequence.name) == (gap.experiment, gap.sequence):
                complete(part, self.assignment.maker, self.runtime)


_stations: dict[int, Station] = {}  # by thread, since a cluster's worker may have several


def run_job(job: Job) -> Failure | None:
    thread = threading.get_ident()
    try:
        if thread in _stations and _stations[thread].assignment != job.assignment:
            _release(thread)
        if thread not in _stations:
            _stations[thread] = Station(job.assignment)
        _stations[thread].run(job.gap)
    except Exception as error:
        _release(thread)
        return Failure.of(error)
    return None


@atexit.register
def release_trackers(evaluation: str | None = None) -> None:
    """End the tracker processes that this worker keeps: all, or those of one evaluation."""
    for thread, station in list(_stations.items()):
        if evaluation in (None, station.assignment.evaluation):
            _release(thread)


def _release(thread: int) -> None:
    if station := _stations.pop(thread, None):
        station.runtime.stop()
