"""Entries of trackers.ini: which tracker each one starts, with which settings and on which device."""

import shlex
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import trackers

if TYPE_CHECKING:
    from vot.tracker import Tracker

# Each script, and the tracker that it serves unless the entry names another.
SCRIPTS = {"vot_wrappers.wsjssc": "WSJSSC", "vot_wrappers.tcnn": "TCNN", "vot_wrappers.server": ""}

HEADER = """\
# The trackers that the VOT toolkit can run. To try other settings, copy an entry under a new name.
#   env_TRACKER           one of the names below, or your own class as module:Class
#   env_TRACKER_DEVICE    auto, cpu, cuda or cuda:N
#   env_TRACKER_SETTINGS  NAME=VALUE ...; give files by absolute path, quote spaces, and write % as %%
"""

_SECTION = """
[{name}]
protocol = traxpython
command = {command}
paths = .
timeout = {timeout}
env_TRACKER = {tracker}
env_TRACKER_DEVICE = auto
env_TRACKER_SETTINGS ={settings}
"""


@dataclass(frozen=True)
class Entry:
    name: str
    settings: dict[str, Any]
    device: str

    @classmethod
    def from_environment(cls, variables: Mapping[str, str], default_name: str) -> "Entry":
        name = variables.get("TRACKER") or default_name
        if not name:
            raise ValueError("the entry in trackers.ini names no tracker: add env_TRACKER = module:Class")
        settings = trackers.parse_settings(shlex.split(variables.get("TRACKER_SETTINGS", "")))
        return cls(name, settings, variables.get("TRACKER_DEVICE") or "auto")


def entry_of(tracker: "Tracker") -> Entry | None:
    """What a tracker of the toolkit's registry runs, or None if it has a wrapper of its own."""
    description = tracker.describe()
    if description["command"] not in SCRIPTS:
        return None
    return Entry.from_environment(description["env"], SCRIPTS[description["command"]])


def section(name: str, tracker: str = "", settings: Mapping[str, Any] | None = None, timeout: int | None = None) -> str:
    """The text of the entry `name`, which runs the tracker of that name unless it is given another."""
    tracker = tracker or name
    script = "server" if tracker not in trackers.NAMES else "tcnn" if tracker.startswith("TCNN") else "wsjssc"
    assignments = "".join(f" {shlex.quote(f'{key}={value}')}" for key, value in (settings or {}).items())
    return _SECTION.format(
        name=name,
        command=f"vot_wrappers.{script}",
        # On a CPU, the papers' own first-frame training can outlast the toolkit's usual 30 seconds.
        timeout=timeout or (600 if tracker.endswith("_Reference") else 120),
        tracker=tracker,
        settings=assignments.replace("%", "%%"),
    )
