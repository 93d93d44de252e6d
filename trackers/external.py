"""Anyone's tracker class, named "module:Class", behind the `Tracker` interface."""

from __future__ import annotations

import importlib
import inspect
from collections.abc import Callable, Sequence
from typing import Any

from trackers.geometry import Box, Point
from trackers.interface import Estimate, Frame, Mask


class ExternalTracker:
    def __init__(self, name: str, device: str, seed: int | None, settings: dict[str, Any]) -> None:
        module, _, attribute = name.partition(":")
        try:
            factory = getattr(importlib.import_module(module), attribute)
        except (ImportError, AttributeError) as error:
            raise ValueError(f"cannot load the tracker {name!r}: {error}") from error
        signature = inspect.signature(factory)
        offered = {"device": device, "seed": seed}
        keywords = {key: value for key, value in offered.items() if key in signature.parameters} | settings
        try:
            signature.bind(**keywords)
        except TypeError as error:
            raise ValueError(f"the settings do not fit the tracker {name!r}: {error}") from error
        self._tracker = factory(**keywords)

    def init(
        self, frame: Frame, box: Sequence[float] | None = None, *, mask: Mask | None = None, point: Point | None = None
    ) -> Estimate:
        from trackers.cues import Cue  # it loads numpy, which `import trackers` does not

        bounds = Box(0, 0, frame.shape[1], frame.shape[0])
        cue = Cue.checked(bounds, None, mask, point) if box is None else Cue(Box(*box))
        if cue.mask is not None and "mask" in inspect.signature(self._tracker.init).parameters:
            needs_box = not _accepts(self._tracker.init, frame, mask=cue.mask)
            shown = self._tracker.init(frame, *([cue.box] if needs_box else []), mask=cue.mask)
        else:
            shown = self._tracker.init(frame, cue.required_box())
        return shown if isinstance(shown, Estimate) else Estimate(cue.required_box())

    correct = init

    def update(self, frame: Frame) -> Estimate:
        found = self._tracker.update(frame)
        return found if isinstance(found, Estimate) else Estimate(Box(*map(float, found)))

    def explain(self) -> None:
        return None


def _accepts(function: Callable[..., object], *arguments: object, **keywords: object) -> bool:
    try:
        inspect.signature(function).bind(*arguments, **keywords)
    except TypeError:
        return False
    return True
