"""What reproduces a submission: source, settings, environment and the checksums of the weights."""

import hashlib
import importlib.metadata
import json
import os
import platform
from collections.abc import Mapping
from pathlib import Path

from vot.tracker import Tracker

import trackers
import vot_wrappers
from vot_wrappers.datasets.catalogue import Benchmark
from vot_wrappers.entries import Entry, search_folders, section
from vot_wrappers.results.modules import modules_of
from vot_wrappers.submission.privacy import FILES_VARIABLE, public_setting

_PROJECT = "vot-trackers"
_SOURCE_SUFFIXES = (".py", ".html", ".typed")

_README = """\
# {name} on {challenge}

The source and settings of the results archive of the same date. With Python {python}, in this folder:

    pip install -r requirements.txt
    python -m vot_wrappers.cli workspace {sequences}
    python -m vot_wrappers.cli evaluate {name}
    python -m vot_wrappers.cli report

`settings.json` has every setting, and the SHA-256 of the weights and of each file that a setting names. Those files
are not included: pretrained weights download on first use. Set any variable that `trackers.ini` names, such as
`{variable}`, the folder that holds the other files. A tracker that samples at random makes new draws in
each run, so its scores repeat within their noise.
"""


def source_files(
    tracker: Tracker, entry: Entry, benchmark: Benchmark, variables: Mapping[str, str]
) -> dict[str, bytes]:
    description = trackers.describe(entry.name, **entry.settings)
    settings = {key: public_setting(value, variables) for key, value in description.settings.items()}
    record = {
        "name": tracker.identifier,
        "tracker": entry.name,
        "challenge": benchmark.name,
        "backbone": description.backbone,
        "settings": settings,
        "sha256": _checksums(entry),
        "other_variables_of_the_entry": [name for name in tracker.describe()["env"] if not name.startswith("TRACKER")],
        "environment": {"python": platform.python_version(), "system": f"{platform.system()} {platform.machine()}"},
    }
    changed = {key: settings[key] for key in entry.settings}
    texts = {
        "README.md": _README.format(
            name=tracker.identifier,
            challenge=benchmark.title,
            sequences=f"--dataset {benchmark.name}" if benchmark.toolkit_stack else "--from TEST_SPLIT",
            python=platform.python_version(),
            variable=FILES_VARIABLE,
        ),
        "settings.json": f"{json.dumps(record, indent=2)}\n",
        "requirements.txt": _requirements(),
        "trackers.ini": section(tracker.identifier, entry.name, changed, tracker.describe().get("timeout", 30)),
        "workspace/config.yaml": f"stack: {benchmark.stack}\nregistry:\n- ../trackers.ini\n",
    }
    own = {} if entry.name in trackers.NAMES else _external_source(tracker, entry)
    return _project_source() | own | {name: text.encode() for name, text in texts.items()}


def _checksums(entry: Entry) -> dict[str, str]:
    named = {key: Path(value).expanduser() for key, value in entry.settings.items() if isinstance(value, str)}
    if weights := trackers.weights_file(entry.name, **entry.settings):
        named["weights"] = weights
    checksums = {}
    for key, path in named.items():
        if os.path.isfile(path):  # noqa: PTH113 (unlike Path.is_file, it takes text that is too long for a path)
            with path.open("rb") as file:
                checksums[key] = hashlib.file_digest(file, "sha256").hexdigest()
    return checksums


def _requirements() -> str:
    """Names and versions only: `pip freeze` would add the paths and addresses that packages came from."""
    installed = {package.name: package.version for package in importlib.metadata.distributions()}
    return "".join(f"{name}=={installed[name]}\n" for name in sorted(installed, key=str.lower) if name != _PROJECT)


def _project_source() -> dict[str, bytes]:
    packages = [Path(package.__file__ or "").parent for package in (trackers, vot_wrappers)]
    source = {
        file.relative_to(package.parent).as_posix(): file.read_bytes()
        for package in packages
        for file in sorted(package.rglob("*"))
        if file.suffix in _SOURCE_SUFFIXES
    }
    licences = [file for file in importlib.metadata.files(_PROJECT) or [] if file.name == "LICENSE"]
    return source | {file.name: file.read_binary() for file in licences}


def _external_source(tracker: Tracker, entry: Entry) -> dict[str, bytes]:
    """The modules that the runs' stamps cover, less those that requirements.txt installs."""
    folders = search_folders(tracker)
    modules = modules_of([entry.name.partition(":")[0]], folders, map(str, entry.settings.values()))
    source = {}
    for name, module in modules.items():
        if not module.is_ours and "site-packages" not in module.file.parts:
            top = module.file.parents[name.count(".") + (module.file.stem == "__init__")]
            root = next((folder for folder in folders if module.file.is_relative_to(folder)), top)
            source[module.file.relative_to(root).as_posix()] = module.code.content
    return source
