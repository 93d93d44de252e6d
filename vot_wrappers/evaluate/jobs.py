"""What a worker does: one of the toolkit's experiments on one sequence, with a tracker that stays loaded."""

import atexit
import threading
import traceback
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import BaseFileLock, FileLock
from vot.dataset import Frame
from vot.tracker import ObjectStatus, Tracker, TrackerException, TrackerRuntime

from vot_wrappers.results.fingerprint import PROPERTY, fingerprint
from vot_wrappers.results.run_files import StagedResults
from vot_wrappers.results.status import Part, identity_of, parts_of
from vot_wrappers.workspaces.loading import open_workspace

Reply = tuple[list[ObjectStatus], float]


@dataclass(frozen=True)
class Assignment:
    """A tracker in one evaluation. A worker keeps it loaded until it is given another."""

    evaluation: str
    workspace: Path
    tracker: str
    fingerprint: str


@dataclass(frozen=True)
class Job:
    assignment: Assignment
    experiment: str
    sequence: str
    frames: int

    def __str__(self) -> str:
        return f"{self.assignment.tracker} on {self.sequence} ({self.experiment})"


@dataclass(frozen=True)
class Failure:
    reason: str
    log: str

    @classmethod
    def of(cls, error: BaseException) -> "Failure":
        output = error.log if isinstance(error, TrackerException) else None
        reason = " ".join(str(error).split()) or type(error).__name__
        return cls(reason, (output or "") + "".join(traceback.format_exception(error)))


class KeptRuntime(TrackerRuntime):  # type: ignore[misc]
    """A tracker's process that outlives each experiment's `with` block, and whose runs name their settings."""

    def __init__(self, tracker: Tracker, fingerprint: str) -> None:
        super().__init__(tracker)
        self._runtime = tracker.runtime()
        self._fingerprint = fingerprint

    @property
    def multiobject(self) -> bool:
        return bool(self._runtime.multiobject)

    def initialize(self, frame: Frame, new: Any = None, properties: Any = None) -> Reply:
        reply: Reply = self._runtime.initialize(frame, new, properties)
        return reply

    def update(self, frame: Frame, new: Any = None, properties: Any = None) -> Reply:
        objects, seconds = self._runtime.update(frame, new, properties)
        for status in objects:
            # Our own server has already said what it loaded.
            if status.properties.setdefault(PROPERTY, self._fingerprint) != self._fingerprint:
                raise ValueError("the tracker's process loaded other settings than its entry gives here")
        return objects, seconds

    def restart(self) -> None:
        self._runtime.restart()

    def stop(self) -> None:
        # The toolkit keeps every message for the log, and has no public way to drop a finished sequence's.
        self._runtime._output._fragments.clear()

    def close(self) -> None:
        self._runtime.stop()


class StandIn:
    """What an experiment gets in place of the tracker, so that it uses our runtime and our staged results."""

    def __init__(self, runtime: KeptRuntime, results: StagedResults) -> None:
        self.storage = self
        self._runtime, self._results = runtime, results

    def runtime(self) -> KeptRuntime:
        return self._runtime

    def results(self, *_: object) -> StagedResults:
        return self._results


class Station:
    """One worker thread's open workspace and loaded tracker."""

    def __init__(self, assignment: Assignment) -> None:
        self.assignment = assignment
        workspace = open_workspace(assignment.workspace)
        tracker = workspace.registry[assignment.tracker]
        if fingerprint(identity_of(tracker)) != assignment.fingerprint:
            raise ValueError("this worker sees other settings: trackers.ini changed, or its installation differs")
        self._parts = {(part.experiment.identifier, part.sequence.name): part for part in parts_of(workspace, tracker)}
        self.runtime = KeptRuntime(tracker, assignment.fingerprint)

    def run(self, job: Job) -> None:
        part = self._parts[job.experiment, job.sequence]
        with lock_of(self.assignment.workspace, part):
            results = StagedResults(part.folder)
            part.experiment.execute(StandIn(self.runtime, results), part.sequence)
            results.publish()


_stations: dict[int, Station] = {}  # by thread, since a cluster's worker may have several


def run_job(job: Job) -> Failure | None:
    thread = threading.get_ident()
    try:
        if thread in _stations and _stations[thread].assignment != job.assignment:
            _release(thread)
        if thread not in _stations:
            _stations[thread] = Station(job.assignment)
        _stations[thread].run(job)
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


def lock_of(workspace: Path, part: Part) -> BaseFileLock:
    """Makes a second evaluation, or a worker that a cluster gave up for dead, wait its turn at a folder."""
    return FileLock(workspace / "cache" / "locks" / part.tracker.reference / f"{part.relative}.lock")


def _release(thread: int) -> None:
    if station := _stations.pop(thread, None):
        station.runtime.close()
