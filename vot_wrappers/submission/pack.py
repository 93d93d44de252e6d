"""Makes a submission's two archives, or none."""

import zipfile
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from vot.workspace import Workspace

from vot_wrappers.datasets.catalogue import CATALOGUE
from vot_wrappers.entries import entry_of
from vot_wrappers.errors import CommandError
from vot_wrappers.results.status import result_status
from vot_wrappers.scratch import scratch_folder
from vot_wrappers.submission.eligibility import challenge_entered, official_experiments, require_complete
from vot_wrappers.submission.privacy import expanded_variables, require_no_leak
from vot_wrappers.submission.results_archive import read_back, results_files
from vot_wrappers.submission.source_archive import source_files


@dataclass(frozen=True)
class Submission:
    stack: str
    results: Path
    source: Path
    verified: bool  # every run records that it was made with the packed settings


def pack(workspace: Workspace, name: str, folder: Path) -> Submission:
    try:
        return _pack(workspace, name, folder)
    except CommandError as reason:
        raise CommandError(f"cannot submit {name}: {reason}") from reason


def _pack(workspace: Workspace, name: str, folder: Path) -> Submission:
    if name not in workspace.registry:
        raise CommandError(f"it is not in trackers.ini, which has {', '.join(workspace.registry.identifiers())}")
    tracker = workspace.registry[name]
    if (entry := entry_of(tracker)) is None:
        raise CommandError("it has a wrapper of its own, whose source and settings are unknown here: use `vot pack`")
    challenge = challenge_entered(workspace)
    experiments = official_experiments(workspace, challenge)
    status = result_status(workspace, tracker)
    if status.stale:
        raise CommandError(f"its results {status.why_stale}: evaluate it again")
    if status.earlier:
        raise CommandError("its results were made by an earlier version, so not by this source: evaluate it again")
    require_complete(status, experiments, "its results are")

    timestamp = f"{datetime.now():%Y-%m-%dT%H-%M-%S.%f}"
    stem = f"{tracker.identifier}_{timestamp}"
    submission = Submission(
        CATALOGUE[challenge].stack, folder / f"{stem}.zip", folder / f"{stem}_source.zip", not status.unverified
    )
    variables = expanded_variables(tracker)
    archives = {
        submission.source: source_files(tracker, entry, challenge, variables, submission.verified),
        submission.results: results_files(workspace, tracker, experiments, submission.stack, timestamp),
    }
    with scratch_folder(workspace.directory) as scratch:
        for path, files in archives.items():
            require_no_leak(files, Path(workspace.directory), variables)
            _write_zip(Path(scratch, path.name), files)
        read_back(Path(scratch, submission.results.name), workspace, experiments)
        folder.mkdir(exist_ok=True)
        for path in archives:
            Path(scratch, path.name).rename(path)
    return submission


def _write_zip(path: Path, files: Mapping[str, bytes]) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
