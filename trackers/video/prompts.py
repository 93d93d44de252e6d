"""What a user says of the targets: where each starts, is corrected and ends."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from numbers import Integral

from trackers.cues import Cue
from trackers.geometry import Box, Point
from trackers.interface import Mask

SHARE = 1.5  # numbers that are all below this are shares of the frame, not pixels


@dataclass(frozen=True)
class Prompt:
    """The target's place in a frame, as a box, a mask or a point. With none of them, the target ends at that frame."""

    frame: int
    target: str
    box: Sequence[float] | None = None
    mask: Mask | None = field(default=None, kw_only=True, compare=False, repr=False)
    point: Point | None = field(default=None, kw_only=True)
    fresh: bool = field(default=False, kw_only=True)  # the tracker forgets all that it has learnt of the target
    origin: str = field(default="", kw_only=True, compare=False, repr=False)  # names the prompt in an error

    @property
    def ends(self) -> bool:
        return self.box is None and self.mask is None and self.point is None

    @contextmanager
    def blamed(self) -> Iterator[None]:
        try:
            yield
        except ValueError as error:
            raise ValueError(f"{self.origin or f'target {self.target}, frame {self.frame}'}: {error}") from error

    def check(self, bounds: Box) -> None:
        if self.ends:
            return
        with self.blamed():
            cue = Cue.checked(bounds, self.box, self.mask, self.point)
            if self.mask is None and max(map(abs, numbers := tuple(cue.box or cue.point or ()))) < SHARE:
                pixels = ",".join(f"{share * side:.0f}" for share, side in zip(numbers, bounds[2:] * 2, strict=False))
                given = ",".join(f"{number:g}" for number in numbers)
                raise ValueError(f"{given} seems to be in shares of the frame: give pixels, which would be {pixels}")


def by_target(prompts: Iterable[Prompt]) -> dict[str, dict[int, Prompt]]:
    """Each target's prompts by frame. The targets keep the order in which they are first named."""
    targets: dict[str, dict[int, Prompt]] = {}
    for prompt in prompts:
        with prompt.blamed():
            if not (isinstance(prompt.frame, Integral) and prompt.frame >= 0):
                raise ValueError(f"the frame must be a whole number from 0 up, not {prompt.frame!r}")
            if not (isinstance(name := prompt.target, str) and name.strip().splitlines() == [name]):
                raise ValueError(f"the target's name must be one line of text, not {name!r}")
            if prompt.frame in targets.setdefault(name, {}):
                raise ValueError(f"target {name} has a prompt in frame {prompt.frame} already")
        targets[name][prompt.frame] = prompt
    for name, own in targets.items():
        with (first := own[min(own)]).blamed():
            if first.ends:
                raise ValueError(f"there is no box, which ends a target, but target {name} has not started by then")
    return targets


def identities(names: Iterable[str]) -> dict[str, int]:
    """A number from 1 for each target. If all names are numbers they stay, or move up by one if there is a 0."""
    names = list(names)
    if all(map(_is_number, names)):
        return {name: int(name) + ("0" in names) for name in names}
    return {name: position for position, name in enumerate(names, start=1)}


def next_name(names: Iterable[str]) -> str:
    return str(max((int(name) + 1 for name in names if _is_number(name)), default=0))


def _is_number(name: str) -> bool:
    return bool(re.fullmatch(r"0|[1-9][0-9]{0,8}", name))
