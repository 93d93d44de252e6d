"""The trackers by name."""

import pkgutil
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from trackers import weights
from trackers.external import ExternalTracker
from trackers.interface import Tracker
from trackers.jssc.settings import FilterSettings, JSSCSettings
from trackers.plus.settings import PlusSettings
from trackers.sam.settings import SAMSettings
from trackers.settings import NetworkSettings, Settings
from trackers.tcnn.settings import TCNN_DINO, TCNN_REFERENCE, DINOSettings, TCNNSettings, TreeSettings
from trackers.wsjssc.settings import WSJSSC_REFERENCE, WSJSSCSettings

# Classes are named, not imported, so that listing or describing trackers does not load torch.
_JSSC = "trackers.jssc.tracker:JSSC"
_WSJSSC = "trackers.wsjssc.tracker:WSJSSC"
_PLUS = "trackers.plus.tracker:WSJSSCPlus"
_TCNN = "trackers.tcnn.tracker:TCNN"

_ENTRIES: dict[str, tuple[str, Settings]] = {
    "JSSC": (_JSSC, JSSCSettings()),
    "WSJSSC": (_WSJSSC, WSJSSCSettings()),
    "WSJSSC_Reference": ("trackers.wsjssc.reference:WSJSSCReference", WSJSSC_REFERENCE),
    "WSJSSC_Plus": (_PLUS, PlusSettings()),
    "WSJSSC_SAM": ("trackers.sam.tracker:WSJSSCSAM", SAMSettings()),
    "TCNN": (_TCNN, TCNNSettings()),
    "TCNN_Single": (_TCNN, TCNNSettings(topology="chain", active_nodes=1)),
    "TCNN_Linear": (_TCNN, TCNNSettings(topology="chain", weighting="equal")),
    "TCNN_TreeMean": (_TCNN, TCNNSettings(weighting="equal")),
    "TCNN_Reference": (_TCNN, TCNN_REFERENCE),
    "TCNN_DINO": (_TCNN, TCNN_DINO),
}
NAMES = tuple(_ENTRIES)
DEFAULT_TRACKER = "WSJSSC_Plus"


@dataclass(frozen=True)
class Description:
    settings: dict[str, Any]  # every setting, defaults included
    backbone: str
    stochastic: bool  # whether the seed may change a run


def create(name: str, *, device: str = "auto", seed: int | None = 0, **settings: Any) -> Tracker:
    """Make the tracker `name`: one of NAMES, or "module:Class". `seed=None` makes every tracker a different draw."""
    if _is_external(name):
        return ExternalTracker(name, device, seed, settings)
    location, resolved = _resolve(name, settings)
    tracker: Tracker = pkgutil.resolve_name(location)(resolved, device, seed)
    return tracker


def describe(name: str, **settings: Any) -> Description:
    if _is_external(name):
        return Description(settings, backbone="", stochastic=True)
    _, resolved = _resolve(name, settings)
    parts = ["HOG"] if isinstance(resolved, FilterSettings) else []
    if isinstance(resolved, NetworkSettings):
        parts.append(weights.SOURCES[resolved.backbone].title)
    if isinstance(resolved, SAMSettings):
        parts.append(weights.SOURCES["sam2"].title)
    if isinstance(resolved, DINOSettings):
        parts += ["colours", "HOG"]
    return Description(asdict(resolved), " + ".join(parts), stochastic=isinstance(resolved, TreeSettings))


def weights_file(name: str, **settings: Any) -> Path | None:
    """The pretrained weights that this tracker loads, if any."""
    if _is_external(name):
        return None
    _, resolved = _resolve(name, settings)
    return weights.locate(resolved.backbone, resolved.weights) if isinstance(resolved, NetworkSettings) else None


def module_of(name: str) -> str:
    """The module that defines one of NAMES."""
    return _ENTRIES[name][0].partition(":")[0]


def _is_external(name: str) -> bool:
    return ":" in name


def _resolve(name: str, changes: dict[str, Any]) -> tuple[str, Settings]:
    if name not in _ENTRIES:
        raise ValueError(f"unknown tracker {name!r}: choose one of {', '.join(NAMES)}, or name a class as module:Class")
    location, defaults = _ENTRIES[name]
    return location, defaults.changed(**changes)
