"""Sequence folders of OTB2013 and OTB2015, as they are distributed."""

import re
from functools import cache
from pathlib import Path
from typing import Any

from trackers.video.images import list_frames
from vot_wrappers.datasets.annotations import Track, read_annotations
from vot_wrappers.datasets.sequences import Sequence, find

ORIGIN = "otb"

_ANNOTATIONS = re.compile(r"groundtruth_rect(\.[0-9]+)?\.txt", re.IGNORECASE)

# Where the benchmark's own code, which the papers ran, differs from the toolkit's table.
_ATTRIBUTES = {"coke": ["IV", "OCC", "FM", "IPR", "OPR"], "crossing": ["SV", "DEF", "BC"]}
_TIGER1_FRAMES, _TIGER1_SKIPPED = 354, 5


def annotation_files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if _ANNOTATIONS.fullmatch(path.name))


def read_targets(folder: Path) -> list[Sequence]:
    """A sequence for each target. Jogging and Skating2 have two; one of Human4's two files is empty."""
    targets = [boxes for boxes in map(read_annotations, annotation_files(folder)) if boxes] or [[]]
    names = [f"{folder.name}-{n + 1}" for n in range(len(targets))] if len(targets) > 1 else [folder.name]
    frames = list_frames(find(folder, "img") or folder)
    return [_sequence(name, frames, boxes) for name, boxes in zip(names, targets, strict=True)]


def plain_name(name: str) -> str:
    """What Jogging-1, jogging.1 and Jogging1 have in common: each toolkit spells them its own way."""
    return re.sub(r"[-._]", "", name.lower())


def _sequence(name: str, frames: list[Path], boxes: Track) -> Sequence:
    facts = _facts().get(plain_name(name), {})
    if len(frames) > len(boxes) and "stop" in facts:  # such as David, annotated from frame 300 to 770
        frames = frames[facts.get("start", 1) - 1 : facts["stop"]]
    zero_based: Track = [(box[0] - 1, box[1] - 1, *box[2:]) if box else None for box in boxes]
    attributes = _ATTRIBUTES.get(plain_name(name), facts.get("attributes", []))
    tags = {attribute: [True] * len(frames) for attribute in attributes}
    sequence = Sequence(name, frames, zero_based, tags, {"origin": ORIGIN}).checked()
    is_whole_tiger1 = plain_name(name) == "tiger1" and len(frames) == _TIGER1_FRAMES
    return sequence.from_frame(_TIGER1_SKIPPED) if is_whole_tiger1 else sequence


@cache
def _facts() -> dict[str, dict[str, Any]]:
    """Each sequence's attributes and annotated range, from the toolkit's table of OTB."""
    from vot.dataset import otb, sequence_reader  # slow to import, and VOT folders do not need it

    sequence_reader.unregister("otb")  # on Python 3.11, the loader that the import adds breaks all loading
    return {plain_name(name): facts for name, facts in otb._SEQUENCES.items()}
