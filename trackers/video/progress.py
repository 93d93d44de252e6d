"""The progress bar, and the line that says what was kept."""

import sys
import time
from collections.abc import Sequence

from tqdm import tqdm


class Progress:
    def __init__(self, start: int, total: int | None, destinations: Sequence[str]) -> None:
        self._start = start
        self._destinations = destinations
        self._began = time.perf_counter()
        counter = "{l_bar}{bar}| {n}/{total} frames [{elapsed}<{remaining}" if total else "{n} frames [{elapsed}"
        self._bar = tqdm(total=total, bar_format=counter + "{postfix}]", dynamic_ncols=True)
        self._count = 0

    def advance(self) -> None:
        self._count += 1
        if self._bar.total and self._count > self._bar.total:  # a video's header only estimates its length
            self._bar.total = self._count
        self._bar.set_postfix_str(f"{self._count / (time.perf_counter() - self._began):.1f} fps", refresh=False)
        self._bar.update()

    def close(self) -> None:
        self._bar.close()
        if self._count:
            last = self._start + self._count - 1
            print(f"Frames {self._start} to {last} are kept in {' and '.join(self._destinations)}", file=sys.stderr)
