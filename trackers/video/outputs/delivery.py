"""All the outputs of one run: checked before it, written beside it, and closed however it ends."""

import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Protocol

import av

from trackers.video.background import WriteBehind
from trackers.video.following import TrackedFrame
from trackers.video.frames import Source
from trackers.video.outputs import protection
from trackers.video.outputs.encoding import ENCODINGS, RenderedVideo
from trackers.video.outputs.pictures import PICTURES, MaskFolder, RenderedPicture
from trackers.video.outputs.tables import FORMATS, SUFFIXES
from trackers.video.painter import Painter

FRAMES_TO_START = 2  # the trackers have been started and updated, and every output has taken the results


@dataclass(frozen=True)
class Destinations:
    table: Path | None  # None: standard output
    format: str | None  # None: by the table's suffix
    render: Path | None
    masks: Path | None
    overwrite: bool

    def check(self, source: Source, other_inputs: Sequence[Path]) -> None:
        """Refuse, before any work is done, what would destroy an input, another output or a file of the user's."""
        inputs = [*source.files, *other_inputs]
        frames_folder = file.parent.resolve() if (file := source.file_of(0)) else None
        if self.render and self.render.suffix.lower() not in (suffixes := (*ENCODINGS, *PICTURES)):
            raise ValueError(f"cannot render to {self.render}: the name must end in one of {', '.join(suffixes)}")
        if len({path.resolve() for path in self.paths}) < len(self.paths):
            raise ValueError("two of --output, --render and --masks name the same file")
        for path in filter(None, (self.table, self.render)):
            protection.recover(path)
            protection.check_replaceable(path, inputs, self.overwrite)
            if path.resolve().parent == frames_folder and path.suffix.lower() in PICTURES:
                raise ValueError(f"{path} would become one of the input's frames: choose another folder")
        if not self.format_name:
            raise ValueError(f"{self.table} must end in .csv, .txt (MOT) or .json (COCO), unless --format is given")
        if self.masks:
            if self.masks.resolve() == frames_folder or self.masks.is_file():
                raise ValueError(f"{self.masks} holds the input's frames or is a file: name a folder for the masks")
            protection.check_writable(self.masks)
            protection.recover_all(self.masks)
            for path in self.masks.glob("*.png"):
                protection.check_replaceable(path, other_inputs, self.overwrite)

    @property
    def format_name(self) -> str:
        return self.format or SUFFIXES.get(self.table.suffix.lower() if self.table else "", "")

    @property
    def paths(self) -> list[Path]:
        return [path for path in (self.table, self.render, self.masks) if path]


class Output(Protocol):
    def add(self, frame: TrackedFrame, ids: Mapping[str, int]) -> None: ...
    def close(self) -> None: ...


class Render:
    def __init__(self, path: Path, suffix: str, source: Source, painter: Painter) -> None:
        self._painter = painter
        self._file = (
            RenderedPicture(path, PICTURES[suffix], source.pixel_aspect)
            if suffix in PICTURES
            else RenderedVideo(path, ENCODINGS[suffix], source)
        )

    def add(self, frame: TrackedFrame, ids: Mapping[str, int]) -> None:
        self._file.add(self._painter.paint(frame, ids), frame.time)

    def close(self) -> None:
        self._file.close()


class Delivery(ExitStack):
    """Earlier outputs come back if the run fails before it has started well. From then on, every frame is kept."""

    def __init__(self, destinations: Destinations, source: Source, painter: Painter) -> None:
        super().__init__()
        self._destinations, self._source, self._painter = destinations, source, painter
        self._outputs: list[tuple[Path | str, Output]] = []
        self._numbers = range(0)
        self._with_targets = 0  # frames
        self._replacement = protection.Replacement()
        self._behind = WriteBehind()
        self.push(self._settle)

    def add(self, frame: TrackedFrame, ids: Mapping[str, int]) -> None:
        if not self._outputs:
            self._open()
        self._behind.submit(partial(self._write, frame, ids))

    def _open(self) -> None:
        where, source, claim = self._destinations, self._source, self._replacement.claim
        if masks := where.masks:
            for path in filter(protection.is_ours, list(masks.glob("*.png"))):
                claim(path)  # a longer run's masks must not remain among these
            self._start(masks, lambda: MaskFolder(masks, source, claim))
        if render := where.render:
            self._start(render, lambda: Render(claim(render), render.suffix.lower(), source, self._painter))
        table = FORMATS[where.format_name]
        self._start(where.table or "standard output", lambda: table(where.table and claim(where.table), source))
        self.callback(self._behind.close)

    def _start(self, name: Path | str, create: Callable[[], Output]) -> None:
        with _naming(name):
            output = create()
        self._outputs.append((name, output))
        self.callback(_naming(name)(output.close))

    def _write(self, frame: TrackedFrame, ids: Mapping[str, int]) -> None:
        for name, output in self._outputs:
            with _naming(name):
                output.add(frame, ids)
        self._numbers = range(self._numbers.start if self._numbers else frame.number, frame.number + 1)
        self._with_targets += bool(frame.estimates)
        if self._with_targets == FRAMES_TO_START:
            self._replacement.commit()

    def _settle(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if error is None and self._with_targets:
            self._replacement.commit()
        self._replacement.close()
        if self._replacement.committed and not isinstance(error, WriteError):
            names = " and ".join(str(name) for name, _ in reversed(self._outputs))
            print(f"Frames {self._numbers[0]} to {self._numbers[-1]} are kept in {names}", file=sys.stderr)
        elif error is None:
            raise ValueError("no target is in the frames from --start to --end")


class WriteError(OSError):
    """An output is incomplete."""


@contextmanager
def _naming(output: Path | str) -> Iterator[None]:
    try:
        yield
    except (OSError, av.FFmpegError) as error:
        raise WriteError(f"cannot write {output}: {error.strerror or error}") from error
