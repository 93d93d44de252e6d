"""A whole evaluation: find what is left to do, run it, and say what failed."""

import json
import shutil
import sys
import uuid
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from tqdm import tqdm
from vot.tracker import Tracker
from vot.workspace import Workspace

from vot_wrappers.entries import entry_of
from vot_wrappers.errors import CommandError
from vot_wrappers.evaluate.executors import Outcomes
from vot_wrappers.evaluate.jobs import Assignment, Failure, Job, lock_of
from vot_wrappers.results.fingerprint import fingerprint
from vot_wrappers.results.status import DAMAGED, UNKNOWN, identity_of, parts_of
from vot_wrappers.results.superseded import keep_only, shelf_of


def evaluate(workspace: Workspace, trackers: list[Tracker], run: Callable[[list[Job]], Outcomes]) -> None:
    """Complete the trackers' results. A failure stops only its own sequence, and raises CommandError at the end."""
    evaluation, directory = uuid.uuid4().hex, Path(workspace.directory)
    assignments = [Assignment(evaluation, directory, t.reference, fingerprint(identity_of(t))) for t in trackers]
    # The toolkit keys its analyses on names alone, so it would show those of earlier results.
    shutil.rmtree(directory / "cache" / "analysis", ignore_errors=True)
    jobs = [job for assignment in assignments for job in _jobs_left(workspace, assignment)]
    if not jobs:
        return
    failures = []
    progress = tqdm(total=sum(job.frames for job in jobs), bar_format="{l_bar}{bar}| {elapsed}<{remaining}")
    with progress, closing(run(jobs)) as outcomes:
        for finished, (job, failure) in enumerate(outcomes, start=1):
            if failure:
                failures.append(f"{job} failed: {failure.reason} (log: {_write_log(workspace, job, failure)})")
                progress.write(failures[-1], file=sys.stderr)
            progress.set_description(f"{finished}/{len(jobs)} jobs", refresh=False)
            progress.update(job.frames)
    if failures:
        raise CommandError(f"the results are incomplete; run again to resume. The first failure: {failures[0]}")


def _jobs_left(workspace: Workspace, assignment: Assignment) -> list[Job]:
    """The longest come first, so that no worker is left alone with a long job at the end."""
    tracker = workspace.registry[assignment.tracker]
    _record_settings(tracker, assignment)
    jobs, shelved = [], Counter[str]()
    for part in parts_of(workspace, tracker):
        with lock_of(assignment.workspace, part):
            shelved.update(keep_only(assignment.fingerprint, part))
            if not part.has_all_runs():
                frames = len(part.sequence) * getattr(part.experiment, "repetitions", 1)
                jobs.append(Job(assignment, part.experiment.identifier, part.sequence.name, frames))
    for origin, count in shelved.items():
        kind = {DAMAGED: "that are damaged", UNKNOWN: "of unknown settings"}.get(origin, "of other settings")
        print(f"{tracker.reference}: moved {count} runs {kind} to {shelf_of(part) / origin}", file=sys.stderr)
    return sorted(jobs, key=lambda job: -job.frames)


def _record_settings(tracker: Tracker, assignment: Assignment) -> None:
    """Say what a fingerprint stands for. Another wrapper's entry is not copied: its variables may be private."""
    if entry_of(tracker):
        record = assignment.workspace / "logs" / f"{assignment.tracker}_{assignment.fingerprint}.json"
        record.parent.mkdir(exist_ok=True)
        record.write_text(json.dumps(identity_of(tracker), indent=1, default=str) + "\n")


def _write_log(workspace: Workspace, job: Job, failure: Failure) -> str:
    with workspace.stack[job.experiment].log(f"{job.assignment.tracker}_{job.sequence}") as log:
        log.write(f"{job}: {failure.reason}\n\n{failure.log}")
        return str(log.name)
