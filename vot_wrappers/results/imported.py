"""Other people's raw results, kept in the workspace's imported/ folder, which the toolkit never reads.

imported/NAME/EXPERIMENT/SEQUENCE/ holds the runs in the toolkit's format, and imported/NAME/annotations/SEQUENCE.txt
the annotations that they were made against, if the archive had them.
"""

from pathlib import Path

from vot.dataset import Dataset, Sequence
from vot.region import Region
from vot.workspace import Workspace

from vot_wrappers.datasets.annotations import read_annotations
from vot_wrappers.results.names import ONE_PASS, RESETS
from vot_wrappers.results.stored import read_folder
from vot_wrappers.scoring import Run, Runs
from vot_wrappers.scoring.overlap import toolkit_region

Annotations = dict[str, list[Region]]


def store_of(workspace: Workspace) -> Path:
    return Path(workspace.directory, "imported")


def imported_folders(workspace: Workspace) -> list[Path]:
    return sorted(path for path in store_of(workspace).glob("[!.]*") if path.is_dir())


def read_imported(folder: Path, dataset: Dataset) -> tuple[dict[str, Runs], Annotations]:
    """A tracker's runs by experiment, and those of its annotations that differ from the workspace's."""
    runs: dict[str, dict[str, list[Run]]] = {RESETS: {}, ONE_PASS: {}}
    differing = {}
    for sequence in dataset:
        truth = read_own_annotations(annotations_file(folder, sequence.name))
        if truth and not same_regions(truth, sequence.groundtruth()):
            differing[sequence.name] = truth
        for experiment, found in runs.items():
            if (place := folder / experiment / sequence.name).is_dir():
                found[sequence.name] = read_runs(place, truth or sequence.groundtruth(), sequence, folder.name)
    return dict(runs), differing


def same_regions(first: list[Region], second: list[Region]) -> bool:
    return list(map(str, first)) == list(map(str, second))


def annotations_file(folder: Path, sequence: str) -> Path:
    return folder / "annotations" / f"{sequence}.txt"


def read_own_annotations(file: Path) -> list[Region] | None:
    return [toolkit_region(region) for region in read_annotations(file)] if file.is_file() else None


def read_runs(place: Path, truth: list[Region], sequence: Sequence, tracker: str) -> list[Run]:
    try:
        runs = read_folder(place, truth, sequence.size)
        if any(not run.starts for run in runs):
            raise ValueError(f"a run on {sequence.name} has no line that marks its start with 1")
    except ValueError as error:
        raise ValueError(f"the raw results of {tracker}: {error}") from error
    return runs
