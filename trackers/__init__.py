"""The WSJSSC and TCNN visual trackers. Importing this package is cheap: torch loads with the first `create`."""

import importlib
from typing import TYPE_CHECKING

from trackers.geometry import Box, Point
from trackers.interface import Estimate, SetupError, Tracker
from trackers.registry import NAMES, Description, create, describe, weights_file
from trackers.settings import parse_settings

if TYPE_CHECKING:
    from trackers.video.following import TrackedFrame, track
    from trackers.video.prompts import Prompt
else:

    def __getattr__(name: str) -> object:
        """These load OpenCV and FFmpeg."""
        if name in ("Prompt", "TrackedFrame", "track"):
            return getattr(importlib.import_module("trackers.video.following"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


__version__ = "0.3.0"

__all__ = [
    "NAMES",
    "Box",
    "Description",
    "Estimate",
    "Point",
    "Prompt",
    "SetupError",
    "TrackedFrame",
    "Tracker",
    "create",
    "describe",
    "parse_settings",
    "track",
    "weights_file",
]
