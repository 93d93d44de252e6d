"""What reproduces a submission: source, settings, environment and the checksums of the weights."""

import hashlib
import importlib.metadata
import json
import os
import platform
from collections.abc import Mapping
from modulefinder import ModuleFinder
from pathlib import Path

from vot.tracker import Tracker

import trackers
import vot_wrappers
from vot_wrappers.entries import Entry, section
from vot_wrappers.errors import CommandError
from vot_wrappers.submission.privacy import FILES_VARIABLE, public_setting

_PROJECT = "vot-trackers"
_SOURCE_SUFFIXES = (".py", ".html", ".typed")

_README = """\
# {name} on {challenge}

The source and settings of the results archive of the same date. With Python {python}, in this folder:

    pip install -r requirements.txt
    python -m vot_wrappers.cli workspace --dataset {challenge}
    python -m vot_wrappers.cli evaluate {name}
    python -m vot_wrappers.cli report

`settings.json` has every setting, and the SHA-256 of the weights and of each file that a setting names. Those files
are not included: pretrained weights download on first use. Set any variable that `trackers.ini` names, such as
`{variable}`, the folder that holds the other files. A tracker that samples at random makes new draws in
each run, so its scores repeat within their noise.
"""


def source_files(
    tracker: Tracker, entry: Entry, challenge: str, variables: Mapping[str, str], verified: bool
) -> dict[str, bytes]:
    description = trackers.describe(entry.name, **entry.settings)
    settings = {key: public_setting(value, variables) for key, value in description.settings.items()}
    record = {
        "name": tracker.identifier,
        "tracker": entry.name,
        "challenge": challenge,
        "backbone": description.backbone,
        "settings": settings,
        "runs_record_these_settings": verified,
        "sha256": _checksums(entry),
        "other_variables_of_the_entry": [name for name in tracker.describe()["env"] if not name.startswith("TRACKER")],
        "environment": {"python": platform.python_version(), "system": f"{platform.system()} {platform.machine()}"},
    }
    changed = {key: settings[key] for key in entry.settings}
    texts = {
        "README.md": _README.format(
            name=tracker.identifier, challenge=challenge, python=platform.python_version(), variable=FILES_VARIABLE
        ),
        "settings.json": f"{json.dumps(record, indent=2)}\n",
        "requirements.txt": _requirements(),
        "trackers.ini": section(tracker.identifier, entry.name, changed, tracker.describe().get("timeout", 30)),
        "workspace/config.yaml": f"stack: {challenge}/rgb\nregistry:\n- ../trackers.ini\n",
    }
    own = {} if entry.name in trackers.NAMES else _external_source(tracker, entry.name.partition(":")[0])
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


def _external_source(tracker: Tracker, module: str) -> dict[str, bytes]:
    """The module, and all that it imports from the entry's `paths`. None of it is run."""
    folders = [Path(tracker.source).parent / path for path in tracker.describe().get("paths", ".").split(os.pathsep)]
    finder = ModuleFinder([str(folder) for folder in folders], excludes=["trackers", "vot_wrappers"])
    try:
        finder.import_hook(module)
    except (ImportError, SyntaxError) as error:
        raise CommandError(f"cannot read the source of {module} in the entry's `paths`: {error}") from error
    files = [Path(file) for found in finder.modules.values() if (file := vars(found)["__file__"])]
    return {
        file.relative_to(folder).as_posix(): file.read_bytes()
        for file in files
        for folder in folders
        if file.is_relative_to(folder)
    }
