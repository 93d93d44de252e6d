"""One of the toolkit's experiments on one sequence, so that only whole and stamped runs are stored."""

from typing import Any

from vot.dataset import Frame
from vot.experiment import UnsupervisedExperiment
from vot.tracker import ObjectStatus, TrackerRuntime

from vot_wrappers.entries import SCRIPTS
from vot_wrappers.results.parts import Part
from vot_wrappers.results.provenance import Maker, Stamp
from vot_wrappers.results.run_files import StagedResults
from vot_wrappers.results.superseded import keep_only
from vot_wrappers.targets import EMPTY, GUESS, OWN, PRECISION, WHEN_LOST

Reply = tuple[list[ObjectStatus], float]


def complete(part: Part, maker: Maker, runtime: TrackerRuntime, callback: Any = None) -> None:
    """Make the runs that the part lacks. The tracker's process is left running."""
    with part.lock():
        keep_only(maker, part)  # another evaluation may have been here meanwhile
        if not part.has_all_runs():
            stand_in = StandIn(part, runtime, StagedResults(part.folder, Stamp(maker, part.conditions)))
            part.experiment.execute(stand_in, part.sequence, callback=callback)
            stand_in.results().publish()


class StandIn(TrackerRuntime):  # type: ignore[misc]
    """What an experiment gets in place of a tracker, its storage and its process."""

    def __init__(self, part: Part, runtime: TrackerRuntime, results: StagedResults) -> None:
        super().__init__(part.tracker)
        self.storage = self
        self._runtime, self._results = runtime, results
        self._start_properties = _start_properties(part)

    def runtime(self) -> "StandIn":
        return self

    def results(self, *_: object) -> StagedResults:
        return self._results

    @property
    def multiobject(self) -> bool:
        return bool(self._runtime.multiobject)

    def initialize(self, frame: Frame, new: Any = None, properties: Any = None) -> Reply:
        objects, seconds = self._runtime.initialize(frame, new, self._start_properties | (properties or {}))
        expected = self._results.stamp.maker.precision
        if expected != OWN and (used := objects[0].properties[PRECISION]) != expected:
            raise ValueError(f"this machine runs the tracker in {used}, but its other runs are in {expected}")
        return objects, seconds

    def update(self, frame: Frame, new: Any = None, properties: Any = None) -> Reply:
        reply: Reply = self._runtime.update(frame, new, properties)
        return reply

    def restart(self) -> None:
        self._runtime.restart()

    def stop(self) -> None:
        # The toolkit keeps every message for the log, and has no public way to drop a finished sequence's.
        self._runtime._output._fragments.clear()


def _start_properties(part: Part) -> dict[str, str]:
    """VOTS rewards an empty region for an absent target. Where a tracker can fail, a guess is better than none."""
    if part.tracker.describe()["command"] not in SCRIPTS:
        return {}
    if not isinstance(part.experiment, UnsupervisedExperiment):
        return {WHEN_LOST: GUESS}
    return {WHEN_LOST: EMPTY} if part.experiment.multiobject else {}
