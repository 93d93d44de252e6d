"""Entries of trackers.ini: which tracker each one starts, with which settings and on which device."""

import configparser
import os
import shlex
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.machinery import PathFinder
from pathlib import Path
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


def search_folders(tracker: "Tracker") -> list[Path]:
    """The entry's `paths` in the order of search, and then the current folder if its class is only there."""
    description = tracker.describe()
    paths = description.get("paths", "")
    paths = paths.split(os.pathsep) if isinstance(paths, str) else paths
    folders = [Path(tracker.source).parent / path for path in reversed(paths)]  # as the toolkit orders them
    module, is_class, _ = description["env"].get("TRACKER", "").partition(":")

    def has_module(places: list[Path]) -> bool:
        return PathFinder.find_spec(module.partition(".")[0], list(map(str, places))) is not None

    return [*folders, Path.cwd()] if is_class and not has_module(folders) and has_module([Path.cwd()]) else folders


class IniParser(configparser.ConfigParser):
    """Reads trackers.ini as UTF-8, with or without a BOM."""

    def read(self, filenames: Any, encoding: str | None = None) -> list[Any]:
        try:
            found = super().read(filenames, "utf-8-sig")
        except UnicodeDecodeError:
            raise ValueError(f"{filenames} cannot be read: save it as UTF-8") from None
        if bare := [name for name in self.sections() if not self.has_option(name, "command")]:
            raise ValueError(f"the entry {bare[0]} of {filenames} has no command")
        return found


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
