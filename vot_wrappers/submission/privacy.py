"""Keeps this machine's paths and environment out of a submission."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from vot.tracker import Tracker

from vot_wrappers.errors import CommandError

FILES_VARIABLE = "TRACKER_FILES"  # where a reader of the submission keeps the files that the settings name

_SHORTEST_SECRET = 8  # a shorter value, such as "cuda" or "1", is in any source by chance


def expanded_variables(tracker: Tracker) -> dict[str, str]:
    """The environment variables that the toolkit has expanded into this tracker's entry."""
    named = re.findall(r"\$\{?(\w+)", Path(tracker.source).read_text(encoding="utf-8"))
    entry = tracker.describe()["env"].values()
    values = {name: os.environ.get(name, "") for name in named}
    return {name: value for name, value in values.items() if value and any(value in text for text in entry)}


def public_setting(value: Any, variables: Mapping[str, str]) -> Any:
    """A path keeps only its last part, and text from the environment only the variable's name."""
    if not isinstance(value, str):
        return value
    if (path := Path(value).expanduser()).is_absolute():
        return f"${{{FILES_VARIABLE}}}/{path.name}"
    for name, secret in variables.items():
        if secret == value or len(secret) >= _SHORTEST_SECRET:
            value = value.replace(secret, f"${{{name}}}")
    return value


def require_no_leak(files: Mapping[str, bytes], workspace: Path, variables: Mapping[str, str]) -> None:
    """The last line of defence, for what cannot be rewritten: a tracker's own source, and what it stored."""
    folders = {"your home folder": Path.home(), "the workspace's path": workspace}
    patterns = {
        what: rb"(?<![\w.])%s(?![\w-])" % re.escape(os.fsencode(folder))
        for what, folder in folders.items()
        if folder != folder.parent
    } | {
        f"the value of ${name}": re.escape(os.fsencode(value))
        for name, value in variables.items()
        if len(value) >= _SHORTEST_SECRET and not _is_number(value)
    }
    for what, pattern in patterns.items():
        for name, content in files.items():
            if re.search(pattern, content):
                raise CommandError(f"{name} contains {what}: remove it from there, or make it a setting")


def _is_number(text: str) -> bool:
    return bool(re.fullmatch(r"[-+]?\d*\.\d+(e[-+]?\d+)?", text))
