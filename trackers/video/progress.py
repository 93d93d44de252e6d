"""The progress bar."""

import time
from collections.abc import Generator, Iterable
from typing import TypeVar

from tqdm import tqdm

Item = TypeVar("Item")


def with_progress(
    frames: Iterable[Item], total: int | None, shown: bool, title: str = ""
) -> Generator[Item, None, None]:
    """The bar comes up once the first frame has been dealt with, so a run that is refused prints its cause alone."""
    counter = "{l_bar}{bar}| {n}/{total} frames [{elapsed}<{remaining}" if total else "{n} frames [{elapsed}"
    bar, began = None, 0.0
    try:
        for count, frame in enumerate(frames):
            yield frame
            if bar is None:
                bar = tqdm(
                    desc=title, total=total, bar_format=counter + "{postfix}]", dynamic_ncols=True, disable=not shown
                )
                began = time.perf_counter()
            else:
                bar.set_postfix_str(f"{count / (time.perf_counter() - began):.1f} fps", refresh=False)
            if bar.total and count >= bar.total:  # a video's header only estimates its length
                bar.total = count + 1
            bar.update()
    finally:
        if bar is not None:
            bar.close()
