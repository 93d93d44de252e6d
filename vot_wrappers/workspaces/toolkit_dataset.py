"""A workspace's sequences, read by the toolkit's own loader under any path."""

import atexit
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from vot.dataset import Dataset, DatasetException, Sequence, load_sequence
from vot.utilities import read_properties

from trackers.tables import read_lines

# The loader takes % and brackets in a path for patterns, and TraX stops at the first byte outside ASCII.
_AWKWARD = re.compile(r"[%*?\[]|[^ -~]")


def load_dataset(path: str) -> Dataset:
    if not (listing := Path(path, "list.txt")).is_file():  # a download writes it last
        raise ValueError(f"{path} has no list.txt: make the workspace ready with `vot-trackers workspace`")
    return Dataset({name: _load(Path(path, name)) for name in read_lines(listing) if name})


def _load(folder: Path) -> Sequence:
    naming_faults = _naming_faults(folder)
    sequence = naming_faults(load_sequence)(str(_plain_link(folder) if _AWKWARD.search(str(folder)) else folder))
    sequence._name, sequence._loader = folder.name, naming_faults(sequence._loader)
    if not sequence.metadata("width"):
        len(sequence)  # a sequence is read on first use, and only then knows its size
    if sequence.metadata("fps", 30) is None:  # the loader drops a rate such as 29.97, which real time needs
        sequence._metadata["fps"] = float(read_properties(str(folder / "sequence"))["fps"] or 30)
    return sequence


@contextmanager
def _naming_faults(folder: Path) -> Iterator[None]:
    try:
        yield
    except (DatasetException, ValueError, AttributeError, IndexError) as error:
        raise ValueError(f"cannot read {folder} ({error}): give it to `vot-trackers workspace --from`") from error


@cache
def _plain_link(folder: Path) -> Path:
    link = Path(tempfile.mkdtemp(prefix="vot-trackers-")) / "sequence"
    atexit.register(shutil.rmtree, link.parent, ignore_errors=True)
    link.symlink_to(folder.absolute(), target_is_directory=True)
    return link
