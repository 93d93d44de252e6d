"""Changing a workspace's dataset. The old one goes on a shelf with its results, and they come back together."""

import filecmp
import hashlib
import itertools
import math
import os
import re
import shutil
from collections.abc import Iterable
from pathlib import Path

from vot_wrappers.datasets.annotations import row_of
from vot_wrappers.datasets.folders import read_folder
from vot_wrappers.datasets.sequences import Sequence
from vot_wrappers.workspaces.record import dataset_kind, sequences_folder

OUTPUTS = ("results", "imported", "reports", "analysis", "logs", "cache")
_RECORD = "dataset.txt"  # the digest of the dataset that the outputs belong to
_DIGITS, _DIGITS_OF_0_2 = 12, 16  # version 0.2.0 hashed every frame, so its digests match none of ours
_SAMPLED_FRAMES, _SAMPLED_BYTES = 20, 4096


def dataset_digest(sequences: list[Sequence]) -> str:
    """A name for the dataset: from its annotations and anchors, each frame's size, and the end of some frames."""
    hasher = hashlib.sha256()
    for sequence in sorted(sequences, key=lambda sequence: sequence.name):
        tracks = [track for _, track in sorted(sequence.objects.items())] or [sequence.groundtruth]
        sizes = [frame.stat().st_size for frame in sequence.frames]
        rows = [row_of(region) for track in tracks for region in track]
        hasher.update(repr((sequence.name, rows, sequence.values.get("anchor"), sizes)).encode())
        for index in range(0, len(sizes), math.ceil(len(sizes) / _SAMPLED_FRAMES)):
            with sequence.frames[index].open("rb") as file:
                file.seek(max(sizes[index] - _SAMPLED_BYTES, 0))
                hasher.update(file.read())
    return hasher.hexdigest()[:_DIGITS]


def label_of(kind: str) -> str:
    return kind.replace("/", "_")


def shelved_sequences(directory: Path, kind: str) -> Path | None:
    pattern = re.compile(rf"{re.escape(label_of(kind))}-[0-9a-f]+")
    return next((path for path in directory.glob("shelf/*/sequences") if pattern.fullmatch(path.parent.name)), None)


def replace_sequences(directory: Path, incoming: Path, new: str) -> Path | None:
    """Move in the sequences whose digest is `new`, and return the shelf that took whatever they displaced.

    Nothing is deleted but an exact copy. Outputs leave before their sequences and return after them, so an
    interruption never leaves them beside another dataset.
    """
    sequences = directory / "sequences"
    old = _owner(directory)
    returning = [shelf for shelf in sorted(directory.glob("shelf/*")) if _digest_of_shelf(shelf) == new]
    is_in_place = _same_files(sequences, incoming)
    leaving = _held(directory, [*(OUTPUTS if old != new else []), *([] if is_in_place else ["sequences"])])
    displaced = _free_shelf(directory, f"{label_of(dataset_kind(directory))}-{old}", leaving) if leaving else None
    if displaced:
        _move(leaving, directory, displaced)
    (directory / _RECORD).write_text(f"{new}\n")
    if not is_in_place:
        incoming.replace(sequences)
    for shelf in returning:
        _move([name for name in _held(shelf, OUTPUTS) if not _held(directory, [name])], shelf, directory)
        if not (shelf / "sequences").is_symlink() and _same_files(shelf / "sequences", sequences):
            shutil.rmtree(shelf / "sequences")
        if not any(shelf.iterdir()):
            shelf.rmdir()
    return displaced


def _owner(directory: Path) -> str:
    """The digest of the dataset that the workspace's outputs were made on, if that can be known."""
    record = directory / _RECORD
    recorded = record.read_text().strip() if record.is_file() else ""
    claims = {recorded if len(recorded) == _DIGITS else None, _digest_of_folder(sequences_folder(directory))} - {None}
    return str(claims.pop()) if len(claims) == 1 else "unknown"


def _digest_of_shelf(shelf: Path) -> str | None:
    named = shelf.stem.rpartition("-")[2]
    return _digest_of_folder(shelf / "sequences") if len(named) == _DIGITS_OF_0_2 else named


def _digest_of_folder(folder: Path) -> str | None:
    try:
        return dataset_digest(read_folder(folder))
    except (ValueError, OSError):  # sequences that are gone or damaged make no claim
        return None


def _held(folder: Path, names: Iterable[str]) -> list[str]:
    paths = (folder / name for name in names)
    return [path.name for path in paths if path.is_symlink() or (path.is_dir() and any(path.iterdir()))]


def _free_shelf(directory: Path, label: str, names: list[str]) -> Path:
    shelves = (directory / "shelf" / (f"{label}.{n}" if n > 1 else label) for n in itertools.count(1))
    return next(shelf for shelf in shelves if not _held(shelf, names))


def _move(names: list[str], source: Path, target: Path) -> None:
    target.mkdir(parents=True, exist_ok=True)
    for name in names:
        (source / name).replace(target / name)


def _same_files(first: Path, second: Path) -> bool:
    def same(name: str) -> bool:
        one, other = first / name, second / name
        return one.exists() and other.exists() and (one.samefile(other) or filecmp.cmp(one, other, shallow=False))

    names = _files_under(first)
    return bool(names) and names == _files_under(second) and all(map(same, names))


def _files_under(top: Path) -> set[str]:
    return {f"{Path(folder).relative_to(top)}/{name}" for folder, _, names in os.walk(top) for name in names}
