"""Changing a workspace's dataset. The old one goes on a shelf with its results, and they come back together."""

import contextlib
import filecmp
import hashlib
import itertools
import shutil
from collections.abc import Iterable
from pathlib import Path

from vot_wrappers.datasets.folders import read_dataset
from vot_wrappers.workspaces.record import dataset_kind, sequences_folder

OUTPUTS = ("results", "imported", "reports", "analysis", "logs", "cache")
_RECORD = "dataset.txt"  # the fingerprint of the dataset that the outputs belong to


def fingerprint(folder: Path) -> str:
    """A digest of all that decides a result: names, annotations and pictures."""
    digest = hashlib.sha256()
    for sequence in sorted(read_dataset(folder), key=lambda sequence: sequence.name):
        digest.update(repr((sequence.name, sequence.groundtruth)).encode())
        for frame in sequence.frames:
            digest.update(frame.read_bytes())
    return digest.hexdigest()[:16]


def shelved_sequences(directory: Path, kind: str) -> Path | None:
    return next(directory.glob(f"shelf/{kind}-{'?' * 16}/sequences"), None)


def replace_sequences(directory: Path, incoming: Path) -> Path | None:
    """Move these sequences into the workspace, and return the shelf that took whatever they displaced.

    Nothing is deleted but an exact copy. Outputs leave before their sequences and return after them, so an
    interruption never leaves them beside another dataset.
    """
    sequences = directory / "sequences"
    old, new = _owner(directory), fingerprint(incoming)
    is_in_place = _same_files(sequences, incoming)
    leaving = _held(directory, [*(OUTPUTS if old != new else []), *([] if is_in_place else ["sequences"])])
    displaced = _free_shelf(directory, f"{dataset_kind(directory)}-{old}", leaving) if leaving else None
    if displaced:
        _move(leaving, directory, displaced)
    (directory / _RECORD).write_text(f"{new}\n")
    if not is_in_place:
        incoming.replace(sequences)
    for shelf in sorted(directory.glob(f"shelf/*-{new}*")):
        _move([name for name in _held(shelf, OUTPUTS) if not _held(directory, [name])], shelf, directory)
        if not (shelf / "sequences").is_symlink() and _same_files(shelf / "sequences", sequences):
            shutil.rmtree(shelf / "sequences")
        if not any(shelf.iterdir()):
            shelf.rmdir()
    return displaced


def _owner(directory: Path) -> str:
    """The fingerprint of the dataset that the workspace's outputs were made on, if that can be known."""
    record = directory / _RECORD
    claims = {record.read_text().strip()} if record.is_file() else set()
    with contextlib.suppress(ValueError, OSError):  # sequences that are gone or damaged make no claim
        claims.add(fingerprint(sequences_folder(directory)))
    return claims.pop() if len(claims) == 1 else "unknown"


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
    names, others = ({p.relative_to(top) for p in top.rglob("*") if not p.is_dir()} for top in (first, second))
    return names == others and all(filecmp.cmp(first / name, second / name, shallow=False) for name in names)
