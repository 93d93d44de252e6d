"""The files of a run: a trajectory, and a .value file for each property.

The toolkit counts a run as soon as its trajectory exists. So that file is always put in place last, by a rename.
"""

import glob
import shutil
from pathlib import Path
from typing import IO, Any

from vot.tracker import Results
from vot.workspace import LocalStorage

from vot_wrappers.results.names import run_names
from vot_wrappers.results.provenance import Stamp

_STAGE = ".partial"


def move_run(name: str, source: Path, target: Path) -> None:
    """Wherever this is cut short, the run is whole in one of the two folders and absent from the other."""
    target.mkdir(parents=True, exist_ok=True)
    values = list(source.glob(f"{glob.escape(name)}_*.value"))
    for file in values:
        shutil.copyfile(file, target / file.name)
    for trajectory in (source / f"{name}.bin", source / f"{name}.txt"):
        if trajectory.exists():
            trajectory.replace(target / trajectory.name)
    for file in values:
        file.unlink()


class StagedResults(Results):  # type: ignore[misc]
    """Results that an experiment writes to a side folder, from which only whole, stamped runs move into place."""

    def __init__(self, folder: Path, stamp: Stamp) -> None:
        super().__init__(LocalStorage(str(folder)))
        self._folder = folder
        self._stage = folder / _STAGE
        self.stamp = stamp
        clear_stage(folder)

    def write(self, name: str) -> IO[Any]:
        file: IO[Any] = Results(LocalStorage(str(self._stage))).write(name)
        return file

    def exists(self, name: str) -> bool:
        self.publish()  # an experiment asks about the next run once it has written all of the last
        return bool(super().exists(name))

    def publish(self) -> None:
        for name in run_names(self._stage):
            self.stamp.write(self._stage, name)
            move_run(name, self._stage, self._folder)
        clear_stage(self._folder)


def clear_stage(folder: Path) -> None:
    shutil.rmtree(folder / _STAGE, ignore_errors=True)
