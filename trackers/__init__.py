"""The WSJSSC and TCNN visual trackers. Importing this package is cheap: torch loads with the first `create`."""

from trackers.geometry import Box, Point
from trackers.interface import Estimate, SetupError, Tracker
from trackers.registry import NAMES, Description, create, describe, weights_file
from trackers.settings import parse_settings

__version__ = "0.3.0"

__all__ = [
    "NAMES",
    "Box",
    "Description",
    "Estimate",
    "Point",
    "SetupError",
    "Tracker",
    "create",
    "describe",
    "parse_settings",
    "weights_file",
]
