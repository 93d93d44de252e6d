"""Mends what vot-toolkit 0.7.4 gets wrong, in the process that imports this module.

The toolkit imports a stack's analyses before it reads a sequence or starts a tracker. Our stacks name theirs through
this module, so plain `vot` commands are mended too, in our workspaces only.
"""

import os
import shlex
import sys
from typing import Any

import vot
import vot.tracker
import vot.workspace
from vot.analysis.accuracy import AverageAccuracy
from vot.analysis.multistart import AverageAccuracyRobustness
from vot.stack import Stack
from vot.tracker.trax import trax_python_adapter

from vot_wrappers.scoring.analysis import DefinitionEAO
from vot_wrappers.workspaces.toolkit_dataset import load_dataset

__all__ = ["AverageAccuracy", "AverageAccuracyRobustness", "DefinitionEAO"]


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
vot.workspace.load_dataset = load_dataset
vot.tracker._runtime_protocols["traxpython"] = _start_python
vot.config.persistent_cache = False  # it is keyed on names alone, so it would outlive results and annotations
