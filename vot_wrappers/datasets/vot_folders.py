"""Folders of VOT or OTB sequences."""

from pathlib import Path

from trackers.tables import read_lines
from trackers.video.images import list_frames
from vot_wrappers.datasets import otb
from vot_wrappers.datasets.sequences import Sequence, find, object_files, read_sequence, subfolders


def read(folder: Path) -> list[Sequence]:
    """Those of the folder's list.txt, or else all. It may itself be one sequence."""
    if _is_annotated(folder):
        return _read_targets(folder.resolve())
    if listing := find(folder, "list.txt"):
        return [sequence for name in read_lines(listing) if name for sequence in _read_listed(folder, name)]
    return [sequence for path in _sequence_folders(folder) for sequence in _read_targets(path)]


def _is_annotated(folder: Path) -> bool:
    return bool(find(folder, "groundtruth.txt") or otb.annotation_files(folder) or object_files(folder))


def _sequence_folders(folder: Path) -> list[Path]:
    """Frames without annotations count too, so that they are reported and not quietly left out."""
    return [p for p in subfolders(folder) if _is_annotated(p) or find(p, "color", "img") or list_frames(p)]


def _read_targets(folder: Path) -> list[Sequence]:
    is_otb = otb.annotation_files(folder) and not find(folder, "groundtruth.txt")
    return otb.read_targets(folder) if is_otb else [read_sequence(folder)]


def _read_listed(folder: Path, name: str) -> list[Sequence]:
    if (folder / name).is_dir():
        return _read_targets(folder / name)
    wanted = otb.plain_name(name)  # another letter case, or one of two targets, such as Jogging-1
    candidates = (path for path in _sequence_folders(folder) if otb.plain_name(path.name) in (wanted, wanted[:-1]))
    targets = (target for path in candidates for target in _read_targets(path))
    if found := [target for target in targets if otb.plain_name(target.name) == wanted]:
        return found
    raise ValueError(f"list.txt names {name}, which is not in {folder}")
