"""Reading a folder of sequences, whichever benchmark's layout it has."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

from vot_wrappers.datasets import vot_folders
from vot_wrappers.datasets.catalogue import CATALOGUE
from vot_wrappers.datasets.sequences import Sequence


def read_dataset(folder: Path) -> list[Sequence]:
    """A sequence for each target in the folder."""
    return [single for sequence in read_folder(folder) for single in sequence.by_target()]


def read_folder(folder: Path) -> list[Sequence]:
    """The sequences, each with all of its objects."""
    if not folder.is_dir():
        raise ValueError(f"{folder} is not a folder")
    sequences = _read_own_layout(folder) or vot_folders.read(folder)
    if not sequences:
        raise ValueError(f"{folder} holds no sequence: expected folders of frames, each with a groundtruth.txt")
    name, count = Counter(sequence.name for sequence in sequences).most_common(1)[0]
    if count > 1:
        raise ValueError(f"{folder} has {count} sequences named {name}")
    return sequences


def _read_own_layout(folder: Path) -> list[Sequence]:
    for row in CATALOGUE.values():
        if row.read and (found := row.read(folder)):
            return [replace(sequence, properties=sequence.properties | {"origin": row.name}) for sequence in found]
    return []
