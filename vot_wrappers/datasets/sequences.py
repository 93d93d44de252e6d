"""An annotated sequence, and reading it from a folder in the VOT format."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from trackers.tables import read_lines, split_cells, to_number
from trackers.video.images import list_frames, natural_order
from vot_wrappers.datasets.annotations import Region, Track, read_annotations
from vot_wrappers.datasets.masks import read_objects

ABSENT = "absent"  # the tag of frames that lack the target

_FLAGS = {"true": "1", "yes": "1", "false": "0", "no": "0"}


@dataclass(frozen=True)
class Sequence:
    name: str
    frames: list[Path]
    groundtruth: Track  # of the first target
    tags: dict[str, list[bool]] = field(default_factory=dict)
    properties: dict[str, str] = field(default_factory=dict)
    values: dict[str, list[float]] = field(default_factory=dict)  # a number a frame, such as the anchors
    objects: dict[str, Track] = field(default_factory=dict)  # all, if they have names. `_ignore` is not a target
    mask_files: list[Path] = field(default_factory=list)  # pictures beside the boxes, which `with_masks` reads

    @property
    def targets(self) -> dict[str, Track]:
        return {name: track for name, track in self.objects.items() if not name.startswith("_")}

    @property
    def withheld(self) -> bool:
        """Whether only the first frame is annotated, as in a test split."""
        return len(self.frames) > 1 and all(region is None for region in self.groundtruth[1:])

    def checked(self) -> Self:
        """The sequence from the target's first appearance on, with the frames that lack it tagged."""
        for track in (self.groundtruth, *self.objects.values()):
            if len(track) != len(self.frames):
                raise ValueError(f"sequence {self.name} has {len(self.frames)} frames but {len(track)} annotations")
        absent = [not region for region in self.groundtruth]
        if all(absent):
            raise ValueError(f"sequence {self.name} has no annotated frame")
        if len(self.targets) > 1 or self.withheld:
            return self
        start = absent.index(False)
        return replace(self, tags=self.tags | ({ABSENT: absent} if any(absent[start:]) else {})).from_frame(start)

    def from_frame(self, start: int) -> Self:
        return replace(
            self,
            frames=self.frames[start:],
            groundtruth=self.groundtruth[start:],
            tags={name: flags[start:] for name, flags in self.tags.items()},
            values={name: numbers[start:] for name, numbers in self.values.items()},
            objects={name: track[start:] for name, track in self.objects.items()},
            mask_files=self.mask_files[start:],
        )

    def with_objects(self, objects: Mapping[str, Iterable[Region | None]]) -> Self:
        """With these annotations. Those of a test split give only the first frame."""
        tracks = {name: first_only(list(track), len(self.frames)) for name, track in objects.items()}
        first = next((track for name, track in tracks.items() if not name.startswith("_")), [])
        return replace(self, groundtruth=first, objects=tracks)

    def with_masks(self) -> Self:
        """Annotated by the pictures in its masks/ folder, if it has one."""
        return self.with_objects(read_objects(self.mask_files)).checked() if self.mask_files else self

    def by_target(self) -> list[Self]:
        """A sequence for each target, for protocols that follow one."""
        if len(self.objects) < 2:
            return [self]
        names = {name: f"{self.name}_{name}" if len(self.targets) > 1 else self.name for name in self.targets}
        return [replace(self, name=names[key], groundtruth=self.objects[key], objects={}).checked() for key in names]


def first_only(track: Track, length: int) -> Track:
    """A single row stands for a sequence whose other annotations are withheld."""
    return [*track, *[None] * (length - 1)] if len(track) == 1 else track


def find(folder: Path, *names: str) -> Path | None:
    """The first of these lower-case names that the folder holds, in any letter case."""
    held = {path.name.lower(): path for path in folder.iterdir()}
    return next((held[name] for name in names if name in held), None)


def subfolders(folder: Path) -> list[Path]:
    found = (path for path in folder.glob("[!.]*/") if not path.name.startswith("__"))
    return sorted(found, key=natural_order)


def object_files(folder: Path) -> list[Path]:
    """The toolkit's form for several objects: groundtruth_NAME.txt, and a `sequence` file."""
    return sorted(folder.glob("groundtruth_*.txt"), key=natural_order) if (folder / "sequence").is_file() else []


def read_sequence(folder: Path) -> Sequence:
    properties = read_properties(folder)
    frames = list_frames(_frame_folder(folder, properties.get("channels.color")))
    beside = sorted(path for path in folder.glob("[!.]*") if path.suffix.lower() in (".tag", ".label", ".value"))
    tags = {path.stem: read_flags(path, len(frames)) for path in beside if path.suffix.lower() != ".value"}
    values = {path.stem: read_numbers(path, len(frames)) for path in beside if path.suffix.lower() == ".value"}
    masks = find(folder, "masks")
    sequence = Sequence(folder.name, frames, [], tags, properties, values, {}, list_frames(masks) if masks else [])
    if annotations := find(folder, "groundtruth.txt"):
        track = read_annotations(annotations)
        is_from_a_challenge = "uid" in properties
        return replace(sequence, groundtruth=first_only(track, len(frames)) if is_from_a_challenge else track).checked()
    if files := object_files(folder):
        objects = {file.stem.removeprefix("groundtruth_"): read_annotations(file) for file in files}
        return sequence.with_objects(objects).checked()
    raise ValueError(f"{folder} has no groundtruth.txt")


def read_properties(folder: Path) -> dict[str, str]:
    """What the folder's `sequence` file says, if it has one."""
    file = folder / "sequence"
    pairs = (line.partition("=") for line in (read_lines(file) if file.is_file() else []))
    return {key.strip(): value.strip() for key, equals, value in pairs if equals}


def read_numbers(path: Path, length: int) -> list[float]:
    """A number a frame, in a column or a row. VOT's own files may stop at the last one that is not 0."""
    lines = [line for line in read_lines(path) if line.strip(",;")]
    cells = split_cells(lines[0]) if len(lines) == 1 else [line.strip(',;"') for line in lines]
    try:
        numbers = [to_number(_FLAGS.get(cell.lower(), cell)) for cell in cells]
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
    return (numbers + [0.0] * length)[:length]


def read_flags(path: Path, length: int) -> list[bool]:
    numbers = read_numbers(path, length)
    if other := set(numbers) - {0, 1}:
        raise ValueError(f"{path}: a tag is 1 or 0 on each frame, not {other.pop():g}")
    return [number == 1 for number in numbers]


def write_lines(path: Path, lines: Iterable[str]) -> None:
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")


def _frame_folder(folder: Path, channel: str | None) -> Path:
    if channel is None:
        return find(folder, "color", "img") or folder
    path = folder / channel.replace("\\", "/")
    return path.parent if path.suffix else path
