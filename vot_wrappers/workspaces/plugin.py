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
from types import SimpleNamespace
from typing import Any

import vot
import vot.tracker
import vot.workspace
from vot.analysis.accuracy import AverageAccuracy
from vot.analysis.multistart import AverageAccuracyRobustness
from vot.dataset import Sequence
from vot.dataset.proxy import FrameMapSequence
from vot.experiment.transformer import Redetection
from vot.tracker.trax import trax_python_adapter
from vot.workspace import LocalStorage

from vot_wrappers.entries import IniParser, search_folders
from vot_wrappers.workspaces import guards
from vot_wrappers.workspaces.analysis import DefinitionEAO
from vot_wrappers.workspaces.toolkit_dataset import load_dataset

__all__ = ["AverageAccuracy", "AverageAccuracyRobustness", "DefinitionEAO"]


def _start_python(tracker: vot.tracker.Tracker, command: str, envvars: dict[str, str], **options: Any) -> Any:
    """The toolkit splits the interpreter's path at spaces, and blanks LD_LIBRARY_PATH or, on Windows, PATH."""
    options.setdefault("python", shlex.quote(sys.executable) if os.name == "posix" else f'"{sys.executable}"')
    options["paths"] = [str(folder) for folder in reversed(search_folders(tracker))]
    inherited = {name: os.environ[name] for name in ("LD_LIBRARY_PATH", "PATH") if name in os.environ}
    return trax_python_adapter(tracker, command, inherited | envvars, **options)


def _redetection(transformer: Redetection, sequence: Sequence) -> list[Sequence]:
    """The toolkit gives this transformer no folder to draw in, and ends its sequence before the target has moved."""
    if transformer._cache is None:
        transformer._cache = LocalStorage(tempfile.mkdtemp(prefix="vot-trackers-"))
        atexit.register(shutil.rmtree, transformer._cache.base, ignore_errors=True)
    [cut_short] = _toolkit_redetection(transformer, sequence)
    frames = [int(frame >= transformer.initialization) for frame in range(transformer.length)]
    return [FrameMapSequence(cut_short._source, frames)]


_toolkit_redetection, Redetection.__call__ = Redetection.__call__, _redetection
guards.install()
vot.tracker.configparser = SimpleNamespace(ConfigParser=IniParser)
vot.workspace.load_dataset = load_dataset
vot.tracker._runtime_protocols["traxpython"] = _start_python
vot.config.persistent_cache = False  # it is keyed on names alone, so it would outlive results and annotations
