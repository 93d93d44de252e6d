"""The plain result files of pytracking, pysot and got10k: an upright box for each frame, from the start box on.

Those toolkits pass a benchmark's annotations to the tracker as they are, so results count pixels as the benchmark does.
"""

from collections.abc import Iterable
from pathlib import Path

from vot.dataset import Sequence

from vot_wrappers.datasets import annotations, otb
from vot_wrappers.results.names import repetition_name
from vot_wrappers.scoring import Run
from vot_wrappers.scoring.overlap import enclosing_box


def read_boxes(file: Path, sequence: Sequence) -> list[annotations.Region | None]:
    """The rows, with pixels counted from 0. None is a frame for which the tracker gave no box."""
    boxes = annotations.read_annotations(file)
    if sequence.name == "monkey-17":  # of LaSOT, on which published results run on past the annotations
        boxes = boxes[: len(sequence)]
    if sequence.metadata("origin") == otb.ORIGIN:
        boxes = _gaps_filled(boxes)  # as OTB's own scoring does
    return [box and _moved(box, -_first_pixel(sequence)) for box in boxes]


def flat_files(runs: list[Run], sequence: Sequence) -> dict[str, str]:
    """Each target's first run, named as pytracking names it, and its times where got10k looks for them."""
    firsts = {run.target: run for run in reversed(runs)}
    files: dict[str, str] = {}
    for target, run in firsts.items():
        name = f"{sequence.name}_{target}" if len(firsts) > 1 else sequence.name
        files |= {f"{name}.txt": boxes_text(run, sequence), f"times/{name}_time.txt": _times([run])}
    return files


def got10k_files(runs: list[Run], sequence: Sequence) -> dict[str, str]:
    name = sequence.name
    files = {f"{name}/{repetition_name(name, n)}.txt": boxes_text(run, sequence) for n, run in enumerate(runs, start=1)}
    return files | {f"{name}/{name}_time.txt": _times(runs)}


def boxes_text(run: Run, sequence: Sequence) -> str:
    """Where the tracker gave no region, its last box stands: pytracking refuses NaN."""
    boxes = _gaps_filled(None if each.is_empty() else enclosing_box(each) for each in [run.truth[0], *run.regions[1:]])
    rows = (_moved(box or (0, 0, 0, 0), _first_pixel(sequence)) for box in boxes)
    return "".join(",".join(f"{value:.4f}" for value in row) + "\n" for row in rows)


def _times(runs: list[Run]) -> str:
    """Seconds on each frame, with a column for each run."""
    frames = zip(*(run.seconds for run in runs), strict=True)
    return "".join(",".join(f"{time or 0:.8f}" for time in times) + "\n" for times in frames)


def _gaps_filled(boxes: Iterable[annotations.Region | None]) -> list[annotations.Region | None]:
    last = None
    return [last := box or last for box in boxes]


def _first_pixel(sequence: Sequence) -> int:
    return int(sequence.metadata("origin") == otb.ORIGIN)


def _moved(region: annotations.Region, pixels: int) -> annotations.Region:
    coordinates = 2 if len(region) == 4 else len(region)
    return (*(value + pixels for value in region[:coordinates]), *region[coordinates:])
