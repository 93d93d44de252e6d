"""The archive that a benchmark's server takes."""

import sys
import tempfile
import zipfile
from pathlib import Path

import yaml
from vot import toolkit_version
from vot.experiment import Experiment
from vot.tracker import Tracker
from vot.workspace import Workspace

from vot_wrappers.datasets.catalogue import Benchmark
from vot_wrappers.results.parts import parts_of
from vot_wrappers.results.plain import boxes_text, got10k_files
from vot_wrappers.results.status import result_status
from vot_wrappers.results.stored import read_experiment
from vot_wrappers.submission.eligibility import require_complete


def toolkit_files(
    workspace: Workspace, tracker: Tracker, experiments: list[Experiment], stack: str, timestamp: str
) -> dict[str, bytes]:
    """The files and the manifest of `vot pack`, less the entry's environment."""
    files = {
        (part.relative / name).as_posix(): (part.folder / name).read_bytes()
        for part in parts_of(workspace, tracker)
        if part.experiment in experiments
        for name in part.experiment.scan(tracker, part.sequence)[1]
    }
    entry = tracker.describe()
    manifest = {
        "identifier": tracker.identifier,
        "configuration": {key: entry[key] for key in ("command", "label", "protocol")} | {"arguments": {}, "env": {}},
        "timestamp": timestamp,
        "platform": sys.platform,
        "python": sys.version,
        "toolkit": toolkit_version(),
        "stack": stack,
    }
    return files | {"manifest.yml": yaml.safe_dump(manifest).encode()}


def plain_files(
    workspace: Workspace, tracker: Tracker, experiment: Experiment, benchmark: Benchmark
) -> dict[str, bytes]:
    """GOT-10k takes a folder of repetitions and times for each sequence, and TrackingNet a single file."""
    files: dict[str, str] = {}
    for name, runs in read_experiment(experiment, tracker, workspace.dataset).items():
        sequence = workspace.dataset[name]
        is_got10k = benchmark.submission == "got10k"
        files |= got10k_files(runs, sequence) if is_got10k else {f"{name}.txt": boxes_text(runs[0], sequence)}
    return {name: text.encode() for name, text in files.items()}


def read_back(archive: Path, workspace: Workspace, experiments: list[Experiment]) -> None:
    """Unpack the archive as the challenge would, and parse every run that it must hold."""
    with tempfile.TemporaryDirectory() as scratch, zipfile.ZipFile(archive) as packed:
        identifier = yaml.safe_load(packed.read("manifest.yml"))["identifier"]
        packed.extractall(Path(scratch, "results", identifier))
        unpacked = Tracker(identifier, str(archive), command="", storage=scratch)
        require_complete(result_status(workspace, unpacked), experiments, "the archive, read back, is")
