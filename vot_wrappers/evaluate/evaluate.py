"""A whole evaluation: find what is left to do, run it, and say what failed."""

import shutil
import sys
import uuid
from contextlib import closing
from pathlib import Path

from tqdm import tqdm
from vot.tracker import Tracker
from vot.workspace import Workspace

from vot_wrappers.entries import entry_of
from vot_wrappers.errors import CommandError
from vot_wrappers.evaluate.executors import Cluster, ThisMachine
from vot_wrappers.evaluate.jobs import Assignment, Failure, Job
from vot_wrappers.results.planning import set_aside
from vot_wrappers.results.provenance import Maker, fingerprint_of


def evaluate(workspace: Workspace, trackers: list[Tracker], executor: ThisMachine | Cluster, force: bool) -> None:
    """Complete the trackers' results. A failure stops only its own sequence, and raises CommandError at the end."""
    evaluation, directory = uuid.uuid4().hex, Path(workspace.directory)
    makers = {tracker: executor.maker_of(tracker) for tracker in trackers}
    # The toolkit keys its analyses on names alone, so it would show those of earlier results.
    shutil.rmtree(directory / "cache" / "analysis", ignore_errors=True)
    jobs = [
        Job(Assignment(evaluation, directory, tracker.reference, maker, _device(tracker, maker)), gap)
        for tracker, maker in makers.items()
        # The longest come first, so that no worker is left alone with a long job at the end.
        for gap in sorted(set_aside(workspace, tracker, maker, force), key=lambda gap: -gap.frames)
    ]
    failures = _run(workspace, jobs, executor) if jobs else []
    for tracker, maker in makers.items():
        if fingerprint_of(tracker) != maker.fingerprint:
            raise CommandError(
                f"the code of {tracker.reference}, or a file that its entry names, changed while it ran, so its runs "
                "are stale. A file that the tracker writes itself must have a name that ends in .log"
            )
    if failures:
        raise CommandError(f"the results are incomplete; run again to resume. The first failure: {failures[0]}")


def _device(tracker: Tracker, maker: Maker) -> str:
    """int8 shows that `auto` has found no GPU that it can use."""
    entry = entry_of(tracker)
    return "cpu" if maker.precision == "int8" else entry.device if entry else "auto"


def _run(workspace: Workspace, jobs: list[Job], executor: ThisMachine | Cluster) -> list[str]:
    failures = []
    progress = tqdm(total=sum(job.gap.frames for job in jobs), bar_format="{l_bar}{bar}| {elapsed}<{remaining}")
    with progress, closing(executor.run(jobs)) as outcomes:
        for finished, (job, failure) in enumerate(outcomes, start=1):
            if failure:
                failures.append(f"{job} failed: {failure.reason} (log: {_write_log(workspace, job, failure)})")
                progress.write(failures[-1], file=sys.stderr)
            progress.set_description(f"{finished}/{len(jobs)} jobs", refresh=False)
            progress.update(job.gap.frames)
    return failures


def _write_log(workspace: Workspace, job: Job, failure: Failure) -> str:
    with workspace.stack[job.gap.experiment].log(f"{job.assignment.tracker}_{job.gap.sequence}") as log:
        log.write(f"{job}: {failure.reason}\n\n{failure.log}")
        return str(log.name)
