"""The prompts file that keeps what is drawn in the window."""

import itertools
import sys
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from trackers.video.frames import Source
from trackers.video.outputs.delivery import Destinations
from trackers.video.outputs.protection import Replacement, check_replaceable, recover
from trackers.video.prompt_files import format_prompts
from trackers.video.prompts import Prompt


class DrawnPrompts:
    """It is the user's own work, so an earlier one is never taken for an output of ours."""

    def __init__(self, path: Path | None, others: Destinations, source: Source, mask_files: Sequence[Path]) -> None:
        if path:
            if path.resolve() in map(Path.resolve, others.paths):
                raise ValueError(f"--save-prompts and another output both name {path}")
            recover(path)
            check_replaceable(path, [*source.files, *mask_files], others.overwrite)
        table = others.table if others.table and others.table.suffix else None
        self._stem = table.with_suffix("") if table else Path(Path(source.name).stem.replace(" ", "_") or "video")
        self._path = path
        self._saved = False

    def save(self, prompts: list[Prompt]) -> None:
        names = (Path(f"{self._stem}.prompts{f'-{count}' if count > 1 else ''}.csv") for count in itertools.count(1))
        self._path = self._path or next(name for name in names if not name.exists())
        with closing(Replacement()) as replacement:
            replacement.claim(self._path).write_text(format_prompts(prompts), encoding="utf-8")
            replacement.commit()
        self._saved = True

    def close(self) -> None:
        if self._saved:
            print(f"What you drew is saved: --prompts {self._path} repeats this run", file=sys.stderr)
