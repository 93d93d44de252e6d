"""Mends what vot-toolkit 0.7.4 gets wrong, in the process that imports this module.

The toolkit imports a stack's analyses before it reads a sequence or starts a tracker. Our stacks name theirs through
this module, so plain `vot` commands are mended too, in our workspaces only.
"""

import atexit
import os
import shlex
import shutil
import sys
import tempfile
from functools import cache, partial
from pathlib import Path
from typing import Any

import vot
import vot.tracker
import vot.workspace
from vot.analysis.accuracy import AverageAccuracy
from vot.dataset import BasedSequence, Channel, Dataset, SequenceData
from vot.stack import Stack
from vot.tracker.trax import trax_python_adapter

from trackers.interface import Frame
from trackers.video.images import read_image
from vot_wrappers.datasets.folders import read_dataset
from vot_wrappers.datasets.sequences import Sequence
from vot_wrappers.scoring.analysis import DefinitionEAO
from vot_wrappers.scoring.overlap import toolkit_region

__all__ = ["AverageAccuracy", "DefinitionEAO"]


class FileChannel(Channel):  # type: ignore[misc]
    """Frames as a list of files. The toolkit's own channel takes any % in a path for part of its pattern."""

    def __init__(self, files: list[Path]) -> None:
        self.files = files

    def __len__(self) -> int:
        return len(self.files)

    @property
    def size(self) -> tuple[int, int]:
        height, width = read_image(self.files[0]).shape[:2]
        return width, height

    def frame(self, index: int) -> Frame:
        return read_image(self.files[index])[..., ::-1].copy()  # the toolkit works in RGB

    def filename(self, index: int) -> str:
        """A path that TraX can carry: its parser stops at the first byte outside ASCII."""
        file = self.files[index]
        return str(file if str(file).isascii() else _ascii_link(file.parent) / file.name)


@cache
def _ascii_link(folder: Path) -> Path:
    link = Path(tempfile.mkdtemp(prefix="vot-trackers-")) / "frames"
    atexit.register(shutil.rmtree, link.parent, ignore_errors=True)
    link.symlink_to(folder.absolute(), target_is_directory=True)
    return link


def toolkit_sequence(sequence: Sequence) -> BasedSequence:
    width, height = FileChannel(sequence.frames).size
    metadata = {"fps": 30, **sequence.properties, "channel.default": "color", "width": width, "height": height}
    return BasedSequence(sequence.name, partial(_sequence_data, sequence), metadata)


def _sequence_data(sequence: Sequence, metadata: dict[str, Any]) -> SequenceData:
    objects = {"object": [toolkit_region(region) for region in sequence.groundtruth]}
    return SequenceData({"color": FileChannel(sequence.frames)}, objects, sequence.tags, {}, len(sequence.frames))


def _load_dataset(path: str) -> Dataset:
    if not Path(path, "list.txt").is_file():  # a download writes it last
        raise ValueError(f"{path} has no list.txt: make the workspace ready with `vot-trackers workspace`")
    return Dataset({sequence.name: toolkit_sequence(sequence) for sequence in read_dataset(Path(path))})


def _start_python(tracker: vot.tracker.Tracker, command: str, envvars: dict[str, str], **options: Any) -> Any:
    """The toolkit splits the interpreter's path at spaces, and blanks the library path that CUDA may need."""
    options.setdefault("python", shlex.quote(sys.executable) if os.name == "posix" else f'"{sys.executable}"')
    inherited = {name: os.environ[name] for name in ["LD_LIBRARY_PATH"] if name in os.environ}
    return trax_python_adapter(tracker, command, inherited | envvars, **options)


def _stack_name(stack: Stack) -> str | None:
    """A submission must name the challenge's stack, vot2016/rgb, though it was read from vot2016/rgb.yaml."""
    name: str | None = getattr(stack, "_name", None)
    return name and name.removesuffix(".yaml")


Stack.name = property(_stack_name)
vot.workspace.load_dataset = _load_dataset
vot.tracker._runtime_protocols["traxpython"] = _start_python
vot.config.persistent_cache = False  # it is keyed on names alone, so it would outlive results and annotations
