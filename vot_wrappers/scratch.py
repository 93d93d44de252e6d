"""Folders for work in progress, which is renamed into place once it is whole."""

import itertools
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

_PREFIX = ".vot-trackers-"


@contextmanager
def scratch_folder(parent: Path | str) -> Iterator[Path]:
    """An empty folder under `parent`. It goes when the block ends or, if the command is killed, with the next one."""
    clear_leftovers(Path(parent))
    with tempfile.TemporaryDirectory(prefix=_PREFIX, dir=parent) as held, FileLock(Path(held, "lock")):
        (folder := Path(held, "work")).mkdir()
        yield folder


def clear_leftovers(parent: Path) -> None:
    """Remove the scratch folders that no living command holds."""
    for work in parent.glob(f"{_PREFIX}*/work"):
        with suppress(OSError):  # it is in use, or not ours to remove
            with FileLock(work.with_name("lock"), timeout=0):
                shutil.rmtree(work)
            shutil.rmtree(work.parent)


def make_way(file: Path) -> Path:
    """Rename a file of the user's that stands where one of ours belongs."""
    names = (file.with_stem(f"{file.stem}.yours{number if number > 1 else ''}") for number in itertools.count(1))
    return file.rename(next(name for name in names if not name.exists()))
