"""Writing sequences in the VOT format, which the toolkit reads unaided."""

import shutil
from dataclasses import replace
from pathlib import Path

import cv2

from trackers.video.images import read_image
from vot_wrappers.datasets.annotations import write_annotations
from vot_wrappers.datasets.sequences import Sequence, write_lines

_KEPT_PROPERTIES = ("fps", "origin", "uid")


def write_dataset(sequences: list[Sequence], folder: Path, copied_from: Path | None = None) -> list[Sequence]:
    """Write clean annotations and link the frames. Returns the sequences with their frames' new paths.

    No symbolic link points into `copied_from`, whose content may move.
    """
    written = [_write_sequence(sequence, folder / sequence.name, copied_from) for sequence in sequences]
    write_lines(folder / "list.txt", (sequence.name for sequence in sequences))
    return written


def _write_sequence(sequence: Sequence, folder: Path, copied_from: Path | None) -> Sequence:
    height, width = read_image(sequence.frames[0]).shape[:2]
    frames = _write_frames(sequence.frames, folder / "color", copied_from)
    files = {f"groundtruth_{name}.txt": track for name, track in sequence.objects.items()}
    for name, track in (files if len(files) > 1 else {"groundtruth.txt": sequence.groundtruth}).items():
        write_annotations(folder / name, track)
    for tag, flags in sequence.tags.items():
        write_lines(folder / f"{tag}.tag", (str(int(flag)) for flag in flags))
    for name, numbers in sequence.values.items():
        write_lines(folder / f"{name}.value", map(str, numbers))
    properties = {
        "channels.color": f"color/%08d{frames[0].suffix}",
        "format": "default",
        "fps": 30,
        "name": sequence.name,
        "length": len(sequence.frames),
        "width": width,
        "height": height,
    } | {key: value for key, value in sequence.properties.items() if key in _KEPT_PROPERTIES}
    write_lines(folder / "sequence", (f"{key}={value}" for key, value in properties.items()))
    return replace(sequence, frames=frames)


def _write_frames(frames: list[Path], folder: Path, copied_from: Path | None) -> list[Path]:
    """The toolkit takes frames that are numbered from 1, and are all JPEG or all PNG."""
    folder.mkdir(parents=True)
    is_jpeg = all(frame.suffix.lower() in (".jpg", ".jpeg") for frame in frames)
    targets = [folder / f"{number:08d}.{'jpg' if is_jpeg else 'png'}" for number in range(1, len(frames) + 1)]
    for frame, target in zip(frames, targets, strict=True):
        if is_jpeg or frame.suffix.lower() == ".png":
            _link(frame, target, copied_from)
        else:
            cv2.imencode(".png", read_image(frame))[1].tofile(target)
    return targets


def _link(frame: Path, target: Path, copied_from: Path | None) -> None:
    """A hard link outlives the original's name. Across disks there is only the symbolic kind."""
    try:
        target.hardlink_to(frame.resolve() if frame.is_symlink() else frame)
    except OSError:
        original = frame.resolve(strict=True)
        if copied_from and original.is_relative_to(copied_from.resolve()):
            shutil.copyfile(original, target)
        else:
            target.symlink_to(original)
