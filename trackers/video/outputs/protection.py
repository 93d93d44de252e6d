"""What keeps the user's files safe from an output: knowing our own, and holding it until its successor is under way."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from trackers.video.prompt_files import OUTPUT_COLUMNS

HEAD_BYTES = 1 << 16
MP4_STUB_BYTES = 200  # a run that is killed in its first second leaves less, with no picture and no comment
EARLIER = ".earlier"

# A table that a spreadsheet or another program has saved has other digits, and is the user's.
_DECIMAL = rb",-?(?:\d+\.\d\d|nan|inf)"
_CSV_HEADINGS = [",".join(OUTPUT_COLUMNS[:count]).encode() + b"\n" for count in (8, None)]  # 0.2.0 had eight columns
_CSV_ROW = re.compile(rb"\d+,.+(?:%s){4},(?:-?\d+\.\d{3}|nan),[01](?:,\d+\.\d{3}(?:%s){8})?\n" % (_DECIMAL, _DECIMAL))
_MOT_ROW = re.compile(rb"\d+,\d+(?:%s){4},1,1,1\.000\n" % _DECIMAL)


def signature(path: Path) -> str:
    """A comment for the head of a file. It holds the name, so that a copy or an edit under another is not ours."""
    return f"vot-trackers track, {os.fsencode(path.resolve().name).hex()}."


def is_ours(path: Path) -> bool:
    with path.open("rb") as file:
        head = file.read(HEAD_BYTES)
        if signature(path).encode() in head or (head[4:8] == b"ftyp" and len(head) < MP4_STUB_BYTES):
            return True
        heading = next((heading for heading in _CSV_HEADINGS if head.startswith(heading)), b"")
        if not (heading or _MOT_ROW.match(head)):
            return False
        file.seek(len(heading))
        row = _CSV_ROW if heading else _MOT_ROW
        return all(row.fullmatch(line) for line in file if line.endswith(b"\n"))  # a full disk cuts the last line


def check_replaceable(path: Path, inputs: Iterable[Path], overwrite: bool) -> None:
    path = Path(os.path.realpath(path)) if not path.exists() else path
    if path.is_dir():
        raise ValueError(f"{path} is a folder: name a file")
    if path.exists() and any(path.samefile(given) for given in inputs):
        raise ValueError(f"{path} is part of the input and would be overwritten: choose another name")
    if _has_content(path) and not (overwrite or is_ours(path)):
        raise ValueError(f"{path} exists, and is not as `track` wrote it: choose another name, or pass --overwrite")
    check_writable(path)


def check_writable(path: Path) -> None:
    nearest = next(place for place in (path, *path.absolute().parents) if place.exists())
    if nearest != path and not nearest.is_dir():
        raise OSError(f"cannot write {path}: {nearest} is not a folder")
    if not os.access(nearest, os.W_OK):
        raise OSError(f"cannot write {path}: {nearest} is read-only")


def recover(path: Path) -> None:
    """Put back an earlier output that was set aside when its successor was killed."""
    path = path.resolve()
    if _aside(path).exists() and (not _has_content(path) or is_ours(path)):
        _aside(path).replace(path)


def recover_all(folder: Path) -> None:
    for aside in folder.glob(f".*{EARLIER}"):
        recover(folder / aside.name[1:].removesuffix(EARLIER))


class Replacement:
    """Earlier outputs step aside for the new ones, and come back unless `commit` is called."""

    def __init__(self) -> None:
        self.committed = False
        self._had_content: dict[Path, bool] = {}

    def claim(self, path: Path) -> Path:
        """Make way for a file of this name."""
        place = path.resolve()
        if not path.exists():
            place.parent.mkdir(parents=True, exist_ok=True)
        if not self.committed and place not in self._had_content and (_has_content(path) or not path.exists()):
            if had_content := path.exists():
                place.replace(_aside(place))
            self._had_content[place] = had_content
        return path if path.exists() else place

    def commit(self) -> None:
        self.committed = True
        for path in self._had_content:
            _aside(path).unlink(missing_ok=True)
        self._had_content.clear()

    def close(self) -> None:
        for path, had_content in self._had_content.items():
            if had_content:
                _aside(path).replace(path)
            else:
                path.unlink(missing_ok=True)


def _has_content(path: Path) -> bool:
    return path.is_file() and path.stat().st_size > 0


def _aside(path: Path) -> Path:
    return path.with_name(f".{path.name}{EARLIER}")
