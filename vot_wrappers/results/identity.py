"""All that decides how an entry of trackers.ini tracks: its code, its settings and the files that they name."""

import hashlib
import json
import os
import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import trackers
from trackers.registry import module_of
from trackers.weights import SOURCES
from vot_wrappers.entries import Entry, entry_of, search_folders
from vot_wrappers.results.modules import Code, modules_of
from vot_wrappers.workers import THREAD_VARIABLES

if TYPE_CHECKING:  # the server runs under any version of the toolkit, and imports none
    from vot.tracker import Tracker

Identity = dict[str, Any]

# These place the work, or are the toolkit's own. An Entry speaks for the last three.
_NEUTRAL_VARIABLES = {
    *THREAD_VARIABLES,
    *("CUDA_VISIBLE_DEVICES", "LD_LIBRARY_PATH", "PATH", "PYTHONPATH", "PYTHONUNBUFFERED", "TRAX", "TRACKER_GRAPHS"),
    *("TRACKER", "TRACKER_SETTINGS", "TRACKER_DEVICE"),
}
# Of what a named folder holds, or the code itself names, only these are surely read and not written.
_MODEL_FILE = re.compile(r".*\.(pt|pth|pth\.tar|ckpt|safetensors|onnx|bin|mat|yaml|yml)|config\.json", re.IGNORECASE)


PROPERTY = "settings"  # the toolkit stores it beside a run, as bag_001_settings.value
ANY_CONDITIONS = "0"  # in the stamp of our server, which sees neither the experiment nor the annotations


def identity_of(tracker: "Tracker") -> Identity:
    """A faulty entry is a ValueError.

    Files count by content, so they may move. What may hold a secret counts by digest, as the logs get a copy.
    """
    folders, description = search_folders(tracker), tracker.describe()
    try:
        entry = entry_of(tracker)
        identity = identity_of_entry(entry, folders) if entry else _of_wrapper(description, folders)
    except ValueError as error:
        raise ValueError(f"the entry {tracker.identifier} of {tracker.source}: {error}") from error
    variables = {name: value for name, value in description["env"].items() if name not in _NEUTRAL_VARIABLES}
    return identity | {f"${name}": digest(_by_content(value, folders)) for name, value in variables.items()}


def identity_of_entry(entry: Entry, folders: list[Path]) -> Identity:
    if entry.name in trackers.NAMES:
        return _of_ours(entry.name, entry.settings, folders)
    return {
        "tracker": entry.name,
        "settings": {key: _by_content(value, folders) for key, value in entry.settings.items()},
        "device": entry.device.partition(":")[0],
    } | _of_code([entry.name.partition(":")[0]], folders, map(str, entry.settings.values()))


def _of_ours(name: str, changes: dict[str, Any], folders: list[Path]) -> Identity:
    settings = trackers.describe(name, **changes).settings
    modules = modules_of([module_of(name), "vot_wrappers.targets"], [])
    named = {*map(str, settings.values()), *(text for module in modules.values() for text in module.code.texts)}
    return {
        "tracker": name,
        "settings": {key: _by_content(value, folders) for key, value in settings.items()},
        "weights": {network: SOURCES[network].revision for network in SOURCES if network in named},
        "code": {name: module.code.digest for name, module in modules.items()},
    }


def _of_wrapper(description: dict[str, Any], folders: list[Path]) -> Identity:
    """A command is a module, Python or MATLAB code, or a program with its arguments."""
    command, protocol, arguments = description["command"], description["protocol"], description["arguments"]
    words = [quoted or bare for quoted, bare in re.findall(r"""["']([^"']+)["']|([^\s"'=(),;]+)""", command)]
    files = [file for word in words for file in _named_files(word, folders) if not file.name.startswith("python")]
    scripts = [file for file in files if file.suffix == ".py"]
    roots = [script.stem for script in scripts]
    if protocol == "traxpython":
        roots += [command, f"{command}.__main__", *Code(command.encode()).imports("")]
    elif protocol in ("traxmatlab", "traxoctave"):
        files += [file for folder in folders for file in sorted(folder.glob("*.m"))]
    elif "-m" in words[:-1]:
        roots.append(words[words.index("-m") + 1])
    hints = [*words, *map(str, arguments.values()), *description["env"].values()]
    return {
        "protocol": protocol,
        "command": digest(command),
        "arguments": {key: digest(_by_content(value, folders)) for key, value in arguments.items()},
        "programs": [_file_digest(file) for file in files if file not in scripts],
    } | _of_code(roots, [*(script.parent for script in scripts), *folders], hints)


def _of_code(roots: list[str], folders: list[Path], hints: Iterable[str]) -> Identity:
    """A user's modules, with the models and the trackers of ours that they name."""
    hints = set(hints)
    modules = modules_of(roots, folders, hints)
    own = [module for module in modules.values() if not module.is_ours]
    models = {
        _file_digest(file)
        for module in own
        for text in filter(_MODEL_FILE.fullmatch, module.code.texts)
        for file in _named_files(text, [module.file.parent, *folders])
    }
    named = hints.union(*(module.code.texts for module in own))
    uses_ours = any(name.startswith("trackers") for module in own for name in module.code.imports(""))
    return {
        "code": {name: module.code.digest for name, module in modules.items()},
        "models": sorted(models),
        "wrapped": [_of_ours(name, {}, folders) for name in sorted(named.intersection(trackers.NAMES)) if uses_ours],
    }


def _by_content(value: Any, folders: list[Path]) -> Any:
    files = list(_named_files(value, folders)) if isinstance(value, str) else []
    return [f"sha256:{_file_digest(file)}" for file in files] or value


def _named_files(text: str, folders: list[Path]) -> Iterator[Path]:
    """The file of this name, or the models in such a folder. A log is what a run leaves, not what it reads."""
    # Unlike pathlib, os.path takes any text.
    paths = (os.path.join(folder, os.path.expanduser(text)) for folder in folders if text)  # noqa: PTH111, PTH118
    if path := next((Path(path) for path in paths if os.path.exists(path)), None):  # noqa: PTH110
        inside = [file for file in sorted(path.glob("*")) if _MODEL_FILE.fullmatch(file.name)]
        yield from (file for file in inside or [path] if file.is_file() and file.suffix != ".log")


def _file_digest(file: Path) -> str:
    status = file.stat()
    return _digest_of_version(file, status.st_size, status.st_mtime_ns, status.st_ctime_ns)


@cache
def _digest_of_version(file: Path, *version: int) -> str:
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()


def digest(content: object) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True, default=str).encode()).hexdigest()[:12]
