"""Takes runs out of an archive, within limits, and puts them in the toolkit's format."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean

from vot.dataset import Dataset, Sequence

from trackers.tables import read_sheet
from vot_wrappers.datasets.sequences import write_lines
from vot_wrappers.errors import CommandError
from vot_wrappers.results.archives import Member
from vot_wrappers.results.imported import annotations_file, read_own_annotations
from vot_wrappers.results.layouts import Place
from vot_wrappers.results.plain import read_boxes
from vot_wrappers.scoring.overlap import pixel_overlap, toolkit_region
from vot_wrappers.scoring.runs import SKIPPED, START

MAX_TOTAL_BYTES = 2**30
MAX_FILE_BYTES = 16 * 2**20  # some 200,000 frames of rotated boxes
MAX_ROW_BYTES = 16 * 2**10
_DISK_BLOCK = 4096  # what the smallest file takes

SAME_ANNOTATIONS = 0.4  # the least mean overlap of two annotations of one video


@dataclass
class Batch:
    """One tracker's repetitions of one experiment on one sequence, unpacked into a folder."""

    place: Place
    folder: Path
    lengths: dict[str, int | None] = field(default_factory=dict)  # by file, its rows; None for far too many
    start_overlaps: list[float] = field(default_factory=list)  # of the files that give their start box


def unpack(chosen: list[tuple[Member, Place | None]], dataset: Dataset, scratch: Path) -> tuple[list[Batch], set[str]]:
    """The runs in the toolkit's format, and the sequences whose annotations in the archive are of another video."""
    if sum(max(member.size, _DISK_BLOCK) for member, _ in chosen) > MAX_TOTAL_BYTES:
        raise CommandError(f"the results take over {MAX_TOTAL_BYTES // 2**30} GB: name fewer trackers")
    batches: dict[Place, Batch] = {}
    other_videos = set()
    for member, place in chosen:
        sequence = dataset[place.sequence if place else member.path.parent.name]
        with _fetched(member, len(sequence), scratch) as file:
            if place is None:
                if file and _is_same_target(file, sequence):
                    _keep(file, annotations_file(scratch, sequence.name), member)
                else:
                    other_videos.add(sequence.name)
                continue
            folder = Path(scratch, "runs", place.tracker, place.experiment, place.spelling, place.sequence)
            batch = batches.setdefault(place._replace(file="", plain=False), Batch(place, folder))
            batch.lengths[str(member.path)] = _convert(file, place.plain, sequence, batch) if file else None
            if file:
                _keep(file, folder / place.file, member)
    return list(batches.values()), other_videos


@contextmanager
def _fetched(member: Member, frames: int, scratch: Path) -> Iterator[Path | None]:
    """The member as a file, or None if it is far too long for so many frames. Errors about the file name the member."""
    file = scratch / f"incoming{member.path.suffix.lower()}"
    fits = member.size <= min(MAX_FILE_BYTES, MAX_ROW_BYTES * frames)
    if fits:
        file.write_bytes(content := member.read())
    if fits and file.suffix == ".txt":
        lines = content.splitlines()
        if max(map(len, lines), default=0) > MAX_ROW_BYTES:
            raise ValueError(f"{member.path} has a row of over {MAX_ROW_BYTES // 2**10} kB, which is no box")
        fits = len(lines) <= 3 * frames + 100  # room for titles and empty rows
    try:
        yield file if fits else None
    except ValueError as error:
        raise ValueError(str(error).replace(str(file), str(member.path))) from error


def _convert(file: Path, plain: bool, sequence: Sequence, batch: Batch) -> int:
    """Rewrite the file as the toolkit reads it, with commas only and no blank line, and count its rows."""
    if file.suffix == ".bin":
        return int.from_bytes(file.read_bytes()[2:6], "little")
    if plain:
        boxes = read_boxes(file, sequence)
        if boxes and boxes[0]:
            batch.start_overlaps.append(pixel_overlap(toolkit_region(boxes[0]), sequence.groundtruth(0), sequence.size))
        rows = [str(START) if n == 0 else ",".join(map(str, box or [SKIPPED])) for n, box in enumerate(boxes)]
    else:
        rows = [",".join(cell.replace(",", ".") for cell in cells) for cells in read_sheet(file).rows.values()]
    write_lines(file, rows)
    return len(rows)


def _keep(file: Path, target: Path, member: Member) -> None:
    if target.exists() and target.read_bytes() != file.read_bytes():
        raise CommandError(f"there are two versions of {member.path}: import the one folder that you mean")
    target.parent.mkdir(parents=True, exist_ok=True)
    file.replace(target)


def _is_same_target(annotations: Path, sequence: Sequence) -> bool:
    theirs, ours = read_own_annotations(annotations), sequence.groundtruth()
    if theirs is None or len(theirs) != len(ours):
        return False
    return fmean(pixel_overlap(a, b, sequence.size) for a, b in zip(theirs, ours, strict=True)) >= SAME_ANNOTATIONS
