"""What a user can do in the window. Places are in the picture's pixels."""

from typing import NamedTuple

from trackers.geometry import Box, Point


class Key(NamedTuple):
    name: str  # Tk's
    shift: bool = False


class Press(NamedTuple):
    """A drag or a click has begun."""


class Drag(NamedTuple):
    box: Box


class Click(NamedTuple):
    point: Point


class Pick(NamedTuple):
    """A right click."""

    point: Point


Gesture = Key | Press | Drag | Click | Pick
