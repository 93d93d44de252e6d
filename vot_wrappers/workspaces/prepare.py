"""Making a workspace ready: its sequences, stack, configuration and trackers.ini."""

import configparser
from pathlib import Path

import yaml

import trackers
from vot_wrappers import entries
from vot_wrappers.datasets.download import download
from vot_wrappers.datasets.folders import write_dataset
from vot_wrappers.datasets.sequences import Sequence
from vot_wrappers.errors import CommandError
from vot_wrappers.scratch import scratch_folder
from vot_wrappers.workspaces import shelf, stacks
from vot_wrappers.workspaces.record import FOLDER, dataset_kind, kind_of, read_config


def use_sequences(
    directory: Path, sequences: list[Sequence], protocol: str | None = None, repetitions: int | None = None
) -> Path | None:
    """Give the workspace a copy of these sequences. Returns the shelf of the dataset it had before, if any."""
    kind = kind_of([sequence.properties for sequence in sequences])
    protocol = protocol or ("vot2016" if kind == FOLDER else kind)
    _claim(directory)
    with scratch_folder(directory) as scratch:
        write_dataset(sequences, Path(scratch, "sequences"))
        displaced = shelf.replace_sequences(directory, Path(scratch, "sequences"))
    _configure(directory, stacks.write_stack(directory, protocol, stacks.local_stack(protocol), repetitions))
    return displaced


def use_challenge(directory: Path, challenge: str, repetitions: int | None = None) -> Path | None:
    """Give the workspace a challenge's sequences, downloading them unless it has them already."""
    stack = stacks.official_stack(challenge)
    _claim(directory)
    displaced = None
    if dataset_kind(directory) != challenge or not (directory / "sequences/list.txt").is_file():
        incoming = shelf.shelved_sequences(directory, challenge)
        if incoming is None:
            incoming = directory / f".incoming-{challenge}"  # kept after a failure, for the next try
            download(stack["dataset"], incoming)
        displaced = shelf.replace_sequences(directory, incoming)
    _configure(directory, stacks.write_stack(directory, challenge, stack, repetitions))
    return displaced


def _claim(directory: Path) -> None:
    """Make the folder a workspace, unless that would take over files that mean something else."""
    config = read_config(directory)
    if "stack" not in config:
        if taken := [name for name in ("config.yaml", *shelf.OUTPUTS) if (directory / name).exists()]:
            raise CommandError(f"{directory} is not a VOT workspace but holds {taken[0]}: choose another folder")
        directory.mkdir(parents=True, exist_ok=True)
    _registered(directory)  # a damaged trackers.ini stops the command before anything has moved


def _configure(directory: Path, stack_name: str) -> None:
    old = read_config(directory)
    new = {key: value for key, value in old.items() if key != "sequences"} | {"stack": stack_name}
    new["registry"] = list(dict.fromkeys([*_registries(directory), "./trackers.ini"]))
    if new != old:
        (directory / "config.yaml").write_text(yaml.safe_dump(new, sort_keys=False), encoding="utf-8")
    registered = _registered(directory)
    if missing := [name for name in trackers.NAMES if name not in registered]:
        with (directory / "trackers.ini").open("a", encoding="utf-8") as file:
            file.write(("\n" if file.tell() else entries.HEADER) + "".join(map(entries.section, missing)))


def _registered(directory: Path) -> list[str]:
    """The names in the workspace's trackers.ini files."""
    paths = [directory / path for path in [*_registries(directory), "."]]
    parser = configparser.ConfigParser()
    try:
        parser.read((path / "trackers.ini" if path.is_dir() else path for path in paths), encoding="utf-8")
    except configparser.Error as error:
        raise ValueError(" ".join(str(error).split())) from error
    return parser.sections()


def _registries(directory: Path) -> list[str]:
    listed: str | list[str] = read_config(directory).get("registry") or []
    return [path.strip() for path in listed.split(",")] if isinstance(listed, str) else listed
