"""Making a workspace ready: its sequences, stack, configuration and trackers.ini."""

import configparser
import shutil
from pathlib import Path
from typing import NamedTuple

import yaml

import trackers
from vot_wrappers import entries
from vot_wrappers.datasets.catalogue import Benchmark, benchmark_for
from vot_wrappers.datasets.download import download
from vot_wrappers.datasets.folders import read_folder
from vot_wrappers.datasets.sequences import Sequence
from vot_wrappers.datasets.synthetic import draw_dataset
from vot_wrappers.datasets.writing import write_dataset
from vot_wrappers.errors import CommandError
from vot_wrappers.scratch import scratch_folder
from vot_wrappers.workspaces import shelf, stacks
from vot_wrappers.workspaces.fitting import fitted
from vot_wrappers.workspaces.record import dataset_kind, read_config


class Ready(NamedTuple):
    benchmark: Benchmark
    sequences: list[Sequence]
    shelf: Path | None  # where the dataset that the workspace had before went


def use_sequences(
    directory: Path, sequences: list[Sequence], benchmark: Benchmark | None = None, repetitions: int | None = None
) -> Ready:
    """Give the workspace these sequences, and the protocol of the benchmark: by default, the one they come from."""
    if not (benchmark := benchmark or benchmark_for(sequences)):
        raise CommandError(
            "these sequences are from a VOT challenge other than 2015 and 2016, but do not show which, and the years "
            "are scored differently: add --stack, such as --stack vot2018, vot2019-lt, vot2020 or vots2025"
        )
    stack = stacks.local_stack(benchmark)
    sequences = fitted(sequences, benchmark, stack)
    _claim(directory)
    with scratch_folder(directory) as scratch:
        written = write_dataset(sequences, scratch / "sequences", copied_from=directory)
        displaced = shelf.replace_sequences(directory, scratch / "sequences", shelf.dataset_digest(written))
    _configure(directory, stacks.write_stack(directory, benchmark, stack, repetitions))
    return Ready(benchmark, sequences, displaced)


def use_demo(directory: Path, repetitions: int | None = None) -> Ready:
    _claim(directory)
    with scratch_folder(directory) as scratch:
        return use_sequences(directory, draw_dataset(scratch), repetitions=repetitions)


def use_challenge(directory: Path, challenge: Benchmark, repetitions: int | None = None) -> Ready:
    """Give the workspace a challenge's sequences, downloading them unless it has them already."""
    stack = stacks.official_stack(challenge) if challenge.toolkit_stack else {}
    if not str(stack.get("dataset")).startswith("http"):
        raise CommandError(f"only VOT's challenges can be downloaded: get {challenge.title} yourself, and use --from")
    _claim(directory)
    displaced = None
    if dataset_kind(directory) == challenge.name and (directory / "sequences/list.txt").is_file():
        sequences = read_folder(directory / "sequences")
    else:
        if (incoming := shelf.shelved_sequences(directory, challenge.name)) is None:
            incoming = directory / f".incoming-{shelf.label_of(challenge.name)}"  # kept after a failure, to resume
            download(stack["dataset"], incoming)
        sequences = read_folder(incoming)
        displaced = shelf.replace_sequences(directory, incoming, shelf.dataset_digest(sequences))
    _configure(directory, stacks.write_stack(directory, challenge, stack, repetitions))
    return Ready(challenge, sequences, displaced)


def _claim(directory: Path) -> None:
    """Make the folder a workspace, unless that would take over files that mean something else."""
    config = read_config(directory)
    if "stack" not in config:
        if taken := [name for name in ("config.yaml", *shelf.OUTPUTS) if (directory / name).exists()]:
            raise CommandError(f"{directory} is not a VOT workspace but holds {taken[0]}: choose another folder")
        directory.mkdir(parents=True, exist_ok=True)
    _registered(directory)  # a damaged trackers.ini stops the command before anything has moved
    for leftover in directory.glob(".incoming-*/sequences"):  # of a killed 0.2.0; a download has no such folder
        shutil.rmtree(leftover.parent)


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
    parser = entries.IniParser()
    try:
        for path in paths:
            parser.read(path / "trackers.ini" if path.is_dir() else path)
    except configparser.Error as error:
        raise ValueError(" ".join(str(error).split())) from error
    return parser.sections()


def _registries(directory: Path) -> list[str]:
    listed: str | list[str] = read_config(directory).get("registry") or []
    return [path.strip() for path in listed.split(",")] if isinstance(listed, str) else listed
