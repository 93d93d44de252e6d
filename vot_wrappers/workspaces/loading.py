"""Opening a workspace from Python."""

import configparser
from pathlib import Path

import yaml
from attributee import AttributeException
from vot import ToolkitException
from vot.workspace import Workspace

import vot_wrappers.workspaces.plugin  # noqa: F401
from vot_wrappers.errors import CommandError
from vot_wrappers.scratch import clear_leftovers
from vot_wrappers.workspaces.guards import unguarded
from vot_wrappers.workspaces.record import read_config, sequences_folder


def open_workspace(directory: Path | str) -> Workspace:
    """Unlike `Workspace.load`, this never starts a download."""
    directory = Path(directory)
    if Workspace.exists(directory) and "stack" not in read_config(directory):
        raise CommandError(f"{directory / 'config.yaml'} names no stack: delete it, and run `vot-trackers workspace`")
    if not (Workspace.exists(directory) and (sequences_folder(directory) / "list.txt").is_file()):
        raise CommandError(f"{directory} is not a workspace with sequences: make it one with `vot-trackers workspace`")
    clear_leftovers(directory)
    try:
        return unguarded(Workspace.load(str(directory)))
    except (AttributeException, ToolkitException, configparser.Error, yaml.YAMLError, ImportError, TypeError) as error:
        files = f"config.yaml, {read_config(directory)['stack']} or trackers.ini"
        raise CommandError(f"the toolkit cannot read {files} of {directory}: {' '.join(str(error).split())}") from error
