"""Makes a submission's archives: all of them, or none."""

import zipfile
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from vot.workspace import Workspace

from vot_wrappers.datasets.catalogue import Benchmark
from vot_wrappers.entries import entry_of
from vot_wrappers.errors import CommandError
from vot_wrappers.results.status import result_status
from vot_wrappers.scratch import scratch_folder
from vot_wrappers.submission.eligibility import (
    benchmark_entered,
    official_experiments,
    require_complete,
    require_current,
)
from vot_wrappers.submission.privacy import expanded_variables, require_no_leak
from vot_wrappers.submission.results_archive import plain_files, read_back, toolkit_files
from vot_wrappers.submission.source_archive import source_files


@dataclass(frozen=True)
class Submission:
    benchmark: Benchmark
    results: Path
    source: Path | None  # a tracker with a wrapper of its own has none


def pack(workspace: Workspace, name: str, folder: Path) -> Submission:
    try:
        return _pack(workspace, name, folder)
    except CommandError as reason:
        raise CommandError(f"cannot submit {name}: {reason}") from reason


def _pack(workspace: Workspace, name: str, folder: Path) -> Submission:
    if name not in workspace.registry:
        raise CommandError(f"it is not in trackers.ini, which has {', '.join(workspace.registry.identifiers())}")
    tracker = workspace.registry[name]
    benchmark = benchmark_entered(workspace)
    experiments = official_experiments(workspace, benchmark)
    status = result_status(workspace, tracker)
    require_current(status)
    require_complete(status, experiments, "its results are")

    timestamp = f"{datetime.now():%Y-%m-%dT%H-%M-%S.%f}"
    results, source = (folder / f"{tracker.identifier}_{timestamp}{ending}.zip" for ending in ("", "_source"))
    variables = expanded_variables(tracker)
    if benchmark.toolkit_stack:
        archives = {results: toolkit_files(workspace, tracker, experiments, benchmark.stack, timestamp)}
    else:
        archives = {results: plain_files(workspace, tracker, experiments[0], benchmark)}
    if entry := entry_of(tracker):
        archives[source] = source_files(tracker, entry, benchmark, variables)
    with scratch_folder(workspace.directory) as scratch:
        for path, files in archives.items():
            require_no_leak(files, Path(workspace.directory), variables)
            _write_zip(Path(scratch, path.name), files)
        if benchmark.toolkit_stack:
            read_back(Path(scratch, results.name), workspace, experiments)
        folder.mkdir(exist_ok=True)
        for path in archives:
            Path(scratch, path.name).rename(path)
    return Submission(benchmark, results, source if entry else None)


def _write_zip(path: Path, files: Mapping[str, bytes]) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
