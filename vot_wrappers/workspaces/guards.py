"""Holds plain `vot` commands to the rule of ours: a stored run counts only for what made it."""

from collections.abc import Callable
from functools import cache
from typing import Any

from vot import get_logger
from vot.analysis import AnalysisProcessor
from vot.dataset import Sequence
from vot.experiment import Experiment, MultiStartExperiment, SupervisedExperiment, UnsupervisedExperiment
from vot.experiment.multirun import MultiRunExperiment
from vot.stack import Stack, resolve_stack
from vot.tracker import Registry, Tracker
from vot.utilities.io import YAMLEncoder
from vot.workspace import Storage, Workspace

from vot_wrappers.errors import CommandError
from vot_wrappers.results.making import StandIn, complete
from vot_wrappers.results.names import is_earlier
from vot_wrappers.results.parts import Part
from vot_wrappers.results.planning import set_aside
from vot_wrappers.results.provenance import Maker, fingerprint_of, maker_of, run_parameters
from vot_wrappers.results.status import Status, result_status
from vot_wrappers.results.superseded import keep_only

Method = Callable[..., Any]


def install() -> None:
    for kind in (SupervisedExperiment, UnsupervisedExperiment, MultiStartExperiment):
        _wrap(kind, "execute", _execute)
    for kind in (MultiRunExperiment, MultiStartExperiment):
        _wrap(kind, "scan", _scan)
    _wrap(AnalysisProcessor, "commit", _commit)
    _wrap(Workspace, "list_results", _list_results)
    _wrap(Tracker, "describe", _describe)
    YAMLEncoder.add_representer(_Variables, lambda dumper, variables: dumper.represent_dict(dict.fromkeys(variables)))
    Stack.name = property(_stack_name)


def unguarded(workspace: Workspace) -> Workspace:
    """For a caller that asks for the results' status itself."""
    for experiment in workspace.stack:
        experiment.is_unguarded = True
    return workspace


def _wrap(owner: type, name: str, wrapper: Method) -> None:
    original = getattr(owner, name)
    setattr(owner, name, lambda *arguments, **options: wrapper(original, *arguments, **options))


def _execute(
    execute: Method,
    experiment: Experiment,
    tracker: Tracker,
    sequence: Sequence,
    force: bool = False,
    callback: Method | None = None,
) -> None:
    """`vot evaluate`."""
    if isinstance(tracker, StandIn):
        execute(experiment, tracker, sequence, force, callback)
        return
    workspace = _workspace(experiment.storage)
    maker = _prepared(workspace, tracker, fingerprint_of(tracker))
    part = Part(tracker, workspace.stack[experiment.identifier], sequence)
    if force:
        with part.lock():
            keep_only(maker, part, force)
    with tracker.runtime() as runtime:
        complete(part, maker, runtime, callback)


def _scan(scan: Method, experiment: Experiment, tracker: Tracker, sequence: Sequence) -> Any:
    """`vot pack`."""
    _require_current(experiment, tracker)
    return scan(experiment, tracker, sequence)


def _commit(
    commit: Method, processor: AnalysisProcessor, analysis: Any, experiment: Experiment, trackers: Any, sequences: Any
) -> Any:
    """`vot analysis` and `vot report`."""
    for tracker in [trackers] if isinstance(trackers, Tracker) else trackers:
        _require_current(experiment, tracker)
    return commit(processor, analysis, experiment, trackers, sequences)


def _list_results(list_results: Method, workspace: Workspace, registry: Registry) -> list[Tracker]:
    """The trackers of a report for which none were named. The toolkit gives up at one that is incomplete."""
    shown = []
    for tracker in list_results(workspace, registry):
        status = _status(workspace.storage, tracker.reference)
        if status.stale:
            get_logger().warning("%s", f"Left out: {_refusal(tracker, status)}")
        elif status.complete or not is_earlier(tracker.reference):
            shown.append(tracker)
    return shown


def _require_current(experiment: Experiment, tracker: Tracker) -> None:
    if getattr(experiment, "is_unguarded", False) or experiment.storage is None:
        return
    status = _status(experiment.storage, tracker.reference)
    if status.stale:
        raise CommandError(_refusal(tracker, status))
    if status.earlier and "earlier" not in tracker.label:
        get_logger().warning("The results of %s were made by an earlier version of vot-trackers", tracker.reference)
        tracker._label += " (earlier)"


def _refusal(tracker: Tracker, status: Status) -> str:
    return f"the results of {tracker.reference} are stale, as they {status.why_stale}: evaluate it again"


# A storage stands for one loading of a workspace, so these last for one command.
@cache
def _workspace(storage: Storage) -> Workspace:
    """The toolkit gives an experiment no way back to its workspace."""
    return unguarded(Workspace.load(storage.base))


@cache
def _status(storage: Storage, reference: str) -> Status:
    workspace = _workspace(storage)
    return result_status(workspace, workspace.registry[reference])


@cache
def _prepared(workspace: Workspace, tracker: Tracker, fingerprint: str) -> Maker:
    """All stale runs go before the first new one is made."""
    set_aside(workspace, tracker, maker := maker_of(tracker))
    return maker


class _Variables(dict[str, str]):
    """An entry's environment, of which `vot pack` writes only the names."""


def _describe(describe: Method, tracker: Tracker) -> dict[str, Any]:
    description: dict[str, Any] = describe(tracker)
    return description | {"env": _Variables(description["env"])}


def _stack_name(stack: Stack) -> str | None:
    """A submission names the challenge's stack, vot2016/rgb, if vot2016/rgb.yaml has that stack's experiments."""
    name: str | None = getattr(stack, "_name", None)
    if name is None or not (official := resolve_stack(name.removesuffix(".yaml"))):
        return name
    return name.removesuffix(".yaml") if _experiments(Stack.read(official)) == _experiments(stack) else "custom"


def _experiments(stack: Stack) -> dict[str, Any]:
    return {
        each.identifier: (run_parameters(each), getattr(each, "repetitions", 1), getattr(each, "early_stop", True))
        for each in stack
    }
