"""An annotated sequence, and its folder in the VOT format."""

import shutil
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

import cv2

from trackers.tables import read_lines
from trackers.video.images import list_frames, read_image
from vot_wrappers.datasets.annotations import Region, read_annotations, write_annotations

ABSENT = "absent"  # the tag of frames that have no annotation


@dataclass(frozen=True)
class Sequence:
    name: str
    frames: list[Path]
    groundtruth: list[Region | None]
    tags: dict[str, list[bool]] = field(default_factory=dict)
    properties: dict[str, str] = field(default_factory=dict)

    @classmethod
    def checked(
        cls,
        name: str,
        frames: list[Path],
        groundtruth: list[Region | None],
        tags: dict[str, list[bool]],
        properties: dict[str, str],
    ) -> "Sequence":
        """The sequence from the target's first appearance on, with the frames that lack it tagged."""
        if len(frames) != len(groundtruth):
            raise ValueError(f"sequence {name} has {len(frames)} frames but {len(groundtruth)} annotations")
        absent = [region is None for region in groundtruth]
        if all(absent):
            raise ValueError(f"sequence {name} has no annotated frame")
        start = absent.index(False)
        if any(absent[start:]):
            tags = {**tags, ABSENT: absent}
        tags = {tag: flags[start:] for tag, flags in tags.items()}
        return cls(name, frames[start:], groundtruth[start:], tags, properties)


def find(folder: Path, *names: str) -> Path | None:
    """The first of these lower-case names that the folder holds, in any letter case."""
    held = {path.name.lower(): path for path in folder.iterdir()}
    return next((held[name] for name in names if name in held), None)


def read_sequence(folder: Path) -> Sequence:
    annotations = find(folder, "groundtruth.txt")
    if annotations is None:
        raise ValueError(f"{folder} has no groundtruth.txt")
    properties = read_properties(folder)
    frames = list_frames(_frame_folder(folder, properties.get("channels.color")))
    tag_files = sorted(path for path in folder.glob("[!.]*") if path.suffix.lower() in (".tag", ".label"))
    tags = {path.stem: _read_tag(path, len(frames)) for path in tag_files}
    return Sequence.checked(folder.name, frames, read_annotations(annotations), tags, properties)


def read_properties(folder: Path) -> dict[str, str]:
    """What the folder's `sequence` file says, if it has one."""
    file = folder / "sequence"
    pairs = (line.partition("=") for line in (read_lines(file) if file.is_file() else []))
    return {key.strip(): value.strip() for key, equals, value in pairs if equals}


def write_sequence(sequence: Sequence, folder: Path) -> None:
    """Write a clean copy, which the toolkit reads unaided and which outlives the original."""
    read_image(sequence.frames[0])  # the toolkit takes the size from it: a workspace cannot open if it is damaged
    (folder / "color").mkdir(parents=True)
    is_jpeg = all(frame.suffix.lower() in (".jpg", ".jpeg") for frame in sequence.frames)
    pattern = "color/%08d.jpg" if is_jpeg else "color/%08d.png"
    for number, frame in enumerate(sequence.frames, start=1):
        target = folder / (pattern % number)
        if is_jpeg or frame.suffix.lower() == ".png":
            shutil.copyfile(frame, target)
        else:
            cv2.imencode(".png", read_image(frame))[1].tofile(target)
    write_annotations(folder / "groundtruth.txt", sequence.groundtruth)
    for tag, flags in sequence.tags.items():
        write_lines(folder / f"{tag}.tag", (str(int(flag)) for flag in flags))
    kept = {key: value for key, value in sequence.properties.items() if key in ("fps", "origin", "uid")}
    properties = {"channels.color": pattern, "format": "default", "fps": "30", "name": sequence.name, **kept}
    write_lines(folder / "sequence", (f"{key}={value}" for key, value in properties.items()))


def write_lines(path: Path, lines: Iterable[str]) -> None:
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")


def _frame_folder(folder: Path, channel: str | None) -> Path:
    if channel is None:
        return find(folder, "color", "img") or folder
    path = folder / channel.replace("\\", "/")
    return path.parent if path.suffix else path


def _read_tag(path: Path, length: int) -> list[bool]:
    flags = [line == "1" for line in read_lines(path) if line]
    return (flags + [False] * length)[:length]  # VOT's own tag files may stop at the last tagged frame
