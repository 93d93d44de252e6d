"""Folders of sequences."""

from collections import Counter
from pathlib import Path

from trackers.tables import read_lines
from trackers.video.images import list_frames, natural_order
from vot_wrappers.datasets import otb
from vot_wrappers.datasets.sequences import Sequence, find, read_sequence, write_lines, write_sequence


def read_dataset(folder: Path) -> list[Sequence]:
    """The VOT or OTB sequences in a folder: those of its list.txt, or else all. It may itself be one sequence."""
    if not folder.is_dir():
        raise ValueError(f"{folder} is not a folder")
    if _is_annotated(folder):
        return _read_targets(folder.resolve())
    if listing := find(folder, "list.txt"):
        sequences = [sequence for name in read_lines(listing) if name for sequence in _read_listed(folder, name)]
    else:
        sequences = [sequence for path in _sequence_folders(folder) for sequence in _read_targets(path)]
    if not sequences:
        raise ValueError(f"{folder} holds no sequence: expected folders of frames, each with a groundtruth.txt")
    name, count = Counter(sequence.name for sequence in sequences).most_common(1)[0]
    if count > 1:
        raise ValueError(f"{folder} has {count} sequences named {name}")
    return sequences


def write_dataset(sequences: list[Sequence], folder: Path) -> None:
    for sequence in sequences:
        write_sequence(sequence, folder / sequence.name)
    write_lines(folder / "list.txt", (sequence.name for sequence in sequences))


def _is_annotated(folder: Path) -> bool:
    return bool(find(folder, "groundtruth.txt") or otb.annotation_files(folder))


def _sequence_folders(folder: Path) -> list[Path]:
    """Frames without annotations count too, so that they are reported and not quietly left out."""
    folders = (path for path in folder.iterdir() if path.is_dir() and not path.name.startswith((".", "__")))
    found = (path for path in folders if _is_annotated(path) or find(path, "color", "img") or list_frames(path))
    return sorted(found, key=natural_order)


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
