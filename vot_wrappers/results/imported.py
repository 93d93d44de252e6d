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
from vot_wrappers.results.stored import read_repetitions
from vot_wrappers.scoring import Run
from vot_wrappers.scoring.overlap import toolkit_region

IMPORTED_AS = {"resets": RESETS, "one_pass": ONE_PASS}  # the protocols that take imports, and their folders

Annotations = dict[str, list[Region]]


def store_of(workspace: Workspace) -> Path:
    return Path(workspace.directory, "imported")


def imported_folders(workspace: Workspace) -> list[Path]:
    return sorted(path for path in store_of(workspace).glob("[!.]*") if path.is_dir())


def read_imported(folder: Path, experiment: str, sequence: Sequence, truth: list[Region] | None) -> list[Run]:
    """A tracker's runs, against the workspace's annotations unless others are given."""
    place = folder / experiment / sequence.name
    return read_runs(place, truth or sequence.groundtruth(), sequence, folder.name) if place.is_dir() else []


def differing_annotations(folder: Path, dataset: Dataset) -> Annotations:
    """Those of a tracker's annotations that are not the workspace's."""
    own = ((sequence, read_own_annotations(annotations_file(folder, sequence.name))) for sequence in dataset)
    return {each.name: truth for each, truth in own if truth and not same_regions(truth, each.groundtruth())}


def same_regions(first: list[Region], second: list[Region]) -> bool:
    return list(map(str, first)) == list(map(str, second))


def annotations_file(folder: Path, sequence: str) -> Path:
    return folder / "annotations" / f"{sequence}.txt"


def read_own_annotations(file: Path) -> list[Region] | None:
    return [toolkit_region(region) for region in read_annotations(file)] if file.is_file() else None


def read_runs(place: Path, truth: list[Region], sequence: Sequence, tracker: str) -> list[Run]:
    try:
        runs = read_repetitions(place, truth, sequence.size)
        if any(not run.starts for run in runs):
            raise ValueError(f"a run on {sequence.name} has no line that marks its start with 1")
    except ValueError as error:
        raise ValueError(f"the raw results of {tracker}: {error}") from error
    return runs
