"""The benchmark's JSON file, which takes the place of no other file unasked."""

import json
import re
from contextlib import closing
from pathlib import Path

from trackers.video.outputs.protection import Replacement, check_writable, recover
from vot_wrappers.benchmark.summary import Summary
from vot_wrappers.errors import CommandError

_OPENING = re.compile(rb'\{\r?\n "conditions": \{\r?\n')  # a program that saves it again lays it out otherwise


def check_destination(path: Path, overwrite: bool) -> None:
    """Before the runs, which may take hours."""
    recover(path)
    if path.is_dir():
        raise CommandError(f"{path} is a folder: name a file for --json")
    if path.is_file() and not overwrite:
        with path.open("rb") as file:
            if (head := file.read(64)) and not _OPENING.match(head):
                raise CommandError(f"{path} is not as `benchmark` wrote it: choose another name, or pass --overwrite")
    check_writable(path)


def save(summary: Summary, path: Path) -> None:
    """If it fails, as on a full disk, the earlier file comes back."""
    with closing(Replacement()) as replacement:
        replacement.claim(path).write_text(json.dumps(summary, indent=1) + "\n")
        replacement.commit()
