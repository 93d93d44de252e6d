"""A short name for a tracker's settings, which is stored with each run so that runs of two kinds never mix."""

import hashlib
import json
from pathlib import Path
from typing import Any

import trackers

PROPERTY = "settings"  # the toolkit stores it beside a run, as bag_001_settings.value


def identity(name: str, settings: dict[str, Any]) -> dict[str, Any]:
    """All that decides a tracker's results. A weights file counts by its content, wherever it lies."""
    resolved = dict(trackers.describe(name, **settings).settings)
    if isinstance(weights := resolved.get("weights"), str) and Path(weights).is_file():
        with Path(weights).open("rb") as file:
            resolved["weights"] = f"sha256:{hashlib.file_digest(file, 'sha256').hexdigest()}"
    return {"tracker": name, "settings": resolved}


def fingerprint(identity: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(identity, sort_keys=True, default=str).encode()).hexdigest()[:12]
