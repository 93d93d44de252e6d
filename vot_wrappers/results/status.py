"""Whether a tracker's stored results are complete, and were made by what its entry is now."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from vot.tracker import Tracker
from vot.workspace import Workspace

from vot_wrappers.entries import entry_of
from vot_wrappers.errors import CommandError
from vot_wrappers.results.names import is_earlier
from vot_wrappers.results.parts import parts_of
from vot_wrappers.results.provenance import DAMAGED, Maker, fingerprint_of


@dataclass(frozen=True)
class Status:
    missing: dict[str, list[str]]  # by experiment, the sequences with a run that is absent or damaged
    why_stale: str  # completes "its results ...". Empty unless they must not be shown
    earlier: bool  # version 0.2.0 or an older one made them: show them only with a mark that says so
    unverified: bool  # the runs cannot prove that the entry, as it is now, made them

    @property
    def complete(self) -> bool:
        return not any(self.missing.values())

    @property
    def stale(self) -> bool:
        return bool(self.why_stale)


def with_results(workspace: Workspace, names: Collection[str], others: Collection[str] = ()) -> list[str]:
    """The named trackers, which must have results or be among `others`. With no names, all of those."""
    folders = sorted(Path(workspace.directory, "results").glob("*"))
    known = [*(each.name for each in folders if each.name in workspace.registry and any(each.glob("*/*/*"))), *others]
    if not known:
        raise CommandError(f"{workspace.directory} has no results yet: run `vot-trackers evaluate` first")
    if unknown := [name for name in names if name not in known]:
        raise CommandError(f"there are no results of {', '.join(unknown)}: choose from {', '.join(known)}")
    return list(dict.fromkeys(names or known))


def result_status(workspace: Workspace, tracker: Tracker) -> Status:
    missing: dict[str, list[str]] = {experiment.identifier: [] for experiment in workspace.stack}
    makers: set[Maker] = set()
    changed, earlier, unverified = [], False, False
    for part in parts_of(workspace, tracker):
        stamps = part.stamps().values()
        if any(stamp.contradicts(part.conditions) for stamp in stamps):
            changed.append(part.sequence.name)
        elif any(stamp.maker == DAMAGED for stamp in stamps) or not part.has_all_runs():
            missing[part.experiment.identifier].append(part.sequence.name)
        makers |= {stamp.maker for stamp in stamps} - {DAMAGED}
        earlier |= any(stamp.is_earlier for stamp in stamps)
        unverified |= any(stamp.maker != DAMAGED and stamp.conditions != part.conditions for stamp in stamps)
    why_stale = _why_stale(tracker, makers)
    if changed and not why_stale:
        why_stale = f"were made before the annotations, the pictures or an experiment of {changed[0]} changed"
    earlier |= bool(makers) and is_earlier(tracker.reference)
    return Status(missing, why_stale, earlier, unverified)


def _why_stale(tracker: Tracker, makers: set[Maker]) -> str:
    if proven := [maker for maker in makers if maker.precision]:
        try:
            if {maker.fingerprint for maker in proven} != {fingerprint_of(tracker)}:
                return "were made with other settings, code or files than its entry has now"
        except ValueError as error:
            return f"cannot be checked ({error})"
        # A report may be made on another machine than the runs, so any precision of the entry's device will do.
        device = entry.device.partition(":")[0] if (entry := entry_of(tracker)) else ""
        if any((device, maker.precision) in [("cpu", "float16"), ("cuda", "int8")] for maker in proven):
            return "were made on another device than its entry has now"
    return f"mix runs of several kinds ({', '.join(sorted(map(str, makers)))})" if len(makers) > 1 else ""
