"""What a workspace's files say about it."""

from pathlib import Path
from typing import Any

import yaml

from vot_wrappers.datasets import synthetic
from vot_wrappers.datasets.catalogue import CATALOGUE, Benchmark, benchmark_named
from vot_wrappers.datasets.sequences import read_properties

FOLDER = "folder"


def read_yaml(path: Path) -> dict[str, Any]:
    try:
        content = yaml.safe_load(path.read_bytes()) or {}
    except yaml.YAMLError as error:
        raise ValueError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from error
    if not isinstance(content, dict):
        raise ValueError(f"{path} must hold lines of `key: value`")
    return content


def read_config(directory: Path) -> dict[str, Any]:
    file = directory / "config.yaml"
    return read_yaml(file) if file.is_file() else {}


def sequences_folder(directory: Path) -> Path:
    return directory / str(read_config(directory).get("sequences", "sequences"))


def benchmark_of(directory: Path | str) -> Benchmark | None:
    """The catalogue's row for the workspace's stack or, for a stack of the user's own, for its sequences."""
    return _configured(Path(directory)) or CATALOGUE.get(dataset_kind(directory))


def dataset_kind(directory: Path | str) -> str:
    """The catalogue's name for where the sequences come from, or else "folder"."""
    directory = Path(directory)
    properties = [read_properties(file.parent) for file in sequences_folder(directory).glob("*/sequence")]
    is_download = properties and all("uid" in sequence for sequence in properties)  # the toolkit marks each
    if is_download and (challenge := _configured(directory)):
        stack = directory / read_config(directory)["stack"]
        if not stack.is_file() or "dataset" in read_yaml(stack):
            return challenge.name
    origins = {sequence.get("origin", FOLDER) for sequence in properties}
    if synthetic.ORIGIN in origins:
        return synthetic.ORIGIN
    return origins.pop() if len(origins) == 1 and origins <= CATALOGUE.keys() else FOLDER


def _configured(directory: Path) -> Benchmark | None:
    stack = read_config(directory).get("stack")
    return benchmark_named(stack) if isinstance(stack, str) else None
